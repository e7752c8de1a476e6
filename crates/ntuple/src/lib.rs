//! N-tuple networks: patterns, lookup, weight files, and the built-in network.
//!
//! A network judges an afterstate: a board after a push and before its spawn. Its value is the sum of
//! one weight for each pattern under each of the board's symmetries, and estimates the reward still to come.

mod afterstates;
mod blocks;
mod evaluator;
mod file;
mod layout;
mod leaves;
mod lookup;
mod model;
mod network;
mod patterns;
mod read;
mod stages;
mod tdl;

pub use afterstates::{Afterstates, BestPush};
pub use evaluator::NetworkEvaluator;
pub use file::{Encoding, WeightFile, encode, notes_of};
pub use layout::{Layout, Reward, is_default};
pub use lookup::WeightLookup;
pub use model::{BUILT_IN, BUILT_IN_POINTS, Model};
pub use network::Network;
pub use patterns::{Patterns, Symmetries};
pub use read::{MAX_FILE_BYTES, check_start, decode};
pub use stages::Stages;
