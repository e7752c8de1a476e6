use crate::{Board, Key, Move, MoveSet, Position, Purpose, Setup, SpawnChances, Stream};

/// All that an agent is shown of a game: everything but the spawns to come.
#[derive(Clone, Debug)]
pub struct Turn {
    board: Position,
    legal: MoveSet,
    score: u64,
    number: u64,
    game: u64,
    chances: SpawnChances,
    stream: Stream,
}

impl Turn {
    /// The board to move on.
    #[inline]
    pub fn board(&self) -> &Position {
        &self.board
    }

    /// The legal moves. An agent is only asked when there is one.
    #[inline]
    pub fn legal(&self) -> MoveSet {
        self.legal
    }

    /// The points so far.
    #[inline]
    pub fn score(&self) -> u64 {
        self.score
    }

    /// The number of moves so far: 0 starts a game.
    #[inline]
    pub fn number(&self) -> u64 {
        self.number
    }

    /// The index of the game.
    #[inline]
    pub fn game(&self) -> u64 {
        self.game
    }

    /// The chance of the rare tile.
    #[inline]
    pub fn chances(&self) -> SpawnChances {
        self.chances
    }

    /// The agent's own random stream for this game.
    #[inline]
    pub fn stream(&mut self) -> &mut Stream {
        &mut self.stream
    }
}

/// One seeded game in progress.
///
/// ```
/// # use arena2048_core::{Game, Move, Setup};
/// let mut game = Game::new(&Setup::default(), 0);
/// assert_eq!(game.turn().board().to_string(), "0 0 0 0/0 0 0 2/0 0 0 0/0 0 0 4");
/// assert_eq!(game.play(Move::Right), None);
/// assert_eq!(game.play(Move::Left), Some(0));
/// ```
#[derive(Clone, Debug)]
pub struct Game {
    turn: Turn,
    spawns: Stream,
}

impl Game {
    /// The start of the game with this index.
    pub fn new(setup: &Setup, index: u64) -> Self {
        Self::with_purposes(setup, index, Purpose::Spawns, Purpose::Agent)
    }

    fn with_purposes(setup: &Setup, game: u64, spawns: Purpose, agent: Purpose) -> Self {
        let mut spawns = Key::new(setup.seed(), spawns).stream(game);
        let board = first_board(setup, &mut spawns);
        let stream = Key::new(setup.seed(), agent).stream(game);
        Self {
            turn: Turn {
                board,
                legal: board.legal_moves(),
                score: 0,
                number: 0,
                game,
                chances: setup.chances(),
                stream,
            },
            spawns,
        }
    }

    /// The state of play.
    #[inline]
    pub fn turn(&self) -> &Turn {
        &self.turn
    }

    /// The state of play, to hand to an agent.
    #[inline]
    pub fn turn_mut(&mut self) -> &mut Turn {
        &mut self.turn
    }

    /// Whether no move is legal.
    #[inline]
    pub fn is_over(&self) -> bool {
        self.turn.legal.is_empty()
    }

    /// Pushes and spawns, and returns the points. An illegal push changes nothing and gives `None`.
    #[inline]
    pub fn play(&mut self, direction: Move) -> Option<u64> {
        let turn = &mut self.turn;
        if !turn.legal.contains(direction) {
            return None;
        }
        let points = turn.board.advance(direction, self.spawns.word(), turn.chances);
        turn.legal = turn.board.legal_moves();
        turn.score = turn.score.saturating_add(points);
        turn.number += 1;
        Some(points)
    }
}

/// The start of a game of training or tuning, which no tournament plays.
pub fn training_game(setup: &Setup, index: u64) -> Game {
    Game::with_purposes(setup, index, Purpose::TrainingSpawns, Purpose::TrainingAgent)
}

/// The board that a game starts on, given its spawn stream.
pub fn first_board(setup: &Setup, spawns: &mut Stream) -> Position {
    let mut spawn = |board: Position| setup.chances().spawned(&board, spawns.word());
    setup.start().unwrap_or_else(|| {
        let with_one_tile = spawn(Position::empty(setup.rules(), setup.size()));
        spawn(with_one_tile)
    })
}

/// Whether the push that turned one board into the other merged two tiles into one with this code.
pub fn has_merged_into<B: Board>(before: &B, after: &B, code: u8) -> bool {
    let step = before.rules().code_step();
    // Each larger tile counts as the tiles with this code that it was made of, so only such a merge adds one.
    let made_of = |tile: u8| match tile.checked_sub(code) {
        Some(above) if above % step == 0 => 1u128 << (above / step).min(100),
        _ => 0,
    };
    after.codes().map(made_of).sum::<u128>() > before.codes().map(made_of).sum()
}
