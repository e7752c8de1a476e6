//! Reads any weight file.

use arena2048_core::Result;

use crate::file::{self, WeightFile};
use crate::network::Network;
use crate::tdl;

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
