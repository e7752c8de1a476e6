//! Finds the kinds of move that a player gets wrong more than others.
//!
//! Everyone loses the most on crowded boards, since there is the most to lose. So a group's errors are set against
//! those that random moves would have made on the same boards.

use std::ops::RangeInclusive;

use serde::Serialize;

use super::groups::{Feature, Groups, Totals};

/// A weakness has this many times the error rate of the other moves,
const LEAST_RATIO: f64 = 2.0;
/// this share of the loss,
const LEAST_SHARE_OF_LOSS: f64 = 0.2;
/// which is this many times its share of the moves,
const LEAST_EXCESS: f64 = 1.5;
/// and this many faults.
const LEAST_FAULTS: u64 = 5;

/// Moves on which a player goes wrong far more than on the others.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Weakness {
    /// What tells them from the others.
    pub by: Feature,
    /// The name of their group, or of several neighbours together.
    pub group: String,
    /// Their share of all moves.
    pub share_of_moves: f64,
    /// Their share of the whole loss.
    pub share_of_loss: f64,
}

impl Weakness {
    /// At most one for each feature. The one that explains the errors best comes first.
    pub(super) fn all(groups: &Groups) -> Vec<Self> {
        let mut found: Vec<_> =
            Feature::ALL.into_iter().filter_map(|by| Self::clearest(by, groups)).collect();
        found.sort_by(|a, b| b.0.total_cmp(&a.0));
        found.into_iter().map(|(_, weakness)| weakness).collect()
    }

    /// With the evidence for it.
    fn clearest(by: Feature, groups: &Groups) -> Option<(f64, Self)> {
        let groups = groups.by(by);
        let all: Totals = groups.values().sum();
        let ends = |first: u32| groups.range(first..).take(if by.is_ordered() { usize::MAX } else { 1 });
        let ranges = groups.keys().flat_map(|&first| ends(first).map(move |(&last, _)| first..=last));
        let weigh = |range: RangeInclusive<u32>| {
            let part: Totals = groups.range(range.clone()).map(|(_, totals)| totals).sum();
            let weakness = Self {
                by,
                group: by.name(range),
                share_of_moves: part.moves as f64 / all.moves as f64,
                share_of_loss: part.lost / all.lost,
            };
            let matters = part.faults >= LEAST_FAULTS
                && weakness.share_of_loss >= LEAST_SHARE_OF_LOSS.max(LEAST_EXCESS * weakness.share_of_moves);
            Some((evidence(part, all).filter(|_| matters)?, weakness))
        };
        ranges.filter_map(weigh).max_by(|a, b| a.0.total_cmp(&b.0))
    }

    /// As two sentences.
    pub fn in_words(&self) -> String {
        let group = &self.group;
        let moves = match self.by {
            Feature::TileSum => format!("while the tiles add up to {group}"),
            Feature::EmptyCells if group == "1" => "on boards with 1 empty cell".into(),
            Feature::EmptyCells => format!("on boards with {group} empty cells"),
            Feature::Corner => format!("where the largest tile {group}"),
            Feature::Move => format!("when the move is {group}"),
        };
        let [of_moves, of_loss] =
            [self.share_of_moves, self.share_of_loss].map(|share| match 100.0 * share {
                ..1.0 => "under 1%".into(),
                percent => format!("{percent:.0}%"),
            });
        format!("Play is weaker {moves}. That is {of_moves} of the moves, and {of_loss} of the loss.")
    }
}

/// How much better two error rates, one for a part of the moves and one for the rest, fit than a single rate: the
/// log-likelihood ratio of a Poisson model. `None` unless the part's rate is clearly the higher.
fn evidence(part: Totals, all: Totals) -> Option<f64> {
    let [inside, whole] = [part, all].map(|totals| (totals.error, totals.error_at_random));
    let outside = (whole.0 - inside.0, whole.1 - inside.1);
    let rate = |(error, at_random): (f64, f64)| error / at_random;
    let fit = |moves: (f64, f64)| if moves.0 > 0.0 { moves.0 * libm::log(rate(moves)) } else { 0.0 };
    (outside.1 > 0.0 && rate(inside) >= LEAST_RATIO * rate(outside))
        .then(|| fit(inside) + fit(outside) - fit(whole))
}
