//! What `init` and `verify` share: a model [`Solution`], its [`Run`]s on the cases and on [`probes`]
//! near them, and each reply of those as an [`Exchange`].

mod case_values;
mod exchange;
pub mod probes;
mod run;
mod solution;

pub use exchange::{Exchange, exchanges};
pub use run::{CLOCK_SHIFTS, Run};
pub use solution::{Solution, is_string, keywords};
