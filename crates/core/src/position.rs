use rand::Rng;

use crate::board::Sealed;
use crate::{
    Bitboard, Board, Cells, Move, MoveSet, Push, Result, Rules, Size, SpawnChances, WideBoard, refuse,
};

/// A board of any size and rules, with any tiles. Its operations are those of [`Board`].
///
/// It prints and parses as `2 2 0 0/4 0 2 2/2 2 0 0/0 2 0 4`. It is stored as a [`Bitboard`]
/// whenever the result of every push fits one, and as a [`WideBoard`] otherwise.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Position(Form);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Form {
    Packed(Bitboard),
    Wide(WideBoard),
}

/// Evaluates `$result` with `$board` bound to the position's board, whichever form that has.
macro_rules! either {
    ($position:expr, $board:ident => $result:expr) => {
        match &$position.0 {
            Form::Packed($board) => $result,
            Form::Wide($board) => $result,
        }
    };
}

impl Position {
    /// A board without tiles.
    pub fn empty(rules: Rules, size: Size) -> Self {
        WideBoard::new(rules, size, []).into()
    }

    /// The start of a game outside a tournament: two spawns, from any generator.
    ///
    /// ```
    /// # use arena2048_core::{Board, Position, Rules, Size};
    /// # use rand::SeedableRng;
    /// let mut generator = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    /// let board = Position::fresh(Rules::Doubling, Size::FOUR_BY_FOUR, &mut generator);
    /// assert_eq!(board.empty_cells().len(), 14);
    /// ```
    #[doc(alias = "newcell_start")]
    pub fn fresh<R: Rng + ?Sized>(rules: Rules, size: Size, generator: &mut R) -> Self {
        Self::empty(rules, size).spawned(generator.next_u32()).spawned(generator.next_u32())
    }

    /// The board with these tiles in reading order, 0 for an empty cell.
    ///
    /// ```
    /// # use arena2048_core::{Position, Rules, Size};
    /// let tiles = [2, 0, 4, 8, 16, 32, 0, 4, 128, 1024, 0, 16, 2, 2, 2048, 2];
    /// let board = Position::from_tiles(Rules::Doubling, Size::FOUR_BY_FOUR, &tiles)?;
    /// assert_eq!(board.to_string(), "2 0 4 8/16 32 0 4/128 1024 0 16/2 2 2048 2");
    /// # Ok::<(), arena2048_core::Error>(())
    /// ```
    #[doc(alias = "Board")]
    pub fn from_tiles(rules: Rules, size: Size, tiles: &[u64]) -> Result<Self> {
        if tiles.len() != size.cells() {
            refuse!("a {size} board has {} cells, not {}", size.cells(), tiles.len());
        }
        let codes = tiles.iter().map(|&tile| rules.code(tile)).collect::<Result<Vec<_>>>()?;
        Ok(WideBoard::new(rules, size, codes).into())
    }

    /// As `*self = board.into()`, which would copy a whole `Position`.
    #[doc(hidden)]
    #[inline]
    pub fn set(&mut self, board: Bitboard) {
        match &mut self.0 {
            Form::Packed(own) if !board.may_overflow() => *own = board,
            _ => *self = board.into(),
        }
    }

    /// Pushes and spawns in place, and returns the points. A bitboard is updated directly, since
    /// `pushed` and `spawned` would each copy a whole `Position`.
    #[inline]
    pub(crate) fn advance(&mut self, direction: Move, word: u32, chances: SpawnChances) -> u64 {
        if let Form::Packed(board) = &mut self.0 {
            let Push { after, points } = board.pushed(direction);
            if !after.may_overflow() {
                *board = chances.spawned(&after, word);
                return points;
            }
        }
        let push = self.pushed(direction);
        *self = chances.spawned(&push.after, word);
        push.points
    }
}

impl Bitboard {
    /// The position as a bitboard, if its next push fits one.
    #[inline]
    pub fn of(position: &Position) -> Option<Self> {
        match position.0 {
            Form::Packed(board) => Some(board),
            Form::Wide(_) => None,
        }
    }

    /// The position as a bitboard, if no line of play of this many moves can make 65536. Only
    /// spawns add to the sum of the tiles, and each adds at most 4.
    pub fn with_room(position: &Position, moves: u32) -> Option<Self> {
        Self::of(position).filter(|board| board.tiles().sum::<u64>() + 4 * u64::from(moves) < 65536)
    }
}

impl From<Bitboard> for Position {
    #[inline]
    fn from(board: Bitboard) -> Self {
        Self(if board.may_overflow() { Form::Wide(WideBoard::copy_of(&board)) } else { Form::Packed(board) })
    }
}

impl From<WideBoard> for Position {
    #[inline]
    fn from(board: WideBoard) -> Self {
        let is_usual = Bitboard::suits(board.rules(), board.size());
        let codes = board.as_codes().try_into().ok().filter(|_| is_usual);
        match codes.and_then(Bitboard::from_codes) {
            Some(packed) => Self::from(packed),
            None => Self(Form::Wide(board)),
        }
    }
}

impl Sealed for Position {}

impl Board for Position {
    #[inline]
    fn rules(&self) -> Rules {
        either!(self, board => board.rules())
    }

    #[inline]
    fn size(&self) -> Size {
        either!(self, board => board.size())
    }

    #[inline]
    fn code(&self, cell: usize) -> u8 {
        either!(self, board => board.code(cell))
    }

    #[inline]
    fn with_code(&self, cell: usize, code: u8) -> Self {
        match &self.0 {
            Form::Packed(board) if code < 16 => board.with_code(cell, code).into(),
            Form::Packed(board) => WideBoard::copy_of(board).with_code(cell, code).into(),
            Form::Wide(board) => board.with_code(cell, code).into(),
        }
    }

    #[inline]
    fn empty_cells(&self) -> Cells {
        either!(self, board => board.empty_cells())
    }

    #[inline]
    fn pushed(&self, direction: Move) -> Push<Self> {
        either!(self, board => {
            let Push { after, points } = board.pushed(direction);
            Push { after: after.into(), points }
        })
    }

    #[inline(always)]
    fn legal_moves(&self) -> MoveSet {
        either!(self, board => board.legal_moves())
    }

    #[inline]
    fn spawned(&self, word: u32) -> Self {
        either!(self, board => board.spawned(word).into())
    }

    #[inline(always)]
    fn max_tile(&self) -> u64 {
        either!(self, board => board.max_tile())
    }

    #[inline]
    fn mass(&self) -> u64 {
        either!(self, board => board.mass())
    }

    #[inline]
    fn goal_tiles(&self) -> usize {
        either!(self, board => board.goal_tiles())
    }

    fn transposed(&self) -> Self {
        either!(self, board => board.transposed().into())
    }

    fn mirrored(&self) -> Self {
        either!(self, board => board.mirrored().into())
    }
}
