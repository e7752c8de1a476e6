use std::fmt::Debug;
use std::hash::Hash;

use rand::Rng;

use crate::rules::slide_line;
use crate::{Cells, Move, MoveSet, Rules, SPAWN_CHANCES, Size, SpawnChances};

/// Keeps other crates from implementing [`Board`], so that it can gain methods without breaking them.
pub trait Sealed {}

/// What a push does, before the spawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Push<B> {
    /// The board after the push.
    pub after: B,
    /// The sum of the tiles that its merges made.
    pub points: u64,
}

/// A new tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spawn {
    /// Its cell, in reading order.
    pub cell: usize,
    /// 1 for the common tile, 2 for the rare one.
    pub code: u8,
}

/// The operations of every board. Cells are numbered in reading order, from 0.
///
/// As with a slice's index, a cell that the board does not have is a bug in the caller, and may panic.
pub trait Board: Copy + Eq + Hash + Debug + Sealed {
    /// The rules that it is played under.
    fn rules(&self) -> Rules;

    /// Its rows and columns.
    fn size(&self) -> Size;

    /// The code in a cell: 0 when it is empty. See [`Rules`].
    fn code(&self, cell: usize) -> u8;

    /// This board with another code in one cell.
    fn with_code(&self, cell: usize, code: u8) -> Self;

    /// The cells without a tile.
    fn empty_cells(&self) -> Cells;

    /// Like [`push`](Board::push), but an illegal push gives the same board and no points.
    fn pushed(&self, direction: Move) -> Push<Self>;

    /// Swaps rows and columns.
    ///
    /// ```
    /// # use arena2048_core::{Board, Position};
    /// let board: Position = "2 2 2 2/0 2 2 2/0 0 2 2/0 0 0 2".parse()?;
    /// assert_eq!(board.transposed().to_string(), "2 0 0 0/2 2 0 0/2 2 2 0/2 2 2 2");
    /// # Ok::<(), arena2048_core::Error>(())
    /// ```
    #[doc(alias = "transpose")]
    fn transposed(&self) -> Self;

    /// Mirrors left to right.
    ///
    /// ```
    /// # use arena2048_core::{Board, Position};
    /// let board: Position = "2 2 2 2/0 2 2 2/0 0 2 2/0 0 0 2".parse()?;
    /// assert_eq!(board.mirrored().to_string(), "2 2 2 2/2 2 2 0/2 2 0 0/2 0 0 0");
    /// # Ok::<(), arena2048_core::Error>(())
    /// ```
    #[doc(alias = "inverse")]
    fn mirrored(&self) -> Self {
        map_rows(self, <[u8]>::reverse)
    }

    /// Slides and merges towards a wall. `None` if that changes nothing, which is illegal.
    ///
    /// ```
    /// # use arena2048_core::{Board, Move, Position};
    /// let board: Position = "2 2 0 0/4 0 2 2/2 2 0 0/0 2 0 4".parse()?;
    /// let push = board.push(Move::Left).unwrap();
    /// assert_eq!((push.after.to_string().as_str(), push.points), ("4 0 0 0/4 4 0 0/4 0 0 0/2 4 0 0", 12));
    ///
    /// let board: Position = "2 2 0 0/0 0 2 2/0 0 0 2/4 4 0 2".parse()?;
    /// let after = |direction| board.push(direction).unwrap().after.to_string();
    /// assert_eq!(after(Move::Up), "2 2 2 4/4 4 0 2/0 0 0 0/0 0 0 0");
    /// assert_eq!(after(Move::Right), "0 0 0 4/0 0 0 4/0 0 0 2/0 0 8 2");
    /// assert_eq!(after(Move::Down), "0 0 0 0/0 0 0 0/2 2 0 2/4 4 2 4");
    /// assert_eq!(after(Move::Left), "4 0 0 0/4 0 0 0/2 0 0 0/8 2 0 0");
    /// # Ok::<(), arena2048_core::Error>(())
    /// ```
    #[doc(alias("pushLeft", "pushRight", "pushUp", "pushDown"))]
    #[doc(alias("left_movement", "right_movement", "up_movement", "down_movement"))]
    #[inline(always)]
    fn push(&self, direction: Move) -> Option<Push<Self>> {
        let push = self.pushed(direction);
        (push.after != *self).then_some(push)
    }

