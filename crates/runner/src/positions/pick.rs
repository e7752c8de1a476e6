//! Which boards of a game to take, and what is said of each.

use arena2048_agents::{Advisor, MoveValues};
use arena2048_core::{Board, Game, Move, Position, Result, message, refuse, setting};

use serde::{Serialize, Serializer};

/// Which boards of a game to take.
#[derive(Clone, Copy, Debug)]
pub enum Pick {
    /// The first whose tiles add up to at least this.
    Sum(u64),
    /// Those after 0 moves, this many, twice as many, and so on.
    Every(u64),
    /// The one this many moves before the last.
    BeforeEnd(u64),
    /// All that a move was played on.
    Moves,
}

impl Pick {
    /// The one that is given.
    pub fn one_of(sum: Option<u64>, every: Option<u64>, before_end: Option<u64>) -> Result<Self> {
        match (sum, every, before_end) {
            (Some(sum), None, None) => Ok(Pick::Sum(sum)),
            (None, Some(0), None) => {
                refuse!(message!("{} takes no step; use 1 or more", setting("every").to(0)))
            }
            (None, Some(step), None) => Ok(Pick::Every(step)),
            (None, None, Some(distance)) => Ok(Pick::BeforeEnd(distance)),
            _ => refuse!(message!(
                "give one of {}, {} and {}",
                setting("sum"),
                setting("every"),
                setting("before_end")
            )),
        }
    }

    /// Plays the moves of a game from its start, and shows `visit` each board that is picked. An advisor adds
    /// its values.
    pub fn visit(
        self,
        mut game: Game,
        moves: &[Move],
        mut advisor: Option<&mut (dyn Advisor + 'static)>,
        mut visit: impl FnMut(Row),
    ) -> Result<()> {
        for action in moves.iter().copied().map(Some).chain([None]) {
            let turn = game.turn();
            let is_picked = match self {
                Pick::Sum(sum) => turn.board().tiles().sum::<u64>() >= sum,
                Pick::Every(step) => turn.number().is_multiple_of(step),
                Pick::BeforeEnd(distance) => moves.len() as u64 - turn.number() == distance,
                Pick::Moves => action.is_some(),
            };
            if !is_picked {
                action.and_then(|direction| game.play(direction));
                continue;
            }
            let (index, number, board) = (turn.game(), turn.number(), *turn.board());
            let values = match &mut advisor {
                None => None,
                Some(_) if game.is_over() => Some([None; 4]),
                Some(advisor) => Some(advisor.decide(game.turn_mut())?.values),
            };
            let reward = action.and_then(|direction| game.play(direction));
            visit(Row { game: index, turn: number, board, action, reward, values });
            if matches!(self, Pick::Sum(_)) {
                break;
            }
        }
        Ok(())
    }
}

/// A board of a game, and what was done on it. It serializes as a line of `arena2048 positions`.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Row {
    /// The index of the game.
    pub game: u64,
    /// The number of moves before it.
    pub turn: u64,
    /// The board.
    pub board: Position,
    /// The move that was played. A game's last board has none.
    pub action: Option<Move>,
    /// The points of that move.
    pub reward: Option<u64>,
    /// What each move is worth, if that was asked.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "by_name")]
    pub values: Option<MoveValues>,
}

fn by_name<S: Serializer>(values: &Option<MoveValues>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(Move::ALL.into_iter().zip(values.iter().flatten()))
}
