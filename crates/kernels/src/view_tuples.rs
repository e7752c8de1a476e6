//! Where a board's weights lie in a network that sees large tiles only by their order.
//!
//! A view turns each cell into one of a few symbols. A tuple's symbols are the digits of its index, in
//! the base of their number, so its table has no gaps and far more of it fits a cache.

use arena2048_core::Bitboard;

use crate::backend::Backend;
use crate::kernel::Kernel;
use crate::slot_terms::{SlotTerms, TUPLES_PER_GROUP};
use crate::tuples::{codes_as_table, load};
use crate::vector::{MAX_LANES, Vector};

/// How a network sees the tiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct View {
    /// Tiles up to this code are seen as they are.
    pub exact: u8,
    /// A larger tile is seen as the lowest such on the board, the second lowest, and so on. The last of
    /// this many ranks stands for all the rest.
    pub ranks: u8,
}

impl View {
    /// The number of symbols, which is at most 16.
    pub fn symbols(self) -> u32 {
        1 + u32::from(self.exact) + u32::from(self.ranks)
    }

    /// The symbol of a code, on a board that has the codes whose bits are set.
    pub fn symbol(self, code: u8, present: u16) -> u8 {
        if code <= self.exact {
            return code;
        }
        let lower_large_codes =
            (self.exact + 1..code).filter(|lower| present >> lower & 1 == 1).count() as u8;
        self.exact + self.ranks.min(1 + lower_large_codes)
    }
}

/// How to build the slots of sixteen tuples. Each slot is a word, whose bytes each hold two digits.
#[derive(Clone, Debug)]
#[repr(align(64))]
struct Group {
    /// For the lower and the higher digit of each byte, the cell that it comes from.
    cells: [[u8; MAX_LANES]; 2],
    /// Masks of the digits that a tuple has.
    is_used: [[u8; MAX_LANES]; 2],
    /// The first slot of each tuple's table, as little-endian words.
    table_starts: [u8; MAX_LANES],
}

/// Tuples in a row that share a view.
#[derive(Clone, Debug)]
struct Run {
    view: View,
    /// Each code's symbol, by the set of large codes on the board.
    symbols: Vec<[u8; 16]>,
    /// Each symbol as the higher of two digits.
    times_base: [u8; 16],
    groups: Vec<Group>,
    /// The same groups for the `scalar` back end.
    terms: Vec<SlotTerms>,
    count: usize,
}

impl Run {
    fn new(view: View) -> Self {
        assert!(view.ranks > 0 && view.symbols() <= 16);
        let symbols_with =
            |large: u16| std::array::from_fn(|code| view.symbol(code as u8, large << (view.exact + 1)));
        Self {
            view,
            symbols: (0..1 << (15 - view.exact)).map(symbols_with).collect(),
            times_base: std::array::from_fn(|symbol| (symbol as u32 * view.symbols()) as u8),
            groups: Vec::new(),
            terms: Vec::new(),
            count: 0,
        }
    }

    /// On a board that has the codes whose bits are set.
    #[inline(always)]
    fn symbols_by_code(&self, present: u16) -> &[u8; 16] {
        &self.symbols[usize::from(present >> (self.view.exact + 1))]
    }
}

/// Lists of up to eight cells, each of which indexes a table through a view.
#[derive(Clone, Debug, Default)]
pub struct ViewTuples {
    runs: Vec<Run>,
    count: usize,
}

impl ViewTuples {
    /// Adds a tuple whose table starts at this slot. Its first cell is the lowest digit of its index.
    pub fn add(&mut self, cells: &[u8], view: View, table_start: u32) {
        assert!(cells.len() <= 8 && cells.iter().all(|&cell| cell < 16));
        let mut run = self.runs.pop_if(|run| run.view == view).unwrap_or_else(|| Run::new(view));
        let group_index = run.count / TUPLES_PER_GROUP;
        let first_byte = run.count % TUPLES_PER_GROUP * 4;
        let zeros = [0; MAX_LANES];
        run.groups
            .resize(group_index + 1, Group { cells: [zeros; 2], is_used: [zeros; 2], table_starts: zeros });
        let group = &mut run.groups[group_index];
        for (digit, &cell) in cells.iter().enumerate() {
            group.cells[digit % 2][first_byte + digit / 2] = cell;
            group.is_used[digit % 2][first_byte + digit / 2] = u8::MAX;
        }
        group.table_starts[first_byte..][..4].copy_from_slice(&table_start.to_le_bytes());
        run.terms.resize_with(group_index + 1, SlotTerms::default);
        let term = |digit, symbol: u32| symbol.wrapping_mul(view.symbols().pow(digit as u32));
        run.terms[group_index].set(run.count % TUPLES_PER_GROUP, cells, table_start, term);
        run.count += 1;
        self.runs.push(run);
        self.count += 1;
    }

