//! One model of a program's output, and the finders that work on it. All of it is pure.
//!
//! [`Layout::learn`] turns all of a program's runs into [`Line`]s with templates and slots. A finder
//! is told what is asked for, and never what the answer is.

pub mod align;
pub mod classes;
pub mod fields;
pub mod grid;
pub mod items;
pub mod labels;
mod layout;
mod line;
pub mod lists;
pub mod locate;
mod located;
pub mod message;
pub mod numbers;
pub mod phrases;
pub mod prompts;
pub mod sentence;
mod shapes;
mod slots;
mod span;
pub mod symbol;
pub mod table;
mod template;
pub mod tolerance;
pub mod verdict;
pub mod vocabulary;
pub mod wording;

pub use layout::{Layout, Page};
pub use line::{Line, Passage};
pub use located::Located;
pub use span::Span;
pub use template::template;
