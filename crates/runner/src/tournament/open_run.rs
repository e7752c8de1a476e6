//! A tournament whose games are coming in: in order from this process, or as parts from a cluster.

use std::collections::BTreeSet;
use std::fs;
use std::ops::Range;

use arena2048_agents::tables::TableId;
use arena2048_core::{Result, refuse};
use arena2048_stats::{Stopwatch, Timing};
use arena2048_storage::{unwritten, write_atomically};

use crate::entrants::entrant::Entrant;
use crate::harness::{Event, Harness};
use crate::manifest::{AgentRecord, Manifest};
use crate::plan::Plan;
use crate::play::moves::KeptMoves;
use crate::play::record::Record;
use crate::play::regret::Oracle;
use crate::store::same_players::check_same_players;
use crate::store::{Part, RunWriter, resumed_stopwatches};
use crate::summary::Summary;
use crate::tally::{Tally, summarize};
use crate::tournament::withdrawals::Withdrawals;

/// Withdrawn games are written this many at a time.
const WITHDRAWN_BATCH: usize = 4096;

/// What there is of a tournament so far. It holds the lock of its folder, if it has one.
pub struct OpenRun {
    manifest: Manifest,
    pub(crate) oracle: Option<Oracle>,
    harness: Harness,
    writer: Option<RunWriter>,
    tallies: Vec<Tally>,
    pub(crate) stopwatches: Vec<Stopwatch>,
    withdrawals: Withdrawals,
    /// The parts that wait in the folder for the games before them.
    waiting: BTreeSet<Part>,
}

impl OpenRun {
    /// Starts or resumes a run.
    pub fn open(plan: &Plan, entrants: &[Entrant], harness: &Harness) -> Result<Self> {
        let (manifest, oracle) =
            Manifest::new(plan, entrants.iter().map(AgentRecord::of).collect(), harness)?;
        check_same_players(&manifest, entrants.iter().map(Some), harness)?;
        let mut tallies = vec![Tally::default(); entrants.len()];
        let mut withdrawals = Withdrawals::new(plan, entrants);
        let writer = RunWriter::open(&manifest, harness, |agent, line| {
            tallies[agent].add(line.outcome());
            // A resumed run must withdraw a bot at the game at which an unbroken one would.
            withdrawals.see(agent, &line);
            Ok(())
        })?;
        let waiting = writer.as_ref().map(|writer| Part::all_in(&writer.folder, &manifest)).transpose()?;
        let mut run = Self {
            manifest,
            oracle,
            harness: harness.clone(),
            writer,
            tallies,
            stopwatches: resumed_stopwatches(harness, entrants.len()),
            withdrawals,
            waiting: waiting.into_iter().flatten().collect(),
        };
        let games =
            run.tallies.iter().map(Tally::games).chain(run.waiting.iter().map(|part| part.games)).sum();
        if games > 0 {
            harness.report(Event::Resumed { games });
        }
        run.append_what_is_due()?;
        Ok(run)
    }

    /// Its settings.
    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// An agent's games that are not yet in their place.
    pub(crate) fn games_left(&self, agent: usize) -> Range<u64> {
        self.manifest.plan.first_game + self.tallies[agent].games()..self.manifest.plan.indexes().end
    }

    /// Whether an agent plays no more games.
    pub fn is_withdrawn(&self, agent: usize) -> bool {
        self.withdrawals.cause(agent).is_some()
    }

    /// The games that are still to be played, in order.
    pub fn missing(&self) -> Vec<Part> {
        let mut missing = Vec::new();
        for agent in (0..self.tallies.len()).filter(|&agent| !self.is_withdrawn(agent)) {
            let mut left = self.games_left(agent);
            for part in self.waiting.iter().filter(|part| part.agent == agent) {
                missing.push(Part::of(agent, left.start..part.first));
                left.start = left.start.max(part.end());
            }
            missing.push(Part::of(agent, left));
        }
        missing.retain(|part| part.games > 0);
        missing
    }

    /// The missing games that can be appended as they are played: those before any waiting part, and
    /// before any withdrawn games.
    pub(crate) fn missing_in_turn(&self) -> Vec<Part> {
        let is_held = |&agent: &usize| self.is_withdrawn(agent) && !self.games_left(agent).is_empty();
        let withdrawn = (0..self.tallies.len()).find(is_held).unwrap_or(usize::MAX);
        let mut missing = self.missing();
        missing.retain(|part| {
            part.agent < withdrawn && self.waiting.first().is_none_or(|waiting| part < waiting)
        });
        missing
    }