    /// [`pushed`](Board::pushed) in all four directions, in the order of their numbers.
    #[inline]
    fn pushes(&self) -> [Push<Self>; 4] {
        Move::ALL.map(|direction| self.pushed(direction))
    }

    /// Slides to the left without merging.
    ///
    /// ```
    /// # use arena2048_core::{Board, Position};
    /// let board: Position = "0 2 0 2/0 0 0 8/4 0 0 2/0 2 8 0".parse()?;
    /// assert_eq!(board.slid_left().to_string(), "2 2 0 0/8 0 0 0/4 2 0 0/2 8 0 0");
    /// # Ok::<(), arena2048_core::Error>(())
    /// ```
    #[doc(alias = "stack")]
    fn slid_left(&self) -> Self {
        map_rows(self, slide_line)
    }

    /// Merges equal neighbours to the left without sliding.
    ///
    /// ```
    /// # use arena2048_core::{Board, Position};
    /// let board: Position = "0 2 2 0/2 4 4 2/0 2 0 4/8 8 8 8".parse()?;
    /// assert_eq!(board.merged_left().to_string(), "0 4 0 0/2 8 0 2/0 2 0 4/16 0 16 0");
    /// # Ok::<(), arena2048_core::Error>(())
    /// ```
    #[doc(alias = "merge_left")]
    fn merged_left(&self) -> Self {
        map_rows(self, |row| {
            self.rules().merge_line(row);
        })
    }

    /// The pushes that change the board.
    #[inline]
    fn legal_moves(&self) -> MoveSet {
        MoveSet::matching(|direction| self.push(direction).is_some())
    }

    /// Whether some push is legal.
    ///
    /// ```
    /// # use arena2048_core::{Board, Position};
    /// let board: Position = "2 4 8 4/2 8 4 8/4 2 8 4/2 4 2 8".parse()?;
    /// assert!(board.can_move());
    /// # Ok::<(), arena2048_core::Error>(())
    /// ```
    #[doc(alias = "possible_action")]
    fn can_move(&self) -> bool {
        !self.legal_moves().is_empty()
    }

    /// Whether no push is legal.
    ///
    /// ```
    /// # use arena2048_core::{Board, Position};
    /// let board: Position = "8 4 8 4/2 8 4 8/4 2 8 4/2 4 2 8".parse()?;
    /// assert!(board.is_over());
    /// # Ok::<(), arena2048_core::Error>(())
    /// ```
    #[doc(alias = "stop_game")]
    fn is_over(&self) -> bool {
        !self.can_move()
    }

    /// Whether no cell is empty. A full board may still be playable.
    ///
    /// ```
    /// # use arena2048_core::{Board, Position};
    /// let board: Position = "2 4 8 4/2 8 4 8/4 2 8 4/2 4 2 8".parse()?;
    /// assert!(board.is_full() && !board.with_code(0, 0).is_full());
    /// # Ok::<(), arena2048_core::Error>(())
    /// ```
    #[doc(alias = "isFull")]
    fn is_full(&self) -> bool {
        self.empty_cells().len() == 0
    }

    /// The codes in reading order.
    #[inline]
    fn codes(&self) -> impl Iterator<Item = u8> {
        (0..self.size().cells()).map(|cell| self.code(cell))
    }

    /// The tiles in reading order, with 0 for an empty cell.
    #[inline]
    fn tiles(&self) -> impl Iterator<Item = u64> {
        self.codes().map(|code| self.rules().tile(code))
    }

