//! Two searches for every [`Evaluator`], and the hand-made evaluators.
//!
//! [`Expectimax`] looks a fixed number of moves ahead on any board. The [`selective`] search goes deep only
//! where that may change its choice, on up to 16 cells. Both pick the same move on every CPU.

mod array;
mod board;
mod evaluator;
mod expectimax;
mod frontier;
mod hash;
pub mod heuristic;
mod large_tiles;
mod score;
pub mod selective;

pub use array::boxed_array;
pub use board::SearchBoard;
pub use evaluator::{Evaluator, MoveValues, Unit, mean_of_sums, mean_over_spawns, plain_look_ahead};
pub use expectimax::{Depth, Expectimax, Limits};
pub use frontier::{Frontier, ValueIndex};
pub use large_tiles::{MAX_CODE, clamped, downgraded};
pub use score::ScoreEvaluator;
