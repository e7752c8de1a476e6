//! Takes games through every step of the tile sum together, on streams that no tournament uses.
//!
//! Those that end are replaced by copies of the others, so late steps are measured as well as early ones.

use std::sync::Arc;

use arena2048_champion::{Calibration, Champion, Effort, Model};
use arena2048_core::{Bitboard, Board, Key, Purpose, SPAWN_CHANCES, Stop, Stream};
use arena2048_kernels::Backend;

/// Sums over the games that entered one step.
#[derive(Clone, Copy, Default)]
pub struct Totals {
    pub games: f64,
    pub survivors: f64,
    /// Of the boards on which they entered.
    pub merged_points: f64,
    pub points: f64,
    pub moves: f64,
    /// Of the afterstates that were played.
    pub value: f64,
    /// By how much each exceeded the discounted value of the next, and the absolute values of that.
    pub loss: f64,
    pub absolute_loss: f64,
}

struct Sweep<F> {
    player: Champion,
    spawns: Stream,
    on_search: F,
}

/// The totals of each step. `on_search` is shown the afterstates of every search.
pub fn sweep(
    model: &Arc<Model>,
    effort: Effort,
    games: usize,
    on_search: impl FnMut(&[Bitboard]),
) -> Vec<Totals> {
    let player = Champion::new(model.clone(), Backend::fastest(), effort, &Stop::default());
    let mut spawns = Key::new(1, Purpose::TrainingSpawns).stream(0);
    let mut boards: Vec<Bitboard> =
        (0..games).map(|_| Bitboard::default().spawned(spawns.word()).spawned(spawns.word())).collect();
    let mut sweep = Sweep { player, spawns, on_search };
    let mut steps = vec![Totals::default(); Calibration::STEPS];
    for (totals, number) in steps.iter_mut().zip(1..) {
        totals.games = boards.len() as f64;
        totals.merged_points = boards.iter().map(Calibration::merged_points).sum::<u64>() as f64;
        let end = number * Calibration::STEP_WIDTH;
        boards = boards.iter().filter_map(|&board| sweep.play_to(end, board, totals)).collect();
        let survivors = boards.len();
        totals.survivors = survivors as f64;
        while (1..games).contains(&boards.len()) {
            boards.push(boards[sweep.spawns.below(survivors as u32) as usize]);
        }
    }
    steps
}

impl<F: FnMut(&[Bitboard])> Sweep<F> {
    /// Plays a board until its tiles sum to `end`. `None` if the game ends before.
    fn play_to(&mut self, end: u64, mut board: Bitboard, totals: &mut Totals) -> Option<Bitboard> {
        let mut last_value = None;
        loop {
            let values = self.player.survival_values(&board.into(), SPAWN_CHANCES);
            (self.on_search)(self.player.searched());
            let pushes =
                values.into_iter().zip(board.pushes()).filter_map(|(value, push)| Some((value?, push)));
            let best = pushes.max_by(|a, b| a.0.total_cmp(&b.0));
            if let Some(last) = last_value {
                let loss: f64 = last - f64::from(Calibration::DISCOUNT) * best.map_or(0.0, |best| best.0);
                totals.moves += 1.0;
                totals.value += last;
                totals.loss += loss;
                totals.absolute_loss += loss.abs();
            }
            let (value, push) = best?;
            if board.tiles().sum::<u64>() >= end {
                return Some(board);
            }
            totals.points += push.points as f64;
            last_value = Some(value);
            board = push.after.spawned(self.spawns.word());
        }
    }
}
