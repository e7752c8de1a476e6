use std::path::PathBuf;

use arena2048_core::text::{counted, grouped};
use arena2048_core::{Result, Rules, Size};
use arena2048_formats::Seed;
use arena2048_ntuple::{Patterns, Reward, Stages};
use arena2048_runner::Harness;
use arena2048_storage::shown;
use arena2048_train::{Method, Recipe, SettingsRequest, Style, Trained, Training, TrainingRequest};
use clap::Args;

use crate::arguments::{ChanceFlag, count, seed};
use crate::output::FormatFlag;
use crate::signals;

/// Train an n-tuple network for the agents `ntuple` and `champion`
#[derive(Args)]
#[command(after_help = "Examples:
  arena2048 train --minutes 5 --out mine.weights
  arena2048 train --resume --minutes 20 --out mine.weights
  arena2048 train --from mine.weights --starts gate.txt --moves 50000000 --out gate.weights
  arena2048 train --size 3x4 --minutes 5 --out 3x4.weights
  arena2048 train --episodes 20000 --out classic.weights
  arena2048 train --net \"0123 4567 0145\" --method td --lambda 0 --episodes 5000 --out small.weights")]
pub struct Train {
    /// The rules [default: 2048]
    #[arg(long, value_name = "2048|6561")]
    rules: Option<Rules>,
    /// Rows x columns, with up to 16 cells [default: 4x4, or 3x3 for 6561]
    #[arg(long, value_name = "RxC")]
    size: Option<Size>,
    #[command(flatten)]
    chance: ChanceFlag,
    /// classic plays whole games; curriculum learns every stage at once, and far faster
    /// [default: curriculum; classic with --episodes or --restarts, under 12 cells, and for 6561]
    #[arg(long, value_name = "classic|curriculum")]
    recipe: Option<Recipe>,
    /// 4x5, 4x6, 8x6, or patterns of the cells 0 to f, such as "0123 4567"; each may end in a view, such as
    /// @128/4 [default: by the size and the recipe]
    #[arg(long, value_name = "NET")]
    net: Option<Patterns>,
    /// Train until there are this many episodes [default: 100000 for classic on 4x4]
    #[arg(long, value_name = "N", value_parser = count, allow_negative_numbers = true)]
    episodes: Option<u64>,
    /// Or until there are this many moves [default: 200000000]
    #[arg(long, value_name = "N", value_parser = count, allow_negative_numbers = true)]
    moves: Option<u64>,
    /// Or until this much time has gone into learning
    #[arg(long, value_name = "M", allow_negative_numbers = true)]
    minutes: Option<f64>,
    /// Begin with these weights, from `train` or TDL2048+, and keep their patterns and reward
    #[arg(long, value_name = "WEIGHTS")]
    from: Option<PathBuf>,
    /// Start every episode from a board of this file
    #[arg(long, value_name = "FILE")]
    starts: Option<PathBuf>,
    /// Give the game own weights from these numbers of tiles of 1024 and more, such as 4,5 [default: none]
    #[arg(long, value_name = "LIST")]
    stages: Option<Stages>,
    /// What to learn to expect [default: points for classic, survival for a curriculum]
    #[arg(long, value_name = "points|survival")]
    reward: Option<Reward>,
    /// For survival: about how many moves ahead count [default: 10000]
    #[arg(long, value_name = "MOVES")]
    horizon: Option<u32>,
    /// For survival in a curriculum: how much more a dangerous move earns, 0 to 1 [default: 0.2]
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    hazard_bonus: Option<f32>,
    /// For survival in a curriculum: block leaves the hardest stages to the books, as `champion` does [default: free]
    #[arg(long, value_name = "free|block")]
    style: Option<Style>,
    /// Lean to a corner for the first N moves [default: 5000000; 30000000 for a block; 0 for classic on 4x4]
    #[arg(long, value_name = "N", value_parser = count)]
    corner_moves: Option<u64>,
    /// td, tc for temporal coherence, or ntc for its normalized form [default: ntc; tc for classic on 4x4; td up to 6 cells]
    #[arg(long, value_name = "td|tc|ntc")]
    method: Option<Method>,
    /// How much of an error reaches each earlier move [default: 0.5]
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    lambda: Option<f32>,
    /// The step, shared among all the weights of a board [default: 1; 0.1 for td, and for patterns that repeat weights]
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    rate: Option<f32>,
    /// The share of the rate that is gone by the end of the budget [default: 0.98, or 0 for classic on 4x4]
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    anneal: Option<f32>,
    /// The value of every board at the start; a high one is optimistic [default: 0, or 2000 points up to 8 cells]
    #[arg(long, value_name = "VALUE", allow_negative_numbers = true)]
    init: Option<f32>,
    /// Go back to the middle of a lost game this many times, to learn the late game [default: 0]
    #[arg(long, value_name = "N")]
    restarts: Option<u32>,
    /// The seed of the training games [default: 42]
    #[arg(long, value_name = "N|random", value_parser = seed)]
    seed: Option<Seed>,
    /// The weight file; FILE.checkpoint, FILE.csv and FILE.svg go beside it
    #[arg(long, value_name = "FILE", default_value = Training::DEFAULT_OUT)]
    out: PathBuf,
    /// Go on from FILE.checkpoint; settings that are left out come from there
    #[arg(long)]
    resume: bool,
    /// Seconds between checkpoints [default: 60]
    #[arg(long, value_name = "SECONDS", value_parser = count)]
    checkpoint_every: Option<u64>,
    #[command(flatten)]
    format: FormatFlag,
}

