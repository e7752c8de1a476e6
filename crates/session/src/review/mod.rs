//! Reviews: what each move of some games cost, what their spawns brought, and where the player is weak.

mod account;
mod grade;
mod groups;
mod judged_move;
mod judgement;
mod stretch;
mod summary;
mod weakness;

use arena2048_core::Board;
use arena2048_formats::Frame;
use arena2048_search::Unit;

use account::Account;
pub use grade::{Grade, Grades};
use groups::Groups;
pub use groups::{Feature, Group};
pub use judged_move::{Chances, JudgedMove, Origin, Verdict};
pub use judgement::Judgement;
pub use stretch::Stretch;
pub use summary::Summary;
pub use weakness::Weakness;

/// Takes the boards of games in order, and keeps only totals and the costliest moves.
#[derive(Clone, Debug, Default)]
pub struct Review {
    max_listed: usize,
    origin: Option<Origin>,
    /// The last move, whose luck the next board tells.
    last_move: Option<JudgedMove>,
    judges: Vec<String>,
    unit: Option<Unit>,
    games: u64,
    grades: Grades,
    groups: Groups,
    mistakes: Vec<JudgedMove>,
    account: Account,
    losses_of_blunders: f64,
    /// The sum of the best moves' values.
    at_stake: f64,
}

impl Review {
    /// A review that lists this many mistakes at most.
    pub fn new(max_listed: usize) -> Self {
        Self { max_listed, ..Self::default() }
    }

    /// The boards that follow are those of another game.
    pub fn begin_game(&mut self, origin: Option<Origin>) {
        self.games += 1;
        self.origin = origin;
        self.account.begin_game();
    }

    /// Takes a game's next board, on which the move with this number was played. Its last has no move. There is no
    /// judgement of a dead board, nor of one that the judge passes over.
    ///
    /// Returns the move that led to the board, if that was judged.
    pub fn add(&mut self, number: u64, frame: &Frame, judgement: Option<&Judgement>) -> Option<JudgedMove> {
        let points_to_come = match judgement.map(|judgement| &judgement.analysis) {
            Some(analysis) => analysis.best_value().filter(|_| analysis.unit == Unit::Points),
            None => (!frame.board.can_move()).then_some(0.0),
        };
        let last_move = self.last_move.take().map(|judged| judged.followed_by(points_to_come));
        last_move.iter().for_each(|judged| self.count(judged));

        if let Some(played) = frame.played {
            self.account.score += frame.board.pushed(played).points as f64;
            self.account.has_gaps |= judgement.is_none();
            self.last_move =
                judgement.map(|judgement| JudgedMove::new(self.origin.clone(), number, played, judgement));
        } else if last_move.is_some() {
            self.account.still_to_come += points_to_come.unwrap_or_default();
        }
        last_move
    }

    fn count(&mut self, judged: &JudgedMove) {
        if !self.judges.contains(&judged.judge) {
            self.judges.push(judged.judge.clone());
        }
        self.unit =
            Some(if self.unit.is_none_or(|unit| unit == judged.unit) { judged.unit } else { Unit::None });
        self.grades.add(judged.verdict.grade);
        self.groups.add(judged);
        self.account.add(judged);
        self.at_stake += judged.verdict.best_value.abs();
        if judged.verdict.grade == Grade::Blunder {
            self.losses_of_blunders += judged.verdict.loss;
        }

        if judged.is_worth_listing() {
            self.mistakes.push(judged.clone());
        }
        // Sorting only now and then keeps both the time and the memory small.
        if self.mistakes.len() / 2 > self.max_listed {
            self.mistakes = self.costliest();
        }
    }

    fn costliest(&self) -> Vec<JudgedMove> {
        let mut mistakes = self.mistakes.clone();
        mistakes.sort_by(|a, b| b.verdict.loss.total_cmp(&a.verdict.loss));
        mistakes.truncate(self.max_listed);
        mistakes
    }

    /// What it has found so far.
    pub fn summary(&self) -> Summary {
        let (games, moves) = (self.games.max(1) as f64, self.grades.total());
        let account = &self.account;
        let part_of_the_loss = |losses: f64| if losses > 0.0 { losses / account.losses } else { 0.0 };
        let lost = account.lost() / games;
        let summary = Summary {
            games: self.games,
            moves,
            judges: self.judges.clone(),
            unit: self.unit.unwrap_or(Unit::None),
            accuracy: if moves > 0 {
                grade::accuracy(account.lost() / self.at_stake.max(f64::MIN_POSITIVE))
            } else {
                0.0
            },
            grades: self.grades,
            expected_score: account.expected().map(|expected| expected / games),
            lost_to_mistakes: lost,
            luck: account.luck().map(|luck| luck / games),
            mean_score: account.score / games,
            still_to_come: account.still_to_come / games,
            mean_loss: account.losses / moves.max(1) as f64,
            by: Feature::ALL
                .map(|by| (by, self.groups.rows(by, |losses| lost * part_of_the_loss(losses))))
                .into(),
            weaknesses: Weakness::all(&self.groups),
            mistakes: self.costliest(),
            findings: Vec::new(),
        };
        summary.with_findings(part_of_the_loss(self.losses_of_blunders))
    }
}
