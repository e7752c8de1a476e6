//! Solves a table without a disk or a clock, as a browser must.

use std::io::{self, Write};

use arena2048_core::{Error, Result};
use arena2048_kernels::Work;

use crate::endgame::bitmap::{Bitmap, Shape};
use crate::endgame::build::{has_ended, states};
use crate::endgame::checked::PageChecksums;
use crate::endgame::estimate::boards_by_layer;
use crate::endgame::file::{keeps_layer, parts_of_layer, start_of_file};
use crate::endgame::game::Endgame;
use crate::endgame::solver::Solver;

/// About the share of the time that the first pass takes.
const FIRST_PASS: f64 = 0.4;

impl Endgame {
    /// Writes the same bytes as [`write_table`](Self::write_table), and takes about a third as much memory as those.
    /// After each layer, `progress` is told the share that is done.
    pub fn solve_into(
        &self,
        output: &mut dyn Write,
        work: &Work,
        mut progress: impl FnMut(f64),
    ) -> Result<()> {
        let solver = Solver::new(self, work.backend);
        let boards = boards_by_layer(self);
        let mut frontier = solver.frontier(0)?;
        let (mut layers, mut shapes) = (Vec::new(), Vec::<Vec<Shape>>::new());
        while !has_ended(&shapes) {
            let sets = self.take_layer(&solver, &mut frontier);
            solver.mark_later(&mut frontier, &sets, &work.stop)?;
            shapes.push(sets.iter().map(Bitmap::shape).collect());
            layers.push(sets);
            let passed: u64 = boards.iter().take(layers.len()).sum();
            progress(FIRST_PASS * passed as f64 / boards.iter().sum::<u64>() as f64);
        }
        drop(frontier);

        let unwritten = |error: io::Error| Error::failed(format!("cannot keep the table: {error}"));
        let mut checksums = PageChecksums::default();
        let mut append = |part: &[u8]| checksums.write_all(part).and_then(|()| output.write_all(part));
        append(&start_of_file(self, &shapes)).map_err(unwritten)?;
        let mut window = self.window_for(&shapes)?;
        for (sum, sets) in layers.into_iter().enumerate().rev() {
            solver.evaluate(sum, sets, &mut window, &work.stop)?;
            if keeps_layer(self, sum) {
                parts_of_layer(&window[1]).try_for_each(|part| append(&part)).map_err(unwritten)?;
            }
            progress(1.0 - (1.0 - FIRST_PASS) * states(&shapes[..sum]) as f64 / states(&shapes) as f64);
        }
        output.write_all(&checksums.to_bytes()).map_err(unwritten)
    }
}
