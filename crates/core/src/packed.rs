use std::fmt;
use std::hash::{Hash, Hasher};

use once_cell::race::OnceBox;

use crate::board::Sealed;
use crate::lines::Lines;
use crate::{Bitboard, Board, Cells, Move, Position, Push, Rules, Size, WideBoard};

/// A board of up to 16 cells under any rules: four bits a cell, the top left lowest.
///
/// It holds no code over 15, so two tiles that would merge into one must not meet on it.
#[derive(Clone, Copy)]
pub struct PackedBoard {
    bits: u64,
    grid: &'static Grid,
}

/// What all boards of one size and rules share.
struct Grid {
    rules: Rules,
    size: Size,
    /// The bits of all cells.
    mask: u64,
    rows: &'static Lines,
    columns: &'static Lines,
    /// Each cell's row and column.
    places: [[u8; 2]; PackedBoard::MAX_CELLS],
}

/// Something that is made on first use, for each of the rules and sizes.
struct ForEachGame<T>([[[OnceBox<T>; Size::MAX_SIDE]; Size::MAX_SIDE]; 2]);

impl<T> ForEachGame<T> {
    const fn new() -> Self {
        Self([const { [const { [const { OnceBox::new() }; _] }; _] }; _])
    }

    fn get(&self, rules: Rules, size: Size, make: impl FnOnce(Rules, Size) -> T) -> &T {
        self.0[rules as usize][size.rows() - 1][size.columns() - 1].get_or_init(|| make(rules, size).into())
    }
}

impl Grid {
    fn of(rules: Rules, size: Size) -> &'static Self {
        static LINES: ForEachGame<Lines> = ForEachGame::new();
        static GRIDS: ForEachGame<Grid> = ForEachGame::new();
        GRIDS.get(rules, size, |rules, size| Self {
            rules,
            size,
            mask: u64::MAX >> (64 - 4 * size.cells()),
            rows: LINES.get(rules, size, Lines::new),
            columns: LINES.get(rules, size.transposed(), Lines::new),
            places: std::array::from_fn(|cell| {
                [cell / size.columns(), cell % size.columns()].map(|n| n as u8)
            }),
        })
    }
}

impl PackedBoard {
    /// The most cells that it has.
    pub const MAX_CELLS: usize = 16;

    /// A copy of a board, if its cells and its tiles fit.
    pub fn of(board: &impl Board) -> Option<Self> {
        let size = Some(board.size()).filter(|size| size.cells() <= Self::MAX_CELLS)?;
        let codes = std::array::from_fn(|cell| if cell < size.cells() { board.code(cell) } else { 0 });
        Some(Self { bits: Bitboard::from_codes(codes)?.to_bits(), grid: Grid::of(board.rules(), size) })
    }

    /// The same, if no line of play of this many moves can make a tile that does not fit. Only spawns add
    /// to the mass, and each adds at most 4.
    pub fn with_room(board: &impl Board, moves: u32) -> Option<Self> {
        Self::of(board).filter(|board| board.mass() + 4 * u64::from(moves) < board.rules().mass(16))
    }

    /// Whether two tiles are on the board whose merge would not fit.
    #[inline]
    pub fn may_overflow(self) -> bool {
        // Flipping the lowest bit of each cell turns the code 14 into 15.
        let has_two = |flips: u64| Bitboard::from_bits(self.bits ^ flips).may_overflow();
        has_two(0) || (self.rules() == Rules::Tripling && has_two(u64::MAX / 15))
    }

    /// Another board of this size and rules. Bits past its last cell are dropped.
    #[inline(always)]
    pub fn with_bits(self, bits: u64) -> Self {
        Self { bits: bits & self.grid.mask, ..self }
    }

    /// The board's bits.
    #[inline(always)]
    pub fn to_bits(self) -> u64 {
        self.bits
    }

    /// The tables of its rows, and of its columns.
    #[inline(always)]
    pub fn lines(self) -> [&'static Lines; 2] {
        [self.grid.rows, self.grid.columns]
    }

    /// A cell's row and column.
    #[inline(always)]
    fn place(self, cell: usize) -> [usize; 2] {
        self.grid.places[cell % Self::MAX_CELLS].map(usize::from)
    }

