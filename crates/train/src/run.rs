//! Carries out a training, with a checkpoint now and then.

use std::time::{Duration, Instant};

use arena2048_agents::compute_pool;
use arena2048_core::text::{counted, grouped};
use arena2048_core::{Error, Result, message, refuse, setting, switch};
use arena2048_runner::{Event, Harness, Stopwatch, Timing, difference};
use serde::Serialize;

use crate::files::TrainingFiles;
use crate::progress::{Progress, last_tenth};
use crate::settings::{Settings, SettingsRequest};
use crate::trainer::Trainer;

const DEFAULT_EPISODES: u64 = 100_000;
/// The episodes over which the progress bar averages.
const RECENT_EPISODES: u64 = 1000;

/// How a training went. It serializes as the JSON of `arena2048 train`.
#[derive(Clone, Debug, Serialize)]
pub struct Trained {
    /// The episodes in all.
    pub episodes: u64,
    /// The mean score of the last tenth.
    pub mean_score: f64,
    /// The share of the last tenth that reached 2048.
    pub win_rate: f64,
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
    /// Train until there are this many episodes. Without it, a resumed training keeps its own number.
    pub episodes: Option<u64>,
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
        let Some(trainer) = resumed else { return Trainer::new(self.settings.resolve(None)?) };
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
        let episodes = self.episodes.or(trainer.progress().planned).unwrap_or(DEFAULT_EPISODES);
        let least = trainer.episodes().max(1);
        if episodes < least {
            refuse!(message!("{} cannot be {}; ask for {} or more", setting("episodes"), episodes, least));
        }
        if trainer.episodes() == 0 {
            self.files.check_unused()?;
        }

        let pool = compute_pool(harness.threads)?;
        let mut stopwatch = Stopwatch::default();
        let mut last_save = Instant::now();
        while trainer.episodes() < episodes && !harness.context.stop.is_requested() {
            if last_save.elapsed() >= self.checkpoint_every {
                self.save(&trainer)?;
                last_save = Instant::now();
            }
            let start = Instant::now();
            let round = pool.install(|| trainer.train_round(episodes, harness.context.backend))?;
            stopwatch.add(&(start..Instant::now()), round.moves.into());
            report_progress(&trainer, episodes, harness);
        }
        self.save(&trainer)?;
        if trainer.episodes() < episodes {
            let saved = counted(trainer.episodes(), "episode");
            return Err(Error::interrupted().advise(message!(
                "the checkpoint holds {}, and {} goes on",
                saved,
                switch("resume")
            )));
        }

        let progress = trainer.progress();
        let last = progress.last(last_tenth(episodes));
        Ok(Trained {
            episodes,
            mean_score: last.mean_score(),
            win_rate: last.win_rate(),
            total_moves: progress.total().moves,
            settings: progress.settings.clone(),
            timing: stopwatch.timing(),
        })
    }

    /// An untrained network is not worth a file.
    fn save(&self, trainer: &Trainer) -> Result<()> {
        if trainer.episodes() == 0 { Ok(()) } else { self.files.save(trainer, self.plot) }
    }
}

fn report_progress(trainer: &Trainer, episodes: u64, harness: &Harness) {
    let recent = trainer.progress().last(RECENT_EPISODES);
    let detail =
        &format!("mean {}, 2048 in {:.1}%", grouped(recent.mean_score().round()), 100.0 * recent.win_rate());
    harness.report(Event::Progress {
        task: "episodes",
        done: trainer.episodes(),
        total: Some(episodes),
        detail,
    });
}
