//! Shares games among the threads in batches that take a few hundredths of a second each: long
//! enough to keep the lanes full, and short enough that no thread waits for another's long games.

use std::ops::{ControlFlow, Range};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use arena2048_agents::{Failure, PlayContext};
use arena2048_core::text::quoted;
use arena2048_core::{Error, Result, message, setting};
use arena2048_stats::Usage;

use crate::bot;
use crate::end::End;
use crate::entrants::entrant::Entrant;
use crate::harness::{Event, Harness};
use crate::plan::Plan;
use crate::play::moves::KeptMoves;
use crate::play::pool;
use crate::play::record::Record;
use crate::play::referee::Referee;
use crate::play::regret::Oracle;

const BATCH_TIME: Duration = Duration::from_millis(50);
const MAX_BATCH: u64 = 32_768;
/// How many times larger a batch may be than the one before.
const MAX_BATCH_GROWTH: f64 = 8.0;
/// An agent that fails this many games in a row is broken, and not just unlucky.
pub const MAX_FAILURES_IN_A_ROW: u64 = 25;

/// Games that some entrants all play. A tournament has a stage for each entrant, and a comparison one for both.
pub struct Stage {
    pub entrants: Range<usize>,
    pub games: Range<u64>,
}

/// One entrant's part of a batch.
pub struct Played<T> {
    pub entrant: usize,
    pub time: Range<Instant>,
    pub usage: Usage,
    pub result: T,
}

/// Who plays what.
pub struct Schedule<'a> {
    pub plan: &'a Plan,
    pub entrants: &'a [Entrant],
    pub stages: &'a [Stage],
    pub harness: &'a Harness,
    pub oracle: Option<&'a Oracle>,
    /// Whether every game's moves are wanted, even if the run does not store them.
    pub wants_moves: bool,
    /// Told, on any thread, that the entrant with this index has made this many more moves.
    pub on_moves: &'a (dyn Fn(usize, u64) + Sync),
}

struct Batch<'a> {
    stage: &'a Stage,
    games: Range<u64>,
    /// The size of the stage's next batch, which each worker adjusts to the time that it took.
    next_size: &'a AtomicU64,
}

