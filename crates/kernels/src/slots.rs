//! The slots of boards' weights, and the loops that read the weights.
//!
//! A move reads over a hundred weights, and a bounds check for each would take a sixth of its time. So the
//! largest slot is found once, by vectors, and each loop checks only that.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use crate::backend::Backend;
use crate::prefetch::prefetch;

/// [`scattered`] keeps a slot within its block of this many.
pub const SCATTER_BLOCK: usize = 1 << 18;

/// Another order for the slots of large tables, and its own reverse.
///
/// The boards of real games differ in only some bits of their slots. Caches choose a set by some bits of the
/// address too, so without this a few sets would have to hold most of the weights that are in use.
#[inline(always)]
pub fn scattered(slot: u32) -> u32 {
    // Bits 0 to 4 stay, so that weights which share a cache line still do.
    let hash = (slot / SCATTER_BLOCK as u32).wrapping_mul(0x9e37_79b1);
    slot ^ hash >> 19 << 5
}

/// The slots of some boards.
#[derive(Default)]
pub struct Slots {
    /// They start on a cache line, since a word that a vector has stored across two lines is slow to read back.
    lines: Vec<CacheLine>,
    /// None of the first `count` is over `largest`.
    count: usize,
    largest: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct CacheLine([u32; 16]);

impl Slots {
    /// Replaces them by `count` new ones, which `write` must set, and [scatters](scattered) those if asked to.
    #[inline]
    pub fn fill(&mut self, backend: Backend, count: usize, scatters: bool, write: impl FnOnce(&mut [u32])) {
        let slots = self.room_for(count);
        write(slots);
        self.largest = backend.compile(
            #[inline(always)]
            || {
                let mut largest = 0;
                for slot in slots {
                    if scatters {
                        *slot = scattered(*slot);
                    }
                    largest = largest.max(*slot);
                }
                largest
            },
        );
        self.count = count;
    }

    /// Replaces them by a copy of these.
    #[inline]
    pub fn copy(&mut self, list: SlotList<'_>) {
        self.room_for(list.slots.len()).copy_from_slice(list.slots);
        (self.count, self.largest) = (list.slots.len(), list.largest);
    }

    /// Empties them, and gives room to write in.
    #[inline]
    fn room_for(&mut self, count: usize) -> &mut [u32] {
        self.count = 0;
        if 16 * self.lines.len() < count {
            self.lines.resize(count.div_ceil(16), CacheLine::zeroed());
        }
        &mut bytemuck::cast_slice_mut(&mut self.lines)[..count]
    }

    /// All of them.
    #[inline]
    pub fn list(&self) -> SlotList<'_> {
        SlotList { slots: &bytemuck::cast_slice(&self.lines)[..self.count], largest: self.largest }
    }
}

/// Some slots, with a bound on them.
#[derive(Clone, Copy)]
pub struct SlotList<'a> {
    slots: &'a [u32],
    /// None is over this.
    largest: u32,
}

impl<'a> SlotList<'a> {
    /// The slots themselves.
    #[inline]
    pub fn as_slice(self) -> &'a [u32] {
        self.slots
    }

    /// Those in these places.
    #[inline]
    pub fn part(self, places: Range<usize>) -> Self {
        Self { slots: &self.slots[places], ..self }
    }

    /// Starts to fetch a table's entries in these slots.
    #[inline(always)]
    pub fn prefetch<W>(self, table: &[W]) {
        for_each_unrolled(self.slots, |_, slot| prefetch(table, slot));
    }

    /// Visits each slot's place in the list, and its entry in a table.
    #[inline(always)]
    pub fn for_each<W>(self, table: &[W], mut visit: impl FnMut(usize, &W)) {
        assert!((self.largest as usize) < table.len(), "the slots are those of another network");
        // SAFETY: no slot is over `largest`, which only this file sets, and that lies within the table.
        for_each_unrolled(self.slots, |place, slot| visit(place, unsafe { table.get_unchecked(slot) }));
    }
}

/// Slots mostly come in 32s, or in 8s for the symmetries, and loops of those lengths are unrolled.
#[inline(always)]
fn for_each_unrolled(slots: &[u32], mut visit: impl FnMut(usize, usize)) {
    let after_long_runs = visit_runs::<32>(slots, 0, &mut visit);
    if after_long_runs < slots.len() {
        let after_short_runs = visit_runs::<8>(slots, after_long_runs, &mut visit);
        visit_runs::<1>(slots, after_short_runs, &mut visit);
    }
}

/// Visits the whole runs of `N` slots from a place on, and returns the place after them.
#[inline(always)]
fn visit_runs<const N: usize>(
    slots: &[u32],
    mut place: usize,
    visit: &mut impl FnMut(usize, usize),
) -> usize {
    for run in slots[place..].as_chunks::<N>().0 {
        for (offset, &slot) in run.iter().enumerate() {
            visit(place + offset, slot as usize);
        }
        place += N;
    }
    place
}