    /// The number of tuples.
    #[inline]
    pub fn count(&self) -> usize {
        self.count
    }

    /// The entries that a board takes in the output of [`ViewTuples::locate`]. Those past `count` are padding.
    #[inline]
    pub fn stride(&self) -> usize {
        // A run writes whole groups. The next run overwrites its padding, and the last one needs room for it.
        self.runs.last().map_or(0, |last| self.count - last.count + last.groups.len() * TUPLES_PER_GROUP)
    }

    /// Writes the slot of each tuple of each board, which takes [`stride`](Self::stride) entries.
    #[inline]
    pub fn locate(&self, backend: Backend, boards: &[Bitboard], slots: &mut [u32]) {
        if backend == Backend::SCALAR {
            self.locate_by_terms(boards, slots);
        } else {
            backend.run(Locate { tuples: self, boards, slots });
        }
    }

    fn locate_by_terms(&self, boards: &[Bitboard], slots: &mut [u32]) {
        for (&board, mut output) in boards.iter().zip(slots.chunks_exact_mut(self.stride())) {
            let (codes, present) = (board.to_codes(), present_codes(board));
            for run in &self.runs {
                let symbols = codes.map(|code| run.symbols_by_code(present)[usize::from(code)]);
                for (terms, slots) in run.terms.iter().zip(output.as_chunks_mut().0) {
                    *slots = terms.slots(&symbols);
                }
                output = &mut output[run.count..];
            }
        }
    }
}

/// A bit for each code on a board.
#[inline(always)]
fn present_codes(board: Bitboard) -> u16 {
    const OF_TWO_CELLS: [u16; 256] = {
        let mut table = [0; 256];
        let mut cells = 0;
        while cells < 256 {
            table[cells] = 1 << (cells % 16) | 1 << (cells / 16);
            cells += 1;
        }
        table
    };
    let mut present = 0;
    for cells in board.to_bits().to_le_bytes() {
        present |= OF_TWO_CELLS[usize::from(cells)];
    }
    present
}

struct Locate<'a> {
    tuples: &'a ViewTuples,
    boards: &'a [Bitboard],
    slots: &'a mut [u32],
}

impl Kernel for Locate<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        for (&board, slots) in self.boards.iter().zip(self.slots.chunks_exact_mut(self.tuples.stride())) {
            let codes = codes_as_table::<V>(board);
            let present = present_codes(board);
            let mut output = bytemuck::cast_slice_mut::<u32, u8>(slots);
            for run in &self.tuples.runs {
                let lower = V::table(*run.symbols_by_code(present)).look_up(codes);
                let higher = V::table(run.times_base).look_up(lower);
                let base_squared = run.view.symbols().pow(2);
                for (group, output) in run.groups.iter().zip(output.chunks_exact_mut(MAX_LANES)) {
                    for offset in (0..MAX_LANES).step_by(V::LANES) {
                        let lows =
                            lower.look_up(load(&group.cells[0], offset)).and(load(&group.is_used[0], offset));
                        let highs = higher
                            .look_up(load(&group.cells[1], offset))
                            .and(load(&group.is_used[1], offset));
                        let slots = index_of(lows.add(highs), base_squared)
                            .add_words(load(&group.table_starts, offset));
                        output[offset..offset + V::LANES].copy_from_slice(slots.bytes());
                    }
                }
                output = &mut output[4 * run.count..];
            }
        }
    }
}

/// Reads each word's four bytes as the digits of a number, in a base of up to 256.
#[inline(always)]
fn index_of<V: Vector>(digits: V, base: u32) -> V {
    let even_bytes = V::splat_words(0x00ff_00ff);
    let odd_digits = digits.shift_words_right::<8>().and(even_bytes);
    let halves = digits.and(even_bytes).add_words(odd_digits.mul_low_words(V::splat_words(base)));
    let high_half = halves.shift_words_right::<16>().mul_low_words(V::splat_words(base * base));
    halves.and(V::splat_words(0xffff)).add_words(high_half)
}
