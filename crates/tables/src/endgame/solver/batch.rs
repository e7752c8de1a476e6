//! The work on one block of a layer, which is where solving spends its time.
//!
//! Each step is a short loop over the whole batch, without a branch that the CPU could not predict, and
//! fetches what the next step reads. That way many reads from memory are under way at once.

use std::ops::Add;

use arena2048_core::SpawnChances;
use arena2048_kernels::prefetch;

use super::transitions::{Lines, Pushed};
use super::{MaskTables, Solver};
use crate::endgame::bitmap::{Bitmap, Marks, set_bits};
use crate::endgame::goal::Goal;
use crate::endgame::numbering::Layer;
use crate::endgame::value::{Value, WON, mean};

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

/// The boards of a later layer, by mask, with their values.
pub struct SolvedLayer<'a> {
    pub layer: Layer,
    pub sets: &'a [Bitmap],
    pub values: Vec<Vec<Value>>,
}

/// One thread's buffers. What comes in pairs is for the common tile and the rare one, by *rarity*.
#[derive(Default)]
pub struct Batch {
    members: Vec<u32>,
    /// For each afterstate, how many cells are empty.
    empty_cells: Vec<u8>,
    /// The board after a spawn on each of those cells.
    spawned: [Vec<Lines>; 2],
    /// The value of each such board's best push.
    best: [Vec<Value>; 2],
    lookups: Vec<Lookup>,
}

/// A push after a spawn, on the way to its value.
#[derive(Clone, Copy, Default)]
struct Lookup {
    pushed: Pushed,
    /// The index of the board that was pushed.
    spawn: u32,
    /// The afterstate's number in its layer, and later its place among the values.
    number: u32,
}

impl Batch {
    /// Lists the spawns on the afterstates in one block of a set.
    #[inline(always)]
    pub fn load(&mut self, solver: &Solver, tables: &MaskTables, layer: &Layer, set: &Bitmap, block: usize) {
        let Self { members, empty_cells, spawned: [common, rare], .. } = self;
        members.clear();
        empty_cells.clear();
        common.clear();
        rare.clear();
        set.list(block, members);
        let offsets = Lines::offsets();
        tables.decoder.decode(
            layer,
            members,
            #[inline(always)]
            |after| {
                let lines = after.lines + offsets;
                let cells = set_bits(after.empty_cells.into());
                empty_cells.push(cells.len() as u8);
                for cell in cells {
                    let tile = solver.common_tiles[cell as usize % 16];
                    common.push(lines + tile);
                    rare.push(lines + tile + tile);
                }
            },
        );
        self.lookups.resize(self.lookups.len().max(2 * common.len()), Lookup::default());
    }

    /// Marks every afterstate that follows a spawn of this rarity.
    #[inline(always)]
    pub fn mark(
        &mut self,
        solver: &Solver,
        tables: &MaskTables,
        rarity: usize,
        layer: &Layer,
        marks: &[Marks],
    ) {
        let number_of = solver.numbering.numbers_in(layer);
        let lookups = &mut self.lookups[..];
        for transition in &tables.transitions {
            let marks = marks[transition.target].marker();
            let mut count = 0;
            transition.push_all(
                &self.spawned[rarity],
                #[inline(always)]
                |_, pushed| {
                    lookups[count].pushed = pushed;
                    count += usize::from(pushed.goes_on());
                },
            );
            // Most are marked already, and reading a mark is much faster than setting it.
            let mut new = 0;
            for index in 0..count {
                let number = number_of(lookups[index].pushed.0);
                lookups[new].number = number;
                new += usize::from(!marks.has(number));
            }
            lookups[..new].iter().for_each(|lookup| marks.add(lookup.number));
        }
    }

    /// Finds the value of the best push after each spawn of this rarity.
    #[inline(always)]
    pub fn find_best(&mut self, solver: &Solver, tables: &MaskTables, rarity: usize, later: &SolvedLayer) {
        self.best[rarity].clear();
        self.best[rarity].resize(self.spawned[rarity].len(), 0);
        let best = &mut self.best[rarity][..];
        let number_of = solver.numbering.numbers_in(&later.layer);
        let lookups = &mut self.lookups[..];
        for transition in &tables.transitions {
            let place_of = later.sets[transition.target].places();
            let values = &later.values[transition.target][..];
            let mut count = 0;
            transition.push_all(
                &self.spawned[rarity],
                #[inline(always)]
                |spawn, pushed| {
                    if pushed.wins() {
                        best[spawn] = WON;
                    }
                    lookups[count].pushed = pushed;
                    lookups[count].spawn = spawn as u32;
                    count += usize::from(pushed.goes_on());
                },
            );
            for lookup in &mut lookups[..count] {
                lookup.number = place_of(number_of(lookup.pushed.0));
                prefetch(values, lookup.number as usize);
            }
            for lookup in &lookups[..count] {
                let best = &mut best[lookup.spawn as usize];
                *best = values[lookup.number as usize].max(*best);
            }
        }
    }

    /// Gives each afterstate the mean of its spawns' best values.
    #[inline(always)]
    pub fn write_values(&self, chances: SpawnChances, values: &mut [Value]) {
        let mut first = 0;
        for (value, &cells) in values.iter_mut().zip(&self.empty_cells) {
            let mut sums = [0; 2];
            for spawn in first..first + usize::from(cells) {
                sums[0] += u64::from(self.best[0][spawn]);
                sums[1] += u64::from(self.best[1][spawn]);
            }
            first += usize::from(cells);
            *value = mean(sums, cells.into(), chances);
        }
    }
}