impl Train {
    pub fn execute(self, harness: &Harness) -> Result<()> {
        let settings = SettingsRequest {
            rules: self.rules,
            size: self.size,
            rare_chance: self.chance.rare_chance,
            recipe: self.recipe,
            net: self.net.clone(),
            stages: self.stages,
            reward: self.reward,
            horizon: self.horizon,
            hazard_bonus: self.hazard_bonus,
            style: self.style,
            corner_moves: self.corner_moves,
            method: self.method,
            lambda: self.lambda,
            rate: self.rate,
            anneal: self.anneal,
            init: self.init,
            restarts: self.restarts,
            seed: self.seed,
            ..SettingsRequest::default()
        };
        let request = TrainingRequest {
            settings,
            episodes: self.episodes,
            moves: self.moves,
            minutes: self.minutes,
            from: self.from.clone(),
            starts: self.starts.clone(),
            out: Some(self.out.clone()),
            resume: self.resume,
            checkpoint_every: self.checkpoint_every,
        };
        let training = Training::new(request, arena2048_report::learning_curve)?;
        signals::allow_saving();
        let trained = training.run(&harness.work())?;
        self.format.print(&trained, || self.sentences(&trained))
    }

    fn sentences(&self, trained: &Trained) -> String {
        let episodes = counted(trained.episodes, "episode");
        let (amount, judged) = match trained.test_games {
            Some(games) => (
                format!("{} in {episodes}", counted(trained.total_moves, "move")),
                counted(games, "test game"),
            ),
            None => (episodes, "The last tenth".into()),
        };
        let speed = grouped(trained.timing.moves_per_second.round());
        let mean = grouped(trained.mean_score.round());
        // On a small board the goal is out of reach, and the largest tile that one game in a hundred made says more.
        let goal = trained.settings.variant.rules.goal();
        let largest = trained.reach.iter().rfind(|&(&tile, &share)| tile < goal && share >= 0.01);
        let reached = match largest {
            _ if trained.win_rate > 0.0 => Some((goal, trained.win_rate)),
            largest => largest.map(|(&tile, &share)| (tile, share)),
        };
        let reached = reached.map_or(String::new(), |(tile, share)| {
            format!(" and reached {tile} in {:.1}% of games", 100.0 * share)
        });
        let out = shown(&self.out);
        let kept = trained.weights_after_moves.map_or(String::new(), |moves| {
            let moves = counted(moves, "move");
            format!(
                "That did worse, so the weights are those after {moves}. The checkpoint has the latest.\n"
            )
        });
        format!(
            "Trained {amount}, at {speed} moves a second.\n{kept}\
             {judged} averaged {mean}{reached}.\n\
             The weights are in {out}, and the learning curve in {out}.csv and {out}.svg.\n"
        )
    }
}
