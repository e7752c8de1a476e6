//! Flags that several commands share.

use std::path::PathBuf;

use arena2048_core::text::quoted;
use arena2048_core::{Error, Result, Rules, Size, SpawnChances};
use arena2048_formats::{Seed, SetupRequest};
use arena2048_runner::{LimitRequest, Metric, Request};
use clap::Args;

/// Reads a count. `1_000` and `1,000` are fine.
pub fn count(text: &str) -> Result<u64> {
    let is_grouped = text.split([',', '_']).skip(1).all(|group| group.len() == 3);
    let number = text.replace([',', '_'], "").parse().ok().filter(|_| is_grouped);
    number
        .ok_or_else(|| Error::input(format!("{} is not a whole number from 0 to {}", quoted(text), u64::MAX)))
}

/// Reads a seed, or draws one for `random`.
pub fn seed(text: &str) -> Result<Seed> {
    match text {
        "random" => Ok(Seed::Drawn(rand::random())),
        _ => count(text).map(Seed::Fixed).map_err(|error| error.advise("give one, or `random`")),
    }
}

#[derive(Args)]
pub struct ChanceFlag {
    /// The chance that a spawn is the rare tile, as a fraction or a decimal [default: 1/10]
    #[arg(long, value_name = "A/B", allow_negative_numbers = true)]
    pub rare_chance: Option<SpawnChances>,
}

#[derive(Args)]
pub struct GameFlags {
    /// The rules [default: 2048]
    #[arg(long, value_name = "2048|6561")]
    rules: Option<Rules>,
    /// Rows x columns, from 2x2 to 8x8 [default: 4x4, or 3x3 for 6561]
    #[arg(long, value_name = "RxC")]
    size: Option<Size>,
    /// Start from this board, such as "2 2 0 0/4 0 2 2/2 2 0 0/0 2 0 4"
    #[arg(long, value_name = "BOARD")]
    start: Option<String>,
    /// The seed of the spawns [default: 42]
    #[arg(long, value_name = "N|random", value_parser = seed, allow_negative_numbers = true)]
    seed: Option<Seed>,
    #[command(flatten)]
    chance: ChanceFlag,
}

impl GameFlags {
    pub fn request(&self) -> SetupRequest {
        SetupRequest {
            rules: self.rules,
            size: self.size,
            start: self.start.clone(),
            seed: self.seed,
            chances: self.chance.rare_chance,
        }
    }
}

#[derive(Args)]
pub struct BotFlags {
    /// How long an outside bot may take for a move [default: 10000]
    #[arg(long, value_name = "MS", value_parser = count, allow_negative_numbers = true)]
    move_timeout: Option<u64>,
    /// The extra time for a process's first answer [default: 5000]
    #[arg(long, value_name = "MS", value_parser = count, allow_negative_numbers = true)]
    start_timeout: Option<u64>,
    /// An outside bot's clock for a whole game, which it is told on every move
    #[arg(long, value_name = "MS", value_parser = count, allow_negative_numbers = true)]
    game_time: Option<u64>,
    /// The memory that an outside bot may take, with its children
    #[arg(long, value_name = "MIB", value_parser = count, allow_negative_numbers = true)]
    bot_memory: Option<u64>,
}

impl BotFlags {
    pub fn limits(&self) -> LimitRequest {
        let Self { move_timeout, start_timeout, game_time, bot_memory } = *self;
        LimitRequest { move_timeout, start_timeout, game_time, bot_memory }
    }
}

/// How games start and end, and how long a bot may think in them.
#[derive(Args)]
pub struct ExperimentFlags {
    #[command(flatten)]
    game: GameFlags,
    /// Start the games from this file's boards, in turn
    #[arg(long, value_name = "FILE")]
    starts: Option<PathBuf>,
    /// End each game once a merge makes this tile
    #[arg(long, value_name = "TILE", value_parser = count, allow_negative_numbers = true)]
    stop_at: Option<u64>,
    /// End each game after this many moves; needed above 25 cells
    #[arg(long, value_name = "N", value_parser = count, allow_negative_numbers = true)]
    max_moves: Option<u64>,
    /// The tile that counts as a win [default: that of the rules]
    #[arg(long, value_name = "TILE", value_parser = count, allow_negative_numbers = true)]
    goal: Option<u64>,
    /// The index of the first game [default: 0]
    #[arg(long, value_name = "K", value_parser = count, allow_negative_numbers = true)]
    first_game: Option<u64>,
    #[command(flatten)]
    bot: BotFlags,
}

impl ExperimentFlags {
    pub fn request(&self) -> Request {
        Request {
            setup: self.game.request(),
            starts: self.starts.clone(),
            stop_at: self.stop_at,
            max_moves: self.max_moves,
            goal: self.goal,
            first_game: self.first_game,
            limits: self.bot.limits(),
            ..Request::default()
        }
    }
}

#[derive(Args)]
pub struct PlanFlags {
    #[command(flatten)]
    experiment: ExperimentFlags,
    /// What to judge the agents by [default: score, or reached with --stop-at]
    #[arg(long, value_name = "score|wins|reached")]
    metric: Option<Metric>,
    /// Take the seed, the games and every other setting from this stored run
    #[arg(long, value_name = "DIR")]
    like: Option<PathBuf>,
    /// Store the run in this new folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Store every game's moves as letters, those of the baselines too
    #[arg(long)]
    keep_moves: bool,
    /// Measure each agent against perfect play, on boards of up to 9 cells
    #[arg(long)]
    regret: bool,
    /// Go on with the run in --out; settings that are left out come from there
    #[arg(long)]
    resume: bool,
}

impl PlanFlags {
    pub fn request(&self) -> Request {
        Request {
            metric: self.metric,
            like: self.like.clone(),
            keep_moves: self.keep_moves,
            regret: self.regret,
            out: self.out.clone(),
            resume: self.resume,
            ..self.experiment.request()
        }
    }
}
