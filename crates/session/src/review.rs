//! The moves of a game that cost the most.

use std::cmp::Ordering;

use arena2048_agents::recommended::hint_agent;
use arena2048_agents::tables::TableId;
use arena2048_agents::{Advisors, Analyzer};
use arena2048_core::{Move, Position, Result, refuse};
use arena2048_search::Unit;
use serde::Serialize;

use crate::judgement::Judgement;

/// A review gives up after it has checked this many more mistakes than it is to list.
const MAX_EXTRA_CHECKS: usize = 500;

/// A move that was worth less than another.
#[derive(Clone, Debug, PartialEq, Serialize)]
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
    /// The agent that says so.
    pub judge: String,
    /// Whether no deeper check is due.
    #[serde(skip)]
    is_final: bool,
}

impl Mistake {
    /// Judges the move with this number. `None` if no move was better.
    pub fn of(number: u64, played: Move, judgement: &Judgement) -> Result<Option<Self>> {
        let analysis = &judgement.analysis;
        let (Some(value), Some(best), Some(best_value)) =
            (analysis.value(played), analysis.best, analysis.best_value())
        else {
            refuse!(
                "this agent gives its moves no values, so it cannot review; use one that does, such as {}",
                hint_agent(&analysis.board)
            )
        };
        // The least step between two numbers only breaks a tie.
        Ok((value.next_up() < best_value).then(|| Self {
            number,
            board: analysis.board,
            played,
            best,
            best_value,
            loss: best_value - value,
            unit: analysis.unit,
            judge: judgement.judge.clone(),
            is_final: judgement.is_final,
        }))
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

/// Takes a game's moves in order, keeps the costliest, and then checks those again.
#[derive(Clone, Debug)]
pub struct Review {
    max_listed: usize,
    max_kept: usize,
    checks_left: usize,
    mistakes: Vec<Mistake>,
    moves: u64,
    best_moves: u64,
    total_loss: f64,
    unit: Option<Unit>,
    judges: Vec<String>,
    stretches: Vec<Stretch>,
}

impl Review {
    /// A review that lists this many mistakes at most.
    pub fn new(max_listed: usize) -> Self {
        let checks_left = max_listed.saturating_add(MAX_EXTRA_CHECKS);
        Self {
            max_listed,
            max_kept: checks_left,
            checks_left,
            mistakes: Vec::new(),
            moves: 0,
            best_moves: 0,
            total_loss: 0.0,
            unit: None,
            judges: Vec::new(),
            stretches: Vec::new(),
        }
    }

    /// The same review, which also keeps the mistakes that it does not list.
    pub fn keeping_all(self) -> Self {
        Self { max_kept: usize::MAX, ..self }
    }

    /// Takes the move with this number, and the judgement on the board that it was played on.
    pub fn add(&mut self, number: u64, played: Move, judgement: &Judgement) -> Result<()> {
        let analysis = &judgement.analysis;
        let mistake = Mistake::of(number, played, judgement)?;
        self.moves += 1;
        self.unit =
            Some(if self.unit.is_none_or(|unit| unit == analysis.unit) { analysis.unit } else { Unit::None });
        self.add_judge(judgement);
        if let (Some(table), Some(best_chance), Unit::Probability) =
            (&analysis.table, analysis.best_value(), analysis.unit)
        {
            let share_kept = mistake.as_ref().map_or(1.0, |mistake| 1.0 - mistake.loss / mistake.best_value);
            self.add_to_stretch(number, table, best_chance, share_kept);
        }
        self.count(mistake);
        // Sorting only now and then keeps both the time and the memory small.
        if self.mistakes.len() / 2 > self.max_kept {
            self.mistakes.sort_by(worst_first);
            self.mistakes.truncate(self.max_kept);
        }
        Ok(())
    }

    /// Checks the costliest mistake that would be listed on a quick judgement alone. Returns whether there was one.
    ///
    /// The smaller of the two losses counts. So no mistake rises, and those further down need no check.
    pub fn check_next(&mut self, analyzer: &Analyzer, advisors: &mut Advisors) -> Result<bool> {
        self.mistakes.sort_by(worst_first);
        let due = self.mistakes.iter().take(self.max_listed).position(|mistake| !mistake.is_final);
        let Some(place) = due.filter(|_| self.checks_left > 0) else { return Ok(false) };
        let Mistake { number, board, played, loss, .. } = self.mistakes[place];
        let judgement = Judgement::deeper(analyzer, &board, advisors)?;
        let checked = Mistake::of(number, played, &judgement)?;

        self.checks_left -= 1;
        self.add_judge(&judgement);
        self.mistakes.remove(place);
        self.total_loss = (self.total_loss - loss).max(0.0);
        self.count(checked.map(|checked| Mistake { loss: checked.loss.min(loss), ..checked }));
        Ok(true)
    }

    fn count(&mut self, mistake: Option<Mistake>) {
        match mistake {
            Some(mistake) => {
                self.total_loss += mistake.loss;
                self.mistakes.push(mistake);
            }
            None => self.best_moves += 1,
        }
    }

    fn add_judge(&mut self, judgement: &Judgement) {
        if !self.judges.contains(&judgement.judge) {
            self.judges.push(judgement.judge.clone());
        }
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

    /// The agents that have judged a move, in the order in which they began.
    pub fn judges(&self) -> &[String] {
        &self.judges
    }

    /// The costliest moves that need no more checks, the worst first.
    pub fn mistakes(&self) -> Vec<Mistake> {
        let mut mistakes: Vec<_> = self.mistakes.iter().filter(|mistake| mistake.is_final).cloned().collect();
        mistakes.sort_by(worst_first);
        mistakes.truncate(self.max_listed);
        mistakes
    }

    /// All the mistakes that it has kept, checked or not, in no order.
    pub fn kept_mistakes(&self) -> &[Mistake] {
        &self.mistakes
    }
}

fn worst_first(a: &Mistake, b: &Mistake) -> Ordering {
    b.loss.total_cmp(&a.loss).then(a.number.cmp(&b.number))
}
