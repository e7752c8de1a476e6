//! How level 2 fares from a typical board of each tile sum.

use arena2048_core::{Board, Move, Position, SpawnChances};
use arena2048_search::MoveValues;
use arena2048_search::selective::Calibration;

use crate::roles::Milestone;

const WIDTH: u64 = Calibration::BUCKET_WIDTH;
/// The rare chances at which a game's hardship is measured.
const RARE_CHANCES: [f64; 6] = [0.0, 0.1, 0.2, 0.5, 0.8, 1.0];

/// Where level 2's games of one kind end, under the 2048 rules.
pub struct Deaths {
    /// The games that enter each bucket of the tile sum.
    pub games: usize,
    /// How many of them end in it, one number a line.
    pub by_bucket: &'static str,
    /// At each of the rare chances, about how many times as often they end.
    pub hardships: [f64; RARE_CHANCES.len()],
    /// A stage of the game is the more dangerous the more tiles it has from this one up.
    pub least_large_tile: u64,
    /// A smaller tile is no milestone.
    pub first_milestone: u64,
}

/// What follows from [`Deaths`], at one rare chance.
pub struct Forecast {
    deaths: &'static Deaths,
    hardship: f64,
    /// A 4 that spawns earns nothing. This is what that takes from the merged points, for each unit of the sum.
    unearned: f64,
    /// At the start of each bucket, and at the end of the last: the logarithm of the chance to have come so far,
    log_survivals: Vec<f64>,
    /// and the mean score of the games that have.
    final_scores: Vec<f64>,
}

impl Forecast {
    /// For games with these chances.
    pub fn new(deaths: &'static Deaths, chances: SpawnChances) -> Self {
        let [_, rare] = chances.probabilities();
        let above = RARE_CHANCES.partition_point(|&known| known < rare).max(1);
        let part = (rare - RARE_CHANCES[above - 1]) / (RARE_CHANCES[above] - RARE_CHANCES[above - 1]);
        let hardship = deaths.hardships[above - 1] * (1.0 - part) + deaths.hardships[above] * part;
        let unearned = 2.0 * rare / (1.0 + rare);
        let mut forecast =
            Self { deaths, hardship, unearned, log_survivals: vec![0.0], final_scores: Vec::new() };

        for died in deaths.by_bucket.lines().flat_map(str::parse::<f64>) {
            // The logarithm of a bucket that none of the games got through must stay finite.
            let survival = (1.0 - died / deaths.games as f64).max(0.001);
            forecast
                .log_survivals
                .extend(forecast.log_survivals.last().map(|last| last + hardship * libm::log(survival)));
        }
        let buckets = forecast.log_survivals.len() - 1;
        let mut scores = vec![forecast.score_on_dying(buckets as u64 * WIDTH); buckets + 1];
        for bucket in (0..buckets).rev() {
            let survival = libm::exp(forecast.log_survivals[bucket + 1] - forecast.log_survivals[bucket]);
            let on_dying = forecast.score_on_dying(bucket as u64 * WIDTH + WIDTH / 2);
            scores[bucket] = survival * scores[bucket + 1] + (1.0 - survival) * on_dying;
        }
        Self { final_scores: scores, ..forecast }
    }

    pub(super) fn least_large_tile(&self) -> u64 {
        self.deaths.least_large_tile
    }

    pub(super) fn hardship(&self) -> f64 {
        self.hardship
    }

    /// The tile sum has room for a large tile about this long before the smaller ones have merged into it.
    fn lag(&self) -> u64 {
        (self.least_large_tile() / 8).max(WIDTH)
    }

    fn score_on_dying(&self, sum: u64) -> f64 {
        merged_points_of(sum.saturating_sub(self.lag())) - self.unearned * sum as f64
    }

    /// A sum that the table has, with as many large tiles as this one. Only the largest tiles are smaller.
    fn like(&self, sum: u64) -> u64 {
        let end = (self.final_scores.len() as u64 - 1) * WIDTH;
        let mut sum = sum;
        while sum >= end.next_power_of_two() {
            // The tiles above the largest missing one are halved.
            let gap = sum.ilog2().saturating_sub((sum << sum.leading_zeros()).leading_ones());
            sum = sum >> (gap + 1) << gap | sum & ((1 << gap) - 1);
        }
        sum
    }

    fn read(column: &[f64], sum: u64) -> f64 {
        let at = |bucket: u64| column[bucket.min(column.len() as u64 - 1) as usize];
        let part = (sum % WIDTH) as f64 / WIDTH as f64;
        at(sum / WIDTH) * (1.0 - part) + at(sum / WIDTH + 1) * part
    }

    /// The points that a typical board with these tiles goes on to make.
    pub fn points_to_come(&self, board: &Position) -> f64 {
        let (sum, like) = (board.mass(), self.like(board.mass()));
        let once_merged =
            Self::read(&self.final_scores, like) + self.unearned * like as f64 - merged_points_of(like);
        once_merged + merged_points_of(sum) - Calibration::merged_points(board) as f64
    }

    /// The chance that a typical board with these tiles gets to a tile sum, and merges all that it can there.
    pub(super) fn chance_to_merge(&self, board: &Position, sum: u64) -> f64 {
        let from = self.like(board.mass());
        let to = from.saturating_add(sum.saturating_add(self.lag()).saturating_sub(board.mass()));
        libm::exp(Self::read(&self.log_survivals, to) - Self::read(&self.log_survivals, from))
    }

    /// The chance that a typical board with these tiles does not get through its stage.
    pub(super) fn danger(&self, board: &Position) -> f64 {
        1.0 - self
            .chance_to_merge(board, self.sum_of_large_tiles(board).saturating_add(self.least_large_tile()))
    }

    fn sum_of_large_tiles(&self, board: &Position) -> u64 {
        board.tiles().filter(|&tile| tile >= self.least_large_tile()).sum()
    }

    /// The next tile, and its chances after moves that have these shares of a typical board's.
    pub fn milestone(&self, board: &Position, shares: MoveValues) -> Option<Milestone> {
        let tile = board.max_tile().checked_mul(2)?.max(self.deaths.first_milestone);
        let typical =
            if self.sum_of_large_tiles(board) >= tile { 1.0 } else { self.chance_to_merge(board, tile) };
        let chances = Move::ALL.map(|direction| {
            let is_made = board.push(direction)?.after.max_tile() >= tile;
            Some(if is_made { 1.0 } else { (shares[direction as usize]? * typical).min(1.0) })
        });
        Some(Milestone { tile, chances })
    }
}

/// The [merged points](Calibration::merged_points) of the fewest tiles that have this sum.
fn merged_points_of(sum: u64) -> f64 {
    (2..u64::BITS).map(|code| f64::from(code - 1) * (sum & 1 << code) as f64).sum()
}