    /// The [mass](Rules::mass) of all tiles, which each turn raises by 2 or 4. Under the 2048 rules it is their sum.
    #[inline]
    fn mass(&self) -> u64 {
        self.codes().map(|code| self.rules().mass(code)).sum()
    }

    /// The largest tile.
    ///
    /// ```
    /// # use arena2048_core::{Board, Position};
    /// let board: Position = "2 0 4 8/16 32 0 4/128 1024 0 16/2 2 2048 2".parse()?;
    /// assert_eq!(board.max_tile(), 2048);
    /// # Ok::<(), arena2048_core::Error>(())
    /// ```
    #[doc(alias = "maxcell_find")]
    #[inline]
    fn max_tile(&self) -> u64 {
        self.rules().tile(self.codes().fold(0, u8::max))
    }

    /// The number of cells that hold the goal or more.
    ///
    /// ```
    /// # use arena2048_core::{Board, Position};
    /// let board: Position = "2 0 4 8/16 32 0 4/128 1024 0 16/2 4096 2048 2".parse()?;
    /// assert_eq!(board.goal_tiles(), 2);
    /// # Ok::<(), arena2048_core::Error>(())
    /// ```
    #[doc(alias = "sup_2048")]
    #[inline]
    fn goal_tiles(&self) -> usize {
        self.codes().filter(|&code| code >= self.rules().goal_code()).count()
    }

    /// The spawn that a random word stands for under the seed contract. `None` on a full board.
    #[inline]
    fn spawn_for(&self, word: u32) -> Option<Spawn> {
        SPAWN_CHANCES.spawn_for(self, word)
    }

    /// This board with the spawn that a random word stands for. A full board stays as it is.
    #[inline]
    fn spawned(&self, word: u32) -> Self {
        self.spawn_for(word).map_or(*self, |spawn| self.with_code(spawn.cell, spawn.code))
    }

    /// Spawns one tile with any generator of rand 0.10, for use outside a tournament.
    ///
    /// ```
    /// # use arena2048_core::{Board, Position};
    /// # use rand::SeedableRng;
    /// let mut board: Position = "0 2 2 0/0 0 0 0/0 0 0 0/0 0 0 0".parse()?;
    /// board.spawn(&mut rand_chacha::ChaCha8Rng::seed_from_u64(1));
    /// assert_eq!(board.empty_cells().len(), 13);
    /// # Ok::<(), arena2048_core::Error>(())
    /// ```
    #[doc(alias("insert", "newcell"))]
    fn spawn<R: Rng + ?Sized>(&mut self, generator: &mut R) {
        *self = self.spawned(generator.next_u32());
    }
}

/// The board after `change` has been applied to the codes of each row.
fn map_rows<B: Board>(board: &B, mut change: impl FnMut(&mut [u8])) -> B {
    let mut codes: Vec<u8> = board.codes().collect();
    for row in codes.chunks_mut(board.size().columns()) {
        change(row);
    }
    let mut changed = *board;
    for (cell, code) in codes.into_iter().enumerate() {
        changed = changed.with_code(cell, code);
    }
    changed
}

impl SpawnChances {
    /// The spawn that a random word stands for under the seed contract. `None` on a full board.
    #[inline]
    pub fn spawn_for(self, board: &impl Board, word: u32) -> Option<Spawn> {
        let mut empty = board.empty_cells();
        let (code, place) = self.draw(word, empty.len());
        Some(Spawn { cell: empty.nth(place)?, code })
    }

    /// A board with the spawn that a random word stands for. A full board stays as it is.
    #[inline]
    pub fn spawned<B: Board>(self, board: &B, word: u32) -> B {
        if self.is_usual() {
            // The bitboard has a faster way.
            return board.spawned(word);
        }
        self.spawn_for(board, word).map_or(*board, |spawn| board.with_code(spawn.cell, spawn.code))
    }
}
