//! Files held in memory, their paths, and reading them from disk within limits.

mod clutter;
mod file;
mod folder;

pub use clutter::{is_clutter, is_never_read};
pub use file::{File, kept_inside, listed, name_of, shared_folder, stays_inside, zipped};
pub use folder::{MAX_BYTES, MAX_FILES, MAX_MB, Stamp, read, read_bytes, read_folder, stamp};
