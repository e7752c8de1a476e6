//! The slots of tuples without vector instructions. It is the safe twin of the kernels that locate them.
//!
//! A slot is a sum with one term for each cell. Adding rows of terms is far quicker than imitating a
//! byte shuffle, and compilers do several of those additions at once.

use crate::vector::MAX_LANES;

/// A tuple's slot is a word, which takes four byte lanes.
pub const TUPLES_PER_GROUP: usize = MAX_LANES / 4;

type Row = [u32; TUPLES_PER_GROUP];

/// For a group of tuples: what each symbol in each cell adds to each tuple's slot.
#[derive(Clone, Debug, Default)]
pub struct SlotTerms {
    table_starts: Row,
    by_cell_and_symbol: Box<[[Row; 16]; 16]>,
}

impl SlotTerms {
    /// Sets the tuple at this place in the group. `term` takes the place of a cell in the tuple, and a symbol.
    pub fn set(&mut self, tuple: usize, cells: &[u8], table_start: u32, term: impl Fn(usize, u32) -> u32) {
        self.table_starts[tuple] = table_start;
        for (digit, &cell) in cells.iter().enumerate() {
            for (symbol, row) in (0..).zip(&mut self.by_cell_and_symbol[usize::from(cell)]) {
                row[tuple] = row[tuple].wrapping_add(term(digit, symbol));
            }
        }
    }

    /// The slot of each tuple, on a board with these symbols.
    #[inline]
    pub fn slots(&self, symbols: &[u8; 16]) -> Row {
        let mut slots = self.table_starts;
        for (by_symbol, &symbol) in self.by_cell_and_symbol.iter().zip(symbols) {
            for (slot, &term) in slots.iter_mut().zip(&by_symbol[usize::from(symbol & 15)]) {
                *slot = slot.wrapping_add(term);
            }
        }
        slots
    }
}
