//! How large a table will be, and how long it will take, judged from its first layers.

use std::time::{Duration, Instant};

use crate::endgame::bitmap::Bitmap;
use crate::endgame::checked::with_checksums;
use crate::endgame::file::VALUE_BYTES;
use crate::endgame::game::Endgame;
use crate::endgame::numbering::fillings_by_sum;
use crate::endgame::value::Value;

/// The layers from which the share of boards that can come about is judged.
const RECENT_LAYERS: usize = 16;
/// The size is foretold once the layers so far hold this part of all boards. Before that, the share may still rise.
const BOARDS_TO_FORETELL: f64 = 0.1;
/// Over the later layers, the share averages about this part of the recent one, times the factor by which it
/// has changed since half way. Of nine tables, none was more than an eighth larger than this foretells.
const LIKELY_FALL: f64 = 0.6;
/// What the index takes for each afterstate of the later layers.
const INDEX_BYTES_PER_STATE: f64 = 0.85;
/// No share has been seen to fall this far. A refusal rests on this figure, so that it is seldom wrong.
const GREATEST_FALL: f64 = 0.15;
/// The second pass takes about this many times as long as the first.
const SECOND_PASS: f64 = 1.3;

/// The afterstates of some layers.
#[derive(Clone, Copy, Default)]
pub struct Amount {
    pub states: u64,
    pub index_bytes: u64,
}

impl Amount {
    pub fn file_bytes(self) -> u64 {
        with_checksums(self.index_bytes + VALUE_BYTES as u64 * self.states)
    }
}

pub struct Estimate {
    /// For each layer, the boards that fit.
    boards: Vec<u64>,
    /// For each layer so far, the afterstates.
    layers: Vec<u64>,
    found: Amount,
    is_complete: bool,
    valued: u64,
    start: Instant,
}

impl Estimate {
    pub fn new(endgame: &Endgame) -> Self {
        let masks = endgame.formation().masks().len() as u64;
        let fillings = fillings_by_sum(endgame.formation().free_cells(), endgame.goal());
        Self {
            boards: fillings.into_iter().map(|count| count * masks).collect(),
            layers: Vec::new(),
            found: Amount::default(),
            is_complete: false,
            valued: 0,
            start: Instant::now(),
        }
    }

    /// Takes the next layer of the first pass.
    pub fn add_found(&mut self, sets: &[Bitmap]) {
        let states = sets.iter().map(|set| u64::from(set.count)).sum();
        self.layers.push(states);
        self.found.states += states;
        self.found.index_bytes += sets.iter().map(|set| set.bytes() as u64).sum::<u64>();
    }

    /// The first pass is over, so the size is known.
    pub fn complete(&mut self) {
        self.is_complete = true;
    }

    /// Takes the next layer of the second pass.
    pub fn add_valued(&mut self, values: &[Vec<Value>]) {
        self.valued += values.iter().map(|values| values.len() as u64).sum::<u64>();
    }

    pub fn layers_found(&self) -> usize {
        self.layers.len()
    }

    /// Whether enough is known for [`likely`](Self::likely) to be worth telling.
    pub fn can_foretell(&self) -> bool {
        self.is_complete
            || total(&self.boards[..self.layers.len()]) >= BOARDS_TO_FORETELL * total(&self.boards)
    }

    pub fn found(&self) -> Amount {
        self.found
    }

    pub fn likely(&self) -> Amount {
        let next = self.layers.len();
        let trend =
            self.share_before(next) / self.share_before((next + RECENT_LAYERS) / 2).max(f64::MIN_POSITIVE);
        self.extrapolated((LIKELY_FALL * trend).max(GREATEST_FALL))
    }

    pub fn least(&self) -> Amount {
        self.extrapolated(GREATEST_FALL)
    }

    fn extrapolated(&self, fall: f64) -> Amount {
        if self.is_complete {
            return self.found;
        }
        let next = self.layers.len();
        let later = (fall * self.share_before(next)).min(1.0) * total(&self.boards[next..]);
        Amount {
            states: self.found.states + later as u64,
            index_bytes: self.found.index_bytes + (INDEX_BYTES_PER_STATE * later) as u64,
        }
    }

    /// The share of boards that can come about, in the last few layers before this one.
    fn share_before(&self, layer: usize) -> f64 {
        let end = layer.min(self.layers.len());
        let recent = end.saturating_sub(RECENT_LAYERS)..end;
        total(&self.layers[recent.clone()]) / total(&self.boards[recent]).max(1.0)
    }

    /// The memory for a table of this size: its whole index, and the marks or the values of three layers.
    pub fn memory(&self, amount: Amount) -> u64 {
        let largest = |counts: &[u64]| counts.iter().copied().max().unwrap_or(0);
        let marks = largest(&self.boards) / 8;
        let values = largest(&self.layers) * size_of::<Value>() as u64;
        amount.index_bytes + 3 * marks.max(values)
    }

    /// The share of the work that is done.
    pub fn share_done(&self) -> f64 {
        let done = self.found.states as f64 + SECOND_PASS * self.valued as f64;
        done / ((1.0 + SECOND_PASS) * self.likely().states as f64).max(1.0)
    }

    pub fn time_left(&self) -> Duration {
        let done = self.share_done().clamp(1e-6, 1.0);
        self.start.elapsed().mul_f64((1.0 - done) / done)
    }
}

fn total(counts: &[u64]) -> f64 {
    counts.iter().sum::<u64>() as f64
}
