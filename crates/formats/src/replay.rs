//! A game that was played somewhere, checked move by move.

use arena2048_core::{Board, Error, Game, Move, Position, Result, Setup, Spawn, SpawnChances, refuse};
use serde::Serialize;

use crate::actions::play_actions;

/// A start board, and the pushes and spawns that followed.
#[derive(Clone, Debug)]
pub struct Replay {
    start: Position,
    steps: Vec<RecordedMove>,
    end: Position,
    chances: SpawnChances,
}

/// A push and its spawn. It is kept small, since a replay may have millions.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RecordedMove {
    direction: Move,
    cell: u8,
    code: u8,
}

/// A board of a replay.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Frame {
    /// The board.
    pub board: Position,
    /// The points so far.
    pub score: u64,
    /// The move that was played on it. The last board has none.
    pub played: Option<Move>,
    /// The tile that came after that move.
    #[serde(skip)]
    pub spawn: Option<Spawn>,
}

/// What could be read of a replay, and why no more.
#[derive(Clone, Debug)]
pub struct ReadReplay {
    /// The game, as far as it was sound.
    pub replay: Replay,
    /// What is wrong with the move after that.
    pub fault: Option<Error>,
}

impl RecordedMove {
    pub fn new(direction: Move, spawn: Spawn) -> Self {
        Self { direction, cell: spawn.cell.try_into().unwrap_or(u8::MAX), code: spawn.code }
    }

    fn spawn(self) -> Spawn {
        Spawn { cell: self.cell.into(), code: self.code }
    }
}

impl Replay {
    /// A seeded game, from the first letters of its moves.
    pub fn of_actions(setup: &Setup, index: u64, actions: &str) -> ReadReplay {
        let start = *Game::new(setup, index).turn().board();
        let mut replay = Self { start, steps: Vec::new(), end: start, chances: setup.chances() };
        let outcome = play_actions(setup, index, actions, |direction, game| {
            let board = *game.turn().board();
            let mut empty_before_spawn = replay.end.pushed(direction).after.empty_cells();
            if let Some(cell) = empty_before_spawn.find(|&cell| board.code(cell) != 0) {
                replay.steps.push(RecordedMove::new(direction, Spawn { cell, code: board.code(cell) }));
            }
            replay.end = board;
        });
        ReadReplay { replay, fault: outcome.err() }
    }

    /// A game under the 2048 rules that another program recorded. A bad step ends it, and a bad start
    /// tile is an error.
    pub(crate) fn of_records(
        mut start: Position,
        chances: SpawnChances,
        start_tiles: impl IntoIterator<Item = Result<Spawn>>,
        steps: impl IntoIterator<Item = Result<RecordedMove>>,
    ) -> Result<ReadReplay> {
        for (spawn, number) in start_tiles.into_iter().zip(1..) {
            let placed = spawn.and_then(|spawn| with_spawn(&start, spawn));
            start = placed.map_err(|error| error.at(format!("start tile {number}")))?;
        }
        let mut replay = Self { start, steps: Vec::new(), end: start, chances };
        let outcome = steps.into_iter().try_for_each(|step| replay.add(step?));
        let fault = outcome.err().map(|error| error.at(format!("move {}", replay.moves() + 1)));
        Ok(ReadReplay { replay, fault })
    }

    /// Adds a move, if it is legal and its spawn has room.
    fn add(&mut self, step: RecordedMove) -> Result<()> {
        let Some(push) = self.end.push(step.direction) else {
            refuse!("{} is illegal on {}", step.direction, self.end)
        };
        self.end = with_spawn(&push.after, step.spawn())?;
        self.steps.push(step);
        Ok(())
    }

    /// The chance of the rare tile in its game.
    pub fn chances(&self) -> SpawnChances {
        self.chances
    }

    /// The number of moves.
    pub fn moves(&self) -> usize {
        self.steps.len()
    }

    /// Every board, from the start to the end.
    pub fn frames(&self) -> impl Iterator<Item = Frame> + Send + use<> {
        let mut board = self.start;
        let mut score = 0u64;
        let steps = self.steps.clone().into_iter().map(Some).chain([None]);
        steps.map(move |step| {
            let frame = Frame {
                board,
                score,
                played: step.map(|step| step.direction),
                spawn: step.map(RecordedMove::spawn),
            };
            if let Some(step) = step {
                let push = board.pushed(step.direction);
                board = push.after.with_code(step.cell.into(), step.code);
                score = score.saturating_add(push.points);
            }
            frame
        })
    }
}

fn with_spawn(board: &Position, Spawn { cell, code }: Spawn) -> Result<Position> {
    let size = board.size();
    if cell >= size.cells() {
        refuse!("a tile spawns outside the {size} board");
    }
    if board.code(cell) != 0 {
        let row = cell / size.columns();
        let column = cell % size.columns();
        refuse!("a tile spawns on row {row}, column {column} of {board}, which is occupied");
    }
    Ok(board.with_code(cell, code))
}