impl Schedule<'_> {
    /// Plays the stages.
    ///
    /// `condense` takes one entrant's games of a batch, in any order, on the thread that played them. It
    /// returns a result, and the bytes that this takes. `consume` gets each batch's games and results, in order.
    pub fn play<T: Send>(
        &self,
        condense: impl Fn(&Entrant, &mut Vec<Record>) -> (T, usize) + Sync,
        mut consume: impl FnMut(Range<u64>, Vec<Played<T>>) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let bots_at_once = self.stages.iter().map(|stage| self.bots_in(stage)).max().unwrap_or(0);
        let workers = bot::workers(self.harness, bots_at_once);
        let next_sizes: Vec<_> = self.stages.iter().map(|_| AtomicU64::new(1)).collect();
        let stages = self.stages.iter().zip(&next_sizes);
        let batches = stages.flat_map(|(stage, next_size)| self.batches(stage, next_size, workers));

        let context = &self.harness.child_context();
        let condense = &condense;
        let make_worker = || {
            let mut referees: Vec<Referee<'_>> = Vec::new();
            let mut entrants_in_play = 0..0;
            let mut records = Vec::new();
            move |batch: Batch<'_>| {
                if batch.stage.entrants != entrants_in_play {
                    // The last stage's bots end before the next one's start.
                    referees.clear();
                    entrants_in_play = batch.stage.entrants.clone();
                    referees.extend(entrants_in_play.clone().map(|index| self.referee(index, context)));
                }
                match self.play_batch(&batch, &mut referees, &mut records, condense) {
                    Ok((played, bytes)) => (Ok((batch.games, played)), bytes),
                    Err(error) => (Err(error), 0),
                }
            }
        };
        pool::in_order(workers, &context.stop, batches, make_worker, |output| {
            let (games, played) = output?;
            consume(games, played)
        })
    }

    fn referee<'a>(&'a self, entrant: usize, context: &'a PlayContext) -> Referee<'a> {
        let mut referee = Referee::new(&self.entrants[entrant].factory, context, self.oracle);
        referee.on_moves = Box::new(move |moves| (self.on_moves)(entrant, moves));
        referee
    }

    fn bots_in(&self, stage: &Stage) -> usize {
        self.entrants[stage.entrants.clone()].iter().filter(|entrant| entrant.is_bot()).count()
    }

    fn batches<'a>(
        &self,
        stage: &'a Stage,
        next_size: &'a AtomicU64,
        workers: usize,
    ) -> impl Iterator<Item = Batch<'a>> + use<'a> {
        let entrants = &self.entrants[stage.entrants.clone()];
        let min_size = entrants.iter().map(|entrant| entrant.min_batch).max().unwrap_or(1);
        let mut first = stage.games.start;
        std::iter::from_fn(move || {
            let left = stage.games.end - first;
            // Towards the end, what is left is shared out evenly.
            let size = next_size.load(Relaxed).min(left.div_ceil(workers as u64)).max(min_size).min(left);
            let games = first..first + size;
            first = games.end;
            (left > 0).then_some(Batch { stage, games, next_size })
        })
    }

    fn play_batch<T>(
        &self,
        batch: &Batch<'_>,
        referees: &mut [Referee<'_>],
        records: &mut Vec<Record>,
        condense: impl Fn(&Entrant, &mut Vec<Record>) -> (T, usize),
    ) -> Result<(Vec<Played<T>>, usize)> {
        let batch_start = Instant::now();
        let mut played = Vec::new();
        let mut bytes = 0;
        for (index, referee) in batch.stage.entrants.clone().zip(referees) {
            let entrant = &self.entrants[index];
            let kept = KeptMoves::of(&entrant.factory.identity, self.plan);
            let keep_moves = self.wants_moves || (self.harness.out.is_some() && kept != KeptMoves::No);
            let start = Instant::now();
            records.clear();
            referee.play(&Plan { keep_moves, ..self.plan.clone() }, batch.games.clone(), records)?;
            let (result, result_bytes) = condense(entrant, records);
            played.push(Played {
                entrant: index,
                time: start..Instant::now(),
                usage: referee.take_usage(),
                result,
            });
            bytes += result_bytes;
        }
        // An outside bot may take its whole timeout over any move, so it gets one game at a time.
        if self.bots_in(batch.stage) == 0 {
            let growth = BATCH_TIME.div_duration_f64(batch_start.elapsed()).min(MAX_BATCH_GROWTH);
            let size = (batch.games.end - batch.games.start) as f64 * growth;
            batch.next_size.store((size as u64).clamp(1, MAX_BATCH), Relaxed);
        }
        Ok((played, bytes))
    }
}

/// The games that one agent has just failed in a row.
#[derive(Clone, Default)]
pub struct FailureStreak {
    games: Range<u64>,
}

impl FailureStreak {
    /// Counts a failed game.
    pub fn count(&mut self, game: u64) {
        let first = if self.games.end == game { self.games.start } else { game };
        self.games = first..game + 1;
    }

    /// Whether the agent is to be given up on.
    pub fn is_too_long(&self) -> bool {
        self.games.end - self.games.start >= MAX_FAILURES_IN_A_ROW
    }

    /// Reports a failure, and gives up on an agent that fails game after game.
    pub fn add(&mut self, agent: &str, game: u64, failure: &Failure, harness: &Harness) -> Result<()> {
        self.count(game);
        if !self.is_too_long() {
            harness.report(Event::Failed { agent, game, failure });
            return Ok(());
        }
        let advice = match harness.out {
            Some(_) => message!("; once it is mended, use a new {}", setting("out")),
            None => message!(""),
        };
        Err(Error::failed(message!(
            "{} failed {} games in a row, so the run stops{}. Game {}, {}: {}",
            quoted(agent),
            MAX_FAILURES_IN_A_ROW,
            advice,
            game,
            End::from(failure.fault),
            failure.detail.clone()
        )))
    }
}
