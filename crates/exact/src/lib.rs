//! Perfect play on boards of up to nine cells.
//!
//! Every spawn adds to a board's *mass* and no push changes it, so the boards fall into layers, and
//! each layer's values follow from those of the next two.

mod packing;
pub mod plain;
mod problem;
mod sets;
mod solver;
mod table;

pub use problem::Problem;
pub use solver::{Progress, Solution, SolveContext};
pub use table::{Objective, ValueTable};
