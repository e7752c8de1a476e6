//! What several books say to a player of whole games, who must also care for what comes after their goals.

use std::sync::Arc;

use arena2048_core::{Board, Move, MoveSet, Position};
use arena2048_search::MoveValues;

use crate::endgame::book::file::Book;
use crate::endgame::book::search::BookSearch;
use crate::endgame::probe::Probe;
use crate::endgame::value::probability;

/// Once the small tiles add up to within this of the goal, it matters what is left over after it.
const NEAR_THE_GOAL: u64 = 24;
/// From there on, a move whose chance is within this of the best is as good.
const SLACK: f64 = 0.003;
/// With this many free cells, a player who gives up the formation still has fair chances.
const ROOMY: usize = 11;
/// A book is followed while its chance is above this: with so much room, and with less.
const LEAST_CHANCES: [f64; 2] = [0.5, 0.01];

/// One thread's books.
pub struct Guide {
    /// Those with the smallest goals come first: a book for 1024 has only boards on which a 512 is made already.
    searches: Vec<BookSearch>,
    least_goal: u64,
    fewest_large_tiles: usize,
}

/// What a book holds for a board.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hint {
    /// The chances of the moves that it has.
    pub chances: MoveValues,
    /// The best of them. Near the goal, those that are almost as good too.
    pub moves: MoveSet,
}

impl Hint {
    /// The highest of its chances.
    pub fn best(&self) -> f64 {
        self.chances.into_iter().flatten().fold(0.0, f64::max)
    }
}

impl Guide {
    /// Each book counts only for its own goal.
    pub fn new(books: &[Arc<Book>]) -> Self {
        let mut searches: Vec<BookSearch> = books.iter().cloned().map(BookSearch::new).collect();
        searches.sort_by_key(|search| goal_of(search.book()));
        Self {
            searches,
            least_goal: books.iter().map(|book| goal_of(book)).min().unwrap_or(u64::MAX),
            fewest_large_tiles: books.iter().map(|book| 16 - free_cells_of(book)).min().unwrap_or(16),
        }
    }

    /// Without a search. `None` if no book has a move that is worth following.
    #[inline]
    pub fn look_up(&self, board: &Position) -> Option<Hint> {
        look_up(self.searches[self.index_for(board)?].book(), board)
    }

    /// The moves to choose from. `None` if no book finds one that is worth following.
    #[inline]
    pub fn moves(&mut self, board: &Position) -> Option<MoveSet> {
        let index = self.index_for(board)?;
        let search = &mut self.searches[index];
        if let Some(hint) =
            is_near_goal(search.book(), board).then(|| look_up(search.book(), board)).flatten()
        {
            return Some(hint.moves);
        }
        let (choice, chance) = search.best(board)?;
        (chance > least_chance(search.book())).then(|| MoveSet::matching(|direction| direction == choice))
    }

    /// Each move's chance of making the goal in the formation. `None` if no book fits.
    pub fn chances(&mut self, board: &Position) -> Option<MoveValues> {
        let index = self.index_for(board)?;
        self.searches[index].move_values(board)
    }

    #[inline]
    fn index_for(&self, board: &Position) -> Option<usize> {
        if board.tiles().filter(|&tile| tile >= self.least_goal).count() < self.fewest_large_tiles {
            return None;
        }
        self.searches.iter().map(BookSearch::book).position(|book| {
            // Equal large tiles are about to merge, which a book knows nothing of. Only tiles that all
            // differ have no bit in common.
            let large = || board.tiles().filter(|&tile| tile >= goal_of(book));
            large().sum::<u64>() == large().fold(0, |all, tile| all | tile) && book.endgame().fits(board)
        })
    }
}

fn look_up(book: &Book, board: &Position) -> Option<Hint> {
    let mut values = [None; 4];
    for (direction, outcome) in book.endgame().first_outcomes(board) {
        let value = outcome.value(|after| book.get(after).ok_or(())).ok();
        values[direction as usize] = values[direction as usize].max(value);
    }
    let chances = values.map(|value| value.map(probability));
    let best = probability(values.into_iter().flatten().max()?);
    let least = if is_near_goal(book, board) { best - SLACK } else { best };
    let moves = MoveSet::matching(|direction: Move| chances[direction as usize] >= Some(least));
    (best > least_chance(book)).then_some(Hint { chances, moves })
}

fn is_near_goal(book: &Book, board: &Position) -> bool {
    let goal = goal_of(book);
    board.tiles().filter(|&tile| tile < goal).sum::<u64>() + NEAR_THE_GOAL >= goal
}

fn least_chance(book: &Book) -> f64 {
    LEAST_CHANCES[usize::from(free_cells_of(book) < ROOMY)]
}

fn goal_of(book: &Book) -> u64 {
    book.endgame().goal().tile()
}

fn free_cells_of(book: &Book) -> usize {
    book.endgame().formation().free_cells()
}
