//! How much of what a network or a book fears comes true.

use arena2048_core::{Board, Position};
use arena2048_search::selective::{Prospect, Worths};

use super::forecast::Forecast;

/// What the curve of a board depends on.
const FEATURES: usize = 5;

/// Numbers that are fitted to games which were played on from many boards.
///
/// A network's value is how long it would last alone. The search mends much that the network could not, and
/// the more so the fewer large tiles are in the way. So the worth of a board is an S-shaped curve of the
/// logarithm of its value, whose place and slope depend on the large tiles.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Fit {
    /// The weights of the features in the log odds of a typical board.
    pub place: [f64; FEATURES],
    /// Their weights in the logarithm of the slope.
    pub slope: [f64; FEATURES],
    /// How much sooner than that it levels off towards a typical board.
    pub leveling: f64,
    /// The share of a book's failures that end the game, with four large tiles, with five, and with more. With
    /// room to spare, the champion often gets by without the formation.
    pub book: [f64; 3],
}

impl Fit {
    /// The worth of a board at each of the [`Prospect::SHARES`], where a typical one has 1.
    pub(crate) fn worths(&self, board: &Position, forecast: &Forecast, leaves_a_book: bool) -> Worths {
        // The tile sum says how many large tiles the stage needs, and the board how many there are just now.
        let needed = (board.mass() / forecast.least_large_tile()).count_ones();
        let present = board.tiles().filter(|&tile| tile >= forecast.least_large_tile()).count();
        let [needed, present] = [f64::from(needed), present as f64].map(|tiles| tiles.min(7.0) - 3.0);
        let features = [1.0, needed, present, forecast.danger(board), f64::from(leaves_a_book)];
        let weighted = |weights: [f64; FEATURES]| {
            weights.iter().zip(features).map(|(weight, feature)| weight * feature).sum::<f64>()
        };
        let (place, slope) = (weighted(self.place), libm::exp(weighted(self.slope)));
        let curve = |share: f64| {
            let log_odds = place + slope * (libm::log(share) + self.leveling * (share * share - 1.0));
            1.0 / (1.0 + libm::exp(-log_odds))
        };
        let typical = curve(1.0);
        Worths(Prospect::SHARES.map(|share| curve(share.into()) / typical))
    }

    /// The worth of a move that has this chance in a book.
    pub(crate) fn share_by_book(
        &self,
        chance: f64,
        board: &Position,
        sum_at_goal: u64,
        forecast: &Forecast,
    ) -> f64 {
        let large_tiles = ((sum_at_goal - 1) / forecast.least_large_tile()).count_ones().clamp(4, 6);
        let exponent = self.book[large_tiles as usize - 4] * forecast.hardship();
        libm::pow(chance, exponent) / forecast.chance_to_merge(board, sum_at_goal)
    }
}
