//! Many games that each take a move of their own: on the vector kernels for 4x4, and else one by one.

use arena2048_core::{Board, Key, Move, Position, Purpose, Setup, Stream};
use arena2048_kernels::{Backend, Playouts, Steps};

use crate::arrays::board_of;

pub struct Games {
    pub setup: Setup,
    /// Every board's codes, one board after another.
    pub codes: Vec<u8>,
    /// For each game, bit `m` is set when move `m` is legal.
    pub legal: Vec<u8>,
    pub spawns: Vec<Stream>,
    /// `None` once there has been a board that the kernels cannot play on.
    lanes: Option<Lanes>,
}

/// The back end, and room for its input and output.
struct Lanes {
    backend: Backend,
    words: Vec<u32>,
    points: Vec<u32>,
}

impl Games {
    /// Empty boards, which [`Games::set`] is to fill.
    pub fn new(setup: Setup, count: usize, backend: Backend) -> Self {
        let suits_lanes = setup.chances().is_usual() && backend != Backend::SCALAR;
        Self {
            setup,
            codes: vec![0; count * setup.size().cells()],
            legal: vec![0; count],
            spawns: vec![Key::new(0, Purpose::Spawns).stream(0); count],
            lanes: suits_lanes.then(|| Lanes { backend, words: vec![0; count], points: vec![0; count] }),
        }
    }

    /// Replaces a game.
    pub fn set(&mut self, place: usize, board: &Position, spawns: Stream) {
        self.lanes.take_if(|_| Playouts::codes_of(board).is_none());
        self.spawns[place] = spawns;
        self.publish(place, board);
    }

    /// The board with these codes, under the games' rules.
    pub fn board_of(&self, codes: &[u8]) -> Position {
        board_of(codes, self.setup.rules(), self.setup.size())
    }

    /// Puts a board into `codes` and `legal`.
    fn publish(&mut self, place: usize, board: &Position) {
        let cells = self.setup.size().cells();
        self.codes[place * cells..].iter_mut().zip(board.codes()).for_each(|(cell, code)| *cell = code);
        self.legal[place] = board.legal_moves().iter().map(|direction| 1 << direction as u8).sum();
    }

    /// Plays a legal move or [`Steps::STAY`] in each game, and returns the points.
    pub fn step(&mut self, moves: &[u8]) -> Vec<f64> {
        let Some(Lanes { backend, words, points }) = &mut self.lanes else {
            return moves.iter().enumerate().map(|(place, &number)| self.step_one(place, number)).collect();
        };
        for ((word, stream), &number) in words.iter_mut().zip(&mut self.spawns).zip(moves) {
            if number != Steps::STAY {
                *word = stream.word();
            }
        }
        let boards = self.codes.as_chunks_mut().0;
        Steps { boards, moves, words: Some(words), points, legal: &mut self.legal }.take(*backend);
        points.iter().map(|&points| points.into()).collect()
    }

    fn step_one(&mut self, place: usize, number: u8) -> f64 {
        let Some(&direction) = Move::ALL.get(usize::from(number)) else { return 0.0 };
        let cells = self.setup.size().cells();
        let push = self.board_of(&self.codes[place * cells..][..cells]).pushed(direction);
        let board = self.setup.chances().spawned(&push.after, self.spawns[place].word());
        self.publish(place, &board);
        push.points as f64
    }
}