    /// Counts a failed game of those that were appended last.
    pub(crate) fn count_failure(&mut self, agent: usize, game: u64) {
        self.withdrawals.count_failure(agent, game);
    }

    /// Appends an agent's next games. `tables` are the endgame tables that it has used so far.
    pub(crate) fn append(
        &mut self,
        agent: usize,
        lines: &[u8],
        tally: &Tally,
        tables: BTreeSet<TableId>,
    ) -> Result<()> {
        if let Some(writer) = &mut self.writer {
            writer.record_tables(agent, tables)?;
            writer.append(lines)?;
        }
        self.tallies[agent].merge(tally);
        Ok(())
    }

    /// Stores the lines of games that were played elsewhere.
    pub fn add_part(
        &mut self,
        part: Part,
        lines: &[u8],
        timing: Timing,
        tables: BTreeSet<TableId>,
    ) -> Result<()> {
        let Some(writer) = &mut self.writer else { refuse!("a run without a folder has no place for parts") };
        writer.record_tables(part.agent, tables)?;
        write_atomically(&part.path(&writer.folder), |output| output.write_all(lines))?;
        self.stopwatches[part.agent].add_earlier(timing);
        self.waiting.insert(part);
        self.append_what_is_due()
    }

    /// Appends each part whose turn has come, and the games of each withdrawn agent whose turn has.
    pub(crate) fn append_what_is_due(&mut self) -> Result<()> {
        loop {
            let agent = (0..self.tallies.len()).find(|&agent| !self.games_left(agent).is_empty());
            if let Some(agent) = agent.filter(|&agent| self.is_withdrawn(agent)) {
                self.append_withdrawn(agent)?;
            } else if let Some(part) = self.waiting.first().copied().filter(|part| self.is_due(part)) {
                self.append_part(part)?;
            } else {
                return Ok(());
            }
        }
    }

    fn append_part(&mut self, part: Part) -> Result<()> {
        let next = self.games_left(part.agent).start;
        self.waiting.remove(&part);
        let Some(writer) = &mut self.writer else { return Ok(()) };
        let mut lines = Vec::new();
        // A kill may have come after some of its games were appended.
        for line in part.read(&writer.folder, &self.manifest)?.iter().filter(|line| line.game >= next) {
            if self.withdrawals.cause(part.agent).is_some() {
                break;
            }
            line.write(&mut lines);
            self.tallies[part.agent].add(line.outcome());
            self.withdrawals.see(part.agent, line);
        }
        writer.append(&lines)?;
        writer.sync()?;
        let path = part.path(&writer.folder);
        fs::remove_file(&path).map_err(|error| unwritten(&path, error))
    }

    fn append_withdrawn(&mut self, agent: usize) -> Result<()> {
        let (plan, record) = (self.manifest.plan.clone(), self.manifest.agents[agent].clone());
        let cause = &self.withdrawals.cause(agent).unwrap_or_default();
        self.harness.report(Event::Withdrawn { agent: &record.label, cause });
        while !self.games_left(agent).is_empty() {
            self.harness.context.stop.check()?;
            let (mut lines, mut tally) = (Vec::new(), Tally::default());
            for game in self.games_left(agent).take(WITHDRAWN_BATCH) {
                let regret = self.oracle.as_ref().map(|oracle| oracle.regret(game, []));
                let withdrawn = Record { regret, ..Record::withdrawn(&plan, game) };
                withdrawn.line(&record.label, KeptMoves::of(&record.identity, &plan)).write(&mut lines);
                tally.add(withdrawn.outcome());
            }
            self.append(agent, &lines, &tally, BTreeSet::new())?;
        }
        Ok(())
    }

    fn is_due(&self, part: &Part) -> bool {
        (0..part.agent).all(|agent| self.games_left(agent).is_empty())
            && part.first <= self.games_left(part.agent).start
    }

    /// The results of the games that are in their place.
    pub fn summary(&self) -> Summary {
        summarize(&self.manifest, &self.tallies, self.stopwatches.iter().map(Stopwatch::timing))
    }

    /// Ends a run that misses no game.
    pub fn finish(self) -> Result<Summary> {
        let summary = self.summary();
        if let Some(writer) = self.writer {
            writer.finish(&summary)?;
        }
        Ok(summary)
    }
}
