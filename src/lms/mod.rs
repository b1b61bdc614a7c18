//! What learning management systems give and take: downloads, times and gradebooks.

mod late;

pub use late::{LATE, late_deduction};