    /// For an empty cell and a code, the [`Board::pushes`] after that spawn. A spawn changes one row and one
    /// column, so only those two lines are pushed again.
    #[inline(always)]
    pub fn spawn_pushes(self) -> impl Fn(usize, u8) -> [Push<Self>; 4] {
        let [rows, columns] = self.lines();
        let transposed = rows.transposed(self.bits);
        let [up, right, down, left] = self.pushes();
        #[inline(always)]
        move |cell, code| {
            let [y, x] = self.place(cell);
            // The bits of a line that the spawn flips after each push, and the points that it adds.
            let change = |lines: &Lines, line: u32, place: usize| {
                let (old, new) = (lines.push(line), lines.push(line | u32::from(code) << (4 * place)));
                (
                    [0, 1].map(|side| old.after[side] ^ new.after[side]),
                    i64::from(new.points) - i64::from(old.points),
                )
            };
            let (row, row_points) = change(rows, rows.line(self.bits, y), x);
            let (column, column_points) = change(columns, columns.line(transposed, x), y);
            let changed = |push: Push<Self>, flips: u64, points: i64| Push {
                after: Self { bits: push.after.bits ^ flips, ..self },
                points: push.points.wrapping_add_signed(points),
            };
            let in_row = |line: u32| u64::from(line) << (4 * rows.length() * y);
            [
                changed(up, columns.crossed(column[0], x), column_points),
                changed(right, in_row(row[1]), row_points),
                changed(down, columns.crossed(column[1], x), column_points),
                changed(left, in_row(row[0]), row_points),
            ]
        }
    }

    /// The pushes to the left and to the right.
    #[inline(always)]
    fn horizontal(self) -> [Push<Self>; 2] {
        let (after, points) = self.grid.rows.push_all(self.bits);
        after.map(|bits| Push { after: Self { bits, ..self }, points })
    }

    /// The pushes up and down.
    #[inline(always)]
    fn vertical(self) -> [Push<Self>; 2] {
        let [rows, columns] = self.lines();
        let (after, points) = columns.push_all(rows.transposed(self.bits));
        after.map(|bits| Push { after: Self { bits: columns.transposed(bits), ..self }, points })
    }
}

impl PartialEq for PackedBoard {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        (self.bits == other.bits) & std::ptr::eq(self.grid, other.grid)
    }
}

impl Eq for PackedBoard {}

impl Hash for PackedBoard {
    #[inline(always)]
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.bits.hash(state);
    }
}

impl fmt::Debug for PackedBoard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Position::from(*self).fmt(f)
    }
}

impl From<PackedBoard> for Position {
    fn from(board: PackedBoard) -> Self {
        WideBoard::copy_of(&board).into()
    }
}

impl Sealed for PackedBoard {}

impl Board for PackedBoard {
    #[inline]
    fn rules(&self) -> Rules {
        self.grid.rules
    }

    #[inline]
    fn size(&self) -> Size {
        self.grid.size
    }

    #[inline]
    fn code(&self, cell: usize) -> u8 {
        Bitboard::from_bits(self.bits).code(cell)
    }

    #[inline]
    fn with_code(&self, cell: usize, code: u8) -> Self {
        Self { bits: Bitboard::from_bits(self.bits).with_code(cell, code).to_bits(), ..*self }
    }

    #[inline]
    fn empty_cells(&self) -> Cells {
        Bitboard::from_bits(self.bits | !self.grid.mask).empty_cells()
    }

    #[inline]
    fn pushed(&self, direction: Move) -> Push<Self> {
        match direction {
            Move::Up => self.vertical()[0],
            Move::Right => self.horizontal()[1],
            Move::Down => self.vertical()[1],
            Move::Left => self.horizontal()[0],
        }
    }

    #[inline(always)]
    fn pushes(&self) -> [Push<Self>; 4] {
        let [left, right] = self.horizontal();
        let [up, down] = self.vertical();
        [up, right, down, left]
    }

    fn transposed(&self) -> Self {
        let grid = Grid::of(self.rules(), self.size().transposed());
        Self { bits: self.grid.rows.transposed(self.bits), grid }
    }
}
