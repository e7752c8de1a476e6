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
use crate::manifest::Manifest;
use crate::play::record::GameLine;
use crate::store::same_players::check_same_players;
use crate::store::{Part, RunWriter, resumed_stopwatches};
use crate::summary::Summary;
use crate::tally::{Tally, summarize};

/// What there is of a tournament so far. It holds the lock of its folder, if it has one.
pub struct OpenRun {
    manifest: Manifest,
    writer: Option<RunWriter>,
    tallies: Vec<Tally>,
    pub(crate) stopwatches: Vec<Stopwatch>,
    /// The parts that wait in the folder for the games before them.
    waiting: BTreeSet<Part>,
}

impl OpenRun {
    /// Starts or resumes a run. `see` is shown the games that are already in their place.
    pub fn open(
        manifest: Manifest,
        entrants: &[Entrant],
        harness: &Harness,
        mut see: impl FnMut(usize, &GameLine),
    ) -> Result<Self> {
        check_same_players(&manifest, entrants.iter().map(Some), harness)?;
        let mut tallies = vec![Tally::default(); manifest.agents.len()];
        let writer = RunWriter::open(&manifest, harness, |agent, line| {
            tallies[agent].add(line.outcome());
            see(agent, &line);
            Ok(())
        })?;
        let waiting = match &writer {
            // Whether a bot is withdrawn depends on its games before, so such a run has no parts.
            Some(writer) if !manifest.plan.keep_going => Part::all_in(&writer.folder, &manifest)?,
            _ => Vec::new(),
        };
        let stopwatches = resumed_stopwatches(harness, tallies.len());
        let mut run = Self { manifest, writer, tallies, stopwatches, waiting: waiting.into_iter().collect() };
        run.append_due_parts()?;
        let games =
            run.tallies.iter().map(Tally::games).chain(run.waiting.iter().map(|part| part.games)).sum();
        if games > 0 {
            harness.report(Event::Resumed { games });
        }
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

    /// The games that are still to be played, in order.
    pub fn missing(&self) -> Vec<Part> {
        let mut missing = Vec::new();
        for agent in 0..self.tallies.len() {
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

    /// The missing games that come before every waiting part, and so can be appended as they are played.
    pub(crate) fn missing_in_turn(&self) -> Vec<Part> {
        let mut missing = self.missing();
        missing.retain(|part| self.waiting.first().is_none_or(|waiting| part < waiting));
        missing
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
        self.append_due_parts()
    }

    /// Moves each part whose turn has come into the run's games.
    pub(crate) fn append_due_parts(&mut self) -> Result<()> {
        while let Some(part) = self.waiting.first().copied().filter(|part| self.is_due(part)) {
            let next = self.games_left(part.agent).start;
            let Some(writer) = &mut self.writer else { break };
            let mut lines = Vec::new();
            // A kill may have come after some of its games were appended.
            for line in part.read(&writer.folder, &self.manifest)?.iter().filter(|line| line.game >= next) {
                line.write(&mut lines);
                self.tallies[part.agent].add(line.outcome());
            }
            writer.append(&lines)?;
            writer.sync()?;
            let path = part.path(&writer.folder);
            fs::remove_file(&path).map_err(|error| unwritten(&path, error))?;
            self.waiting.remove(&part);
        }
        Ok(())
    }

    fn is_due(&self, part: &Part) -> bool {
        (0..part.agent).all(|agent| self.games_left(agent).is_empty())
            && part.first <= self.games_left(part.agent).start
    }

    /// Ends a run that misses no game.
    pub fn finish(self) -> Result<Summary> {
        let summary =
            summarize(&self.manifest, &self.tallies, self.stopwatches.iter().map(Stopwatch::timing));
        if let Some(writer) = self.writer {
            writer.finish(&summary)?;
        }
        Ok(summary)
    }
}
