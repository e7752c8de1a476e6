//! Solves an endgame in two passes over its layers. A spawn always raises the sum of the tiles, so the
//! first pass goes up to find the afterstates that can come about, and the second comes down with their values.

mod batch;
mod transitions;

use arena2048_core::{Result, SpawnChances, Stop};
use arena2048_kernels::Backend;
use rayon::prelude::*;

use self::batch::{Batch, Decoded, SolvedLayer};
use self::transitions::{Lines, Transition};
use crate::endgame::bitmap::{Bitmap, Marks};
use crate::endgame::game::Endgame;
use crate::endgame::mask::Mask;
use crate::endgame::numbering::{Decoder, Layer, Numbering};
use crate::endgame::value::Value;

/// For each layer, and each mask, the numbers of the afterstates.
pub type Layers = Vec<Vec<Bitmap>>;

pub struct Solver {
    pub numbering: Numbering,
    masks: Vec<MaskTables>,
    /// What the common tile adds to a board, in each cell.
    common_tiles: [Lines; 16],
    chances: SpawnChances,
    backend: Backend,
}

struct MaskTables {
    decoder: Decoder<Decoded>,
    transitions: Vec<Transition>,
}

impl Solver {
    /// About the bytes that [`Solver::new`] takes: for each mask, both halves' fillings and a few transitions.
    pub fn memory(endgame: &Endgame) -> u64 {
        let half = endgame.formation().free_cells().div_ceil(2) as u32;
        let decoder = 2 * u64::from(endgame.goal().code()).pow(half) * size_of::<Decoded>() as u64;
        endgame.formation().masks().len() as u64 * (decoder + 4 * Transition::BYTES)
    }

    pub fn new(endgame: &Endgame, backend: Backend) -> Self {
        let (formation, goal) = (endgame.formation(), endgame.goal());
        let numbering = Numbering::new(formation.free_cells(), goal);
        let tables_of = |&mask: &Mask| {
            let mut transitions = Vec::new();
            for (target, &to) in formation.masks().iter().enumerate() {
                transitions.extend(Transition::between(mask, to, target, &numbering.cell_keys(to), goal));
            }
            let decoder = numbering.decoder(mask, |cell, code| Decoded::of_cell(cell, code, goal));
            MaskTables { decoder, transitions }
        };
        let masks = formation.masks().par_iter().map(tables_of).collect();
        let common_tiles = std::array::from_fn(|cell| Lines::of_tile(cell, 1, goal));
        Self { numbering, masks, common_tiles, chances: endgame.chances(), backend }
    }

    /// The first pass. `seed` marks the afterstates to start from in a layer, which is at most `last_seeded`.
    /// `found` hears of each layer that is complete, and may end the work.
    pub fn explore(
        &self,
        last_seeded: usize,
        seed: impl Fn(usize, &Layer, &[Marks]),
        stop: &Stop,
        mut found: impl FnMut(&[Bitmap]) -> Result<()>,
    ) -> Result<Layers> {
        let mut layers = Layers::new();
        // The current layer and the two that its spawns lead to.
        let mut marks: [Vec<Marks>; 3] =
            [(); 3].map(|()| self.masks.iter().map(|_| Marks::default()).collect());
        for sum in 0..self.numbering.layer_count() {
            let window = [0, 1, 2].map(|ahead| self.numbering.layer(sum + ahead));
            for (marks, layer) in marks.iter_mut().zip(&window) {
                marks.iter_mut().for_each(|marks| marks.resize(layer.size));
            }
            if sum <= last_seeded {
                seed(sum, &window[0], &marks[0]);
            }
            let sets: Vec<Bitmap> = marks[0]
                .iter_mut()
                .map(|marks| {
                    self.backend.compile(
                        #[inline(always)]
                        || marks.take(),
                    )
                })
                .collect();
            found(&sets)?;
            for (mask, set) in sets.iter().enumerate() {
                (0..set.summary.len()).into_par_iter().try_for_each_init(
                    Batch::default,
                    |batch, block| {
                        self.backend.compile(
                            #[inline(always)]
                            || {
                                batch.load(self, &self.masks[mask], &window[0], set, block);
                                for rarity in 0..2 {
                                    batch.mark(
                                        self,
                                        &self.masks[mask],
                                        rarity,
                                        &window[1 + rarity],
                                        &marks[1 + rarity],
                                    );
                                }
                            },
                        );
                        stop.check()
                    },
                )?;
            }
            marks.rotate_left(1);
            layers.push(sets);
            // No spawn gets past two empty layers.
            if sum > last_seeded && layers[sum - 1..].iter().flatten().all(|set| set.count == 0) {
                break;
            }
        }
        Ok(layers)
    }

    /// The second pass. `valued` gets each layer's sum and its values by mask, from the last layer to the
    /// first. It may end the work, and so may `check`, which is called often.
    pub fn evaluate<E: Send>(
        &self,
        layers: &Layers,
        check: &(impl Fn() -> Result<(), E> + Sync),
        mut valued: impl FnMut(usize, &[Vec<Value>]) -> Result<(), E>,
    ) -> Result<(), E> {
        let no_sets: Vec<Bitmap> = self.masks.iter().map(|_| Bitmap::default()).collect();
        let past_the_end = |ahead| SolvedLayer {
            layer: self.numbering.layer(layers.len() + ahead),
            sets: &no_sets,
            values: vec![Vec::new(); self.masks.len()],
        };
        let mut later = [past_the_end(0), past_the_end(1)];
        for (sum, sets) in layers.iter().enumerate().rev() {
            let layer = self.numbering.layer(sum);
            let values_of = |(mask, set)| self.evaluate_set(mask, &layer, set, &later, check);
            let values = sets.iter().enumerate().map(values_of).collect::<Result<Vec<_>, E>>()?;
            valued(sum, &values)?;
            later[1] = SolvedLayer { layer, sets, values };
            later.swap(0, 1);
        }
        Ok(())
    }

    fn evaluate_set<E: Send>(
        &self,
        mask: usize,
        layer: &Layer,
        set: &Bitmap,
        later: &[SolvedLayer; 2],
        check: &(impl Fn() -> Result<(), E> + Sync),
    ) -> Result<Vec<Value>, E> {
        let mut values = vec![0; set.count as usize];
        let mut rest = &mut values[..];
        let room_of = |block| {
            let count = set.members_before(block + 1) - set.members_before(block);
            rest.split_off_mut(..count).map(|room| (block, room)).filter(|_| count > 0)
        };
        let blocks: Vec<(usize, &mut [Value])> = (0..set.summary.len()).filter_map(room_of).collect();
        blocks.into_par_iter().try_for_each_init(Batch::default, |batch, (block, values)| {
            self.backend.compile(
                #[inline(always)]
                || {
                    batch.load(self, &self.masks[mask], layer, set, block);
                    for (rarity, later) in later.iter().enumerate() {
                        batch.find_best(self, &self.masks[mask], rarity, later);
                    }
                    batch.write_values(self.chances, values);
                },
            );
            check()
        })?;
        Ok(values)
    }
}
