//! Solving within the limits of memory and disk, for a table or for one board.

use std::convert::Infallible;
use std::io;
use std::path::Path;

use arena2048_core::text::{bytes, roughly};
use arena2048_core::{Error, Position, Result, message, setting};
use arena2048_kernels::News;
use arena2048_search::MoveValues;
use arena2048_storage::{available_disk, shown, write_atomically};

use crate::context::BuildContext;
use crate::endgame::bitmap::Marks;
use crate::endgame::estimate::{Amount, Estimate};
use crate::endgame::file::TableWriter;
use crate::endgame::game::{Afterstate, Endgame};
use crate::endgame::numbering::Layer;
use crate::endgame::solver::{Layers, Solver};
use crate::endgame::value::probability;

/// A table has every board up to this layer, whose small tiles add up to 16, and all that can follow.
const LAST_FULL_LAYER: usize = 8;
/// By this layer, a sum of 96, the table's least size can be judged.
const LAYER_TO_JUDGE: usize = 48;

/// The answer for one board.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Solution {
    /// The afterstates that can follow from it.
    pub states: u64,
    /// Each move's chance of making the goal.
    pub moves: MoveValues,
}

impl Endgame {
    /// Solves only what can follow from one board, and keeps nothing.
    pub fn solve_from(&self, board: &Position, context: &BuildContext) -> Result<Solution> {
        self.check_fit(board)?;
        let mut job = Job::new(self, context, None)?;
        let solver = job.solver();
        let key_of = |after: Afterstate| {
            solver.numbering.cell_keys(self.formation().masks()[after.mask]).key(after.board.0)
        };

        // A push keeps the sum of the tiles, so the first afterstates are all in one layer.
        let mut firsts = Vec::new();
        let Ok(_) = self.move_values(board, |after| {
            firsts.push((after.mask, key_of(after)));
            Ok::<_, Infallible>(0)
        });
        let first_sum = firsts.first().map_or(0, |&(_, key)| solver.numbering.sum(key));
        let first_layer = solver.numbering.layer(first_sum);
        let number_of = solver.numbering.numbers_in(&first_layer);
        let layers = job.explore(&solver, first_sum, |sum, _, marks| {
            if sum == first_sum {
                firsts.iter().for_each(|&(mask, key)| marks[mask].marker().add(number_of(key)));
            }
        })?;

        let mut first_values = Vec::new();
        solver.evaluate(&layers, &|| context.work.stop.check(), |sum, values| {
            job.estimate.add_valued(values);
            job.report();
            if sum == first_sum {
                first_values = values.to_vec();
            }
            Ok(())
        })?;
        let Ok(values) = self.move_values(board, |after| {
            let place = layers[first_sum][after.mask].places()(number_of(key_of(after)));
            Ok::<_, Infallible>(first_values[after.mask][place as usize])
        });
        Ok(Solution {
            states: job.estimate.found().states,
            moves: values.map(|value| value.map(probability)),
        })
    }

    /// Solves the whole table into a file, which appears only once it is complete.
    pub fn write_table(&self, path: &Path, context: &BuildContext) -> Result<()> {
        let mut job = Job::new(self, context, path.parent())?;
        let solver = job.solver();
        let layers = job.explore(&solver, LAST_FULL_LAYER, |_, layer, marks| {
            for marks in marks {
                (0..layer.size).for_each(|number| marks.marker().add(number));
            }
        })?;
        let written = write_atomically(path, |output| {
            let mut writer = TableWriter::new(self, &layers, output)?;
            solver.evaluate(
                &layers,
                &|| context.work.stop.check().map_err(io::Error::other),
                |sum, values| {
                    job.estimate.add_valued(values);
                    job.report();
                    writer.write_layer(&layers[sum], values)
                },
            )?;
            writer.finish()
        });
        // A stop is no fault of the disk's.
        written.or_else(|error| context.work.stop.check().and(Err(error)))
    }
}

struct Job<'a> {
    endgame: &'a Endgame,
    context: &'a BuildContext<'a>,
    /// Where the table goes, if one is kept.
    folder: Option<&'a Path>,
    estimate: Estimate,
    /// The size of the file, as the user was told it.
    announced: Option<u64>,
}

impl<'a> Job<'a> {
    fn new(endgame: &'a Endgame, context: &'a BuildContext, folder: Option<&'a Path>) -> Result<Self> {
        let job = Self { endgame, context, folder, estimate: Estimate::new(endgame), announced: None };
        job.check_room(Amount::default())?;
        Ok(job)
    }

    fn solver(&self) -> Solver {
        Solver::new(self.endgame, self.context.work.backend)
    }

    /// The first pass. It ends as soon as it shows that the second would not fit.
    fn explore(
        &mut self,
        solver: &Solver,
        last_seeded: usize,
        seed: impl Fn(usize, &Layer, &[Marks]),
    ) -> Result<Layers> {
        let layers = solver.explore(last_seeded, seed, &self.context.work.stop, |sets| {
            self.estimate.add_found(sets);
            let layers = self.estimate.layers_found();
            self.check_room(if layers < LAYER_TO_JUDGE {
                self.estimate.found()
            } else {
                self.estimate.least()
            })?;
            if layers >= LAYER_TO_JUDGE && self.announced.is_none() && self.estimate.can_foretell() {
                self.announce();
            }
            self.report();
            Ok(())
        })?;
        self.estimate.complete();
        self.check_room(self.estimate.found())?;
        self.announce();
        Ok(layers)
    }

    fn check_room(&self, amount: Amount) -> Result<()> {
        let endgame = self.endgame;
        let memory = Solver::memory(endgame) + self.estimate.memory(amount);
        if memory > self.context.memory_limit {
            return Err(Error::failed(message!(
                "{} needs at least {} of memory, and may take {}; free some, raise {} of `solve`, or lower the goal",
                endgame,
                bytes(memory),
                bytes(self.context.memory_limit),
                setting("memory_limit")
            )));
        }
        if let Some(folder) = self.folder
            && let Some(free) = available_disk(folder).filter(|&free| free < amount.file_bytes())
        {
            return Err(Error::failed(format!(
                "the table for {endgame} needs at least {} in {}, which has {} free; make room, or set \
                 ARENA2048_CACHE to another folder",
                bytes(amount.file_bytes()),
                shown(folder),
                bytes(free)
            )));
        }
        Ok(())
    }

    /// Tells the table's size, and tells it again if that was off by over a tenth.
    fn announce(&mut self) {
        let Some(folder) = self.folder else { return };
        let (endgame, size) = (self.endgame, self.estimate.likely().file_bytes());
        match self.announced.replace(size) {
            None => self.context.work.report(News::Notice(&format!(
                "building the table for {endgame}, once: it takes {}, and about {} in {}",
                roughly(self.estimate.time_left()),
                bytes(size),
                shown(folder)
            ))),
            Some(told) if told.abs_diff(size) > size / 10 => {
                self.context.work.report(News::Notice(&format!(
                    "the table for {endgame} turns out to take {}",
                    bytes(size)
                )));
            }
            Some(_) => {}
        }
    }

    fn report(&self) {
        if self.estimate.layers_found() >= LAYER_TO_JUDGE {
            let percent = 100.0 * self.estimate.share_done();
            let left = roughly(self.estimate.time_left());
            self.context
                .work
                .report(News::Status(&format!("solving {}: {percent:.0}%, {left} left", self.endgame)));
        }
    }
}
