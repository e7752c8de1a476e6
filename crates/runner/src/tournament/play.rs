//! Every agent plays every game of a plan.

use std::ops::ControlFlow;

use arena2048_agents::Failure;
use arena2048_core::text::Message;
use arena2048_core::{Result, message, message_of};

use crate::entrants::entrant::Entrant;
use crate::harness::{Event, Harness};
use crate::manifest::{AgentRecord, Manifest};
use crate::plan::Plan;
use crate::play::moves::KeptMoves;
use crate::play::plain_line::write_lines;
use crate::play::record::Record;
use crate::play::regret::Oracle;
use crate::play::schedule::{FailureStreak, MAX_FAILURES_IN_A_ROW, Played, Schedule, Stage};
use crate::store::Part;
use crate::summary::Summary;
use crate::tally::Tally;
use crate::tournament::open_run::OpenRun;

/// Withdrawn games are written this many at a time.
const WITHDRAWN_BATCH: u64 = 4096;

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

/// The manifest that a tournament would have.
pub fn manifest(plan: &Plan, entrants: &[Entrant], harness: &Harness) -> Result<Manifest> {
    Ok(Manifest::new(plan, entrants.iter().map(AgentRecord::of).collect(), harness)?.0)
}

/// Plays a tournament, and stores it if the harness has a folder.
pub fn run(plan: &Plan, entrants: &[Entrant], harness: &Harness) -> Result<Summary> {
    let (manifest, oracle) = Manifest::new(plan, entrants.iter().map(AgentRecord::of).collect(), harness)?;
    let mut streaks = vec![FailureStreak::default(); entrants.len()];
    let run = OpenRun::open(manifest, entrants, harness, |agent, line| {
        // A resumed run must withdraw a bot at the game at which an unbroken one would.
        if plan.keep_going && line.end.is_failure() {
            streaks[agent].count(line.game);
        }
    })?;
    let mut tournament = Tournament { plan, entrants, harness, oracle: oracle.as_ref(), run, streaks };
    if plan.keep_going {
        (0..entrants.len()).try_for_each(|entrant| tournament.play_or_withdraw(entrant))?;
    } else {
        tournament.play_all()?;
    }
    tournament.run.finish()
}

/// A tournament under way.
struct Tournament<'a> {
    plan: &'a Plan,
    entrants: &'a [Entrant],
    harness: &'a Harness,
    oracle: Option<&'a Oracle>,
    run: OpenRun,
    streaks: Vec<FailureStreak>,
}

impl Tournament<'_> {
    /// Plays the missing games, around any parts that a cluster has left.
    fn play_all(&mut self) -> Result<()> {
        while let missing @ [_, ..] = &self.run.missing_in_turn()[..] {
            self.play(missing)?;
            self.run.append_due_parts()?;
        }
        Ok(())
    }

    /// Plays these games. It stops early for a bot that is to be withdrawn.
    fn play(&mut self, parts: &[Part]) -> Result<()> {
        let Self { plan, entrants, harness, oracle, .. } = *self;
        let stage =
            |part: &Part| Stage { entrants: part.agent..part.agent + 1, games: part.first..part.end() };
        let stages: Vec<Stage> = parts.iter().map(stage).collect();
        let condense = |entrant: &Entrant, records: &mut Vec<Record>| {
            let result = BatchResult::of(entrant, records, plan, harness.out.is_some());
            let bytes = result.bytes();
            (result, bytes)
        };
        let schedule = Schedule { plan, entrants, stages: &stages, harness, oracle, wants_moves: false };
        schedule.play(condense, |_, batch| {
            for Played { entrant, time, slowest_move, result } in batch {
                self.run.stopwatches[entrant].add(&time, result.tally.moves());
                self.run.stopwatches[entrant].add_slowest_move(slowest_move);
                self.add(entrant, &result)?;
                if self.reason_to_withdraw(entrant).is_some() {
                    return Ok(ControlFlow::Break(()));
                }
            }
            Ok(ControlFlow::Continue(()))
        })
    }

    fn add(&mut self, entrant: usize, result: &BatchResult) -> Result<()> {
        let agent = &self.entrants[entrant].label;
        self.run.append(
            entrant,
            &result.lines,
            &result.tally,
            self.entrants[entrant].factory.tables.get(),
        )?;
        for &(game, ref failure) in &result.failures {
            if self.plan.keep_going {
                self.streaks[entrant].count(game);
                self.harness.report(Event::Failed { agent, game, failure });
            } else {
                self.streaks[entrant].add(agent, game, failure, self.harness)?;
            }
        }
        let done = self.run.games_left(entrant).start - self.plan.first_game;
        self.harness.report(Event::Progress { task: agent, done, total: Some(self.plan.games), detail: "" });
        Ok(())
    }

    /// Only a bot is withdrawn for its failures. It gets one game a batch, so the same game is its last
    /// on any number of threads.
    fn reason_to_withdraw(&self, index: usize) -> Option<Message> {
        let entrant = &self.entrants[index];
        let keeps_failing = entrant.is_bot() && self.streaks[index].is_too_long();
        let of_failures =
            || keeps_failing.then(|| message!("it failed {} games in a row", MAX_FAILURES_IN_A_ROW));
        entrant.cannot_start.clone().map(message_of).or_else(of_failures)
    }

    fn play_or_withdraw(&mut self, index: usize) -> Result<()> {
        if self.reason_to_withdraw(index).is_none() {
            self.play(&[Part::of(index, self.run.games_left(index))])?;
        }
        let entrant = &self.entrants[index];
        let left = self.run.games_left(index);
        let Some(cause) = self.reason_to_withdraw(index).filter(|_| !left.is_empty()) else { return Ok(()) };
        self.harness.report(Event::Withdrawn { agent: &entrant.label, cause: &cause });
        for first in left.clone().step_by(WITHDRAWN_BATCH as usize) {
            self.harness.context.stop.check()?;
            let withdrawn = |game| Record {
                regret: self.oracle.map(|oracle| oracle.regret(game, [])),
                ..Record::withdrawn(self.plan, game)
            };
            let mut records: Vec<Record> =
                (first..left.end).take(WITHDRAWN_BATCH as usize).map(withdrawn).collect();
            self.add(index, &BatchResult::of(entrant, &mut records, self.plan, self.harness.out.is_some()))?;
        }
        Ok(())
    }
}
