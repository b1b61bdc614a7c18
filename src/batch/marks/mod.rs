//! The marks that people give.
//!
//! The `log` is the record: events are added to it and never changed. The `sheet`, `review.csv`, is
//! a view of it that people may edit, and `import` turns their edits into events.

mod event;
mod import;
mod log;
mod sheet;

pub use event::{
    Event, EventId, EventValue, GroupDecision, Mark, RubricItem, SourceComment, Subject, id_from,
    random_id,
};
pub use import::{edits_in, import};
pub use log::MarkLog;
pub use sheet::{ReviewSheet, SheetColumn, parse_points};
