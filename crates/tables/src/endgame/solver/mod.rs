//! Solves an endgame in two passes over its layers. A spawn always raises the sum of the tiles, so the
//! first pass goes up to find the afterstates that can come about, and the second comes down with their values.

mod batch;
mod transitions;

use arena2048_core::{Result, SpawnChances, Stop};
use arena2048_kernels::{Backend, Mapped};
use parking_lot::Mutex;
use rayon::prelude::*;
use strength_reduce::StrengthReducedU64;

use self::batch::{Batch, Decoded};
use self::transitions::{Step, Transition};
use crate::endgame::bitmap::{Bitmap, Marks};
use crate::endgame::game::Endgame;
use crate::endgame::mask::Mask;
use crate::endgame::numbering::{Decoder, Numbering};
use crate::endgame::value::Value;

pub struct Solver {
    pub numbering: Numbering,
    masks: Vec<MaskTables>,
    /// What the common tile adds to a board, in each cell.
    steps: [[Step; 2]; 16],
    chances: SpawnChances,
    /// By the number of empty cells, the weights of all the spawns. Dividing by these is a multiplication.
    total_weights: [StrengthReducedU64; 16],
    backend: Backend,
    /// One for each thread.
    batches: Vec<Mutex<Batch>>,
}

struct MaskTables {
    decoder: Decoder<Decoded>,
    transitions: Vec<Transition>,
}

/// The first pass at one layer, with the marks for that and for the two that its spawns lead to.
pub struct Frontier {
    pub sum: usize,
    marks: [Vec<Marks>; 3],
}

/// The afterstates of a layer, by mask, with their values.
pub struct SolvedLayer {
    pub sets: Vec<Bitmap>,
    /// Where the values of each mask start, and where the last one's end.
    starts: Vec<usize>,
    /// It is used again for later layers, so it may be longer than this one needs.
    values: Mapped<Value>,
}

impl SolvedLayer {
    /// A layer without boards, with room for this many values.
    pub fn empty(masks: usize, room: usize) -> Result<Self> {
        let sets = (0..masks).map(|_| Bitmap::default()).collect();
        Ok(Self { sets, starts: vec![0; masks + 1], values: Mapped::zeroed(room.max(1))? })
    }

    /// Makes it the layer of these afterstates, and returns the room for their values.
    pub fn replace(&mut self, sets: Vec<Bitmap>) -> &mut [Value] {
        for (mask, set) in sets.iter().enumerate() {
            self.starts[mask + 1] = self.starts[mask] + set.count as usize;
        }
        self.sets = sets;
        &mut self.values[..self.starts[self.sets.len()]]
    }

    pub fn values(&self) -> &[Value] {
        &self.values[..self.starts[self.sets.len()]]
    }

    #[inline(always)]
    pub fn values_of(&self, mask: usize) -> &[Value] {
        &self.values[self.starts[mask]..self.starts[mask + 1]]
    }
}

impl Solver {
    /// About the bytes that [`Solver::new`] takes: for each mask, both halves' fillings and a few transitions.
    pub fn memory(endgame: &Endgame) -> u64 {
        let half = endgame.formation().free_cells().div_ceil(2) as u32;
        let decoder = 2 * u64::from(endgame.goal().code()).pow(half) * size_of::<Decoded>() as u64;
        endgame.formation().masks().len() as u64 * (decoder + 4 * Transition::BYTES)
    }

    /// A solver for the threads of the current rayon pool.
    pub fn new(endgame: &Endgame, backend: Backend) -> Self {
        let (formation, goal, chances) = (endgame.formation(), endgame.goal(), endgame.chances());
        let numbering = Numbering::new(formation.free_cells(), goal);
        let tables_of = |&mask: &Mask| {
            let mut transitions = Vec::new();
            for (target, &to) in formation.masks().iter().enumerate() {
                transitions.extend(Transition::between(mask, target, &numbering.cell_keys(to), endgame));
            }
            let decoder = numbering.decoder(mask, |cell, code| Decoded::of_cell(cell, code, goal));
            MaskTables { decoder, transitions }
        };
        let total_weight =
            |cells: usize| StrengthReducedU64::new(cells.max(1) as u64 * u64::from(chances.total()));
        Self {
            masks: formation.masks().par_iter().map(tables_of).collect(),
            numbering,
            steps: std::array::from_fn(|cell| Step::of_cell(cell, goal)),
            chances,
            total_weights: std::array::from_fn(total_weight),
            backend,
            batches: (0..rayon::current_num_threads()).map(|_| Mutex::new(Batch::new())).collect(),
        }
    }

