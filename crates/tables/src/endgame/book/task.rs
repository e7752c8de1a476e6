//! One book with a goal, within a whole game: where it applies, and how much it leaves to another player.

use std::sync::Arc;

use arena2048_core::{Board, Move, MoveSet, Position};
use arena2048_search::MoveValues;

use crate::endgame::book::file::Book;
use crate::endgame::book::search::BookSearch;
use crate::endgame::game::Endgame;
use crate::endgame::goal::Goal;
use crate::endgame::probe::Probe;
use crate::endgame::value::probability;

/// With this many free cells, a player who gives up the formation still has fair chances.
const ROOMY: usize = 11;
/// A book is followed while its chance is above this: with so much room, and with less.
const LEAST_CHANCES: [f64; 2] = [0.5, 0.01];
/// A move with this share of the best chance in its layer is hardly ever beaten by one that the book lacks.
const SURE: f64 = 0.95;

/// What a book holds for a board.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hint {
    /// The chance of each move that it has.
    pub chances: MoveValues,
    /// The best of them. Near the goal, those that are almost as good too.
    pub moves: MoveSet,
}

impl Hint {
    /// The best of its chances.
    pub fn best(&self) -> f64 {
        self.chances.into_iter().flatten().fold(0.0, f64::max)
    }
}

/// A book cares for nothing after its goal. So before that, it lets another player choose among its better moves.
struct Leeway {
    /// It does so once the small tiles add up to within this of the goal.
    distance: u64,
    /// The share of the best chance that such a move may give away.
    slack: f64,
}

/// A book, and the game that it is asked to play.
pub struct Task {
    search: BookSearch,
    endgame: Endgame,
}

impl Task {
    pub fn new(book: Arc<Book>) -> Self {
        Self { endgame: book.endgame().clone(), search: BookSearch::new(book) }
    }

    /// The first half of a roomy book's games makes half its goal. That plays a stage with one large tile fewer,
    /// from when that stage has made the first half of its own goal.
    pub fn for_half_the_goal(book: Arc<Book>) -> Option<Self> {
        let task = Self::new(book);
        let half = Goal::new(task.goal() / 2).ok().filter(|_| task.is_roomy())?;
        Some(Self { endgame: task.endgame.with_goal(half), ..task })
    }

    pub fn goal(&self) -> u64 {
        self.endgame.goal().tile()
    }

    pub fn large_tiles(&self) -> usize {
        16 - self.endgame.formation().free_cells()
    }

    #[inline]
    pub fn fits(&self, board: &Position) -> bool {
        // Equal large tiles are about to merge, which a book knows nothing of. Only tiles that all
        // differ have no bit in common.
        let large = || board.tiles().filter(|&tile| tile >= self.goal());
        large().sum::<u64>() == large().fold(0, |all, tile| all | tile)
            && self.endgame.fits(board)
            // From there on, the book would play for its own goal.
            && (self.has_own_goal() || self.small_sum(board) < self.goal())
    }

    #[inline]
    pub fn sure_hint(&self, board: &Position) -> Option<Hint> {
        let ceiling = probability(self.search.book().ceiling(self.small_sum(board) as usize / 2));
        self.hint(board).filter(|hint| hint.best() >= SURE * ceiling)
    }

    #[inline]
    pub fn moves(&mut self, board: &Position) -> Option<MoveSet> {
        if let Some(hint) = self.slack(board).and_then(|_| self.hint(board)) {
            return Some(hint.moves);
        }
        let (choice, chance) = self.search.best(board)?;
        (chance > self.least_chance()).then(|| MoveSet::matching(|direction| direction == choice))
    }

    pub fn chances(&mut self, board: &Position) -> Option<(MoveValues, u64)> {
        Some((self.search.move_values(board)?, self.sum_at_goal(board)))
    }

    #[inline]
    pub fn hint(&self, board: &Position) -> Option<Hint> {
        let mut values = [None; 4];
        for (direction, outcome) in self.endgame.first_outcomes(board) {
            let value = outcome.value(|after| self.search.book().get(after).ok_or(())).ok();
            values[direction as usize] = values[direction as usize].max(value);
        }
        let chances = values.map(|value| value.map(probability));
        let best = probability(values.into_iter().flatten().max()?);
        let least = best * (1.0 - self.slack(board).unwrap_or(0.0));
        let moves = MoveSet::matching(|direction: Move| chances[direction as usize] >= Some(least));
        (best > self.least_chance()).then_some(Hint { chances, moves })
    }

    /// `None` until the book's own goal is near.
    fn slack(&self, board: &Position) -> Option<f64> {
        if !self.has_own_goal() {
            return None;
        }
        let small_sum = self.small_sum(board);
        let tiles_after_goal = self.sum_at_goal(board).count_ones();
        // A crowded book gains a few points by pushing the large tiles about. That is free if they are about to
        // merge, but where several stay, their disorder costs far more.
        let Leeway { distance, slack } = match tiles_after_goal {
            tiles if tiles < 3 || self.is_roomy() => Leeway { distance: 24, slack: 0.003 },
            3 => Leeway { distance: 64, slack: 0.02 },
            _ => Leeway { distance: 192, slack: 0.1 },
        };
        (small_sum + distance >= self.goal()).then_some(slack)
    }

    pub fn sum_at_goal(&self, board: &Position) -> u64 {
        board.tiles().sum::<u64>() - self.small_sum(board) + self.goal()
    }

    fn small_sum(&self, board: &Position) -> u64 {
        board.tiles().filter(|&tile| tile < self.goal()).sum()
    }

    fn least_chance(&self) -> f64 {
        LEAST_CHANCES[usize::from(!self.is_roomy())]
    }

    fn is_roomy(&self) -> bool {
        self.endgame.formation().free_cells() >= ROOMY
    }

    fn has_own_goal(&self) -> bool {
        self.endgame.goal() == self.search.book().endgame().goal()
    }
}
