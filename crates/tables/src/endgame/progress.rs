//! Foretells a build's size and time from its first layers, and tells the user.

use std::path::Path;
use std::time::{Duration, Instant};

use arena2048_core::text::{bytes, roughly};
use arena2048_kernels::{News, Work};
use arena2048_storage::shown;

use crate::endgame::estimate::{Estimate, boards_by_layer};
use crate::endgame::game::Endgame;

/// By this layer, a sum of 96, the table's least size can be judged.
const LAYER_TO_JUDGE: usize = 48;
/// The layers from which the share of boards that can come about is judged.
const RECENT_LAYERS: usize = 16;
/// The size is foretold once the layers so far hold this part of all boards. Before that, the share may still rise.
const BOARDS_TO_FORETELL: f64 = 0.1;
/// Over the later layers, the share averages about this part of the recent one, times the factor by which it
/// has changed since half way. Of nine tables, none was more than an eighth larger than this foretells.
const LIKELY_FALL: f64 = 0.6;
/// No share has been seen to fall this far. A refusal rests on this figure, so that it is seldom wrong.
const GREATEST_FALL: f64 = 0.15;
/// The second pass takes about this many times as long as the first.
const SECOND_PASS: f64 = 1.45;
/// The speed is measured over this many layers. The earlier ones have more empty cells, and are slower.
const TIMED_LAYERS: usize = 24;

pub struct Progress<'a> {
    endgame: &'a Endgame,
    work: &'a Work,
    /// The folder of a table that has yet to be announced.
    folder: Option<&'a Path>,
    /// For each layer, the boards that fit.
    boards: Vec<u64>,
    /// For each layer so far, the afterstates.
    found: Vec<u64>,
    is_all_found: bool,
    valued: u64,
    began: Instant,
    /// After each layer of either pass: the time, and the work done so far.
    marks: Vec<(Duration, f64)>,
}

impl<'a> Progress<'a> {
    /// `folder` is where the table goes, if one is kept. `found` has the layers that need no solving.
    pub fn new(endgame: &'a Endgame, work: &'a Work, folder: Option<&'a Path>, found: Vec<u64>) -> Self {
        let (boards, began) = (boards_by_layer(endgame), Instant::now());
        Self {
            endgame,
            work,
            folder,
            boards,
            found,
            is_all_found: false,
            valued: 0,
            began,
            marks: Vec::new(),
        }
    }

    /// Takes the next layer of the first pass.
    pub fn add_found(&mut self, states: u64) {
        self.found.push(states);
        self.report();
    }

    /// The first pass is over. An earlier build has valued this many afterstates.
    pub fn begin_second_pass(&mut self, valued: u64) {
        (self.is_all_found, self.valued) = (true, valued);
    }

    /// Takes the next layer of the second pass.
    pub fn add_valued(&mut self, states: u64) {
        self.valued += states;
        self.report();
    }

    /// What the table is all but sure to need.
    pub fn least(&self) -> Estimate {
        match self.endgame.formation().known_share(self.endgame.goal()) {
            Some(_) if self.found.is_empty() => Estimate::of(self.endgame),
            _ => self.extrapolated(if self.found.len() < LAYER_TO_JUDGE { 0.0 } else { GREATEST_FALL }),
        }
    }

    fn likely(&self) -> Estimate {
        let next = self.found.len();
        let trend =
            self.share_before(next) / self.share_before((next + RECENT_LAYERS) / 2).max(f64::MIN_POSITIVE);
        self.extrapolated((LIKELY_FALL * trend).max(GREATEST_FALL))
    }

    fn extrapolated(&self, fall: f64) -> Estimate {
        let share =
            if self.is_all_found { 0.0 } else { (fall * self.share_before(self.found.len())).min(1.0) };
        Estimate::after(self.endgame, &self.found, share)
    }

    /// The share of boards that can come about, in the last few layers before this one.
    fn share_before(&self, layer: usize) -> f64 {
        let end = layer.min(self.found.len()).min(self.boards.len());
        let recent = end.saturating_sub(RECENT_LAYERS)..end;
        total(&self.found[recent.clone()]) / total(&self.boards[recent]).max(1.0)
    }

    fn report(&mut self) {
        let (now, done) = (self.began.elapsed(), total(&self.found) + SECOND_PASS * self.valued as f64);
        self.marks.push((now, done));
        let boards_so_far = total(&self.boards[..self.found.len().min(self.boards.len())]);
        let can_foretell =
            self.found.len() >= LAYER_TO_JUDGE && boards_so_far >= BOARDS_TO_FORETELL * total(&self.boards);
        if !(self.is_all_found || can_foretell) || self.marks.len() <= TIMED_LAYERS {
            return;
        }
        // Until the table is announced the last layers count, and from then on all the later half.
        let first =
            if self.folder.is_some() { self.marks.len() - 1 - TIMED_LAYERS } else { self.marks.len() / 2 };
        let (then, done_then) = self.marks[first];
        let likely = self.likely();
        let all = ((1.0 + SECOND_PASS) * likely.states as f64).max(done).max(1.0);
        let left = (now - then).mul_f64((all - done) / (done - done_then).max(1.0));
        if let Some(folder) = self.folder.take() {
            self.work.report(News::Notice(&format!(
                "building the table for {}, once: it takes {}, and about {} in {}",
                self.endgame,
                roughly(now + left),
                bytes(likely.file_bytes),
                shown(folder)
            )));
        }
        let status = format!("solving {}: {:.0}%, {} left", self.endgame, 100.0 * done / all, roughly(left));
        self.work.report(News::Status(&status));
    }
}

fn total(counts: &[u64]) -> f64 {
    counts.iter().sum::<u64>() as f64
}
