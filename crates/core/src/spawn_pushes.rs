use crate::{Bitboard, Board, Push, RowPush};

/// The cells of the first column.
const FIRST_COLUMN: u64 = 0x000f_000f_000f_000f;

/// The pushes that follow each spawn on one afterstate. A spawn changes one row and one column, so only
/// those two lines are pushed again.
pub struct SpawnPushes {
    rows: [u16; 4],
    columns: [u16; 4],
    /// Without a spawn.
    pushes: [Push<Bitboard>; 4],
    table: &'static [RowPush; 1 << 16],
}

impl SpawnPushes {
    /// Pushes the afterstate itself.
    #[inline(always)]
    pub fn new(after: Bitboard) -> Self {
        Self {
            rows: after.rows(),
            columns: after.transposed().rows(),
            pushes: after.pushes(),
            table: RowPush::table(),
        }
    }

    /// The [`Board::pushes`] of the afterstate with this code in an empty cell.
    #[inline(always)]
    pub fn with_code(&self, cell: usize, code: u8) -> [Push<Bitboard>; 4] {
        let y = cell / 4 % 4;
        let x = cell % 4;
        let [old_row, row] = self.line_pushes(self.rows[y], x, code);
        let [old_column, column] = self.line_pushes(self.columns[x], y, code);
        let [up, right, down, left] = self.pushes;

        let horizontal = |push: Push<Bitboard>, line: u16| Push {
            after: replaced(push.after, 0xffff, line.into(), 16 * y),
            points: push.points - u64::from(old_row.points) + u64::from(row.points),
        };
        let vertical = |push: Push<Bitboard>, line: u16| Push {
            after: replaced(push.after, FIRST_COLUMN, as_first_column(line), 4 * x),
            points: push.points - u64::from(old_column.points) + u64::from(column.points),
        };
        [
            vertical(up, column.left),
            horizontal(right, row.right),
            vertical(down, column.right),
            horizontal(left, row.left),
        ]
    }

    /// The pushes of a line without the spawn, and with it.
    #[inline(always)]
    fn line_pushes(&self, line: u16, place: usize, code: u8) -> [RowPush; 2] {
        [self.table[usize::from(line)], self.table[usize::from(line | u16::from(code) << (4 * place))]]
    }
}

/// Puts `line` in the cells of `mask`, both moved up by `shift` bits.
#[inline(always)]
fn replaced(board: Bitboard, mask: u64, line: u64, shift: usize) -> Bitboard {
    Bitboard::from_bits(board.to_bits() & !(mask << shift) | line << shift)
}

#[inline(always)]
fn as_first_column(line: u16) -> u64 {
    let pairs = u64::from(line) | u64::from(line) << 24;
    (pairs | pairs << 12) & FIRST_COLUMN
}
