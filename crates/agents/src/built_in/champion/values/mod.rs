//! The champion's values: the points that level 2 goes on to score after each move.
//!
//! A [`Forecast`] says how a typical board fares from each tile sum. The [`Evidence`] of a search and a book says
//! how a move compares with that, and [`Fit`] holds the numbers that turn the one into the other.
//! `results/judge.md` says how they are measured.

mod fit;
mod forecast;
mod measured;

use arena2048_core::{Board, Move, MoveSet, Position};
use arena2048_search::selective::Prospect;
use arena2048_search::{MoveValues, Unit};

use crate::roles::Decision;
pub use fit::Fit;
pub use forecast::{Deaths, Forecast};
pub use measured::Measured;

/// What the champion has found out about a board.
#[derive(Clone, Debug)]
pub struct Evidence {
    /// The board.
    pub board: Position,
    /// For each move that was searched. Those are all but the ones that a book has ruled out.
    pub prospects: [Option<Prospect>; 4],
    /// If the champion follows a book there.
    pub book: Option<BookView>,
}

/// What a book says of a board.
#[derive(Clone, Debug)]
pub struct BookView {
    /// Each move's chance of its goal. That is 0 for one that gives up the formation.
    pub chances: MoveValues,
    /// The least tile sum that has room for the goal.
    pub sum_at_goal: u64,
    /// The moves that it leaves to the search.
    pub allowed: MoveSet,
}

impl BookView {
    /// `None` for a move of which it knows nothing.
    pub(super) fn chance(&self, direction: Move) -> Option<f64> {
        self.chances[direction as usize].filter(|&chance| chance > 0.0)
    }
}

impl Evidence {
    /// The move with the most points to come, and those of every move.
    pub fn decision(&self, forecast: &Forecast, fit: &Fit) -> Decision {
        let board = &self.board;
        let shares = self.shares(forecast, fit);
        let typical_points = forecast.points_to_come(board);
        let values = Move::ALL.map(|direction| {
            let (push, share) = (board.push(direction)?, shares[direction as usize]?);
            // A game that is lost still makes the points of its last moves.
            let in_sight = self.prospects[direction as usize].map_or(0.0, |prospect| prospect.points.into());
            let sure_points = push.points as f64 + in_sight;
            Some(sure_points + share * (typical_points - sure_points).max(0.0))
        });
        Decision { milestone: forecast.milestone(board, shares), ..Decision::best_of(values, Unit::Points) }
    }

    /// Each move's chance of getting through what lies just ahead, as a share of a typical board's.
    fn shares(&self, forecast: &Forecast, fit: &Fit) -> MoveValues {
        let by_search = |worths: &_, direction: Move| Some(self.prospects[direction as usize]?.mean(worths));
        let worths = &fit.worths(&self.board, forecast, false);
        let Some(book) = &self.book else { return Move::ALL.map(|direction| by_search(worths, direction)) };

        let highest =
            |value: &dyn Fn(Move) -> Option<f64>| book.allowed.iter().filter_map(value).fold(0.0, f64::max);
        let best_chance = highest(&|direction| book.chance(direction));
        let best_by_search = highest(&|direction| by_search(worths, direction));
        let worths_outside = &fit.worths(&self.board, forecast, true);
        let by_book = |chance| fit.share_by_book(chance, &self.board, book.sum_at_goal, forecast);
        Move::ALL.map(|direction| match book.chance(direction) {
            // Near its goal a book allows several moves, and the search knows which leaves the best board.
            Some(_) if book.allowed.contains(direction) && best_by_search > 0.0 => {
                Some(by_book(best_chance) * by_search(worths, direction)? / best_by_search)
            }
            Some(chance) => Some(by_book(chance)),
            None => by_search(worths_outside, direction),
        })
    }
}
