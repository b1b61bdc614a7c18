//! From a spec and what was observed to marks with evidence. Pure: no clock, file or process.

mod checker;
mod checks;
mod excerpt;
mod fixed_lines;
mod inert;
mod judgement;
mod late_refusal;
mod notes;
mod observations;
mod out_of_step;
mod outcome;
pub mod play;
#[cfg(test)]
mod properties;
mod reading;
mod reason;
mod reply;
mod scope;
mod score;
pub mod strategies;
mod tally;
mod values;

pub use checker::queries;
pub use judgement::{check_solution, judge, wants_contrasts};
pub use late_refusal::unfinished;
pub use notes::{logs, notes};
pub use observations::{Contrasts, Observations, Query, Ruling, Rulings, Runs};
pub use out_of_step::asides;
pub use outcome::Outcomes;
pub use score::mark;
pub use tally::Tally;
