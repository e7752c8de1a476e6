//! Who makes each of the champion's moves: a book, the network for blocks, or the one for snakes.

use std::sync::Arc;

use arena2048_core::{Board, Move, MoveSet, Position, SpawnChances};
use arena2048_ntuple::NetworkEvaluator;
use arena2048_search::selective::Selective;
use arena2048_tables::endgame::book::Guide;

use crate::built_in::champion::values::{Fit, Forecast};

/// The least tile of a snake's first line. The network for blocks often keeps a smaller one there for a while.
const LEAST_TILE_OF_A_SNAKE: u64 = 512;
/// The first cell of each row and column, and the step to the next.
const LINES: [(usize, usize); 8] = [(0, 1), (4, 1), (8, 1), (12, 1), (0, 4), (1, 4), (2, 4), (3, 4)];

/// One thread's champion, in a game that has a network.
pub struct Champion {
    pub(super) guide: Guide,
    /// Whether the moves that a book lacks are searched even where it is sure of one. That takes three times as long.
    pub(super) checks_books: bool,
    pub(super) search: Selective<NetworkEvaluator>,
    /// It takes over on a snake, which the champion never builds but may be given.
    pub(super) snake_search: Option<Selective<NetworkEvaluator>>,
    /// What the search adds to each point of a network that has learned points, as a share of all of them.
    pub(super) gain_per_point: f64,
    /// How its games go, and what its evidence is worth, as far as those are measured.
    pub(super) forecast: Option<Arc<Forecast>>,
    pub(super) fit: Option<&'static Fit>,
}

impl Champion {
    pub(super) fn search_for(&mut self, board: &Position) -> &mut Selective<NetworkEvaluator> {
        match &mut self.snake_search {
            Some(search) if is_a_snake(board) => search,
            _ => &mut self.search,
        }
    }

    pub(super) fn book_moves(&mut self, board: &Position) -> Option<MoveSet> {
        let hint = if self.checks_books { None } else { self.guide.look_up_if_sure(board) };
        hint.map(|hint| hint.moves).or_else(|| self.guide.moves(board))
    }

    /// Its move in a game.
    pub fn choose(&mut self, board: &Position, chances: SpawnChances) -> Move {
        let moves = self.book_moves(board).unwrap_or(MoveSet::ALL);
        match moves.iter().next() {
            Some(only) if moves.len() == 1 => only,
            _ => self.search_for(board).choose_among(board, chances, moves),
        }
    }
}

fn is_a_snake(board: &Position) -> bool {
    let is_large = |cell: usize| 1 << board.code(cell) >= LEAST_TILE_OF_A_SNAKE;
    LINES.iter().any(|&(first, step)| (0..4).all(|place| is_large(first + place * step)))
}
