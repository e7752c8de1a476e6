//! Splits a score into what was expected, what mistakes cost, and luck.
//!
//! A judge that is not perfect sees a small loss in every move that is not in its own style, and takes it back a move
//! later. Over a long game those add up to many times the score. So the whole loss is not the sum of the moves'
//! losses, but what the spawns' luck leaves unexplained. Luck is 0 on average, however poor the judge. With a
//! perfect one, both ways give the same.

use super::judged_move::JudgedMove;

/// Sums over the moves of all games.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Account {
    pub score: f64,
    /// The losses that the judge sees in single moves.
    pub losses: f64,
    /// The values of the boards on which games were left unfinished.
    pub still_to_come: f64,
    /// The largest loss of each game that has ended, and that of the current one.
    largest_losses: [f64; 2],
    surprises: f64,
    luck: f64,
    /// Whether a move was not judged in points.
    pub has_gaps: bool,
}

impl Account {
    pub fn begin_game(&mut self) {
        self.largest_losses = [self.largest_losses.iter().sum(), 0.0];
    }

    pub fn add(&mut self, judged: &JudgedMove) {
        self.losses += judged.verdict.loss;
        self.largest_losses[1] = self.largest_losses[1].max(judged.verdict.loss);
        match judged.surprise.zip(judged.verdict.luck) {
            Some((surprise, luck)) => {
                (self.surprises, self.luck) = (self.surprises + surprise, self.luck + luck)
            }
            None => self.has_gaps = true,
        }
    }

    /// The values of the games' first boards, less those of their last. All others cancel in this sum.
    pub fn expected(&self) -> Option<f64> {
        (!self.has_gaps).then_some(self.score + self.losses - self.surprises)
    }

    /// The luck of a few games is measured only roughly. So this stays between their largest losses and the sum of all.
    pub fn lost(&self) -> f64 {
        let unexplained = self.expected().map_or(self.losses, |expected| expected + self.luck - self.score);
        unexplained.max(self.largest_losses.iter().sum()).min(self.losses)
    }

    /// What the score has beyond what was expected, less what was lost.
    pub fn luck(&self) -> Option<f64> {
        Some(self.score - self.expected()? + self.lost())
    }
}
