use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use arena2048_core::text::counted;
use arena2048_core::{Result, refuse};
use arena2048_stats::Stopwatch;

use super::result::Comparison;
use super::resume::ResumedGames;
use super::side::{Lines, Side, StoredSide};
use super::state::MatchState;
use crate::entrants::entrant::Entrant;
use crate::harness::{Event, Harness};
use crate::manifest::Manifest;
use crate::plan::Plan;
use crate::plan::compare_config::CompareConfig;
use crate::play::moves::KeptMoves;
use crate::play::record::{Outcome, Record};
use crate::play::regret::Oracle;
use crate::play::schedule::{FailureStreak, Played, Schedule, Stage};
use crate::store::same_players::check_same_players;
use crate::store::{RunWriter, StoredRun, resumed_stopwatches};
use crate::tally::summarize;
use crate::unfinished::Unfinished;

/// Compares two agents on the plan's games. `config` sets their number.
pub fn compare(
    plan: &Plan,
    sides: [Side; 2],
    config: &CompareConfig,
    harness: &Harness,
) -> Result<Comparison, Unfinished<Comparison>> {
    // 1. Settle the games, and who has to play them.
    let mut plan = Plan { games: config.max_games, metric: None, keep_going: false, ..plan.clone() };
    Plan { metric: Some(config.metric), ..plan.clone() }.check()?;
    for stored in sides.iter().filter_map(Side::as_stored) {
        stored.narrow(&mut plan)?;
    }
    let (mut manifest, oracle) = Manifest::new(&plan, sides.iter().map(Side::record).collect(), harness)?;
    manifest.comparison = Some(*config);
    let fresh = MatchState::new(config)?;
    if let Some(comparison) = already_finished(&manifest, &sides, fresh.clone(), harness)? {
        return Ok(comparison);
    }
    let players = [player_of(&sides[0], &plan, harness)?, player_of(&sides[1], &plan, harness)?];

    // 2. Take the games that are already stored.
    check_same_players(&manifest, players.iter().map(Option::as_ref), harness)?;
    let mut resumed = ResumedGames::new(&plan, &sides, fresh)?;
    let writer = RunWriter::open(&manifest, harness, |side, line| resumed.add(side, &line))?;
    let state = resumed.state;
    if state.pairs() > 0 {
        harness.report(Event::Resumed { games: 2 * state.pairs() });
    }

    // 3. Play on until there is a verdict.
    let stopwatches = resumed_stopwatches(harness, 2);
    let mut running = Match {
        plan,
        harness,
        oracle: oracle.as_ref(),
        state,
        writer,
        stopwatches,
        streaks: Default::default(),
    };
    let outcome = if running.state.is_decided() { Ok(()) } else { running.play(&sides, players) };

    // 4. Store the result.
    let Match { state, writer, stopwatches, .. } = running;
    manifest.plan.games = state.pairs();
    let comparison =
        state.result(summarize(&manifest, &state.tallies, stopwatches.iter().map(Stopwatch::timing)));
    if let Err(error) = outcome {
        return Err(Unfinished::with(error, (state.pairs() > 0).then_some(comparison)));
    }
    if let Some(writer) = writer {
        writer.finish_comparison(manifest.plan.games, &comparison.summary, &comparison)?;
    }
    Ok(comparison)
}

/// The result of the comparison that is resumed, if it has nothing left to play.
fn already_finished(
    manifest: &Manifest,
    sides: &[Side; 2],
    fresh: MatchState,
    harness: &Harness,
) -> Result<Option<Comparison>> {
    let resumed = StoredRun::find(harness.out.as_deref().filter(|_| harness.resume))?;
    let Some(run) = resumed.filter(StoredRun::is_finished_comparison) else { return Ok(None) };
    run.check_resumable(manifest)?;
    let mut games = ResumedGames::new(&manifest.plan, sides, fresh)?;
    for pair in run.pairs()? {
        let [a, b] = pair?;
        games.add(0, &a)?;
        games.add(1, &b)?;
    }
    // The test holds at any number of looks, so one that ran out of games may go on with more.
    let state = games.state;
    let is_over = state.is_decided() || state.pairs() == manifest.plan.games;
    Ok(is_over.then(|| state.result(run.summary_of(&state.tallies))))
}

/// Who plays a side's games, unless they can all be read.
fn player_of(side: &Side, plan: &Plan, harness: &Harness) -> Result<Option<Entrant>> {
    match side {
        Side::Live(entrant) => Ok(Some(entrant.clone())),
        Side::Stored(stored) => stored.entrant_if_moves_are_missing(plan, harness),
    }
}

/// Where one side's games come from.
enum Source<'a> {
    /// From the entrant with this index in the schedule.
    Played {
        entrant: usize,
        label: String,
        kept: KeptMoves,
    },
    Read {
        side: &'a StoredSide,
        lines: Lines,
    },
}

