//! Drills: a position to play towards a goal, with a grade for every move.

mod deal;
mod menu;
mod trainer;

use arena2048_core::{Board, Position, Result, SPAWN_CHANCES};
use arena2048_tables::endgame::{Endgame, Goal, Place};
use serde::{Deserialize, Serialize};

pub use menu::{Menu, Offer};
pub use trainer::{Answer, Ending, Graded, NextTile, Trainer};

/// The formation and the goal of each built-in book that is drilled, with where its goal must be made, and its file.
const BOOKS: [(&str, u64, Place, &str); 3] = [
    ("five", 512, Place::Block, "five.book"),
    ("loose-block", 512, Place::Anywhere, "gate.book"),
    ("block", 1024, Place::Anywhere, "last-gate.book"),
];

/// What is practised. The page stores it, so its fields stay as they are.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Drill {
    /// Where the large tiles must stay. Without one, any move is allowed, and the champion judges.
    pub formation: Option<String>,
    /// The tile to make.
    pub goal: u64,
    /// Whether a built-in book gives the answers, and not the formation's table.
    #[serde(default)]
    pub by_book: bool,
}

impl Drill {
    /// A drill in a formation: by its book if there is one, since those tables take gigabytes.
    pub fn in_formation(formation: &str, goal: u64) -> Self {
        let by_book = BOOKS.iter().any(|book| (book.0, book.1) == (formation, goal));
        Self { formation: Some(formation.into()), goal, by_book }
    }

    /// The drill of any board: to make a larger tile than it has.
    pub fn from_board(board: &Position) -> Self {
        let largest = board.codes().fold(0, u8::max);
        Self { formation: None, goal: board.rules().tile(largest.saturating_add(1)), by_book: false }
    }

    /// The place of its goal and the name of its file, if a book gives the answers.
    fn book(&self) -> Option<(Place, &'static str)> {
        let is_own = |book: &&(&str, u64, Place, &str)| {
            (Some(book.0), book.1) == (self.formation.as_deref(), self.goal)
        };
        BOOKS.iter().find(is_own).filter(|_| self.by_book).map(|book| (book.2, book.3))
    }

    /// Its game, if it has a formation.
    pub fn endgame(&self) -> Result<Option<Endgame>> {
        let Some(formation) = &self.formation else { return Ok(None) };
        let place = self.book().map_or(Place::Anywhere, |(place, _)| place);
        Endgame::new(&formation.parse()?, Goal::new(self.goal)?, place, SPAWN_CHANCES).map(Some)
    }
}
