//! The work on one block of a layer, which is where solving spends its time.
//!
//! Each step is a short loop over the whole batch, without a branch that the CPU could not predict, and
//! fetches what the next step reads. That way many reads from memory are under way at once. No step writes
//! to a place that depends on a slow read, since many CPUs hold back all later reads until that is known.

use std::ops::Add;

use arena2048_kernels::prefetch;
use arena2048_search::boxed_array;

use super::transitions::{Lines, Pushed, Spawn, Transition};
use super::{MaskTables, SolvedLayer, Solver};
use crate::endgame::bitmap::{BLOCK, Bitmap, Marks, set_bits};
use crate::endgame::goal::Goal;
use crate::endgame::numbering::{Layer, Numbers};
use crate::endgame::value::{Value, WON};

/// More than the empty cells of all the afterstates of a block.
const MAX_SPAWNS: usize = 16 * BLOCK as usize;
/// The spawns whose pushes are looked up together. Their lists stay in the fastest cache.
const CHUNK: usize = 256;
/// Room for both pushes after each of those.
const LOOKUPS: usize = 2 * CHUNK;

/// An afterstate in the form that its spawns and their pushes need.
#[derive(Clone, Copy, Default)]
pub struct Decoded {
    lines: Lines,
    /// A bit for each cell.
    empty_cells: u16,
}

impl Decoded {
    /// What one cell adds to an afterstate.
    pub fn of_cell(cell: usize, code: u8, goal: Goal) -> Self {
        Self { lines: Lines::of_tile(cell, code, goal), empty_cells: u16::from(code == 0) << cell }
    }
}

impl Add for Decoded {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { lines: self.lines + other.lines, empty_cells: self.empty_cells | other.empty_cells }
    }
}

/// One thread's buffers. What comes in pairs is for the common tile and the rare one, by *rarity*.
pub struct Batch {
    members: Vec<u32>,
    decoded: Vec<Decoded>,
    /// For each afterstate, where its spawns end.
    ends: Vec<u16>,
    spawns: Box<[Spawn; MAX_SPAWNS]>,
    /// Before each spawn, the sum of the weighted values of the earlier ones.
    sums: Box<[u64; MAX_SPAWNS]>,
    lookups: [Lookups; 2],
}

/// The pushes after a chunk's spawns of one rarity.
struct Lookups {
    /// Two for each spawn.
    pushes: [Pushed; LOOKUPS],
    /// Those that go on, as far as `count`.
    going_on: [Lookup; LOOKUPS],
    count: usize,
}

#[derive(Clone, Copy, Default)]
struct Lookup {
    /// The index of its spawn in the chunk.
    spawn: u32,
    /// The afterstate's number in its layer, and later its place among the values.
    number: u32,
}

impl Lookups {
    fn new() -> Self {
        Self { pushes: [Pushed::default(); LOOKUPS], going_on: [Lookup::default(); LOOKUPS], count: 0 }
    }

    /// Lists the pushes after this many spawns that go on, with their afterstates' numbers.
    #[inline(always)]
    fn list(&mut self, spawns: usize, numbers: &Numbers) -> &mut [Lookup] {
        let number_of = numbers.of();
        let mut count = 0;
        for (group, pushes) in self.pushes[..2 * spawns].chunks(64).enumerate() {
            for index in set_bits(bits_where(pushes, |pushed| pushed.goes_on())) {
                let index = (64 * group + index as usize) % LOOKUPS;
                self.going_on[count % LOOKUPS] =
                    Lookup { spawn: index as u32 / 2, number: number_of(self.pushes[index].0) };
                count += 1;
            }
        }
        self.count = count;
        &mut self.going_on[..count]
    }
}

/// A bit for each of up to 64 items that passes a test.
#[inline(always)]
fn bits_where<T>(items: &[T], test: impl Fn(&T) -> bool) -> u64 {
    items.iter().enumerate().fold(0, |bits, (index, item)| bits | u64::from(test(item)) << index)
}

impl Batch {
    pub fn new() -> Self {
        Self {
            members: Vec::new(),
            decoded: Vec::new(),
            ends: Vec::new(),
            spawns: boxed_array(Spawn::default()),
            sums: boxed_array(0),
            lookups: [(); 2].map(|()| Lookups::new()),
        }
    }