/// A comparison under way.
struct Match<'a> {
    plan: Plan,
    harness: &'a Harness,
    oracle: Option<&'a Oracle>,
    state: MatchState,
    writer: Option<RunWriter>,
    stopwatches: Vec<Stopwatch>,
    streaks: [FailureStreak; 2],
}

impl Match<'_> {
    fn play(&mut self, sides: &[Side; 2], players: [Option<Entrant>; 2]) -> Result<()> {
        let plan = self.plan.clone();
        let games = plan.first_game + self.state.pairs()..plan.indexes().end;
        let mut entrants = Vec::new();
        let mut sources = Vec::new();
        for (side, player) in sides.iter().zip(players) {
            if let Some(entrant) = player {
                let kept = KeptMoves::of(&entrant.factory.identity, &plan);
                sources.push(Source::Played { entrant: entrants.len(), label: entrant.label.clone(), kept });
                entrants.push(entrant);
            } else if let Some(side) = side.as_stored() {
                sources.push(Source::Read { side, lines: side.games_from(games.start)? });
            }
        }
        let sorted = |_: &Entrant, records: &mut Vec<Record>| {
            records.sort_by_cached_key(|record| record.game);
            let bytes = records.iter().map(Record::bytes).sum();
            (std::mem::take(records), bytes)
        };
        let stages = [Stage { entrants: 0..entrants.len(), games }];
        let (harness, first_moves, has_pair) = (self.harness, AtomicU64::new(0), AtomicBool::new(false));
        let on_moves = |_, moves| {
            if !has_pair.load(Relaxed) {
                let detail =
                    &format!("{} so far", counted(first_moves.fetch_add(moves, Relaxed) + moves, "move"));
                harness.report(Event::Progress { task: "games", done: 0, total: None, detail });
            }
        };
        let schedule = Schedule {
            plan: &plan,
            entrants: &entrants,
            stages: &stages,
            harness: self.harness,
            oracle: self.oracle,
            wants_moves: false,
            on_moves: &on_moves,
        };
        schedule.play(sorted, |games, batch| {
            has_pair.store(true, Relaxed);
            for (side, source) in sources.iter().enumerate() {
                if let (Some(writer), Source::Played { entrant, .. }) = (&mut self.writer, source) {
                    writer.record_tables(side, entrants[*entrant].factory.tables.get())?;
                }
            }
            self.add_batch(games, &batch, &mut sources)
        })
    }

    /// Takes a batch's pairs in order, up to the one that decides.
    fn add_batch(
        &mut self,
        games: Range<u64>,
        batch: &[Played<Vec<Record>>],
        sources: &mut [Source<'_>],
    ) -> Result<ControlFlow<()>> {
        for (source, stopwatch) in sources.iter().zip(&mut self.stopwatches) {
            if let Source::Played { entrant, .. } = source {
                let Played { time, usage, result, .. } = &batch[*entrant];
                stopwatch.add_usage(*usage);
                stopwatch.add(time, result.iter().map(|record| u128::from(record.moves)).sum());
            }
        }
        let mut lines = Vec::new();
        // The pairs before a broken agent's last failure are stored all the same.
        let mut streak = Ok(());
        for index in 0..(games.end - games.start) as usize {
            let a = self.next_game(&mut sources[0], batch, index, &mut lines)?;
            let b = self.next_game(&mut sources[1], batch, index, &mut lines)?;
            self.state.add([a, b]);
            streak = self.report_failures(sources, batch, index);
            if self.state.is_decided() || streak.is_err() {
                break;
            }
        }
        if let Some(writer) = &mut self.writer {
            writer.append(&lines)?;
        }
        streak?;
        let detail = &self.state.progress();
        self.harness.report(Event::Progress { task: "games", done: self.state.pairs(), total: None, detail });
        Ok(if self.state.is_decided() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    }

    /// One side's game with this index in the batch. Its line is added to `lines` if the run is stored.
    fn next_game(
        &self,
        source: &mut Source<'_>,
        batch: &[Played<Vec<Record>>],
        index: usize,
        lines: &mut Vec<u8>,
    ) -> Result<Outcome> {
        match source {
            Source::Played { entrant, label, kept } => {
                let record = &batch[*entrant].result[index];
                if self.writer.is_some() {
                    record.line(label, *kept).write(lines);
                }
                Ok(record.outcome())
            }
            Source::Read { side, lines: stored } => {
                let Some(line) = stored.next().transpose()? else {
                    refuse!("the stored run has too few games")
                };
                let line = side.adapt(line, &self.plan, self.oracle)?;
                if self.writer.is_some() {
                    line.write(lines);
                }
                Ok(line.outcome())
            }
        }
    }

    fn report_failures(
        &mut self,
        sources: &[Source<'_>],
        batch: &[Played<Vec<Record>>],
        index: usize,
    ) -> Result<()> {
        for (source, streak) in sources.iter().zip(&mut self.streaks) {
            if let Source::Played { entrant, label, .. } = source
                && let Record { game, failure: Some(failure), .. } = &batch[*entrant].result[index]
            {
                streak.add(label, *game, failure, self.harness)?;
            }
        }
        Ok(())
    }
}
