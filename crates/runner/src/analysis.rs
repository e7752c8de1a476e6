//! Analyzes many boards on all threads, with any agent, an outside bot too.

use std::ops::{ControlFlow, Range};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use arena2048_agents::catalog::BOT_NAME;
use arena2048_agents::recommended::hint_agent;
use arena2048_agents::{Advisors, Analysis, Analyzer, LoadedAgents};
use arena2048_core::{Move, Position, Result, SpawnChances, Stop};
use arena2048_kernels::read_ahead;

use crate::bot;
use crate::entrants::entrant::Entrant;
use crate::harness::Harness;
use crate::play::pool;

const BATCH_TIME: Duration = Duration::from_millis(5);
const MAX_BATCH: usize = 256;
/// The boards and their values then still fit the second-level cache.
const MAX_VALUES_BATCH: usize = 2048;
/// About what a rendered analysis takes.
const BYTES_PER_BOARD: usize = 1024;

/// An analyzer with this agent, or else with the default for each board.
pub fn analyzer(agent: Option<&str>, seed: u64, chances: SpawnChances, harness: &Harness) -> Analyzer {
    let harness = Harness { defers_tables: true, ..harness.clone() };
    let agents = LoadedAgents::new(move |text, setup| Ok(Entrant::parse(text, setup, &harness)?.factory));
    Analyzer::new(agent, seed, chances, agents)
}

/// Adds the default judge's view to that of a bot which has given values.
pub fn beside_the_judge(
    analyzer: &Analyzer,
    mut analysis: Analysis,
    advisors: &mut Advisors,
) -> Result<Analysis> {
    if asks_a_bot(analyzer) && Move::ALL.into_iter().any(|direction| analysis.value(direction).is_some()) {
        analysis.judge =
            Some(analyzer.analyze_with(hint_agent(&analysis.board), &analysis.board, advisors)?.into());
    }
    Ok(analysis)
}

fn asks_a_bot(analyzer: &Analyzer) -> bool {
    analyzer.chosen_agent().is_some_and(|text| Entrant::split(text).1.starts_with(BOT_NAME))
}

/// Analyzes boards as they come. Each thread renders its own analyses, and `consume` gets those in
/// order, as soon as they are ready. An error ends the stream at its place.
pub fn analyze_all<T: Send>(
    analyzer: &Analyzer,
    harness: &Harness,
    boards: impl Iterator<Item = Result<Position>> + Send + 'static,
    render: impl Fn(Analysis) -> Result<T> + Sync,
    consume: impl FnMut(Vec<T>) -> Result<()>,
) -> Result<()> {
    let work = |board, advisors: &mut Advisors| {
        render(beside_the_judge(analyzer, analyzer.analyze_or_explain(&board, advisors)?, advisors)?)
    };
    map_in_order(analyzer, harness, boards, work, consume)
}

/// Does some work on batches of the boards with the numbers under `count`, and returns its result for each board.
pub fn in_batches<T: Send>(
    harness: &Harness,
    count: usize,
    board: impl Fn(usize) -> Position + Sync,
    work: impl Fn(&[Position], &mut Advisors) -> Result<Vec<T>> + Sync,
) -> Result<Vec<T>> {
    let context = &harness.child_context();
    let batch_size = &AtomicUsize::new(1);
    let mut left = 0..count;
    let batches = std::iter::from_fn(move || {
        // Batches shrink towards the end, so that the threads finish together.
        let size = batch_size.load(Relaxed).min(left.len().div_ceil(2 * harness.threads));
        left.start += size;
        (size > 0).then(|| left.start - size..left.start)
    });
    let (board, work) = (&board, &work);
    let make_worker = || {
        let mut advisors = Advisors::new(context);
        move |batch: Range<usize>| {
            let start = Instant::now();
            let boards: Vec<Position> = batch.map(board).collect();
            let results = work(&boards, &mut advisors);
            batch_size.store(boards_in_batch_time(start, boards.len()).min(MAX_VALUES_BATCH), Relaxed);
            (results, size_of::<T>() * boards.len())
        }
    };
    let mut all = Vec::with_capacity(count);
    pool::in_order(harness.threads.min(count), &context.stop, batches, make_worker, |results| {
        all.extend(results?);
        Ok(ControlFlow::Continue(()))
    })?;
    Ok(all)
}

/// How many boards the next batch should have, if one of `count` began at `start` and has just ended.
fn boards_in_batch_time(start: Instant, count: usize) -> usize {
    ((BATCH_TIME.div_duration_f64(start.elapsed()) * count as f64) as usize).max(1)
}

/// Does some work on each board with the advisors of its thread, and hands the results to `consume` in order.
pub fn map_in_order<B: Send + 'static, T: Send>(
    analyzer: &Analyzer,
    harness: &Harness,
    boards: impl Iterator<Item = Result<B>> + Send + 'static,
    work: impl Fn(B, &mut Advisors) -> Result<T> + Sync,
    mut consume: impl FnMut(Vec<T>) -> Result<()>,
) -> Result<()> {
    let context = &harness.child_context();
    let batch_size = &AtomicUsize::new(1);
    let boards = read_ahead(boards)?;
    let batches = std::iter::from_fn(move || next_batch(&boards, batch_size, &context.stop));

    let work = &work;
    let make_worker = || {
        let mut advisors = Advisors::new(context);
        move |batch: Vec<Result<B>>| {
            let start = Instant::now();
            let count = batch.len();
            let mut results = Vec::new();
            let outcome: Result<()> = batch.into_iter().try_for_each(|board| {
                results.push(work(board?, &mut advisors)?);
                Ok(())
            });
            batch_size.store(boards_in_batch_time(start, count).min(MAX_BATCH), Relaxed);
            ((results, outcome), BYTES_PER_BOARD * count)
        }
    };
    let workers = bot::workers(harness, usize::from(asks_a_bot(analyzer)));
    pool::in_order(workers, &context.stop, batches, make_worker, |(results, outcome)| {
        consume(results)?;
        outcome.map(ControlFlow::Continue)
    })
}

/// Waits for one board, and takes along those that are already there. `None` at the end, or on a stop.
fn next_batch<T>(boards: &Receiver<T>, size: &AtomicUsize, stop: &Stop) -> Option<Vec<T>> {
    loop {
        match boards.recv_timeout(Duration::from_millis(50)) {
            Ok(first) => {
                return Some([first].into_iter().chain(boards.try_iter()).take(size.load(Relaxed)).collect());
            }
            Err(RecvTimeoutError::Timeout) if !stop.is_requested() => {}
            Err(_) => return None,
        }
    }
}
