//! What a review has found.

use std::collections::BTreeMap;

use arena2048_agents::recommended::judge_in_words;
use arena2048_core::text::{counted, grouped};
use arena2048_search::Unit;
use serde::Serialize;

use super::grade::Grades;
use super::groups::{Feature, Group};
use super::judged_move::JudgedMove;
use super::weakness::Weakness;

/// It serializes as the JSON of `arena2048 review`. All that is no count is a mean per game.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Summary {
    /// The games.
    pub games: u64,
    /// The moves that were judged in all of them.
    pub moves: u64,
    /// The agents that judged, in the order in which they began.
    pub judges: Vec<String>,
    /// That of the losses, if they all have the same.
    pub unit: Unit,
    /// From 0 to 100. It is 0 if no move was judged.
    pub accuracy: f64,
    /// The moves of each grade.
    pub grades: Grades,
    /// The points that the judge expected at the start, less those still to come. This
    /// and `luck` are `None` unless every move was judged in points.
    pub expected_score: Option<f64>,
    /// The points that mistakes cost. In another unit, the sum of the moves' losses.
    pub lost_to_mistakes: f64,
    /// What the spawns brought. What was expected, less what was lost, plus this, is the score.
    pub luck: Option<f64>,
    /// The points that the moves made.
    pub mean_score: f64,
    /// The points that the judge still expected where the moves end.
    pub still_to_come: f64,
    /// The mean of the losses that the judge sees in single moves.
    #[serde(skip)]
    pub mean_loss: f64,
    /// The loss by each feature.
    pub by: BTreeMap<Feature, Vec<Group>>,
    /// The clearest first.
    pub weaknesses: Vec<Weakness>,
    /// The costliest first.
    pub mistakes: Vec<JudgedMove>,
    /// What stands out, in plain sentences.
    pub findings: Vec<String>,
}

impl Summary {
    /// Its judges, as a player would call them.
    pub fn judges_in_words(&self) -> String {
        let mut names: Vec<&str> = self.judges.iter().map(|judge| judge_in_words(judge)).collect();
        names.sort_unstable();
        names.dedup();
        names.join(" and ")
    }

    /// The same with its findings. It is given the share of the loss that blunders have.
    pub(super) fn with_findings(self, share_of_blunders: f64) -> Self {
        let weaknesses = self.weaknesses.iter().map(Weakness::in_words);
        let findings = self
            .play_or_luck()
            .into_iter()
            .chain(self.second_chances())
            .chain(weaknesses)
            .chain(self.crowded_boards())
            .chain(self.blunders(share_of_blunders));
        Self { findings: findings.collect(), ..self }
    }

    fn play_or_luck(&self) -> Option<String> {
        let expected = self.expected_score.filter(|_| self.moves > 0)?;
        let [expected, lost, made, to_come] =
            [expected + self.still_to_come, self.lost_to_mistakes, self.mean_score, self.still_to_come]
                .map(|points| points.round() as i128);
        // It is taken from the rounded figures, so that the sentence adds up.
        let luck = made + to_come - expected + lost;
        let luck_in_words = if luck < 0 { "bad luck cost" } else { "good luck brought" };
        let rest =
            if to_come > 0 { format!(" made and {} still to come", grouped(to_come)) } else { String::new() };
        Some(format!(
            "The judge expected {}{}. Mistakes cost {}, and {luck_in_words} {}, which leaves {}{rest}.",
            counted(expected, "point"),
            if self.games > 1 { " a game" } else { "" },
            grouped(lost),
            grouped(luck.abs()),
            grouped(made),
        ))
    }

    fn second_chances(&self) -> Option<String> {
        let is_puzzling = self.lost_to_mistakes > 1.05 * (self.expected_score? + self.still_to_come);
        is_puzzling.then(|| {
            "Mistakes cost more than was expected, since luck gave back points that were then lost again."
                .into()
        })
    }

    /// Even a player without a weakness there loses the most where there is no room.
    fn crowded_boards(&self) -> Option<String> {
        if self.weaknesses.iter().any(|weakness| weakness.by == Feature::EmptyCells) {
            return None;
        }
        let crowded =
            || self.by[&Feature::EmptyCells].iter().filter(|row| ["0", "1"].contains(&row.group.as_str()));
        let percent = 100.0 * crowded().map(|row| row.lost).sum::<f64>() / self.lost_to_mistakes;
        let matters = percent > 50.0 && crowded().any(|row| row.faults > 0);
        matters.then(|| format!("{percent:.0}% of the loss comes on boards with one empty cell or none."))
    }

    fn blunders(&self, share: f64) -> Option<String> {
        let blunders = counted(self.grades.blunder, "blunder");
        let percent = 100.0 * share;
        (self.grades.blunder > 0).then(|| format!("{blunders} caused {percent:.0}% of the loss."))
    }
}