    /// Starts the first pass at this layer, with nothing marked.
    pub fn frontier(&self, sum: usize) -> Result<Frontier> {
        let largest = (sum..self.numbering.layer_count()).map(|sum| self.numbering.layer(sum).size).max();
        let marks = || self.masks.iter().map(|_| Marks::new(largest.unwrap_or(0))).collect::<Result<_>>();
        Ok(Frontier { sum, marks: [marks()?, marks()?, marks()?] })
    }

    /// Takes out the afterstates of the frontier's layer, after adding those with these masks and numbers.
    pub fn take_marked(
        &self,
        frontier: &mut Frontier,
        added: impl Iterator<Item = (usize, u32)>,
    ) -> Vec<Bitmap> {
        let size = self.numbering.layer(frontier.sum).size;
        added.for_each(|(mask, number)| frontier.marks[0][mask].marker().add_all([number].into_iter()));
        let take = |marks: &mut Marks| {
            self.backend.compile(
                #[inline(always)]
                || marks.take(size),
            )
        };
        frontier.marks[0].par_iter_mut().map(take).collect()
    }

    /// Marks all that follows from those afterstates, and moves the frontier on to the next layer.
    pub fn mark_later(&self, frontier: &mut Frontier, sets: &[Bitmap], stop: &Stop) -> Result<()> {
        let layer = self.numbering.layer(frontier.sum);
        let numbers = [1, 2].map(|ahead| self.numbering.numbers(&self.numbering.layer(frontier.sum + ahead)));
        let marks = [&frontier.marks[1][..], &frontier.marks[2][..]];
        let blocks: Vec<_> = blocks_of(sets).collect();
        blocks.into_par_iter().try_for_each(|(mask, block, _)| {
            let batch = &mut *self.batch().lock();
            self.backend.compile(
                #[inline(always)]
                || {
                    batch.load(self, &self.masks[mask], &layer, &sets[mask], block);
                    batch.mark(&self.masks[mask], &numbers, marks);
                },
            );
            stop.check()
        })?;
        frontier.marks.rotate_left(1);
        frontier.sum += 1;
        Ok(())
    }

    /// One step of the second pass. `window` ends with the layers `sum + 1` and `sum + 2` before it, and with
    /// `sum` and `sum + 1` after it.
    pub fn evaluate(
        &self,
        sum: usize,
        sets: Vec<Bitmap>,
        window: &mut [SolvedLayer; 3],
        stop: &Stop,
    ) -> Result<()> {
        let layer = self.numbering.layer(sum);
        let numbers = [1, 2].map(|ahead| self.numbering.numbers(&self.numbering.layer(sum + ahead)));
        let [solved, later @ ..] = window;
        solved.replace(sets);
        let (sets, mut rest, later) = (&solved.sets, &mut solved.values[..], &*later);
        let with_room = |(mask, block, count)| Some((mask, block, rest.split_off_mut(..count)?));
        let blocks: Vec<_> = blocks_of(sets).filter_map(with_room).collect();
        blocks.into_par_iter().try_for_each(|(mask, block, values)| {
            let batch = &mut *self.batch().lock();
            self.backend.compile(
                #[inline(always)]
                || {
                    batch.load(self, &self.masks[mask], &layer, &sets[mask], block);
                    batch.evaluate(self, &self.masks[mask], &numbers, later, values);
                },
            );
            stop.check()
        })?;
        window.rotate_right(1);
        Ok(())
    }

    fn batch(&self) -> &Mutex<Batch> {
        &self.batches[rayon::current_thread_index().unwrap_or(0) % self.batches.len()]
    }
}

/// Each block that has members: its mask, its index and their number.
fn blocks_of(sets: &[Bitmap]) -> impl Iterator<Item = (usize, usize, usize)> {
    let blocks = sets.iter().enumerate().flat_map(|(mask, set)| {
        let count = |block| set.members_before(block + 1) - set.members_before(block);
        (0..set.summary.len()).map(move |block| (mask, block, count(block)))
    });
    blocks.filter(|&(_, _, count)| count > 0)
}
