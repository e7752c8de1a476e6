//! A network with all that the selective search needs of it.

use std::sync::Arc;

use arena2048_core::{Result, Stop, refuse};
use arena2048_kernels::Backend;
use arena2048_search::selective::{Calibration, Effort, Guidance, Selective, calibrate_guided};

use crate::evaluator::NetworkEvaluator;
use crate::file::notes_of;
use crate::lookup::WeightLookup;
use crate::network::Network;
use crate::read::decode;

/// The file of the built-in network for 4x4. It is made by the commands in `results/champion.md`.
pub static BUILT_IN: &[u8] = include_bytes!("built_in/snake.weights");
/// The points that its games end with where it plays without a search: for each bucket, one a line.
pub static BUILT_IN_POINTS: &str = include_str!("built_in/snake.points.txt");

/// A network and its calibration. Threads share one.
#[derive(Clone)]
pub struct Model {
    /// Judges an afterstate.
    pub network: Arc<Network>,
    /// Says what its values mean at each point of the game.
    pub calibration: Arc<Calibration>,
}

impl Model {
    /// The games that calibrate a user's network. They take a few seconds at most.
    pub const CALIBRATION_GAMES: usize = 200;

    /// Reads any weight file. One that holds no calibration is calibrated now.
    pub fn decode(bytes: &[u8], stop: &Stop) -> Result<Self> {
        Self::of_file(decode(bytes)?, bytes, stop)
    }

    /// The same for a file whose network is read already.
    pub fn of_file(network: Network, bytes: &[u8], stop: &Stop) -> Result<Self> {
        let network = Arc::new(network);
        match notes_of::<Calibration>(bytes) {
            Some(calibration) if calibration.is_sound() => {
                Ok(Self { network, calibration: calibration.into() })
            }
            Some(_) => {
                refuse!("the weight file is damaged: its calibration is out of range; copy or train it again")
            }
            None => Self::calibrated(network, &mut |_| None, Self::CALIBRATION_GAMES, stop),
        }
    }

    /// Measures a network's calibration, with this many games in each bucket.
    pub fn calibrated(network: Arc<Network>, guidance: Guidance, games: usize, stop: &Stop) -> Result<Self> {
        let calibration = calibrate_guided(
            || evaluator(&network, Backend::fastest()),
            network.layout().variant,
            guidance,
            games,
            stop,
        )?;
        Ok(Self { network, calibration: calibration.into() })
    }

    /// One thread's search with it.
    pub fn search(&self, backend: Backend, effort: Effort, stop: &Stop) -> Selective<NetworkEvaluator> {
        Selective::new(evaluator(&self.network, backend), self.calibration.clone(), effort, stop)
    }
}

fn evaluator(network: &Arc<Network>, backend: Backend) -> NetworkEvaluator {
    NetworkEvaluator::new(WeightLookup::new(network.clone(), backend), 65536)
}
