//! From a script to a transcript: what was typed, what the screen showed, and how it ended.
//! It knows nothing of points.

mod crash;
mod memory;
mod own_line;
mod screen;
mod script;
mod talk;
mod task;
mod transcript;

pub use memory::{MEMORY_FILE, MemoryResult};
pub use own_line::own_line;
pub use script::{Aside, END_OF_INPUT, InputStrategy, Late, OneLine, Script};
pub use talk::talk;
pub use task::{Returned, TaskOrder, TaskResult};
pub use transcript::{Transcript, Turn};
