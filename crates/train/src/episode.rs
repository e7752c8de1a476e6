//! The boards that a training plays on: where an episode starts, how it goes on, and where it must stop.

use arena2048_core::{Bitboard, Board, PackedBoard, Position, SpawnChances, Stream, Variant, WideBoard};
use arena2048_ntuple::BestPush;
use arena2048_search::SearchBoard;

/// A type of board to train on.
pub trait TrainingBoard: SearchBoard + Send + Sync {
    /// The board of a game without tiles.
    fn empty(variant: Variant) -> Self;

    /// The board of the same game that has these [nibbles](SearchBoard::nibbles).
    fn with_nibbles(self, nibbles: Bitboard) -> Self;

    /// The afterstate of one of its pushes.
    #[inline(always)]
    fn after(self, push: &BestPush) -> Self {
        self.with_nibbles(push.after)
    }

    /// Whether a push might make a tile that it cannot hold. Play stops there.
    fn is_at_its_limit(self) -> bool;
}

impl TrainingBoard for Bitboard {
    fn empty(_: Variant) -> Self {
        Self::default()
    }

    #[inline(always)]
    fn with_nibbles(self, nibbles: Bitboard) -> Self {
        nibbles
    }

    #[inline(always)]
    fn is_at_its_limit(self) -> bool {
        Self::of(&Position::from(self)).is_none()
    }
}

impl TrainingBoard for PackedBoard {
    fn empty(variant: Variant) -> Self {
        Self::of(&variant.empty_board()).expect("a network's board has at most 16 cells")
    }

    #[inline(always)]
    fn with_nibbles(self, nibbles: Bitboard) -> Self {
        self.with_bits(nibbles.to_bits())
    }

    #[inline(always)]
    fn is_at_its_limit(self) -> bool {
        self.may_overflow()
    }
}

impl TrainingBoard for WideBoard {
    fn empty(variant: Variant) -> Self {
        Self::new(variant.rules, variant.size, [])
    }

    fn with_nibbles(self, nibbles: Bitboard) -> Self {
        Self::new(self.rules(), self.size(), nibbles.codes())
    }

    fn after(self, push: &BestPush) -> Self {
        self.pushed(push.direction).after
    }

    fn is_at_its_limit(self) -> bool {
        false
    }
}

/// Evaluates `$result` with `$games` bound to the [`Games`] of a variant, on the fastest board that suits it.
macro_rules! with_games {
    ($variant:expr, $starts:expr, $games:ident => $result:expr) => {{
        use arena2048_core::{Bitboard, PackedBoard, WideBoard};
        use $crate::episode::Games;

        if $variant.suits_bitboards() {
            let $games = Games::<Bitboard>::new($variant, $starts);
            $result
        } else if $variant.suits_packed_boards() {
            let $games = Games::<PackedBoard>::new($variant, $starts);
            $result
        } else {
            let $games = Games::<WideBoard>::new($variant, $starts);
            $result
        }
    }};
}
pub(crate) use with_games;

/// The games of a training.
#[derive(Clone, Copy)]
pub struct Games<'a, B> {
    empty: B,
    chances: SpawnChances,
    /// The nibbles of the user's start boards.
    pub starts: &'a [u64],
}

impl<'a, B: TrainingBoard> Games<'a, B> {
    pub fn new(variant: Variant, starts: &'a [u64]) -> Self {
        Self { empty: B::empty(variant), chances: variant.chances, starts }
    }

    /// The board with these nibbles.
    pub fn board(&self, nibbles: u64) -> B {
        self.empty.with_nibbles(Bitboard::from_bits(nibbles))
    }

    /// The first board of the game with this index: one of the user's, or else two spawns.
    pub fn first_board(&self, index: u64, spawns: &mut Stream) -> B {
        match index.checked_rem(self.starts.len() as u64) {
            Some(place) => self.board(self.starts[place as usize]),
            None => {
                let with_one_tile = self.chances.spawned(&self.empty, spawns.word());
                self.chances.spawned(&with_one_tile, spawns.word())
            }
        }
    }

    /// The board after a push and its spawn.
    #[inline(always)]
    pub fn next_board(&self, board: B, push: &BestPush, spawns: &mut Stream) -> B {
        self.chances.spawned(&board.after(push), spawns.word())
    }
}
