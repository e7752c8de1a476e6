//! Perfect play on boards of up to nine cells.
//!
//! Every spawn adds to a board's *mass* and no push changes it, so the boards fall into layers, and
//! each layer's values follow from those of the next two. A *state* is a board after a spawn, and an
//! *afterstate* is a board after a push.

mod cached;
mod game_solver;
mod objective;
mod packing;
pub mod plain;
mod problem;
mod sets;
mod solver;
mod table;
mod table_file;

pub use cached::{DEFAULT_MEMORY_LIMIT, SmallGame};
pub use game_solver::GameSolver;
pub use objective::Objective;
pub use problem::Problem;
pub use solver::Solution;
pub use table::ValueTable;
