//! The champion as a judge: what each move is worth, and how lucky a spawn was.

use arena2048_core::{Board, Move, MoveSet, Position, Result, SpawnChances, Turn};
use arena2048_search::Unit;

use super::player::Champion;
use super::values::{BookView, Evidence, Fit, Forecast};
use crate::roles::{Advisor, Decision};

impl Champion {
    fn book_view(&mut self, board: &Position) -> Option<BookView> {
        let allowed = self.book_moves(board)?;
        let (chances, sum_at_goal) = self.guide.chances(board)?;
        Some(BookView { chances, sum_at_goal, allowed })
    }

    /// What its values on a board rest on.
    pub fn evidence(
        &mut self,
        board: &Position,
        chances: SpawnChances,
        forecast: &Forecast,
        fit: &Fit,
    ) -> Evidence {
        let book = self.book_view(board);
        let contenders = MoveSet::matching(|direction| {
            book.as_ref().is_none_or(|book| book.allowed.len() > 1 && book.allowed.contains(direction))
        });
        // The search alone knows of a move that gives up the formation.
        let others =
            MoveSet::matching(|direction| book.as_ref().is_some_and(|book| book.chance(direction).is_none()));
        let worths = fit.worths(board, forecast, book.is_some());
        let prospects = self.search_for(board).prospects(board, chances, contenders, others, &worths);
        Evidence { board: *board, prospects, book }
    }

    pub(super) fn advise(&mut self, board: &Position, chances: SpawnChances) -> Decision {
        if let Some((forecast, fit)) = self.forecast.clone().zip(self.fit) {
            return self.evidence(board, chances, &forecast, fit).decision(&forecast, fit);
        }
        // Without a fit, the values are the network's own, and a book's chances cannot be set beside them.
        let (values, unit) = match self.book_view(board) {
            Some(book) => (book.chances, Unit::None),
            None => self.search_for(board).advise(board, chances),
        };
        let sure_points = board.pushes().iter().map(|push| push.points).fold(0, u64::max) as f64;
        let with_gain = |value: f64| {
            let unsure_points = (value - sure_points).max(0.0);
            value + self.gain_per_point * unsure_points * unsure_points
        };
        let values = values.map(|value| value.map(with_gain));
        let milestone = self.forecast.as_ref().filter(|_| unit == Unit::Points).and_then(|forecast| {
            // What a push earns at once says nothing of how long the game lasts.
            let typical_points = forecast.points_to_come(board);
            let share = |direction: Move| {
                let points = board.pushed(direction).points as f64;
                Some((values[direction as usize]? - points).max(0.0) / (typical_points - points).max(1.0))
            };
            forecast.milestone(board, Move::ALL.map(share))
        });
        Decision { milestone, ..Decision::best_of(values, unit) }
    }

    /// Roughly what a board that has a move is worth, as a share of a typical one. It takes a few microseconds.
    fn rough_share(
        &mut self,
        board: &Position,
        chances: SpawnChances,
        forecast: &Forecast,
        fit: &Fit,
        effort: f32,
    ) -> f64 {
        if let Some((chance, sum_at_goal)) = self.guide.best_chance(board) {
            return fit.share_by_book(chance, board, sum_at_goal, forecast);
        }
        let worths = fit.worths(board, forecast, false);
        self.search_for(board).glance(board, chances, &worths, effort).mean(&worths)
    }
}

impl Advisor for Champion {
    fn decide(&mut self, turn: &mut Turn) -> Result<Decision> {
        Ok(self.advise(turn.board(), turn.chances()))
    }

    fn decide_move(&mut self, turn: &mut Turn) -> Result<Move> {
        Ok(self.choose(turn.board(), turn.chances()))
    }

    fn luck(&mut self, after: &Position, spawned: &Position, chances: SpawnChances) -> Option<f64> {
        let (forecast, fit) = self.forecast.clone().zip(self.fit)?;
        let mut luck = 0.0;
        for (code, chance) in (1..).zip(chances.probabilities()) {
            let chance = chance / after.empty_cells().len() as f64;
            for board in after.empty_cells().map(|cell| after.with_code(cell, code)).filter(Board::can_move) {
                let share = self.rough_share(&board, chances, &forecast, fit, chance as f32);
                luck += (f64::from(board == *spawned) - chance)
                    * share
                    * forecast.points_to_come(&board).max(0.0);
            }
        }
        Some(luck)
    }
}
