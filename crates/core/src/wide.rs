use crate::board::Sealed;
use crate::{Board, Cells, Move, Push, Rules, Size};

/// A board of any size and rules, one byte a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct WideBoard {
    codes: [u8; Size::MAX_SIDE * Size::MAX_SIDE],
    size: Size,
    rules: Rules,
}

impl WideBoard {
    /// A board with these codes in reading order. Cells past the last code are empty.
    pub fn new(rules: Rules, size: Size, codes: impl IntoIterator<Item = u8>) -> Self {
        let mut board = Self { codes: [0; _], size, rules };
        for (cell, code) in board.codes[..size.cells()].iter_mut().zip(codes) {
            *cell = code;
        }
        board
    }

    /// A copy of any board.
    pub fn copy_of(board: &impl Board) -> Self {
        Self::new(board.rules(), board.size(), board.codes())
    }

    /// The codes in reading order.
    #[inline]
    pub fn as_codes(&self) -> &[u8] {
        &self.codes[..self.size.cells()]
    }
}

impl Sealed for WideBoard {}

impl Board for WideBoard {
    #[inline]
    fn rules(&self) -> Rules {
        self.rules
    }

    #[inline]
    fn size(&self) -> Size {
        self.size
    }

    #[inline]
    fn code(&self, cell: usize) -> u8 {
        self.as_codes()[cell]
    }

    #[inline]
    fn with_code(&self, cell: usize, code: u8) -> Self {
        let mut board = *self;
        board.codes[..self.size.cells()][cell] = code;
        board
    }

    fn empty_cells(&self) -> Cells {
        let bits = self.as_codes().iter().rev().fold(0, |bits, &code| bits << 1 | u64::from(code == 0));
        Cells { bits, stride_log2: 0 }
    }

    fn pushed(&self, direction: Move) -> Push<Self> {
        let rows = self.size.rows() as isize;
        let columns = self.size.columns() as isize;
        // Each line starts at the wall that it is pushed to. `origin` is the first cell of the first line.
        let (origin, cell_step) = match direction {
            Move::Up => (0, columns),
            Move::Right => (columns - 1, -1),
            Move::Down => ((rows - 1) * columns, -columns),
            Move::Left => (0, 1),
        };
        let (line_count, length, line_step) = match direction {
            Move::Up | Move::Down => (columns, rows, 1),
            Move::Right | Move::Left => (rows, columns, columns),
        };
        let mut push = Push { after: *self, points: 0 };
        let line = &mut [0; Size::MAX_SIDE][..length as usize];
        for index in 0..line_count {
            let cell = |i: usize| (origin + index * line_step + i as isize * cell_step) as usize;
            for (i, code) in line.iter_mut().enumerate() {
                *code = self.codes[cell(i)];
            }
            push.points = push.points.saturating_add(self.rules.push_line(line));
            for (i, &code) in line.iter().enumerate() {
                push.after.codes[cell(i)] = code;
            }
        }
        push
    }

    fn transposed(&self) -> Self {
        let rows = self.size.rows();
        let columns = self.size.columns();
        let codes =
            (0..columns).flat_map(|column| (0..rows).map(move |row| self.codes[row * columns + column]));
        Self::new(self.rules, self.size.transposed(), codes)
    }

    fn mirrored(&self) -> Self {
        let mut board = *self;
        for row in board.codes[..self.size.cells()].chunks_mut(self.size.columns()) {
            row.reverse();
        }
        board
    }
}
