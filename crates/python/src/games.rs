//! Many games that each take a move of their own: on the vector kernels for 4x4, and else one by one.

use arena2048_core::{Board, Game, Key, Move, Position, Purpose, Setup, Stream, first_board};
use arena2048_kernels::{Backend, Playouts, Steps};

#[derive(Clone)]
pub struct Games {
    setup: Setup,
    backend: Backend,
    /// Every board's codes, one board after another.
    pub codes: Vec<u8>,
    /// For each game, bit `m` is set when move `m` is legal.
    pub legal: Vec<u8>,
    form: Form,
}

#[derive(Clone)]
enum Form {
    /// The spawn streams, and room for the kernel's input and output.
    Lanes {
        spawns: Vec<Stream>,
        words: Vec<u32>,
        points: Vec<u32>,
    },
    Plain(Vec<Game>),
}

fn legal_bits(board: &Position) -> u8 {
    board.legal_moves().iter().map(|direction| 1 << direction as u8).sum()
}

impl Games {
    /// The games with the indexes from 0 to `count`.
    pub fn new(setup: Setup, count: usize, backend: Backend) -> Self {
        let game = Game::new(&setup, 0);
        let form = match Playouts::codes_of(game.turn().board()) {
            Some(_) if setup.chances().is_usual() && backend != Backend::SCALAR => Form::Lanes {
                spawns: vec![Key::new(0, Purpose::Spawns).stream(0); count],
                words: vec![0; count],
                points: vec![0; count],
            },
            _ => Form::Plain(vec![game; count]),
        };
        let mut games = Self {
            setup,
            backend,
            codes: vec![0; count * setup.size().cells()],
            legal: vec![0; count],
            form,
        };
        (0..count).for_each(|place| games.start(place, place as u64));
        games
    }

    /// Replaces a game with the start of the one with this index.
    pub fn start(&mut self, place: usize, index: u64) {
        let board = match &mut self.form {
            Form::Lanes { spawns, .. } => {
                spawns[place] = Key::new(self.setup.seed(), Purpose::Spawns).stream(index);
                first_board(&self.setup, &mut spawns[place])
            }
            Form::Plain(games) => {
                games[place] = Game::new(&self.setup, index);
                *games[place].turn().board()
            }
        };
        self.publish(place, &board);
    }

    /// Puts a board into `codes` and `legal`.
    fn publish(&mut self, place: usize, board: &Position) {
        let cells = self.setup.size().cells();
        self.codes[place * cells..].iter_mut().zip(board.codes()).for_each(|(cell, code)| *cell = code);
        self.legal[place] = legal_bits(board);
    }

    /// Plays a legal move or [`Steps::STAY`] in each game, and returns the points.
    pub fn step(&mut self, moves: &[u8]) -> Vec<f64> {
        if let Form::Lanes { spawns, words, points } = &mut self.form {
            for ((word, stream), &number) in words.iter_mut().zip(spawns).zip(moves) {
                if number != Steps::STAY {
                    *word = stream.word();
                }
            }
            Steps {
                boards: self.codes.as_chunks_mut().0,
                moves,
                words: Some(words),
                points,
                legal: &mut self.legal,
            }
            .take(self.backend);
            return points.iter().map(|&points| points.into()).collect();
        }
        let play = |(place, &number): (usize, &u8)| {
            let Form::Plain(games) = &mut self.form else { return 0.0 };
            let points =
                Move::ALL.get(usize::from(number)).and_then(|&direction| games[place].play(direction));
            let board = *games[place].turn().board();
            self.publish(place, &board);
            points.unwrap_or(0) as f64
        };
        moves.iter().enumerate().map(play).collect()
    }
}
