//! Who makes each of the champion's moves: a book, the network for blocks, or the one for snakes.

use arena2048_core::{Board, Move, MoveSet, Position, Result, Turn};
use arena2048_ntuple::NetworkEvaluator;
use arena2048_search::selective::{Advice, Selective};
use arena2048_tables::endgame::book::Guide;

use crate::roles::{Advisor, Decision};

/// The least tile of a snake's first line. The network for blocks often keeps a smaller one there for a while.
const LEAST_TILE_OF_A_SNAKE: u64 = 512;
/// The first cell of each row and column, and the step to the next.
const LINES: [(usize, usize); 8] = [(0, 1), (4, 1), (8, 1), (12, 1), (0, 4), (1, 4), (2, 4), (3, 4)];

/// One thread's champion.
pub struct Champion {
    pub guide: Guide,
    /// Whether the moves that a book lacks are searched even where it is sure of one. That takes three times as long.
    pub checks_books: bool,
    pub search: Selective<NetworkEvaluator>,
    /// It takes over on a snake, which the champion never builds but may be given.
    pub snake_search: Option<Selective<NetworkEvaluator>>,
}

impl Champion {
    fn search_for(&mut self, board: &Position) -> &mut Selective<NetworkEvaluator> {
        match &mut self.snake_search {
            Some(search) if is_a_snake(board) => search,
            _ => &mut self.search,
        }
    }

    fn book_moves(&mut self, board: &Position) -> Option<MoveSet> {
        let hint = if self.checks_books { None } else { self.guide.look_up_if_sure(board) };
        hint.map(|hint| hint.moves).or_else(|| self.guide.moves(board))
    }

    fn choose(&mut self, turn: &Turn) -> Move {
        let board = turn.board();
        let moves = self.book_moves(board).unwrap_or(MoveSet::ALL);
        match moves.iter().next() {
            Some(only) if moves.len() == 1 => only,
            _ => self.search_for(board).choose_among(board, turn.chances(), moves),
        }
    }
}

fn is_a_snake(board: &Position) -> bool {
    let is_large = |cell: usize| 1 << board.code(cell) >= LEAST_TILE_OF_A_SNAKE;
    LINES.iter().any(|&(first, step)| (0..4).all(|place| is_large(first + place * step)))
}

impl Advisor for Champion {
    fn decide(&mut self, turn: &mut Turn) -> Result<Decision> {
        let board = turn.board();
        let Advice { choice, values, unit } = self.search_for(board).advise(board, turn.chances());
        let Some(chances) = self.book_moves(board).and_then(|_| self.guide.chances(board)) else {
            return Ok(Decision::chosen(choice, values, unit));
        };

        // The search says what is at stake, and the book how much of that each move keeps. The search alone
        // knows of a move that gives up the formation.
        let at_stake = values[choice as usize].unwrap_or(0.0);
        let choice = self.choose(turn);
        let best = chances[choice as usize].filter(|&chance| chance > 0.0).unwrap_or(1.0);
        let value_of = |direction: Move| match chances[direction as usize] {
            _ if direction == choice => Some(at_stake),
            Some(chance) if chance > 0.0 => Some(at_stake * (chance / best).min(1.0)),
            _ => values[direction as usize],
        };
        Ok(Decision::chosen(choice, Move::ALL.map(value_of), unit))
    }

    fn decide_move(&mut self, turn: &mut Turn) -> Result<Move> {
        Ok(self.choose(turn))
    }
}
