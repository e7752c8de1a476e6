//! The tables by which a [`PackedBoard`](crate::PackedBoard) pushes its rows, or its columns.

use std::array::from_fn;

use crate::{Rules, Size};

/// The pushes of longer lines would take too long to list, and are worked out each time.
const MAX_LISTED_CELLS: usize = 5;

/// What the two pushes along a line do to it. Both score the same.
#[derive(Clone, Copy, Debug)]
pub struct LinePush {
    /// The line after a push towards its first cell, and after one towards its last.
    pub after: [u32; 2],
    /// The points of either.
    pub points: u32,
}

/// The rows of the boards of one size and rules. Their columns are the rows of the transposed size.
///
/// A *line* holds four bits a cell, with the first cell lowest, and a board's bits are its lines in order.
#[derive(Debug)]
pub struct Lines {
    rules: Rules,
    count: usize,
    length: usize,
    /// By line.
    pushes: Vec<LinePush>,
    /// For each byte of a board: where its two cells lie in the transposed board.
    transposed: Box<[[u64; 256]; 8]>,
    /// The same for each byte of the first line alone.
    crossed: [[u64; 256]; 4],
}

impl Lines {
    pub(crate) fn new(rules: Rules, size: Size) -> Self {
        let (count, length) = (size.rows(), size.columns());
        let transposed = |byte: usize, cells: usize, contents: usize| {
            let cells = (2 * byte..cells).zip([contents % 16, contents / 16]);
            cells.map(|(cell, code)| (code as u64) << (4 * (cell % length * count + cell / length))).sum()
        };
        let mut lines = Self {
            rules,
            count,
            length,
            pushes: Vec::new(),
            transposed: Box::new(from_fn(|byte| {
                from_fn(|contents| transposed(byte, size.cells(), contents))
            })),
            crossed: from_fn(|byte| from_fn(|contents| transposed(byte, length, contents))),
        };
        if length <= MAX_LISTED_CELLS {
            lines.pushes = (0..1 << (4 * length)).map(|line| lines.work_out(line)).collect();
        }
        lines
    }

    /// The cells of a line.
    #[inline(always)]
    pub(crate) fn length(&self) -> usize {
        self.length
    }

    /// One line of a board.
    #[inline(always)]
    pub(crate) fn line(&self, bits: u64, index: usize) -> u32 {
        (bits >> (4 * self.length * index) & ((1 << (4 * self.length)) - 1)) as u32
    }

    /// A line's codes, and then zeros.
    #[inline]
    pub fn codes(line: u32) -> [u8; Size::MAX_SIDE] {
        from_fn(|cell| (line >> (4 * cell) & 15) as u8)
    }

    /// The pushes of a line. A code that does not fit is stored as 15.
    #[inline(always)]
    pub fn push(&self, line: u32) -> LinePush {
        self.pushes.get(line as usize).copied().unwrap_or_else(|| self.work_out(line))
    }

    #[inline(never)]
    fn work_out(&self, line: u32) -> LinePush {
        let forwards = &mut Self::codes(line)[..self.length];
        let backwards = &mut Self::codes(line)[..self.length];
        backwards.reverse();
        let points = self.rules.push_line(forwards) as u32;
        self.rules.push_line(backwards);
        let append = |line: u32, &code: &u8| line << 4 | u32::from(code.min(15));
        LinePush { after: [forwards.iter().rev().fold(0, append), backwards.iter().fold(0, append)], points }
    }

    /// A board after its two pushes along these lines, and their points.
    #[inline(always)]
    pub(crate) fn push_all(&self, bits: u64) -> ([u64; 2], u64) {
        let mut after = [0; 2];
        let mut points = 0;
        for index in 0..self.count {
            let push = self.push(self.line(bits, index));
            after = from_fn(|side| after[side] | u64::from(push.after[side]) << (4 * self.length * index));
            points += u64::from(push.points);
        }
        (after, points)
    }

    /// The bits of the transposed board.
    #[inline(always)]
    pub fn transposed(&self, bits: u64) -> u64 {
        let bytes = bits.to_le_bytes();
        (0..8).fold(0, |all, byte| all | self.transposed[byte][usize::from(bytes[byte])])
    }

    /// The same for a board that is empty but for this line at this index.
    #[inline(always)]
    pub fn crossed(&self, line: u32, index: usize) -> u64 {
        let bytes = line.to_le_bytes();
        (0..4).fold(0, |all, byte| all | self.crossed[byte][usize::from(bytes[byte])]) << (4 * index)
    }
}
