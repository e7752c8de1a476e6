/// An iterator over a set of a board's cells, in reading order.
#[derive(Clone, Debug)]
pub struct Cells {
    /// Bit `cell << stride_log2` is set for each cell.
    pub(crate) bits: u64,
    /// 2 for a bitboard's four bits a cell, and 0 for one bit a cell.
    pub(crate) stride_log2: u32,
}

impl Iterator for Cells {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        let cell = (self.bits != 0).then(|| (self.bits.trailing_zeros() >> self.stride_log2) as usize);
        // Clears the lowest set bit.
        self.bits &= self.bits.wrapping_sub(1);
        cell
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let count = self.bits.count_ones() as usize;
        (count, Some(count))
    }
}

impl ExactSizeIterator for Cells {}
