//! Teaches a network the values of perfect play, on a board that can be solved:
//!
//! ```text
//! cargo run --release -p arena2048-train --example teach -- SIZE NET MOVES OUT
//! ```
//!
//! A network that learns alone keeps the first style that works, and no search makes up for a poor one. This one
//! gets the best style. But it overrates boards that it never plays into, which lures a search, so it must go on
//! learning by itself, with `train --from`. The same arguments always give the same file.

use std::error::Error;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use arena2048_core::{Board, Key, PackedBoard, Purpose, Stream, Variant};
use arena2048_kernels::{Backend, Work};
use arena2048_ntuple::{Encoding, Layout, Network, Symmetries, WeightLookup, encode};
use arena2048_search::SearchBoard;
use arena2048_storage::write_atomically;
use arena2048_tables::small::{Objective, Problem, SmallGame};

const RATE: f32 = 0.1;
/// A move that trails the best by this many points counts half.
const HALF_WEIGHT_GAP: f32 = 30.0;
const LEAST_WEIGHT: f32 = 0.005;
/// An error that all moves of a board share changes no choice, so this much of it is ignored.
const SHARED_ERROR_IGNORED: f32 = 0.5;
/// At first the teacher plays, for this share of the moves. Then the network meets its own boards.
const SHARE_PLAYED_PERFECTLY: f32 = 0.05;
/// One move in this many is drawn from those that are nearly the best.
const MOVES_PER_DETOUR: u32 = 50;

/// A legal move of the current board.
struct Candidate {
    after: PackedBoard,
    /// Its place in the lookup's batch.
    index: usize,
    exact: f32,
    own: f32,
    /// How much its error counts.
    weight: f32,
}

struct Pupil {
    network: Arc<Network>,
    lookup: WeightLookup,
    /// For each weight, how much it has been taught. It slows down with that.
    taught: Vec<f32>,
}

impl Pupil {
    /// The legal moves of a board, given their exact values.
    fn candidates(&mut self, board: PackedBoard, exact: [Option<f64>; 4]) -> Vec<Candidate> {
        let pushes = board.pushes();
        let values = self.lookup.values(&pushes.map(|push| push.after.nibbles()));
        let candidate = |index: usize| {
            let own = values[index] as f32 / self.network.point() as f32 + pushes[index].points as f32;
            Some(Candidate {
                after: pushes[index].after,
                index,
                exact: exact[index]? as f32,
                own,
                weight: 0.0,
            })
        };
        let mut candidates: Vec<Candidate> = (0..4).filter_map(candidate).collect();
        let best_exact = best(&candidates, |candidate| candidate.exact).exact;
        let best_own = best(&candidates, |candidate| candidate.own).own;
        for candidate in &mut candidates {
            let gap = (best_exact - candidate.exact).min(best_own - candidate.own) / HALF_WEIGHT_GAP;
            candidate.weight = (1.0 / (1.0 + gap * gap)).max(LEAST_WEIGHT);
        }
        candidates
    }

    fn learn(&mut self, candidates: &[Candidate], rate: f32) {
        let weights = self.network.exact_weights().unwrap_or_default();
        let errors = candidates.iter().map(|candidate| candidate.weight * (candidate.exact - candidate.own));
        let shared_error = errors.sum::<f32>() / total_weight(candidates);
        for candidate in candidates {
            let slots = self.lookup.slots(candidate.index);
            let share_of = |&slot: &u32| {
                self.taught[slot as usize] += candidate.weight;
                1.0 / (1.0 + self.taught[slot as usize]).sqrt().sqrt()
            };
            let shares: Vec<f32> = slots.iter().map(share_of).collect();
            let error = candidate.exact - candidate.own - SHARED_ERROR_IGNORED * shared_error;
            // A board never moves by more than its error.
            let rate = rate.min(1.0 / shares.iter().sum::<f32>());
            let step = candidate.weight * error * self.network.point() as f32 * rate;
            for (&slot, share) in slots.iter().zip(shares) {
                let weight = &weights[slot as usize];
                weight.store(weight.load(Relaxed) + (step * share).round() as i32, Relaxed);
            }
        }
    }
}

fn best(candidates: &[Candidate], value: impl Fn(&Candidate) -> f32) -> &Candidate {
    candidates.iter().max_by(|a, b| value(a).total_cmp(&value(b))).expect("the board has a move")
}

fn total_weight(candidates: &[Candidate]) -> f32 {
    candidates.iter().map(|candidate| candidate.weight).sum()
}

/// Draws a move by its weight.
fn drawn<'a>(candidates: &'a [Candidate], stream: &mut Stream) -> &'a Candidate {
    let mut left = stream.word() as f32 / 2f32.powi(32) * total_weight(candidates);
    let is_drawn = |candidate: &&Candidate| {
        left -= candidate.weight;
        left < 0.0
    };
    candidates.iter().find(is_drawn).unwrap_or(&candidates[0])
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [size, net, moves, output] = &arguments[..] else {
        return Err("usage: teach SIZE NET MOVES OUT".into());
    };
    let moves: u64 = moves.parse()?;
    let variant = Variant { size: size.parse()?, ..Variant::default() };
    let problem = Problem::of(variant)?;
    let table = SmallGame { problem, objective: Objective::Score }.table(&Work::default())?;

    let layout = Layout { variant, ..Layout::plain(net.parse()?, Symmetries::All) };
    layout.check_cells()?;
    let taught = vec![0.0; layout.weight_count()];
    let network = Arc::new(Network::untrained(layout, 0.0)?);
    let mut pupil = Pupil { lookup: WeightLookup::new(network.clone(), Backend::fastest()), network, taught };

    let mut stream = Key::new(1, Purpose::TrainingSpawns).stream(0);
    let empty = PackedBoard::of(&variant.empty_board()).ok_or("the board is too large")?;
    let mut board = empty;
    for done in 0..moves {
        if board.is_over() {
            board = empty.spawned(stream.word()).spawned(stream.word());
        }
        let share_done = done as f32 / moves as f32;
        let candidates = pupil.candidates(board, table.values(&board.into())?);
        pupil.learn(&candidates, RATE * (1.0 - share_done).max(0.01));
        let played = match stream.below(MOVES_PER_DETOUR) {
            0 => drawn(&candidates, &mut stream),
            _ if share_done < SHARE_PLAYED_PERFECTLY => best(&candidates, |candidate| candidate.exact),
            _ => best(&candidates, |candidate| candidate.own),
        };
        board = played.after.spawned(stream.word());
    }
    Ok(write_atomically(Path::new(output), |file| encode(&pupil.network, Encoding::Short, (), file))?)
}
