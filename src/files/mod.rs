//! Files held in memory, their paths, and reading them from disk within limits.

mod clutter;
mod file;
mod folder;

pub use clutter::{is_clutter, is_never_read};
pub use file::{File, kept_inside, name_of, shared_folder, stays_inside};
pub use folder::{MAX_BYTES, MAX_FILES, MAX_MB, read_bytes, read_folder};
