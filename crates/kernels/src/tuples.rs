//! Where a board's weights lie in an n-tuple network: byte shuffles index a vector of tuples at once.

use arena2048_core::Bitboard;

use crate::backend::Backend;
use crate::kernel::Kernel;
use crate::slot_terms::{SlotTerms, TUPLES_PER_GROUP};
use crate::vector::{MAX_LANES, Vector};

/// The slot, within its table, of the weight whose cells' codes are the hexadecimal digits of `index`.
///
/// The low two bits of every cell lie lowest, and the high two above them. From move to move it is
/// mostly the small tiles that change, so a game stays on few cache lines and few pages.
pub fn slot_of(index: u32, cells: usize) -> u32 {
    let mut slot = 0;
    for cell in 0..cells {
        let low = index >> (4 * cell) & 3;
        let high = index >> (4 * cell + 2) & 3;
        slot += low << (2 * cell) | high << (2 * (cells + cell));
    }
    slot
}

/// How to build the slots of sixteen tuples. Each slot is a word of two-bit fields, and each field is
/// the low or the high half of one cell's code, as in [`slot_of`].
#[derive(Clone, Debug)]
#[repr(align(64))]
struct Group {
    /// For each of a byte's four fields, the cell that it comes from.
    cells: [[u8; MAX_LANES]; 4],
    /// Masks of the fields that take a code's low half, and of those that take its high half.
    halves: [[u8; MAX_LANES]; 2],
    /// The first slot of each tuple's table, as little-endian words.
    table_starts: [u8; MAX_LANES],
}

/// Lists of up to eight cells, each of which indexes a table.
#[derive(Clone, Debug, Default)]
pub struct Tuples {
    groups: Vec<Group>,
    /// The same groups for the `scalar` back end.
    terms: Vec<SlotTerms>,
    count: usize,
}

impl Tuples {
    /// Adds a tuple whose table starts at this slot. Its first cell is the lowest digit of its index.
    pub fn add(&mut self, cells: &[u8], table_start: u32) {
        assert!(cells.len() <= 8 && cells.iter().all(|&cell| cell < 16));
        let group_index = self.count / TUPLES_PER_GROUP;
        let first_byte = self.count % TUPLES_PER_GROUP * 4;
        let zeros = [0; MAX_LANES];
        self.groups
            .resize(group_index + 1, Group { cells: [zeros; 4], halves: [zeros; 2], table_starts: zeros });
        let group = &mut self.groups[group_index];
        // Each cell fills two fields: all the low halves come first, and then all the high halves.
        for (field, &cell) in cells.iter().chain(cells).enumerate() {
            let byte = first_byte + field / 4;
            group.cells[field % 4][byte] = cell;
            group.halves[field / cells.len()][byte] |= 3 << (field % 4 * 2);
        }
        group.table_starts[first_byte..][..4].copy_from_slice(&table_start.to_le_bytes());
        self.terms.resize_with(group_index + 1, SlotTerms::default);
        let term = |digit, code: u32| slot_of(code << (4 * digit), cells.len());
        self.terms[group_index].set(self.count % TUPLES_PER_GROUP, cells, table_start, term);
        self.count += 1;
    }

    /// The number of tuples.
    #[inline]
    pub fn count(&self) -> usize {
        self.count
    }

    /// The entries that a board takes in the output of [`Tuples::locate`]. Those past `count` are padding.
    #[inline]
    pub fn stride(&self) -> usize {
        self.groups.len() * TUPLES_PER_GROUP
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
        let mut output = slots.as_chunks_mut().0.iter_mut();
        for codes in boards.iter().map(|board| board.to_codes()) {
            self.terms.iter().zip(&mut output).for_each(|(terms, slots)| *slots = terms.slots(&codes));
        }
    }
}

struct Locate<'a> {
    tuples: &'a Tuples,
    boards: &'a [Bitboard],
    slots: &'a mut [u32],
}

impl Kernel for Locate<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let mut output = bytemuck::cast_slice_mut::<u32, u8>(self.slots).chunks_exact_mut(V::LANES);
        for &board in self.boards {
            let codes = codes_as_table::<V>(board);
            let low = in_each_field(codes.and(V::splat(3)));
            let high = in_each_field(codes.shift_words_right::<2>().and(V::splat(3)));
            for group in &self.tuples.groups {
                for offset in (0..MAX_LANES).step_by(V::LANES) {
                    // Both halves are fetched for every field, and the masks then keep the right one.
                    let mut lows = V::zero();
                    let mut highs = V::zero();
                    for field in 0..4 {
                        let cells = load(&group.cells[field], offset);
                        lows = lows.or(low[field].look_up(cells));
                        highs = highs.or(high[field].look_up(cells));
                    }
                    let lows = lows.and(load(&group.halves[0], offset));
                    let highs = highs.and(load(&group.halves[1], offset));
                    let slots = lows.or(highs);
                    if let Some(output) = output.next() {
                        output.copy_from_slice(slots.add_words(load(&group.table_starts, offset)).bytes());
                    }
                }
            }
        }
    }
}

/// As `V::table(board.to_codes())`, in fewer steps.
#[inline(always)]
pub(crate) fn codes_as_table<V: Vector>(board: Bitboard) -> V {
    let pairs = V::table(bytemuck::cast([board.to_bits().to_le_bytes(); 2]));
    pairs.interleave(pairs.shift_words_right::<4>())[0].and(V::splat(15))
}

#[inline(always)]
pub(crate) fn load<V: Vector>(bytes: &[u8; MAX_LANES], offset: usize) -> V {
    bytemuck::pod_read_unaligned(&bytes[offset..offset + V::LANES])
}

/// Two-bit values, shifted to each of a byte's four fields.
#[inline(always)]
fn in_each_field<V: Vector>(bits: V) -> [V; 4] {
    [bits, bits.shift_words_left::<2>(), bits.shift_words_left::<4>(), bits.shift_words_left::<6>()]
}
