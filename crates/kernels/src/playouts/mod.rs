//! Whole 4x4 games of the baseline agents.

mod groups;
mod lanes;
mod scalar;

use arena2048_core::{Bitboard, Board, Key, Move, Position, Rules, Size, SpawnChances, WideBoard};

use crate::backend::Backend;
use crate::boards::can_spawn;
use crate::kernel::Kernel;
use crate::points::MAX_COUNTED_CODE;
use crate::policy::Policy;
use crate::vector::Vector;

const MAX_OPENING_SPAWNS: usize = 2;

/// How to play a batch of games.
#[derive(Clone, Copy, Debug)]
pub struct Playouts {
    /// Who plays.
    pub policy: Policy,
    /// The key of the spawn streams.
    pub spawn_key: Key,
    /// The key of the agent's streams.
    pub agent_key: Key,
    /// The spawns before the first move: 0, 1 or 2. Each start must have room for them.
    pub opening_spawns: usize,
    /// A game ends after this many moves.
    pub max_moves: u64,
    /// A game ends after the turn in which a merge makes this code, which is over 0.
    pub stop_code: Option<u8>,
    /// The chance of the rare tile, which [`Playouts::can_spawn`] must accept.
    pub chances: SpawnChances,
    /// Whether to fill [`Finished::actions`].
    pub keep_moves: bool,
}

/// A game to play.
#[derive(Clone, Copy, Debug, Default)]
pub struct Start {
    /// The number of its streams.
    pub game: u64,
    /// Its board, with no code over [`Playouts::MAX_START_CODE`].
    pub codes: [u8; 16],
}

/// A game that has ended.
#[derive(Clone, Copy, Debug)]
pub struct Finished<'a> {
    /// The number of its streams.
    pub game: u64,
    /// The codes of its last board.
    pub codes: [u8; 16],
    /// Its points.
    pub score: u64,
    /// Its length.
    pub moves: u64,
    /// Whether it ended at [`Playouts::stop_code`].
    pub is_reached: bool,
    /// Its moves, if they were kept.
    pub actions: &'a [Move],
}

impl Finished<'_> {
    /// Overwrites a position with its last board.
    #[inline(always)]
    pub fn write_board(&self, position: &mut Position) {
        match Bitboard::from_codes(self.codes) {
            Some(board) => position.set(board),
            None => *position = position_of(self.codes),
        }
    }
}

fn position_of(codes: [u8; 16]) -> Position {
    WideBoard::new(Rules::Doubling, Size::FOUR_BY_FOUR, codes).into()
}

impl Playouts {
    /// Sixteen tiles of this code merge into the largest that the lanes can count.
    pub const MAX_START_CODE: u8 = MAX_COUNTED_CODE - 4;

    /// A board's codes, if playouts can start from it.
    pub fn codes_of(board: &Position) -> Option<[u8; 16]> {
        let is_usual = Bitboard::suits(board.rules(), board.size());
        let fits = is_usual && board.codes().all(|code| code <= Self::MAX_START_CODE);
        fits.then(|| std::array::from_fn(|cell| board.code(cell)))
    }

    /// Whether the lanes can spawn at these chances.
    pub fn can_spawn(chances: SpawnChances) -> bool {
        can_spawn(chances)
    }

    /// Plays every game, and calls `finish` as each one ends, which is not in the order of `starts`.
    pub fn play(
        &self,
        backend: Backend,
        starts: impl Iterator<Item = Start>,
        finish: impl FnMut(Finished<'_>),
    ) {
        assert!(self.opening_spawns <= MAX_OPENING_SPAWNS && can_spawn(self.chances));
        match self.stop_code {
            Some(_) => backend.run(Batch::<_, _, true> { settings: self, starts, finish }),
            None => backend.run(Batch::<_, _, false> { settings: self, starts, finish }),
        }
    }
}

/// `STOPS` is whether there is a stop code. As a constant, it costs nothing where there is none.
struct Batch<'a, I, F, const STOPS: bool> {
    settings: &'a Playouts,
    starts: I,
    finish: F,
}

impl<I: Iterator<Item = Start>, F: FnMut(Finished<'_>), const STOPS: bool> Kernel for Batch<'_, I, F, STOPS> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        groups::play::<V, STOPS>(self.settings, self.starts, self.finish);
    }

    fn run_scalar(self) {
        scalar::play(self.settings, self.starts, self.finish);
    }
}
