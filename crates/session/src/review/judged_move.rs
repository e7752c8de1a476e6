//! What a move cost, and what its spawn brought.

use arena2048_agents::recommended::PERFECT;
use arena2048_agents::tables::TableId;
use arena2048_core::{Board, Move, Position};
use arena2048_search::Unit;
use serde::Serialize;

use super::grade::Grade;
use super::judgement::Judgement;

/// Which of many games a move is from.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    /// The game of a run that has this index.
    Game(u64),
    /// The replay in this file.
    File(String),
}

/// What a judge says of a move.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Verdict {
    /// The judge's own move.
    pub best: Move,
    /// What that is worth.
    pub best_value: f64,
    /// How much less the move is worth.
    pub loss: f64,
    /// It goes by the share of the best move's value that is lost.
    pub grade: Grade,
    /// The points by which the spawn that followed was better than the mean of all. `None` in another unit.
    pub luck: Option<f64>,
    /// Where the judge knows them.
    #[serde(flatten)]
    pub chances: Option<Chances>,
}

/// The chances of making the next large tile.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Chances {
    /// The tile.
    pub milestone: u64,
    /// After the best move.
    pub best_chance: f64,
    /// After the move that was played.
    pub chance: f64,
}

/// A move of a game, with the verdict on it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct JudgedMove {
    /// Its game, in a review of many.
    #[serde(flatten)]
    pub origin: Option<Origin>,
    /// Its number, from 1.
    #[serde(rename = "move")]
    pub number: u64,
    /// The board that it was played on.
    pub board: Position,
    /// The move.
    pub played: Move,
    /// What it cost.
    #[serde(flatten)]
    pub verdict: Verdict,
    /// The unit of the verdict's values.
    pub unit: Unit,
    /// The agent that gave the verdict.
    pub judge: String,
    /// The endgame table whose chances the values are, if they are.
    #[serde(skip)]
    pub table: Option<TableId>,
    /// How many more points were to come after its spawn than the judge had expected before. That is the spawn's
    /// luck, and whatever the judge has since found that it had got wrong.
    #[serde(skip)]
    pub(super) surprise: Option<f64>,
    /// The share of the best move's value that each legal move loses.
    #[serde(skip)]
    pub(super) shares: [Option<f64>; 4],
}

impl JudgedMove {
    /// What came of it is not known yet.
    pub(super) fn new(origin: Option<Origin>, number: u64, played: Move, judgement: &Judgement) -> Self {
        let analysis = &judgement.analysis;
        let (best, best_value) = (analysis.best.unwrap_or(played), analysis.best_value().unwrap_or_default());
        let loss_of = |direction| analysis.value(direction).map(|value| (best_value - value).max(0.0));
        let share_of = |loss: f64| if loss > 0.0 { (loss / best_value.abs()).min(1.0) } else { 0.0 };
        let loss = loss_of(played).unwrap_or_default();
        let chance_of = |direction: Move| analysis.moves[direction as usize]?.chance;
        let chances = analysis.milestone.and_then(|milestone| {
            Some(Chances { milestone, best_chance: chance_of(best)?, chance: chance_of(played)? })
        });
        Self {
            origin,
            number,
            board: analysis.board,
            played,
            verdict: Verdict {
                best,
                best_value,
                loss,
                grade: Grade::of(share_of(loss)),
                luck: judgement.luck,
                chances,
            },
            unit: analysis.unit,
            judge: judgement.judge.clone(),
            table: analysis.table.clone().filter(|_| analysis.unit == Unit::Probability),
            surprise: None,
            shares: Move::ALL.map(|direction| loss_of(direction).map(share_of)),
        }
    }

    /// The same move, after whose spawn this many points were still to come.
    pub(super) fn followed_by(mut self, points_to_come: Option<f64>) -> Self {
        let value = self.verdict.best_value - self.verdict.loss;
        let expected = value - self.board.pushed(self.played).points as f64;
        self.surprise = points_to_come.filter(|_| self.unit == Unit::Points).map(|points| points - expected);
        self.verdict.luck = self.verdict.luck.or(self.surprise);
        self
    }

    /// A small loss in points may well be the judge's own error, unless the judge is perfect.
    pub(super) fn is_worth_listing(&self) -> bool {
        let Verdict { grade, loss, .. } = self.verdict;
        match self.unit {
            Unit::Points => grade.is_fault() || grade == Grade::Good && self.judge == PERFECT,
            Unit::Probability | Unit::None => loss > 0.0,
        }
    }

    /// The share of the best move's value that it loses.
    pub fn share(&self) -> f64 {
        self.shares[self.played as usize].unwrap_or_default()
    }
}
