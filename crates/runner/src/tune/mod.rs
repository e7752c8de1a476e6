//! Finds the numbers of an agent that play best.

mod range;
mod result;
mod search;
mod settings;
mod store;
mod subject;
mod surface;
mod tuning;

pub use range::{KeyRange, KeyValue};
pub use result::{Gain, KeyResult, Step, Tuned};
pub use search::Search;
pub use settings::{Settings, TuningRequest};
pub use store::StoredTuning;
pub use subject::{Subject, Values};
pub use tuning::{PlayElsewhere, Tuning};

pub use crate::folder::holds_tuning;
