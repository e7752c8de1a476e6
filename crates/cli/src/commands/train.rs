use std::path::PathBuf;
use std::time::Duration;

use arena2048_core::text::{counted, grouped};
use arena2048_core::{Result, Seed};
use arena2048_ntuple::Patterns;
use arena2048_runner::Harness;
use arena2048_storage::shown;
use arena2048_train::{Method, SettingsRequest, Trained, Training, TrainingFiles};
use clap::Args;

use crate::arguments::{count, seed};
use crate::formats::FormatFlag;
use crate::signals;

/// Train an n-tuple network for the `ntuple` agent
#[derive(Args)]
#[command(after_help = "Examples:
  arena2048 train --episodes 20000 --out mine.weights
  arena2048 train --resume --episodes 50000 --out mine.weights
  arena2048 train --net \"0123 4567 0145\" --method td --lambda 0 --out small.weights")]
pub struct Train {
    /// 4x5, 4x6, 8x6, or patterns of the cells 0 to f, such as "0123 4567" [default: 4x6]
    #[arg(long, value_name = "NET")]
    net: Option<Patterns>,
    /// Train until there are this many episodes [default: 100000]
    #[arg(long, value_name = "N", value_parser = count, allow_negative_numbers = true)]
    episodes: Option<u64>,
    /// td, or tc for temporal coherence [default: tc]
    #[arg(long, value_name = "td|tc")]
    method: Option<Method>,
    /// How much of an error reaches each earlier move [default: 0.5]
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    lambda: Option<f32>,
    /// The step, shared among all the weights of a board [default: 1 for tc, 0.1 for td]
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    rate: Option<f32>,
    /// The value of every board at the start; a high one is optimistic [default: 0]
    #[arg(long, value_name = "VALUE", allow_negative_numbers = true)]
    init: Option<f32>,
    /// Go back to the middle of a lost game this many times, to learn the late game [default: 0]
    #[arg(long, value_name = "N")]
    restarts: Option<u32>,
    /// The seed of the training games [default: 42]
    #[arg(long, value_name = "N|random", value_parser = seed)]
    seed: Option<Seed>,
    /// The weight file; FILE.checkpoint, FILE.csv and FILE.svg go beside it
    #[arg(long, value_name = "FILE", default_value = "ntuple.weights")]
    out: PathBuf,
    /// Go on from FILE.checkpoint; settings that are left out come from there
    #[arg(long)]
    resume: bool,
    /// Seconds between checkpoints
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = count)]
    checkpoint_every: u64,
    #[command(flatten)]
    format: FormatFlag,
}

impl Train {
    pub fn execute(self, harness: &Harness) -> Result<()> {
        let Train { method, lambda, rate, init, restarts, seed, .. } = self;
        let training = Training {
            settings: SettingsRequest { net: self.net.clone(), method, lambda, rate, init, restarts, seed },
            episodes: self.episodes,
            files: TrainingFiles::claim(&self.out)?,
            resume: self.resume,
            checkpoint_every: Duration::from_secs(self.checkpoint_every),
            plot: arena2048_report::learning_curve,
        };
        let trainer = training.trainer()?;
        signals::allow_saving();
        let trained = training.run(trainer, harness)?;
        self.format.print(&trained, || self.sentences(&trained))
    }

    fn sentences(&self, trained: &Trained) -> String {
        let episodes = counted(trained.episodes, "episode");
        let speed = grouped(trained.timing.moves_per_second.round());
        let mean = grouped(trained.mean_score.round());
        let wins = 100.0 * trained.win_rate;
        let out = shown(&self.out);
        format!(
            "Trained {episodes}, at {speed} moves a second.\n\
             The last tenth averaged {mean} and reached 2048 in {wins:.1}% of games.\n\
             The weights are in {out}, and the learning curve in {out}.csv and {out}.svg.\n"
        )
    }
}
