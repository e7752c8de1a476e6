//! Finds the numbers in an agent's text that play best.

mod distribution;
mod optimizer;
mod range;
mod result;
mod search;

pub use optimizer::Optimizer;
pub use range::KeyRange;
pub use result::{Best, Tuned};
pub use search::Tuning;
