//! The part of a calibration that depends on how many large tiles a stage has.

use arena2048_core::Bitboard;
use serde::{Deserialize, Serialize};

use crate::selective::calibration::Calibration;
use crate::selective::sweep::Totals;

/// The least large tile, and so the tile sums in a stage.
const STAGE_WIDTH: u64 = 512;
/// The tile sum passes into a stage up to this long before the large tiles have merged.
const LAG: u64 = 128;
/// No sum below 65536 needs more large tiles.
const MOST_LARGE_TILES: usize = 7;
/// No correction is more than this many times the last, or less than its inverse.
const LARGEST_STEP: f64 = 2.0;
/// A stage gets the whole effort if, without a search, this share of its moves ends the game.
const HAZARD_FOR_FULL_ATTENTION: f64 = 1.5e-4;
const LEAST_ATTENTION: f64 = 1.0 / 32.0;

/// A factor for each number of large tiles, from 0.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct StageFactors([f32; MOST_LARGE_TILES + 1]);

impl Default for StageFactors {
    fn default() -> Self {
        Self([1.0; MOST_LARGE_TILES + 1])
    }
}

impl StageFactors {
    /// The [corrections](Calibration::corrections) that undo the drops in the values of these buckets.
    pub(super) fn corrections(buckets: &[Totals]) -> Self {
        let mean_at = |sum: u64| {
            let totals = buckets.get((sum / Calibration::BUCKET_WIDTH) as usize)?;
            (totals.moves > 0.0).then(|| totals.value / totals.moves)
        };
        let mut sums = [[0.0; 2]; MOST_LARGE_TILES + 1];
        // An odd stage has one more large tile than the last.
        for stage in (1..1u64 << MOST_LARGE_TILES).step_by(2) {
            let start = stage * STAGE_WIDTH;
            let (Some(before), Some(after)) = (mean_at(start - 1), mean_at(start + LAG / 2)) else { break };
            let sums = &mut sums[large_tiles(stage)];
            *sums = [sums[0] + before, sums[1] + after];
        }
        let mut factor = 1.0;
        Self(sums.map(|[before, after]| {
            if after > 0.0 {
                factor *= (before / after).clamp(1.0 / LARGEST_STEP, LARGEST_STEP);
            }
            factor as f32
        }))
    }

    /// The [attention](Calibration::attention) that the deaths in these buckets call for.
    pub(super) fn attention(buckets: &[Totals]) -> Self {
        let mut sums = [[0.0; 2]; MOST_LARGE_TILES + 1];
        for (totals, index) in buckets.iter().zip(0..) {
            let sums = &mut sums[large_tiles_at(index * Calibration::BUCKET_WIDTH)];
            *sums = [sums[0] + totals.games - totals.survivors, sums[1] + totals.moves];
        }
        // One more death keeps a stage that few games came to from looking safe.
        let hazards = sums.map(|[deaths, moves]| (deaths + 1.0) / (moves + 1.0));
        Self(hazards.map(|hazard| (hazard / HAZARD_FOR_FULL_ATTENTION).clamp(LEAST_ATTENTION, 1.0) as f32))
    }

    /// The factor for the large tiles that a board has once equal ones have merged.
    #[inline(always)]
    pub(super) fn of_board(&self, board: Bitboard) -> f32 {
        /// For two cells, the sum of their large tiles in units of the least.
        const STAGES: [u8; 256] = {
            let mut table = [0; 256];
            let mut cells = 0;
            while cells < 256 {
                table[cells] = ((1 << (cells % 16)) / STAGE_WIDTH + (1 << (cells / 16)) / STAGE_WIDTH) as u8;
                cells += 1;
            }
            table
        };
        let pairs = board.to_bits().to_le_bytes();
        self.0[large_tiles(pairs.into_iter().map(|cells| u64::from(STAGES[usize::from(cells)])).sum())]
    }

    /// The factor for the most large tiles that a board with this tile sum is likely to have.
    #[inline]
    pub(super) fn at_sum(&self, sum: u64) -> f32 {
        self.0[large_tiles_at(sum)]
    }

    pub(super) fn are_all_one(&self) -> bool {
        *self == Self::default()
    }

    pub(super) fn are_sound(&self) -> bool {
        self.0.iter().all(|factor| (1e-3..1e3).contains(factor))
    }
}

#[inline(always)]
fn large_tiles(stage: u64) -> usize {
    (stage.count_ones() as usize).min(MOST_LARGE_TILES)
}

#[inline]
fn large_tiles_at(sum: u64) -> usize {
    large_tiles(sum / STAGE_WIDTH).max(large_tiles(sum.saturating_sub(LAG) / STAGE_WIDTH))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Buckets of 1,000 games and 10,000 moves each, with a value and deaths for each number of large tiles.
    fn buckets(values: [f64; 8], deaths: [f64; 8]) -> Vec<Totals> {
        let bucket = |index: u64| {
            let tiles = large_tiles(index * Calibration::BUCKET_WIDTH / STAGE_WIDTH);
            let (value, survivors) = (values[tiles] * 1e4, 1000.0 - deaths[tiles]);
            Totals { games: 1000.0, survivors, moves: 1e4, value, ..Totals::default() }
        };
        (0..Calibration::BUCKETS as u64).map(bucket).collect()
    }

    #[test]
    fn corrections_undo_the_drop_from_one_stage_to_the_next() {
        let values = [100.0, 100.0, 100.0, 100.0, 80.0, 64.0, 50.0, 1.0];
        let corrections = StageFactors::corrections(&buckets(values, [0.0; 8]));
        assert_eq!(corrections.0, [1.0, 1.0, 1.0, 1.0, 1.25, 1.5625, 2.0, 4.0]);
        for (row, expected) in
            [("1024 256 256 2", 1.25), ("1024 512 256 2", 1.5625), ("1024 512 512 2", 1.25)]
        {
            let board = format!("16384 8192 4096 2/{row}/0 0 0 0/0 0 0 0").parse().unwrap();
            assert_eq!(corrections.of_board(Bitboard::of(&board).unwrap()), expected, "{row}");
        }
    }

    #[test]
    fn attention_follows_the_deaths_and_lasts_until_the_tiles_have_merged() {
        let attention = StageFactors::attention(&buckets([1.0; 8], [0.0, 0.0, 0.0, 0.0, 9.0, 9.0, 9.0, 9.0]));
        let at = |sum| f64::from(attention.at_sum(sum));
        assert_eq!([32700, 32768 + 100, 32768 + 200].map(at), [1.0, 1.0, LEAST_ATTENTION]);
    }
}
