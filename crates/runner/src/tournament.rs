//! Every agent plays every game of a plan.

use std::ops::ControlFlow;

use arena2048_agents::Failure;
use arena2048_core::Result;

use crate::entrant::Entrant;
use crate::harness::{Event, Harness};
use crate::manifest::{AgentRecord, Manifest};
use crate::plan::Plan;
use crate::record::Record;
use crate::schedule::{FailureStreak, Played, Schedule, Stage};
use crate::stopwatch::Stopwatch;
use crate::store::{RunWriter, resumed_stopwatches};
use crate::summary::Summary;
use crate::tally::{Tally, summarize};

/// What a worker makes of a batch, so that the thread that takes the results has little to do.
#[derive(Default)]
struct BatchResult {
    tally: Tally,
    lines: Vec<u8>,
    failures: Vec<(u64, Box<Failure>)>,
}

impl BatchResult {
    fn of(entrant: &Entrant, records: &mut [Record], with_lines: bool) -> Self {
        let mut result = Self::default();
        for record in records.iter_mut() {
            result.tally.add(record.outcome());
            if let Some(failure) = record.failure.take() {
                result.failures.push((record.game, failure));
            }
        }
        result.failures.sort_by_key(|&(game, _)| game);
        if with_lines {
            records.sort_by_cached_key(|record| record.game);
            for record in records {
                record.line(&entrant.label).write(&mut result.lines);
            }
        }
        result
    }

    /// About how much memory it takes.
    fn bytes(&self) -> usize {
        self.lines.capacity() + 32 * self.tally.scores.distinct()
    }
}

/// The manifest that a tournament would have.
pub fn manifest(plan: &Plan, entrants: &[Entrant], harness: &Harness) -> Result<Manifest> {
    Ok(Manifest::new(plan, entrants.iter().map(AgentRecord::of).collect(), harness)?.0)
}

/// Plays a tournament, and stores it if the harness has a folder.
pub fn run(plan: &Plan, entrants: &[Entrant], harness: &Harness) -> Result<Summary> {
    let (manifest, oracle) = Manifest::new(plan, entrants.iter().map(AgentRecord::of).collect(), harness)?;
    let mut tallies = vec![Tally::default(); entrants.len()];
    let mut writer = RunWriter::open(&manifest, harness, |agent, line| {
        tallies[agent].add(line.outcome());
        Ok(())
    })?;
    let stored_games = tallies.iter().map(Tally::games).sum();
    if stored_games > 0 {
        harness.report(Event::Resumed { games: stored_games });
    }

    let games_left = |(entrant, tally): (usize, &Tally)| Stage {
        entrants: entrant..entrant + 1,
        games: plan.first_game + tally.games()..plan.indexes().end,
    };
    let stages: Vec<Stage> = tallies.iter().enumerate().map(games_left).collect();
    let mut stopwatches = resumed_stopwatches(harness, entrants.len());
    let mut streaks = vec![FailureStreak::default(); entrants.len()];
    let condense = |entrant: &Entrant, records: &mut Vec<Record>| {
        let result = BatchResult::of(entrant, records, harness.out.is_some());
        let bytes = result.bytes();
        (result, bytes)
    };
    let schedule = Schedule { plan, entrants, stages: &stages, harness, oracle: oracle.as_ref() };
    schedule.play(condense, |_, batch| {
        for Played { entrant, time, result } in batch {
            let label = &entrants[entrant].label;
            if let Some(writer) = &mut writer {
                writer.append(&result.lines)?;
            }
            tallies[entrant].merge(&result.tally);
            stopwatches[entrant].add(&time, result.tally.moves());
            for (game, failure) in &result.failures {
                streaks[entrant].add(label, *game, failure, harness)?;
            }
            let done = tallies[entrant].games();
            harness.report(Event::Progress { task: label, done, total: Some(plan.games), detail: "" });
        }
        Ok(ControlFlow::Continue(()))
    })?;

    let summary = summarize(&manifest, &tallies, stopwatches.iter().map(Stopwatch::timing));
    if let Some(writer) = writer {
        writer.finish(&summary)?;
    }
    Ok(summary)
}
