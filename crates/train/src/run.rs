//! Carries out a training, with a checkpoint now and then.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use arena2048_agents::compute_pool;
use arena2048_core::text::grouped;
use arena2048_core::{Error, Result, message, refuse, setting, switch};
use arena2048_runner::{Event, Harness, Stopwatch, Timing, difference};
use serde::Serialize;

use crate::budget::Budget;
use crate::curve::REACH_TILES;
use crate::files::TrainingFiles;
use crate::progress::{Progress, last_tenth};
use crate::request::SettingsRequest;
use crate::settings::{Recipe, Settings};
use crate::trainer::Trainer;

const CLASSIC_BUDGET: Budget = Budget::Episodes(100_000);
const CURRICULUM_BUDGET: Budget = Budget::Moves(200_000_000);
/// Test games follow whenever the moves have grown by a fifth, and by at least as many as this many games take.
const MIN_GAMES_BETWEEN_TESTS: f64 = 200.0;
/// They take about this share of the moves since the last ones.
const TEST_SHARE: f64 = 0.04;
const MIN_TEST_GAMES: u64 = 20;
/// The last test is what a training is judged by.
const MIN_LAST_TEST_GAMES: u64 = 200;
const MAX_TEST_GAMES: u64 = 2000;

/// How a training went. It serializes as the JSON of `arena2048 train`.
#[derive(Clone, Debug, Serialize)]
pub struct Trained {
    /// The episodes in all.
    pub episodes: u64,
    /// The mean score of the last test games, or of the last tenth of a number of whole games.
    pub mean_score: f64,
    /// The share of those that reached 2048.
    pub win_rate: f64,
    /// The number of those test games.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub test_games: Option<u64>,
    /// The share of them that reached each tile.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub reach: BTreeMap<u64, f64>,
    /// If the further training did worse: the moves after which the weights that stay were written.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub weights_after_moves: Option<u64>,
    /// The moves in all, those of restarts too.
    pub total_moves: u64,
    /// How it was trained.
    pub settings: Settings,
    /// The time spent learning, without that of writing files, since the last resume.
    pub timing: Timing,
}

/// A training to carry out.
pub struct Training {
    /// How to train.
    pub settings: SettingsRequest,
    /// When to end. Without it, a resumed training keeps its own.
    pub budget: Option<Budget>,
    /// Where it is kept.
    pub files: TrainingFiles,
    /// Whether to go on from the checkpoint, if there is one.
    pub resume: bool,
    /// The time between checkpoints.
    pub checkpoint_every: Duration,
    /// Draws the learning curve as SVG.
    pub plot: fn(&Progress) -> String,
}

impl Training {
    /// The trainer in the checkpoint, or else a new one.
    pub fn trainer(&self) -> Result<Trainer> {
        let resumed = if self.resume { self.files.read_checkpoint()? } else { None };
        let Some(trainer) = resumed else { return Trainer::new(&self.settings) };
        let recorded = &trainer.progress().settings;
        if let Some(difference) = difference(&self.settings.resolve(Some(recorded))?, recorded) {
            refuse!(message!(
                "cannot resume: {} in the checkpoint; leave it out, or use another {}",
                difference,
                setting("out")
            ));
        }
        Ok(trainer)
    }