    /// Lists the spawns on the afterstates in one block of a set.
    #[inline(always)]
    pub fn load(&mut self, solver: &Solver, tables: &MaskTables, layer: &Layer, set: &Bitmap, block: usize) {
        let Self { members, decoded, ends, spawns, .. } = self;
        members.clear();
        decoded.clear();
        ends.clear();
        set.list(block, members);
        tables.decoder.decode(layer, members, |after| decoded.push(after));
        let mut end = 0;
        for &Decoded { lines, empty_cells } in decoded.iter() {
            let (mut cells, mut next) = (u32::from(empty_cells), end);
            end += cells.count_ones() as usize;
            ends.push(end as u16);
            // Most boards have one or two empty cells, so this mostly runs once. A spawn too many is overwritten.
            while cells != 0 {
                for _ in 0..2 {
                    spawns[next % MAX_SPAWNS] =
                        Spawn { lines, steps: solver.steps[cells.trailing_zeros() as usize % 16] };
                    (cells, next) = (cells & cells.wrapping_sub(1), next + 1);
                }
            }
        }
    }

    /// Marks every afterstate that follows, in the next two layers.
    #[inline(always)]
    pub fn mark(&mut self, tables: &MaskTables, numbers: &[Numbers; 2], marks: [&[Marks]; 2]) {
        let spawns = &self.spawns[..self.ends.last().map_or(0, |&end| end.into())];
        for chunk in spawns.chunks(CHUNK) {
            for transition in &tables.transitions {
                push_all(transition, chunk, &mut self.lookups);
                for (rarity, lookups) in self.lookups.iter_mut().enumerate() {
                    let marks = marks[rarity][transition.target].marker();
                    for lookups in lookups.list(chunk.len(), &numbers[rarity]).chunks(64) {
                        // Most are marked already, and reading a mark is much faster than setting it.
                        let new = bits_where(lookups, |lookup| !marks.has(lookup.number));
                        marks.add_all(set_bits(new).map(|index| lookups[index as usize].number));
                    }
                }
            }
        }
    }

    /// Gives each afterstate the mean, over its spawns, of the best push's value.
    #[inline(always)]
    pub fn evaluate(
        &mut self,
        solver: &Solver,
        tables: &MaskTables,
        numbers: &[Numbers; 2],
        later: &[SolvedLayer; 2],
        values: &mut [Value],
    ) {
        let spawns = &self.spawns[..self.ends.last().map_or(0, |&end| end.into())];
        let weights = [solver.chances.common(), solver.chances.rare()].map(u64::from);
        let mut sum = 0u64;
        for (chunk, sums) in spawns.chunks(CHUNK).zip(self.sums[1..].chunks_mut(CHUNK)) {
            let mut best = [[0; CHUNK]; 2];
            for transition in &tables.transitions {
                let may_win = push_all(transition, chunk, &mut self.lookups);
                for (rarity, lookups) in self.lookups.iter_mut().enumerate() {
                    let place_of = later[rarity].sets[transition.target].places();
                    let values = later[rarity].values_of(transition.target);
                    for lookup in lookups.list(chunk.len(), &numbers[rarity]) {
                        lookup.number = place_of(lookup.number);
                        prefetch(values, lookup.number as usize);
                    }
                }
                for ((lookups, best), later) in self.lookups.iter().zip(&mut best).zip(later) {
                    let values = later.values_of(transition.target);
                    for lookup in &lookups.going_on[..lookups.count] {
                        let best = &mut best[lookup.spawn as usize % CHUNK];
                        *best = values[lookup.number as usize].max(*best);
                    }
                    if may_win {
                        for (best, [one, other]) in best.iter_mut().zip(lookups.pushes.as_chunks().0) {
                            *best = if one.wins() | other.wins() { WON } else { *best };
                        }
                    }
                }
            }
            for ((before_next, common), rare) in sums.iter_mut().zip(best[0]).zip(best[1]).take(chunk.len()) {
                sum = sum.wrapping_add(u64::from(common) * weights[0] + u64::from(rare) * weights[1]);
                *before_next = sum;
            }
        }
        let mut start = 0;
        for (value, &end) in values.iter_mut().zip(&self.ends) {
            let sum = self.sums[usize::from(end)].wrapping_sub(self.sums[usize::from(start)]);
            *value = (sum / solver.total_weights[usize::from(end - start) % 16]) as Value;
            start = end;
        }
    }
}

/// Works out the pushes after these spawns. Returns whether any may win.
#[inline(always)]
fn push_all(transition: &Transition, chunk: &[Spawn], lookups: &mut [Lookups; 2]) -> bool {
    let [common, rare] = lookups.each_mut().map(|lookups| lookups.pushes.as_chunks_mut::<2>().0);
    let mut any = [0; 2];
    for ((spawn, common), rare) in chunk.iter().zip(common).zip(rare) {
        [*common, *rare] = transition.push(spawn);
        any = [0, 1].map(|side| any[side] | common[side].0 | rare[side].0);
    }
    Pushed(any[0] | any[1]).makes_goal()
}
