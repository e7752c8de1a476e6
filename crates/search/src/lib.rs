//! One expectimax for every [`Evaluator`] and both boards.
//!
//! All values are integers. So a sum does not depend on its order, mirrored boards get exactly
//! mirrored values, and every CPU picks the same move.

mod array;
mod clock;
mod cutoff;
mod evaluator;
mod expectimax;
mod frontier;
mod limits;
mod score;
mod transpositions;
mod tree;

pub use array::boxed_array;
pub use evaluator::{Evaluator, SearchBoard, Unit, mean_of_sums, mean_over_spawns, plain_look_ahead};
pub use expectimax::{Expectimax, MoveValues};
pub use frontier::{Frontier, ValueIndex};
pub use limits::{Depth, Limits};
pub use score::ScoreEvaluator;
