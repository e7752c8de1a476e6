//! N-tuple networks: patterns, lookup and weight files.
//!
//! A network judges an afterstate: a board after a push and before its spawn. Its value is the sum of
//! one weight for each pattern under each of the eight symmetries, and estimates the reward still to come.

mod afterstates;
mod blocks;
mod evaluator;
mod file;
mod large_tiles;
mod layout;
mod leaves;
mod lookup;
mod network;
mod patterns;
mod stages;
mod tdl;

pub use afterstates::{Afterstates, BestPush};
use arena2048_core::Result;
pub use evaluator::NetworkEvaluator;
pub use file::{Encoding, WeightFile, encode, notes_of};
pub use large_tiles::{clamped, downgraded};
pub use layout::{Layout, Reward, is_default};
pub use lookup::{WeightLookup, sum_of_weights};
pub use network::Network;
pub use patterns::{Patterns, Symmetries};
pub use stages::Stages;

/// The largest weight file that is read.
pub const MAX_FILE_BYTES: u64 = 8 << 30;

/// Reads the network in one of our weight files, or in one of TDL2048+.
pub fn decode(bytes: &[u8]) -> Result<Network> {
    if WeightFile::is_ours(bytes) { WeightFile::open(bytes)?.network() } else { tdl::decode(bytes) }
}

/// Refuses a file whose first bytes show that [`decode`] would.
pub fn check_start(start: &[u8]) -> Result<()> {
    if WeightFile::is_ours(start) { file::check_format(start) } else { tdl::check_start(start) }
}
