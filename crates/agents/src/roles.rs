//! The three ways to choose moves.
//!
//! | trait | gives | used for |
//! |---|---|---|
//! | [`Agent`] | a move | the library's users |
//! | [`Advisor`] | a move and every move's value | hints and reviews |
//! | [`Player`] | moves for many games at once, or a failure | tournaments |
//!
//! An agent implements one of them, and [`AgentFactory`](crate::AgentFactory) derives the rest.

use arena2048_core::text::Message;
use arena2048_core::{Error, Game, Move, Position, Result, SpawnChances, Turn};
use arena2048_search::{MoveValues, Unit};
use arena2048_stats::Usage;

/// Something that plays 2048.
///
/// Each thread of a tournament makes its own agent and plays many games with it, one at a time. For
/// results that do not depend on the threads, draw randomness only from [`Turn::stream`], and reset
/// any state that can change a choice when [`Turn::number`] is 0.
pub trait Agent: Send {
    /// One of [`Turn::legal`]. Any other move ends the game as a failure.
    fn choose(&mut self, turn: &mut Turn) -> Move;
}

/// Chooses a move, and says what each move is worth.
pub trait Advisor: Send {
    /// Decides one turn. It fails on a board that it cannot take.
    fn decide(&mut self, turn: &mut Turn) -> Result<Decision>;

    /// Its move in a game. That is the decision's, unless working out all values shows a better one.
    fn decide_move(&mut self, turn: &mut Turn) -> Result<Move> {
        Ok(self.decide(turn)?.choice)
    }

    /// The points by which `spawned` is worth more than the mean of the boards that a spawn on `after` may make.
    /// `None` leaves it to be told from the values before and after, which serves where those are exact.
    fn luck(&mut self, _after: &Position, _spawned: &Position, _chances: SpawnChances) -> Option<f64> {
        None
    }

    /// Adds the values of each board, as the start of the game that `game_at` makes of it. An error
    /// belongs to the first board whose values are not added.
    fn value_all(
        &mut self,
        boards: &[Position],
        game_at: &dyn Fn(&Position) -> Game,
        values: &mut Vec<MoveValues>,
    ) -> Result<()> {
        for mut game in boards.iter().map(game_at) {
            values.push(if game.is_over() { [None; 4] } else { self.decide(game.turn_mut())?.values });
        }
        Ok(())
    }
}

/// Plays the games of a tournament.
pub trait Player: Send {
    /// How many games to keep going at once.
    fn batch_size(&self) -> usize {
        1
    }

    /// Adds a move for each turn. The turns are all of different games, and a failure fails them all.
    fn choose_all(&mut self, turns: &mut [&mut Turn], moves: &mut Vec<Move>) -> Result<(), NoMove>;

    /// What it thought the moves worth in its last turn, if it plays one game at a time and says so.
    fn last_values(&self) -> MoveValues {
        [None; 4]
    }

    /// What it has used since this was last called, as far as it measures that.
    fn take_usage(&mut self) -> Usage {
        Usage::default()
    }
}

/// A move, and the values behind it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Decision {
    /// The move with the highest value.
    pub choice: Move,
    /// What each move is worth.
    pub values: MoveValues,
    /// What the values mean.
    pub unit: Unit,
    /// The chances of the next large tile, if the agent knows them.
    pub milestone: Option<Milestone>,
}

/// A tile that a player aims for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Milestone {
    /// The tile.
    pub tile: u64,
    /// The chance of making it after each move.
    pub chances: MoveValues,
}

impl Decision {
    /// The move of the highest value. Ties go to the first of up, right, down, left.
    #[inline]
    pub fn best_of(values: MoveValues, unit: Unit) -> Self {
        let mut choice = Move::Up;
        for direction in Move::ALL {
            if values[direction as usize] > values[choice as usize] {
                choice = direction;
            }
        }
        Self { choice, values, unit, milestone: None }
    }

    /// The move that an agent has chosen by more than its values, none of which is higher than that move's. Where
    /// an earlier move ties with it, it gets the next larger number, so that it is still the one that
    /// [`best_of`](Self::best_of) and NumPy's `argmax` find.
    pub fn chosen(choice: Move, mut values: MoveValues, unit: Unit) -> Self {
        if Self::best_of(values, unit).choice != choice {
            values[choice as usize] = values[choice as usize].map(f64::next_up);
        }
        Self { choice, values, unit, milestone: None }
    }

    /// A move for which there are no values.
    #[inline]
    pub fn without_values(choice: Move) -> Self {
        Self { choice, values: [None; 4], unit: Unit::None, milestone: None }
    }
}

/// Why a player gave no move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NoMove {
    /// The agent is to blame, and its game is recorded as failed.
    Failed(Failure),
    /// The referee is in trouble, such as being out of processes. The work stops, and no game is recorded.
    Aborted(Error),
}

impl NoMove {
    /// As an error, where a move on this board was asked for outside a tournament.
    pub(crate) fn into_error(self, board: &Position) -> Error {
        match self {
            NoMove::Failed(failure) => Error::failed(failure.detail).at(format!("the bot failed on {board}")),
            NoMove::Aborted(error) => error,
        }
    }
}

/// How an agent failed a game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    /// What the game's record says.
    pub fault: Fault,
    /// What a person needs to mend it.
    pub detail: Message,
}

/// The ways to fail a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// An answer that is no legal move.
    IllegalMove,
    /// No answer in time.
    Timeout,
    /// The player went away.
    Crash,
    /// It took more memory, or more processes, than it may.
    Memory,
}

impl Failure {
    /// The failure of playing a move that is not legal in this turn.
    pub fn illegal_move(choice: Move, turn: &Turn) -> Self {
        let detail =
            format!("it played {choice} on {}, where the legal moves are {}", turn.board(), turn.legal());
        Self { fault: Fault::IllegalMove, detail: detail.into() }
    }
}

impl From<Failure> for NoMove {
    fn from(failure: Failure) -> Self {
        NoMove::Failed(failure)
    }
}
