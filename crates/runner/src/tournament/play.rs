//! Every agent plays every game of a plan.

use std::ops::ControlFlow;

use arena2048_agents::Failure;
use arena2048_core::Result;

use crate::entrants::entrant::Entrant;
use crate::harness::{Event, Harness};
use crate::outlook::Forecaster;
use crate::plan::Plan;
use crate::play::moves::KeptMoves;
use crate::play::plain_line::write_lines;
use crate::play::record::Record;
use crate::play::schedule::{FailureStreak, Played, Schedule, Stage};
use crate::store::Part;
use crate::summary::Summary;
use crate::tally::Tally;
use crate::tournament::open_run::OpenRun;
use crate::unfinished::Unfinished;

/// What a worker makes of a batch, so that the thread that takes the results has little to do.
#[derive(Default)]
struct BatchResult {
    tally: Tally,
    lines: Vec<u8>,
    failures: Vec<(u64, Box<Failure>)>,
}

impl BatchResult {
    fn of(entrant: &Entrant, records: &mut [Record], plan: &Plan, with_lines: bool) -> Self {
        let mut result = Self::default();
        for record in records.iter_mut() {
            result.tally.add(record.outcome());
            if let Some(failure) = record.failure.take() {
                result.failures.push((record.game, failure));
            }
        }
        result.failures.sort_by_key(|&(game, _)| game);
        if with_lines {
            let kept = KeptMoves::of(&entrant.factory.identity, plan);
            write_lines(records, &entrant.label, kept, &mut result.lines);
        }
        result
    }

    /// About how much memory it takes.
    fn bytes(&self) -> usize {
        self.lines.capacity() + 32 * self.tally.scores.distinct()
    }
}

/// Plays a tournament, and stores it if the harness has a folder.
pub fn run(plan: &Plan, entrants: &[Entrant], harness: &Harness) -> Result<Summary, Unfinished<Summary>> {
    let run = OpenRun::open(plan, entrants, harness)?;
    let streaks = vec![FailureStreak::default(); entrants.len()];
    let mut tournament = Tournament { plan, entrants, harness, run, streaks };
    if let Err(error) = tournament.play_all() {
        let so_far = Some(tournament.run.summary())
            .filter(|summary| summary.agents.iter().any(|agent| agent.games > 0));
        return Err(Unfinished::with(error, so_far));
    }
    Ok(tournament.run.finish()?)
}

/// A tournament under way.
struct Tournament<'a> {
    plan: &'a Plan,
    entrants: &'a [Entrant],
    harness: &'a Harness,
    run: OpenRun,
    /// Unless the plan is to keep going, a long streak ends the run.
    streaks: Vec<FailureStreak>,
}

impl Tournament<'_> {
    /// Plays the missing games, around any parts that a cluster has left.
    fn play_all(&mut self) -> Result<()> {
        while let missing @ [_, ..] = &self.run.missing_in_turn()[..] {
            self.play(missing)?;
            self.run.append_what_is_due()?;
        }
        Ok(())
    }

    /// Plays these games. It stops early for a bot that is to be withdrawn.
    fn play(&mut self, parts: &[Part]) -> Result<()> {
        let Self { plan, entrants, harness, .. } = *self;
        let stage =
            |part: &Part| Stage { entrants: part.agent..part.agent + 1, games: part.first..part.end() };
        let stages: Vec<Stage> = parts.iter().map(stage).collect();
        let condense = |entrant: &Entrant, records: &mut Vec<Record>| {
            let result = BatchResult::of(entrant, records, plan, harness.out.is_some());
            let bytes = result.bytes();
            (result, bytes)
        };
        let forecaster = Forecaster::new(plan, entrants, parts, harness);
        let oracle = self.run.oracle.clone();
        let schedule = Schedule {
            plan,
            entrants,
            stages: &stages,
            harness,
            oracle: oracle.as_ref(),
            wants_moves: false,
            on_moves: &|entrant, moves| forecaster.add_moves(entrant, moves),
        };
        schedule.play(condense, |_, batch| {
            for Played { entrant, time, usage, result } in batch {
                self.run.stopwatches[entrant].add(&time, result.tally.moves());
                self.run.stopwatches[entrant].add_usage(usage);
                self.add(entrant, &result)?;
                forecaster.add_games(entrant, &result.tally, time.start);
                if self.run.is_withdrawn(entrant) {
                    return Ok(ControlFlow::Break(()));
                }
            }
            Ok(ControlFlow::Continue(()))
        })
    }

    fn add(&mut self, entrant: usize, result: &BatchResult) -> Result<()> {
        let Entrant { label: agent, factory, .. } = &self.entrants[entrant];
        self.run.append(entrant, &result.lines, &result.tally, factory.tables.get())?;
        for &(game, ref failure) in &result.failures {
            if self.plan.keep_going {
                self.run.count_failure(entrant, game);
                self.harness.report(Event::Failed { agent, game, failure });
            } else {
                self.streaks[entrant].add(agent, game, failure, self.harness)?;
            }
        }
        Ok(())
    }
}
