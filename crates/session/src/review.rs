//! The moves of a game that cost the most, in an agent's opinion.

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
}

impl Mistake {
    /// Judges the move with this number. `None` if no move was better.
    pub fn of(number: u64, played: Move, analysis: &Analysis) -> Result<Option<Self>> {
        let (Some(value), Some(best), Some(best_value)) =
            (analysis.value(played), analysis.best, analysis.best_value())
        else {
            refuse!("this agent gives its moves no values, so it cannot review; use expectimax or ntuple")
        };
        let mistake =
            Self { number, board: analysis.board, played, best, best_value, loss: best_value - value };
        Ok((value < best_value).then_some(mistake))
    }
}

/// Takes a game's moves in order, and keeps the costliest.
#[derive(Clone, Debug)]
pub struct Review {
    max_mistakes: usize,
    mistakes: Vec<Mistake>,
    moves: u64,
    unit: Option<Unit>,
}

impl Review {
    /// A review that lists this many mistakes at most.
    pub fn new(max_mistakes: usize) -> Self {
        Self { max_mistakes, mistakes: Vec::new(), moves: 0, unit: None }
    }

    /// Takes the next move, and the analysis of the board that it was played on.
    pub fn add(&mut self, played: Move, analysis: &Analysis) -> Result<()> {
        self.moves += 1;
        self.unit = Some(analysis.unit);
        self.mistakes.extend(Mistake::of(self.moves, played, analysis)?);
        // Sorting only now and then keeps both the time and the memory small.
        if self.mistakes.len() / 2 > self.max_mistakes {
            self.mistakes = self.mistakes();
        }
        Ok(())
    }

    /// The number of moves so far.
    pub fn moves(&self) -> u64 {
        self.moves
    }

    /// The unit of the losses, once there is a move.
    pub fn unit(&self) -> Option<Unit> {
        self.unit
    }

    /// The costliest moves, the worst first.
    pub fn mistakes(&self) -> Vec<Mistake> {
        let mut mistakes = self.mistakes.clone();
        mistakes.sort_by(|a, b| b.loss.total_cmp(&a.loss).then(a.number.cmp(&b.number)));
        mistakes.truncate(self.max_mistakes);
        mistakes
    }
}
