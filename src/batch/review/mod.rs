//! A graded class, opened for marking by `grade review` or by the server.

mod actions;
mod class;
mod history;
mod lists;
#[cfg(test)]
mod tests;

pub use actions::{Action, Refusal};
pub use class::{Review, Seen, StudentDetails};
pub use history::HistoryEntry;
pub use lists::Group;
