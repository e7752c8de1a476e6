//! A finished game: in memory, and as a line of `games.jsonl`.

use std::io::{self, Write};

use arena2048_agents::{Failure, MoveValues};
use arena2048_core::{Board, Move, Position, Result, Turn};
use arena2048_formats::{letters, pack_moves, unpack_moves};
use serde::{Deserialize, Serialize};

use crate::end::End;
use crate::folder::damaged;
use crate::plan::Plan;
use crate::plan::metric::Metric;
use crate::play::moves::KeptMoves;

/// What the statistics take from a game.
#[derive(Clone, Copy, Debug)]
pub struct Outcome {
    pub score: u64,
    pub moves: u64,
    pub max_tile: u64,
    pub goal_tiles: u64,
    pub end: End,
    pub regret: Option<f64>,
}

impl Outcome {
    /// What the game adds to a metric.
    pub fn measure(&self, metric: Metric) -> f64 {
        match metric {
            Metric::Score => self.score as f64,
            Metric::Wins => f64::from(self.goal_tiles > 0),
            Metric::Reached => f64::from(self.end == End::Reached),
        }
    }
}

/// A finished game.
#[derive(Clone, Debug)]
pub struct Record {
    pub game: u64,
    pub score: u64,
    pub moves: u64,
    pub board: Position,
    /// The tile that wins.
    pub goal: u64,
    pub end: End,
    pub actions: Option<Vec<Move>>,
    /// What a bot thought the moves worth, in each turn up to the last in which it said so.
    pub values: Box<[MoveValues]>,
    pub failure: Option<Box<Failure>>,
    pub regret: Option<f64>,
}

impl Record {
    /// The game that has come to this turn and goes no further.
    pub fn ending_at(
        plan: &Plan,
        turn: &Turn,
        is_reached: bool,
        actions: Option<Vec<Move>>,
        failure: Option<Failure>,
    ) -> Self {
        let end = match &failure {
            _ if is_reached => End::Reached,
            Some(failure) => failure.fault.into(),
            None if turn.legal().is_empty() => End::Stuck,
            None => End::MoveLimit,
        };
        Self {
            game: turn.game(),
            score: turn.score(),
            moves: turn.number(),
            board: *turn.board(),
            goal: plan.goal(),
            end,
            actions,
            values: Box::default(),
            failure: failure.map(Box::new),
            regret: None,
        }
    }

    /// A game that its agent did not play.
    pub fn withdrawn(plan: &Plan, game: u64) -> Self {
        Self {
            end: End::Withdrawn,
            ..Self::ending_at(plan, plan.game(game).turn(), false, Some(Vec::new()), None)
        }
    }

    #[inline(always)]
    pub fn outcome(&self) -> Outcome {
        let Record { score, moves, goal, end, regret, ref board, .. } = *self;
        let max_tile = board.max_tile();
        // Most of the fastest agents' games have none, and this spares them the count.
        let goal_tiles =
            if max_tile < goal { 0 } else { board.tiles().filter(|&tile| tile >= goal).count() as u64 };
        Outcome { score, moves, max_tile, goal_tiles, end, regret }
    }

    pub fn line(&self, agent: &str, kept: KeptMoves) -> GameLine {
        let Outcome { score, moves, max_tile, goal_tiles, end, regret } = self.outcome();
        GameLine {
            agent: agent.into(),
            game: self.game,
            score,
            moves,
            max_tile,
            goal_tiles,
            board: self.board.to_string(),
            end,
            regret,
            actions: None,
            packed_moves: None,
            values: self.values.to_vec(),
        }
        .with_moves(self.actions.as_deref(), kept)
    }

    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        size_of::<Self>() + self.actions.as_ref().map_or(0, Vec::len) + size_of_val(&*self.values)
    }
}

/// One line of `games.jsonl`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GameLine {
    /// The agent's label.
    pub agent: String,
    /// The game's index.
    pub game: u64,
    /// Its points.
    pub score: u64,
    /// Its length.
    pub moves: u64,
    /// The largest tile at its end.
    pub max_tile: u64,
    /// The cells at or above the goal at its end.
    pub goal_tiles: u64,
    /// Its last board.
    pub board: String,
    /// Why it ended.
    pub end: End,
    /// The expected points that its choices gave away.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub regret: Option<f64>,
    /// The first letters of its moves.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub actions: Option<String>,
    /// Its moves at two bits each, where it has no `actions`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub packed_moves: Option<String>,
    /// What a bot thought up, right, down and left worth, in each turn up to the last in which it said so.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub values: Vec<MoveValues>,
}

impl GameLine {
    pub(crate) fn outcome(&self) -> Outcome {
        let GameLine { score, moves, max_tile, goal_tiles, end, regret, .. } = *self;
        Outcome { score, moves, max_tile, goal_tiles, end, regret }
    }

    /// What the game adds to a metric.
    pub fn measure(&self, metric: Metric) -> f64 {
        self.outcome().measure(metric)
    }

    pub(crate) fn has_moves(&self) -> bool {
        self.actions.is_some() || self.packed_moves.is_some()
    }

    /// Its moves, if they were kept.
    pub(crate) fn moves_played(&self) -> Result<Option<Vec<Move>>> {
        let (field, moves) = match (&self.actions, &self.packed_moves) {
            (Some(letters), _) => ("actions", letters.chars().map(Move::from_letter).collect()),
            (None, Some(packed)) => ("packed_moves", unpack_moves(packed, self.moves)),
            (None, None) => return Ok(None),
        };
        moves
            .map(Some)
            .ok_or_else(|| damaged(format!("the `{field}` of game {} are not its moves", self.game)))
    }

    /// The same line with these moves, in this form.
    pub(crate) fn with_moves(self, moves: Option<&[Move]>, kept: KeptMoves) -> Self {
        Self {
            actions: moves.filter(|_| kept == KeptMoves::Letters).map(letters),
            packed_moves: moves.filter(|_| kept == KeptMoves::Packed).map(pack_moves),
            ..self
        }
    }

    /// The sum of the tiles at its end.
    pub(crate) fn tile_sum(&self) -> u64 {
        self.board.split([' ', '/']).filter_map(|tile| tile.parse().ok()).fold(0, u64::saturating_add)
    }

    /// Whether the board is one of this game, and has the tiles that the line claims.
    pub(crate) fn fits_its_board(&self, plan: &Plan) -> bool {
        let goal = plan.goal();
        let mut cells = 0;
        let mut max_tile = 0;
        let mut goal_tiles = 0;
        let mut rest = self.board.as_bytes();
        loop {
            let digits = rest.iter().take_while(|byte| byte.is_ascii_digit());
            let (tile, length) = digits.fold((0u64, 0), |(tile, length), digit| {
                (tile.saturating_mul(10).saturating_add(u64::from(digit - b'0')), length + 1)
            });
            cells += 1;
            max_tile = max_tile.max(tile);
            goal_tiles += u64::from(tile >= goal);
            match &rest[length..] {
                [b' ' | b'/', more @ ..] if length > 0 => rest = more,
                [] if length > 0 => break,
                _ => return false,
            }
        }
        cells == plan.setup.size().cells() && max_tile == self.max_tile && goal_tiles == self.goal_tiles
    }

    /// Writes the line, with its line end.
    pub(crate) fn write_to(&self, output: &mut (impl Write + ?Sized)) -> io::Result<()> {
        serde_json::to_writer(&mut *output, self)?;
        output.write_all(b"\n")
    }

    /// Appends the line, with its line end.
    pub(crate) fn write(&self, text: &mut Vec<u8>) {
        self.write_to(text).expect("a line is plain data, and a Vec takes it");
    }
}
