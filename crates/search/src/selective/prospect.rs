//! What a search has seen of the future after one move.

/// Where the best lines after a move end. A value alone cannot tell a sure death in one line of ten from a little
/// disorder in all of them, though the first costs far more.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Prospect {
    /// The chance of a board whose value is each of the [`SHARES`](Self::SHARES) of the typical one.
    pub chances: [f32; Self::SHARES.len()],
    /// The chance of a death.
    pub death: f32,
    /// The mean of the points that the lines make after the move, under the 2048 rules.
    pub points: f32,
}

impl Prospect {
    /// A board between two of these counts partly for both.
    pub const SHARES: [f32; 11] = [0.0, 0.01, 0.04, 0.1, 0.2, 0.35, 0.5, 0.7, 0.9, 1.2, 3.0];

    /// Adds a line that has this chance, and ends on a board with this share of the typical value.
    pub(super) fn add(&mut self, chance: f32, share: f32) {
        for (index, part) in neighbours(share) {
            self.chances[index] += chance * part;
        }
    }

    /// The mean worth of its lines. A death has none.
    pub fn mean(&self, worths: &Worths) -> f64 {
        let chances = self.chances.map(f64::from);
        // The chances add up to 1 only roughly, and early in a game that rounding would outweigh a move's loss.
        let total = chances.iter().sum::<f64>() + f64::from(self.death);
        chances.iter().zip(worths.0).map(|(chance, worth)| chance * worth).sum::<f64>() / total
    }
}

/// What a board is really worth at each of the [`Prospect::SHARES`], where a typical one has 1.
#[derive(Clone, Copy, Debug)]
pub struct Worths(pub [f64; Prospect::SHARES.len()]);

impl Worths {
    /// Those of an evaluator whose values are true.
    pub fn as_valued() -> Self {
        Self(Prospect::SHARES.map(f64::from))
    }

    pub(super) fn at(&self, share: f32) -> f32 {
        neighbours(share).into_iter().map(|(index, part)| self.0[index] as f32 * part).sum()
    }
}

/// The indexes of the shares on either side of this one, each with the part that it counts for.
fn neighbours(share: f32) -> [(usize, f32); 2] {
    let above =
        Prospect::SHARES.partition_point(|&known| known <= share).clamp(1, Prospect::SHARES.len() - 1);
    let [low, high] = [Prospect::SHARES[above - 1], Prospect::SHARES[above]];
    let part_above = ((share - low) / (high - low)).min(1.0);
    [(above - 1, 1.0 - part_above), (above, part_above)]
}
