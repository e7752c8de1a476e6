//! Several books as one adviser: which of them fits a board, and which moves it allows there.

use std::sync::Arc;

use arena2048_core::{Board, MoveSet, Position};
use arena2048_search::MoveValues;

use crate::endgame::book::file::Book;
use crate::endgame::book::task::{Hint, Task};

/// One thread's books.
pub struct Guide {
    /// In the order in which they are tried on a board.
    tasks: Vec<Task>,
    least_goal: u64,
    fewest_large_tiles: usize,
}

impl Guide {
    /// Each book counts for its own goal. A roomy one also counts for half of that.
    pub fn new(books: &[Arc<Book>]) -> Self {
        let mut tasks: Vec<Task> = books.iter().cloned().map(Task::new).collect();
        // A book for 1024 has only boards on which a 512 is made already.
        tasks.sort_by_key(Task::goal);
        tasks.extend(books.iter().cloned().filter_map(Task::for_half_the_goal));
        Self {
            least_goal: tasks.iter().map(Task::goal).min().unwrap_or(u64::MAX),
            fewest_large_tiles: tasks.iter().map(Task::large_tiles).min().unwrap_or(16),
            tasks,
        }
    }

    /// Without a search. `None` if no book has a move that is worth following.
    #[inline]
    pub fn look_up(&self, board: &Position) -> Option<Hint> {
        self.tasks[self.index_for(board)?].hint(board)
    }

    /// The same, but `None` too where a move that the book lacks might well be better.
    #[inline]
    pub fn look_up_if_sure(&self, board: &Position) -> Option<Hint> {
        self.tasks[self.index_for(board)?].sure_hint(board)
    }

    /// The moves to choose from. `None` if no book finds one that is worth following.
    #[inline]
    pub fn moves(&mut self, board: &Position) -> Option<MoveSet> {
        let index = self.index_for(board)?;
        self.tasks[index].moves(board)
    }

    /// Each move's chance of making the goal in the formation, and the least tile sum that has room for that
    /// goal. `None` if no book fits.
    pub fn chances(&mut self, board: &Position) -> Option<(MoveValues, u64)> {
        let index = self.index_for(board)?;
        self.tasks[index].chances(board)
    }

    /// The same for the best move of [`look_up`](Self::look_up).
    pub fn best_chance(&self, board: &Position) -> Option<(f64, u64)> {
        let task = &self.tasks[self.index_for(board)?];
        Some((task.hint(board)?.best(), task.sum_at_goal(board)))
    }

    #[inline]
    fn index_for(&self, board: &Position) -> Option<usize> {
        if board.tiles().filter(|&tile| tile >= self.least_goal).count() < self.fewest_large_tiles {
            return None;
        }
        self.tasks.iter().position(|task| task.fits(board))
    }
}
