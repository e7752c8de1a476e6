//! A network with all that the selective search needs of it.

use std::sync::{Arc, LazyLock};

use arena2048_core::{Position, Result, Stop, refuse};
use arena2048_kernels::Backend;
use arena2048_search::MoveValues;
use arena2048_search::selective::{Calibration, Effort, Guidance, Selective, calibrate_guided};

use crate::evaluator::NetworkEvaluator;
use crate::file::notes_of;
use crate::lookup::WeightLookup;
use crate::network::Network;
use crate::read::decode;

/// The file of the built-in model. It is made by the commands in `results/champion.md`.
pub static BUILT_IN: &[u8] = include_bytes!("built_in/snake.weights");

/// The final points of the built-in network where it plays without a search, for each bucket.
static FINAL_POINTS_WITHOUT_SEARCH: LazyLock<Vec<f32>> =
    LazyLock::new(|| include_str!("built_in/final-points.txt").lines().flat_map(str::parse).collect());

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
        let network = Arc::new(decode(bytes)?);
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
        let calibration =
            calibrate_guided(|| evaluator(&network, Backend::fastest()), guidance, games, stop)?;
        Ok(Self { network, calibration: calibration.into() })
    }

    /// One thread's search with it.
    pub fn search(&self, backend: Backend, effort: Effort, stop: &Stop) -> Selective<NetworkEvaluator> {
        Selective::new(evaluator(&self.network, backend), self.calibration.clone(), effort, stop)
    }

    /// For the built-in model: its network's values of a board's moves, as the points that it goes on to make
    /// without the selective search. `None` where no game was measured.
    pub fn points_without_search(&self, board: &Position, values: MoveValues) -> Option<MoveValues> {
        self.calibration.points_without_search(board, values, &FINAL_POINTS_WITHOUT_SEARCH)
    }
}

fn evaluator(network: &Arc<Network>, backend: Backend) -> NetworkEvaluator {
    NetworkEvaluator::new(WeightLookup::new(network.clone(), backend), 65536)
}
