//! Carries out a training, with a checkpoint now and then.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use arena2048_core::text::{difference, grouped};
use arena2048_core::{Error, Result, message, refuse, setting, switch};
use arena2048_kernels::{News, Work};
use arena2048_stats::{Stopwatch, Timing};
use serde::Serialize;

use crate::budget::Budget;
use crate::files::{Plot, TrainingFiles};
use crate::progress::last_tenth;
use crate::request::SettingsRequest;
use crate::settings::{Recipe, Settings};
use crate::sources::{SourceWeights, TrainingStarts};
use crate::trainer::Trainer;

const EPISODES_BUDGET: Budget = Budget::Episodes(100_000);
const MOVES_BUDGET: Budget = Budget::Moves(200_000_000);
const SECONDS_BETWEEN_CHECKPOINTS: u64 = 60;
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
    /// The share of those that reached the rules' goal.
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

/// A training as a user asks for it, named as the flags are. Any part may be left out.
#[derive(Debug, Default)]
#[allow(missing_docs)]
pub struct TrainingRequest {
    /// Its `from`, `starts` and `counts_episodes` are filled in from the fields here.
    pub settings: SettingsRequest,
    pub episodes: Option<u64>,
    pub moves: Option<u64>,
    pub minutes: Option<f64>,
    pub from: Option<PathBuf>,
    pub starts: Option<PathBuf>,
    pub out: Option<PathBuf>,
    pub resume: bool,
    /// In seconds.
    pub checkpoint_every: Option<u64>,
}

/// A training that is ready to be carried out.
pub struct Training {
    trainer: Trainer,
    /// When to end. Without it, a resumed training keeps its own.
    budget: Option<Budget>,
    files: TrainingFiles,
    resume: bool,
    checkpoint_every: Duration,
    plot: Plot,
}

impl Training {
    /// The weight file, unless the user names another.
    pub const DEFAULT_OUT: &str = "ntuple.weights";

    /// Reads what the request names, claims its files, and opens its checkpoint if it is to go on from one.
    pub fn new(request: TrainingRequest, plot: Plot) -> Result<Self> {
        let budget = Budget::one_of(request.episodes, request.moves, request.minutes)?;
        let mut settings = SettingsRequest {
            counts_episodes: request.episodes.is_some(),
            from: request.from.as_deref().map(SourceWeights::read).transpose()?,
            ..request.settings
        };
        let files = TrainingFiles::claim(&request.out.unwrap_or(Self::DEFAULT_OUT.into()))?;
        let resumed = if request.resume { files.read_checkpoint()? } else { None };
        let recorded = resumed.as_ref().map(|trainer| &trainer.progress().settings);
        let rules = settings.variant(recorded).rules;
        settings.starts = request.starts.map(|path| TrainingStarts::read(&path, rules)).transpose()?;
        if let Some(recorded) = recorded
            && let Some(difference) = difference(&settings.resolve(Some(recorded))?, recorded)
        {
            refuse!(message!(
                "cannot resume: {} in the checkpoint; leave it out, or use another {}",
                difference,
                setting("out")
            ));
        }
        Ok(Self {
            trainer: resumed.map_or_else(|| Trainer::new(&settings), Ok)?,
            budget,
            files,
            resume: request.resume,
            checkpoint_every: Duration::from_secs(
                request.checkpoint_every.unwrap_or(SECONDS_BETWEEN_CHECKPOINTS),
            ),
            plot,
        })
    }

    /// Trains. When asked to stop, it ends its round and saves first.
    pub fn run(mut self, work: &Work) -> Result<Trained> {
        let trainer = &mut self.trainer;
        let is_classic = trainer.progress().settings.recipe == Recipe::Classic;
        let budget = self.budget.or(trainer.progress().budget());
        // The games of other boards may be a thousand times shorter, so their number says little.
        let counts_episodes = is_classic && trainer.progress().settings.variant.suits_bitboards();
        let budget = budget.unwrap_or(if counts_episodes { EPISODES_BUDGET } else { MOVES_BUDGET });
        // A training may end a little past its budget, and can still be resumed with that one.
        if trainer.progress().budget() != Some(budget) {
            budget.check(trainer.spent())?;
        }
        let is_new = trainer.progress().budget().is_none();
        if is_new {
            self.files.check_unused()?;
            if self.resume {
                work.report(News::Notice("there is no checkpoint to resume, so this is a new training"));
            }
        }

        let pool = work.pool()?;
        let backend = work.backend;
        if is_new && trainer.progress().settings.from.is_some() {
            let games = MIN_LAST_TEST_GAMES * trainer.progress().settings.games_for_one();
            pool.install(|| trainer.keep_first_weights(budget, games, backend));
            self.files.save(trainer, None, self.plot)?;
        }
        let save = |trainer: &Trainer, calibration| match trainer.spent().episodes {
            // An untrained network is not worth a file.
            0 => Ok(()),
            _ => self.files.save(trainer, calibration, self.plot),
        };
        let mut stopwatch = Stopwatch::default();
        let mut last_save = Instant::now();
        while !budget.is_used_up(trainer.spent()) && !work.stop.is_requested() {
            let start = Instant::now();
            let round = pool.install(|| trainer.train_round(budget, backend))?;
            stopwatch.add(&(start..Instant::now()), round.moves.into());
            let mut has_better_weights = false;
            if let Some(games) = test_games_due(trainer, budget) {
                pool.install(|| trainer.test(games, backend));
                has_better_weights =
                    trainer.progress().kept.is_some() && trainer.progress().are_latest_weights_best();
            }
            if has_better_weights || last_save.elapsed() >= self.checkpoint_every {
                save(trainer, None)?;
                last_save = Instant::now();
            }
            report_progress(trainer, budget, work);
        }
        // Weights without a calibration get one when they are loaded, so a stop need not wait for it.
        let model = trainer.model(&work.stop);
        save(trainer, model.as_ref().map(|model| &*model.calibration))?;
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
            win_rate: test.map_or(last.win_rate(), |test| test.reach(progress.settings.variant.rules.goal())),
            test_games: test.map(|test| test.games),
            reach: test
                .iter()
                .flat_map(|test| progress.milestones().tiles.map(|tile| (tile, test.reach(tile))))
                .collect(),
            weights_after_moves: progress.kept.as_ref().map(|kept| kept.moves),
            total_moves: total.moves,
            settings: progress.settings.clone(),
            timing: stopwatch.timing(),
        })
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
    let factor = trainer.progress().settings.games_for_one();
    is_due.then_some(games.clamp(least * factor, MAX_TEST_GAMES * factor))
}

fn report_progress(trainer: &Trainer, budget: Budget, work: &Work) {
    let [.., tile, _] = trainer.progress().milestones().tiles;
    let detail = &trainer.progress().tests.last().map_or(String::new(), |test| {
        format!("mean {}, {tile} in {:.1}%", grouped(test.mean_score.round()), 100.0 * test.reach(tile))
    });
    let (done, total, task) = budget.progress(trainer.spent());
    work.report(News::Progress { task, done, total: Some(total), detail });
}
