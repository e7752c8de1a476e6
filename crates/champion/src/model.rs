use std::sync::Arc;

use arena2048_core::Result;
use arena2048_ntuple::{Network, WeightFile};

use crate::calibration::Calibration;

/// All that the champion has learned. Threads share one.
pub struct Model {
    /// Gives an afterstate's survival value.
    pub network: Arc<Network>,
    /// Says what those values mean at each point of the game.
    pub calibration: Calibration,
}

impl Model {
    /// Reads a weight file that has a calibration as its notes.
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        let file = WeightFile::open(bytes)?;
        Ok(Self { network: Arc::new(file.network()?), calibration: file.notes()? })
    }
}
