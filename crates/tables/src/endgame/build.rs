//! Solving within the limits of memory and disk, for a table or for one board.

use std::convert::Infallible;
use std::fs;
use std::path::Path;

use arena2048_core::text::bytes;
use arena2048_core::{Error, Position, Result, message, setting};
use arena2048_kernels::News;
use arena2048_search::MoveValues;
use arena2048_storage::{available_disk, shown, unwritten};

use crate::context::BuildContext;
use crate::endgame::bitmap::{Bitmap, Shape};
use crate::endgame::estimate::Estimate;
use crate::endgame::file::{keeps_layer, parts_of_layer, start_of_file};
use crate::endgame::game::{Afterstate, Endgame};
use crate::endgame::progress::Progress;
use crate::endgame::solver::{Frontier, SolvedLayer, Solver};
use crate::endgame::unfinished::{self, Unfinished};
use crate::endgame::value::{Value, probability};

/// A table has every board up to this layer, whose small tiles add up to 16, and all that can follow.
const LAST_FULL_LAYER: usize = 8;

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
        let stop = &context.work.stop;
        let fixed_memory = Solver::memory(self);
        self.check_memory(fixed_memory, context)?;
        let solver = Solver::new(self, context.work.backend);

        // A push keeps the sum of the tiles, so the first afterstates are all in one layer.
        let firsts: Vec<Afterstate> =
            self.first_outcomes(board).filter_map(|(_, outcome)| outcome.goes_on()).collect();
        let first_sum = firsts.first().map_or(0, |after| after.board.layer());
        let number_of = |after: &Afterstate| {
            let key = solver.numbering.cell_keys(self.formation().masks()[after.mask]).key(after.board.0);
            solver.numbering.number(&solver.numbering.layer(first_sum), key)
        };

        let mut progress = Progress::new(self, context.work, None, vec![0; first_sum]);
        let mut frontier = solver.frontier(first_sum)?;
        let (mut layers, mut shapes) = (Vec::new(), Vec::<Vec<Shape>>::new());
        let mut index_bytes = 0;
        while !has_ended(&shapes) {
            let added =
                firsts.iter().filter(|_| layers.is_empty()).map(|after| (after.mask, number_of(after)));
            let sets = solver.take_marked(&mut frontier, added);
            shapes.push(sets.iter().map(Bitmap::shape).collect());
            index_bytes += sets.iter().map(|set| set.shape().index_bytes()).sum::<u64>();
            let value_bytes = 3 * largest_layer(&shapes) * size_of::<Value>() as u64;
            self.check_memory(fixed_memory + index_bytes + value_bytes, context)?;
            solver.mark_later(&mut frontier, &sets, stop)?;
            progress.add_found(states(&shapes[layers.len()..]));
            layers.push(sets);
        }
        drop(frontier);
        progress.begin_second_pass(0);

        let mut window = self.window_for(&shapes)?;
        for (index, sets) in layers.into_iter().enumerate().rev() {
            solver.evaluate(first_sum + index, sets, &mut window, stop)?;
            progress.add_valued(states(&shapes[index..=index]));
        }
        let first = &window[1];
        let Ok(values) = self.move_values(board, |after| {
            let place = first.sets[after.mask].places()(number_of(&after));
            Ok::<_, Infallible>(first.values_of(after.mask)[place as usize])
        });
        Ok(Solution { states: states(&shapes), moves: values.map(|value| value.map(probability)) })
    }

    /// Solves the whole table into a file, which appears only once it is complete. A build that was stopped or
    /// killed has left a folder beside that, and this one goes on from there.
    pub fn write_table(&self, path: &Path, context: &BuildContext) -> Result<()> {
        let work_folder = path.with_extension(unfinished::EXTENSION);
        self.check_room(Progress::new(self, context.work, None, Vec::new()).least(), path, context)?;

        let mut unfinished = Unfinished::open(&work_folder, self).map_err(|error| unwritten(path, error))?;
        if !unfinished.shapes.is_empty() {
            context.work.report(News::Notice(&format!("going on with the unfinished table for {self}")));
        }
        let found = unfinished.shapes.chunks(1).map(states).collect();
        let progress = Progress::new(self, context.work, path.parent(), found);
        let solver = Solver::new(self, context.work.backend);
        let mut build = Build { endgame: self, path, context, solver, unfinished: &mut unfinished, progress };
        let built = build.find_afterstates().and_then(|()| build.write_values());
        let built = built.and_then(|()| unfinished.finish(path).map_err(|error| unwritten(path, error)));
        if built.is_err() && !context.work.stop.is_requested() {
            // The usual cause is a lack of room, and a disk must not stay full.
            let _ = fs::remove_dir_all(&work_folder);
        }
        built
    }

    /// The afterstates of a table's next layer.
    pub(super) fn take_layer(&self, solver: &Solver, frontier: &mut Frontier) -> Vec<Bitmap> {
        let all = if frontier.sum <= LAST_FULL_LAYER { solver.numbering.layer(frontier.sum).size } else { 0 };
        let masks = 0..self.formation().masks().len();
        solver.take_marked(frontier, masks.flat_map(|mask| (0..all).map(move |number| (mask, number))))
    }

    /// Room for the three layers that the second pass has at hand.
    pub(super) fn window_for(&self, shapes: &[Vec<Shape>]) -> Result<[SolvedLayer; 3]> {
        let layer = || SolvedLayer::empty(self.formation().masks().len(), largest_layer(shapes) as usize);
        Ok([layer()?, layer()?, layer()?])
    }

    fn check_memory(&self, needed: u64, context: &BuildContext) -> Result<()> {
        if needed <= context.memory_limit {
            return Ok(());
        }
        Err(Error::failed(message!(
            "{} needs at least {} of memory, and may take {}; free some, raise {} of `solve`, or lower the goal",
            self,
            bytes(needed),
            bytes(context.memory_limit),
            setting("memory_limit")
        )))
    }

    /// Refuses a table at this path if its build will not fit the memory or the disk.
    fn check_room(&self, estimate: Estimate, path: &Path, context: &BuildContext) -> Result<()> {
        self.check_memory(estimate.memory_bytes, context)?;
        let folder = path.parent().unwrap_or(path);
        let used = unfinished::bytes_in(&path.with_extension(unfinished::EXTENSION));
        let needed = estimate.disk_bytes.saturating_sub(used);
        let Some(free) = available_disk(folder).filter(|&free| free < needed) else { return Ok(()) };
        Err(Error::failed(format!(
            "building the table for {self} needs at least {} in {}, which has {} free; make room, or set \
             ARENA2048_CACHE to another folder",
            bytes(needed),
            shown(folder),
            bytes(free)
        )))
    }
}

