//! The moves of a game that cost the most, in an agent's opinion.

use arena2048_agents::tables::TableId;
use arena2048_core::{Move, Position, Result, refuse};
use arena2048_search::Unit;
use serde::Serialize;

use crate::analysis::Analysis;

/// A move that was worth less than another.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Mistake {
    /// Its number, from 1.
    #[serde(rename = "move")]
    pub number: u64,
    /// The board that it was played on.
    pub board: Position,
    /// The move.
    pub played: Move,
    /// The better move.
    pub best: Move,
    /// What the better move was worth.
    pub best_value: f64,
    /// How much less the move was worth.
    pub loss: f64,
    /// The unit of those two.
    pub unit: Unit,
}

impl Mistake {
    /// Judges the move with this number. `None` if no move was better.
    pub fn of(number: u64, played: Move, analysis: &Analysis) -> Result<Option<Self>> {
        let (Some(value), Some(best), Some(best_value)) =
            (analysis.value(played), analysis.best, analysis.best_value())
        else {
            refuse!("this agent gives its moves no values, so it cannot review; use champion, expectimax or ntuple")
        };
        let mistake = Self {
            number,
            board: analysis.board,
            played,
            best,
            best_value,
            loss: best_value - value,
            unit: analysis.unit,
        };
        Ok((value < best_value).then_some(mistake))
    }
}

/// How often a game's moves were the best ones.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Accuracy {
    /// The moves that were reviewed.
    pub moves: u64,
    /// Those than which no move was better.
    pub best_moves: u64,
    /// The mean loss of all of them.
    pub mean_loss: f64,
}

/// Moves in a row that one endgame table covers.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Stretch {
    /// The number of its first move, from 1.
    pub first_move: u64,
    /// The number of its last.
    pub last_move: u64,
    /// The table.
    #[serde(flatten)]
    pub table: TableId,
    /// The best chance on its first board.
    pub first_chance: f64,
    /// The product, over its moves, of the played move's chance over the best move's.
    pub goodness_of_fit: f64,
}

/// Takes a game's moves in order, and keeps the costliest.
#[derive(Clone, Debug)]
pub struct Review {
    max_mistakes: usize,
    mistakes: Vec<Mistake>,
    moves: u64,
    best_moves: u64,
    total_loss: f64,
    unit: Option<Unit>,
    stretches: Vec<Stretch>,
}

impl Review {
    /// A review that lists this many mistakes at most.
    pub fn new(max_mistakes: usize) -> Self {
        Self {
            max_mistakes,
            mistakes: Vec::new(),
            moves: 0,
            best_moves: 0,
            total_loss: 0.0,
            unit: None,
            stretches: Vec::new(),
        }
    }

    /// Takes the move with this number, and the analysis of the board that it was played on.
    pub fn add(&mut self, number: u64, played: Move, analysis: &Analysis) -> Result<()> {
        self.moves += 1;
        self.unit =
            Some(if self.unit.is_none_or(|unit| unit == analysis.unit) { analysis.unit } else { Unit::None });
        let mistake = Mistake::of(number, played, analysis)?;
        if let (Some(table), Some(best_chance)) = (&analysis.table, analysis.best_value()) {
            let share_kept = mistake.map_or(1.0, |mistake| 1.0 - mistake.loss / mistake.best_value);
            self.add_to_stretch(number, table, best_chance, share_kept);
        }
        match mistake {
            Some(mistake) => {
                self.total_loss += mistake.loss;
                self.mistakes.push(mistake);
            }
            None => self.best_moves += 1,
        }
        // Sorting only now and then keeps both the time and the memory small.
        if self.mistakes.len() / 2 > self.max_mistakes {
            self.mistakes = self.mistakes();
        }
        Ok(())
    }

    fn add_to_stretch(&mut self, number: u64, table: &TableId, best_chance: f64, share_kept: f64) {
        match self.stretches.last_mut().filter(|last| last.last_move + 1 == number && last.table == *table) {
            Some(stretch) => {
                stretch.last_move = number;
                stretch.goodness_of_fit *= share_kept;
            }
            None => self.stretches.push(Stretch {
                first_move: number,
                last_move: number,
                table: table.clone(),
                first_chance: best_chance,
                goodness_of_fit: share_kept,
            }),
        }
    }

    /// The stretches that endgame tables judged.
    pub fn stretches(&self) -> &[Stretch] {
        &self.stretches
    }

    /// The figures for the moves so far.
    pub fn accuracy(&self) -> Accuracy {
        let Self { moves, best_moves, total_loss, .. } = *self;
        Accuracy { moves, best_moves, mean_loss: total_loss / moves.max(1) as f64 }
    }

    /// The unit of the losses, if they all have the same.
    pub fn unit(&self) -> Unit {
        self.unit.unwrap_or(Unit::None)
    }

    /// The costliest moves, the worst first.
    pub fn mistakes(&self) -> Vec<Mistake> {
        let mut mistakes = self.mistakes.clone();
        mistakes.sort_by(|a, b| b.loss.total_cmp(&a.loss).then(a.number.cmp(&b.number)));
        mistakes.truncate(self.max_mistakes);
        mistakes
    }
}
