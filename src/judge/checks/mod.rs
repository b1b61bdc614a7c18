//! The checks, each a function of what was read.

mod across;
mod apply;
mod bytes;
mod complaint;
mod exact;
mod expression;
mod fixed_text;
mod flow;
mod layout;
mod memory_safe;
mod missing;
mod number;
mod numbers;
mod questions;
mod refuses;
mod says;
mod task;
mod text;
mod whose;

pub use apply::apply_all;