/// The build of a whole table.
struct Build<'a> {
    endgame: &'a Endgame,
    path: &'a Path,
    context: &'a BuildContext<'a>,
    solver: Solver,
    unfinished: &'a mut Unfinished,
    progress: Progress<'a>,
}

impl Build<'_> {
    /// The first pass.
    fn find_afterstates(&mut self) -> Result<()> {
        let Self { solver, unfinished, progress, .. } = self;
        let unwritten = |error| unwritten(self.path, error);
        // The marks for the next layer come from the last two.
        let mut frontier = solver.frontier(unfinished.shapes.len().saturating_sub(2))?;
        while !has_ended(&unfinished.shapes) {
            let sum = frontier.sum;
            let mut sets = self.endgame.take_layer(solver, &mut frontier);
            if sum < unfinished.shapes.len() {
                sets = unfinished.sets(sum).map_err(unwritten)?;
            } else {
                unfinished.add_sets(&sets).map_err(unwritten)?;
                progress.add_found(states(&unfinished.shapes[sum..]));
                self.endgame.check_room(progress.least(), self.path, self.context)?;
            }
            solver.mark_later(&mut frontier, &sets, &self.context.work.stop)?;
        }
        Ok(())
    }

    /// The second pass.
    fn write_values(&mut self) -> Result<()> {
        let Self { endgame, solver, unfinished, progress, .. } = self;
        let unwritten = |error| unwritten(self.path, error);
        let mut window = endgame.window_for(&unfinished.shapes)?;
        let resumed = unfinished.resume(&mut window).map_err(unwritten)?;
        if resumed.is_none() {
            unfinished.append(&start_of_file(endgame, &unfinished.shapes)).map_err(unwritten)?;
        }
        let last_valued = resumed.unwrap_or(unfinished.shapes.len());
        progress.begin_second_pass(states(&unfinished.shapes[last_valued..]));
        endgame.check_room(progress.least(), self.path, self.context)?;
        for sum in (0..last_valued).rev() {
            let sets = unfinished.sets(sum).map_err(unwritten)?;
            solver.evaluate(sum, sets, &mut window, &self.context.work.stop)?;
            if keeps_layer(endgame, sum) {
                parts_of_layer(&window[1])
                    .try_for_each(|part| unfinished.append(&part))
                    .map_err(unwritten)?;
            }
            unfinished.add_values(sum, window[1].values()).map_err(unwritten)?;
            progress.add_valued(states(&unfinished.shapes[sum..=sum]));
        }
        Ok(())
    }
}

/// No spawn gets past two empty layers.
pub(super) fn has_ended(layers: &[Vec<Shape>]) -> bool {
    layers.last_chunk::<2>().is_some_and(|last| states(last) == 0)
}

pub(super) fn states(layers: &[Vec<Shape>]) -> u64 {
    layers.iter().flatten().map(|shape| u64::from(shape.count)).sum()
}

fn largest_layer(layers: &[Vec<Shape>]) -> u64 {
    layers.chunks(1).map(states).max().unwrap_or(0)
}
