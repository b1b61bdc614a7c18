//! A graded class, opened for marking by `grade review` or by the server.

mod action;
mod class;
mod history;
mod lists;
mod rules;
#[cfg(test)]
mod tests;

pub use action::{Action, Refusal};
pub use class::{Review, Seen, StudentDetails};
pub use lists::{Group, RubricItemUse};
