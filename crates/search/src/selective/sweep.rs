//! Takes games through every bucket of the tile sum together, on streams that no tournament uses.
//!
//! Those that end are replaced by copies of the others, so late buckets are measured as well as early ones.

use arena2048_core::{
    Bitboard, Board, Key, MoveSet, Position, Purpose, Result, Setup, SpawnChances, Stream, Variant,
    first_board,
};

use crate::evaluator::Evaluator;
use crate::selective::calibration::Calibration;
use crate::selective::root::Selective;

/// Sums over the games that entered one bucket.
#[derive(Clone, Copy, Default)]
#[allow(missing_docs, reason = "each is the sum of what it names")]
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

/// Gives the moves that a player may choose from, where another's word counts for more than its own.
pub type Guidance<'a> = &'a mut dyn FnMut(&Position) -> Option<MoveSet>;

struct Sweep<'a, E, F> {
    player: Selective<E>,
    guidance: Guidance<'a>,
    chances: SpawnChances,
    spawns: Stream,
    on_search: F,
}

/// The totals of each bucket that a game reached. `on_search` is shown the afterstates of every search.
pub fn sweep(
    player: Selective<impl Evaluator>,
    variant: Variant,
    guidance: Guidance,
    games: usize,
    on_search: impl FnMut(&[Bitboard]),
) -> Result<Vec<Totals>> {
    let mut spawns = Key::new(1, Purpose::TrainingSpawns).stream(0);
    let chances = variant.chances;
    let setup = Setup::new(variant.rules, variant.size, 1).with_chances(chances);
    let mut boards: Vec<Position> = (0..games).map(|_| first_board(&setup, &mut spawns)).collect();
    let mut sweep = Sweep { player, guidance, chances, spawns, on_search };
    let mut buckets = Vec::new();
    while buckets.len() < Calibration::BUCKETS && !boards.is_empty() {
        sweep.player.stop().check()?;
        let merged_points = boards.iter().map(Calibration::merged_points).sum::<u64>() as f64;
        let mut totals = Totals { games: boards.len() as f64, merged_points, ..Totals::default() };
        let end = (buckets.len() as u64 + 1) * Calibration::BUCKET_WIDTH;
        boards = boards.iter().filter_map(|&board| sweep.play_to(end, board, &mut totals)).collect();
        let survivors = boards.len();
        totals.survivors = survivors as f64;
        buckets.push(totals);
        while (1..games).contains(&boards.len()) {
            boards.push(boards[sweep.spawns.below(survivors as u32) as usize]);
        }
    }
    Ok(buckets)
}

impl<E: Evaluator, F: FnMut(&[Bitboard])> Sweep<'_, E, F> {
    /// Plays a board until its mass is `end`. `None` if the game ends before.
    fn play_to(&mut self, end: u64, mut board: Position, totals: &mut Totals) -> Option<Position> {
        let mut last_value = None;
        loop {
            let moves = (self.guidance)(&board).unwrap_or(MoveSet::ALL);
            let values = self.player.values(&board, self.chances, moves);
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
            if board.mass() >= end {
                return Some(board);
            }
            totals.points += push.points as f64;
            last_value = Some(value - self.player.reward(push.points));
            board = self.chances.spawned(&push.after, self.spawns.word());
        }
    }
}