    /// Trains. When asked to stop, it ends its round and saves first.
    pub fn run(&self, mut trainer: Trainer, harness: &Harness) -> Result<Trained> {
        let is_classic = trainer.progress().settings.recipe == Recipe::Classic;
        let budget = self.budget.or(trainer.progress().budget());
        let budget = budget.unwrap_or(if is_classic { CLASSIC_BUDGET } else { CURRICULUM_BUDGET });
        // A training may end a little past its budget, and can still be resumed with that one.
        if trainer.progress().budget() != Some(budget) {
            budget.check(trainer.spent())?;
        }
        let is_new = trainer.progress().budget().is_none();
        if is_new {
            self.files.check_unused()?;
            if self.resume {
                harness.report(Event::Notice("there is no checkpoint to resume, so this is a new training"));
            }
        }

        let pool = compute_pool(harness.threads)?;
        let backend = harness.context.backend;
        if is_new && trainer.progress().settings.from.is_some() {
            pool.install(|| trainer.keep_first_weights(budget, MIN_LAST_TEST_GAMES, backend));
            self.files.save(&trainer, self.plot)?;
        }
        let mut stopwatch = Stopwatch::default();
        let mut last_save = Instant::now();
        while !budget.is_used_up(trainer.spent()) && !harness.context.stop.is_requested() {
            if last_save.elapsed() >= self.checkpoint_every {
                self.save(&trainer)?;
                last_save = Instant::now();
            }
            let start = Instant::now();
            let round = pool.install(|| trainer.train_round(budget, backend))?;
            stopwatch.add(&(start..Instant::now()), round.moves.into());
            if let Some(games) = test_games_due(&trainer, budget) {
                pool.install(|| trainer.test(games, backend));
                if trainer.progress().kept.is_some() && trainer.progress().are_latest_weights_best() {
                    self.save(&trainer)?;
                }
            }
            report_progress(&trainer, budget, harness);
        }
        self.save(&trainer)?;
        if !budget.is_used_up(trainer.spent()) {
            let saved = budget.in_words(trainer.spent());
            return Err(Error::interrupted().advise(message!(
                "the checkpoint holds {}, and {} goes on",
                saved,
                switch("resume")
            )));
        }

        let progress = trainer.progress();
        let total = progress.total();
        let last = progress.last(last_tenth(total.episodes));
        let counts_whole_games = is_classic && matches!(budget, Budget::Episodes(_));
        let test = progress.kept.as_ref().or(progress.tests.last()).filter(|_| !counts_whole_games);
        Ok(Trained {
            episodes: total.episodes,
            mean_score: test.map_or(last.mean_score(), |test| test.mean_score),
            win_rate: test.map_or(last.win_rate(), |test| test.reach(2048)),
            test_games: test.map(|test| test.games),
            reach: test.iter().flat_map(|test| REACH_TILES.map(|tile| (tile, test.reach(tile)))).collect(),
            weights_after_moves: progress.kept.as_ref().map(|kept| kept.moves),
            total_moves: total.moves,
            settings: progress.settings.clone(),
            timing: stopwatch.timing(),
        })
    }

    /// An untrained network is not worth a file.
    fn save(&self, trainer: &Trainer) -> Result<()> {
        if trainer.spent().episodes == 0 { Ok(()) } else { self.files.save(trainer, self.plot) }
    }
}

/// How many test games to play now, if any.
fn test_games_due(trainer: &Trainer, budget: Budget) -> Option<u64> {
    let last = trainer.progress().tests.last();
    let moves_then = last.map_or(0, |test| test.moves);
    let moves_since = trainer.spent().moves.saturating_sub(moves_then);
    let is_last = budget.is_used_up(trainer.spent());
    let games_since = last.map(|test| moves_since as f64 * test.games as f64 / test.total_moves as f64);
    let is_due = is_last
        || games_since.is_none_or(|games| games >= MIN_GAMES_BETWEEN_TESTS && moves_since >= moves_then / 5);
    let games = (TEST_SHARE * games_since.unwrap_or(0.0)) as u64;
    let least = if is_last { MIN_LAST_TEST_GAMES } else { MIN_TEST_GAMES };
    is_due.then_some(games.clamp(least, MAX_TEST_GAMES))
}

fn report_progress(trainer: &Trainer, budget: Budget, harness: &Harness) {
    let detail = &trainer.progress().tests.last().map_or(String::new(), |test| {
        format!("mean {}, 16384 in {:.1}%", grouped(test.mean_score.round()), 100.0 * test.reach(16384))
    });
    let (done, total, task) = budget.progress(trainer.spent());
    harness.report(Event::Progress { task, done, total: Some(total), detail });
}
