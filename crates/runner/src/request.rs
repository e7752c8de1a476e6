//! Settings as a user gives them, on the command line or in Python.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use arena2048_agents::AssetSource;
use arena2048_agents::recommended::DEFAULT_TOURNAMENT;
use arena2048_core::text::counted;
use arena2048_core::{Result, Rules, message, refuse, setting};
use arena2048_formats::{Seed, SetupRequest};
use arena2048_storage::{shown, unreadable};
use serde::Deserialize;

use crate::harness::{BotLimits, Event, Harness};
use crate::manifest::Manifest;
use crate::plan::Plan;
use crate::plan::compare_config::CompareConfig;
use crate::plan::metric::Metric;
use crate::plan::starts::{StartBoards, Starts};
use crate::store::StoredRun;

/// The settings of a tournament or a comparison, named as the flags are. Any may be left out.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[allow(missing_docs)]
pub struct Request {
    #[serde(skip)]
    pub setup: SetupRequest,
    pub first_game: Option<u64>,
    pub games: Option<u64>,
    pub max_moves: Option<u64>,
    pub keep_moves: bool,
    pub regret: bool,
    pub starts: Option<PathBuf>,
    pub stop_at: Option<u64>,
    pub goal: Option<u64>,
    pub keep_going: bool,
    pub roster: Option<PathBuf>,
    pub like: Option<PathBuf>,
    pub out: Option<PathBuf>,
    pub resume: bool,
    #[serde(flatten)]
    pub limits: LimitRequest,
    pub metric: Option<Metric>,
    pub margin: Option<f64>,
    pub alpha: Option<f64>,
    pub max_games: Option<u64>,
    /// No flag sets it. It is for a round of a tuning that Python plays.
    pub is_training: bool,
}

impl Request {
    /// The label and the text of each agent of the run that is resumed.
    pub fn resumed_agents(&self) -> Result<Option<Vec<(String, String)>>> {
        self.resumed_run()?.as_ref().map(StoredRun::agents_to_resume).transpose()
    }

    /// The label and the text of each agent of a tournament that names none.
    pub fn default_agents(&self) -> Result<Vec<(String, String)>> {
        let defaults = || DEFAULT_TOURNAMENT.map(|name| (name.into(), name.into())).into();
        Ok(self.resumed_agents()?.unwrap_or_else(defaults))
    }

    fn resumed_run(&self) -> Result<Option<StoredRun>> {
        StoredRun::find(self.out.as_deref().filter(|_| self.resume))
    }

    /// Fills in the harness, and what is left out. That comes from the run that is resumed, or else
    /// from the run that this one is to be like, or the plan of a stored side, or the defaults.
    pub fn resolve(
        &self,
        harness: &mut Harness,
        of_stored_side: Option<Plan>,
    ) -> Result<(Plan, CompareConfig)> {
        let resumed = self.resumed_run()?;
        if let Some(run) = &resumed {
            harness.assets.extend(run.assets_to_resume()?);
        }
        self.resolve_after(resumed.as_ref().map(|run| &*run.manifest), harness, of_stored_side)
    }

    /// The same, given the settings of what is resumed.
    pub(crate) fn resolve_after(
        &self,
        resumed: Option<&Manifest>,
        harness: &mut Harness,
        of_stored_side: Option<Plan>,
    ) -> Result<(Plan, CompareConfig)> {
        if self.out.as_ref().is_some_and(|folder| folder.as_os_str().is_empty()) {
            refuse!(message!("{} is empty; name a folder", setting("out")));
        }
        harness.out = self.out.clone();
        harness.resume = self.resume;
        let like = self.like.as_deref().map(StoredRun::open).transpose()?;
        let like = like.as_ref().map(|run| &*run.manifest);
        self.limits.apply(harness, resumed.or(like))?;

        let stored_games = of_stored_side.as_ref().map(Plan::indexes);
        let model = like.map(|run| run.plan.clone()).or(of_stored_side);
        let plan = self.plan(resumed.map(|run| run.plan.clone()), model, harness)?;
        if let (Some(asked), Some(stored)) = (self.games, stored_games)
            && stored.contains(&plan.first_game)
            && stored.end - plan.first_game < asked
        {
            let games = counted(stored.end - plan.first_game, "game");
            harness
                .report(Event::Notice(&format!("the stored run has only {games} of the {asked} asked for")));
        }
        let base = resumed.or(like).and_then(|run| run.comparison);
        let base = base.unwrap_or(CompareConfig { metric: plan.metric(), ..CompareConfig::default() });
        let config = CompareConfig {
            metric: self.metric.unwrap_or(base.metric),
            margin: self.margin.unwrap_or(base.margin),
            alpha: self.alpha.unwrap_or(base.alpha),
            max_games: self.max_games.unwrap_or(base.max_games),
        };
        Ok((plan, config))
    }

    fn plan(&self, resumed: Option<Plan>, model: Option<Plan>, harness: &Harness) -> Result<Plan> {
        // A resumed run has drawn its random seed before, and keeps it. A model has not.
        let drawn_before = resumed.as_ref().map(|plan| plan.setup.seed());
        let recorded = resumed.or(model);
        // A bot that knows the seed can work out the spawns, so a roster's is not one that it could guess.
        let for_roster = (self.roster.is_some() && recorded.is_none()).then(|| Seed::Drawn(rand::random()));
        let seed =
            self.setup.seed.or(for_roster).map(|seed| Seed::Fixed(Seed::resolve(Some(seed), drawn_before)));
        let recorded_setup = recorded.as_ref().map(|plan| plan.setup);
        let base = recorded.unwrap_or_default();

        let rules = self.setup.rules.unwrap_or(base.setup.rules());
        let starts =
            self.starts.as_deref().map(|path| read_starts(path, rules, harness)).transpose()?.or(base.starts);
        let size_of_starts =
            starts.as_ref().filter(|_| self.setup.start.is_none()).map(|starts| starts.boards().size());
        if let Some((size, of_starts)) =
            self.setup.size.zip(size_of_starts).filter(|(size, of_starts)| size != of_starts)
        {
            refuse!("the start boards are {of_starts} and the size is {size}; leave the size out");
        }
        let size = self.setup.size.or(size_of_starts);
        let stop_at = self.stop_at.or(base.stop_at);
        Ok(Plan {
            setup: SetupRequest { seed, size, ..self.setup.clone() }.resolve(recorded_setup)?,
            first_game: self.first_game.unwrap_or(base.first_game),
            games: self.games.unwrap_or(base.games),
            max_moves: self.max_moves.or(base.max_moves),
            keep_moves: self.keep_moves || base.keep_moves,
            regret: self.regret || base.regret,
            starts,
            stop_at,
            goal: self.goal.or(base.goal).filter(|&goal| goal != rules.goal()),
            metric: self.metric.or(base.metric).filter(|&metric| metric != Metric::default_for(stop_at)),
            keep_going: self.keep_going || base.keep_going,
            is_training: self.is_training,
        })
    }
}

fn read_starts(path: &Path, rules: Rules, harness: &Harness) -> Result<Starts> {
    // A cluster's worker is sent the file, as it is sent an agent's assets.
    let boards = match harness.assets.get(&*path.to_string_lossy()) {
        Some(AssetSource::Bytes(bytes)) => StartBoards::read(&bytes[..], rules),
        _ => StartBoards::read(File::open(path).map_err(|error| unreadable(path, error))?, rules),
    };
    Ok(Starts::of(Arc::new(boards.map_err(|error| error.at(shown(path)))?)))
}

/// The limits on an outside bot, where the user gave them. Times are in milliseconds.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
pub struct LimitRequest {
    /// For a move.
    pub move_timeout: Option<u64>,
    /// In addition, for its first answer.
    pub start_timeout: Option<u64>,
    /// For a game.
    pub game_time: Option<u64>,
    /// In MiB.
    pub bot_memory: Option<u64>,
}

impl LimitRequest {
    /// Sets those that are given, or else those of a stored run.
    pub fn apply(self, harness: &mut Harness, stored: Option<&Manifest>) -> Result<()> {
        const MAX_MILLISECONDS: u64 = 86_400_000;
        /// Not even a shell starts in less.
        const MIN_MEBIBYTES: u64 = 4;
        const MAX_MEBIBYTES: u64 = 1 << 24;

        let time = |name, given: Option<u64>, recorded: Option<u64>| match given.or(recorded) {
            time @ (None | Some(1..=MAX_MILLISECONDS)) => Ok(time.map(Duration::from_millis)),
            Some(time) => {
                refuse!(message!(
                    "{} is not a time; give milliseconds from 1 to {}",
                    setting(name).to(time),
                    MAX_MILLISECONDS
                ))
            }
        };
        let usual = BotLimits::default();
        let per_move = time("move_timeout", self.move_timeout, stored.map(|run| run.move_timeout_ms))?;
        let to_start = time("start_timeout", self.start_timeout, stored.map(|run| run.start_timeout_ms))?;
        let per_game = time("game_time", self.game_time, stored.and_then(|run| run.game_time_ms))?;
        let memory = self.bot_memory.or(stored.and_then(|run| run.bot_memory_mib));
        if let Some(memory) = memory.filter(|memory| !(MIN_MEBIBYTES..=MAX_MEBIBYTES).contains(memory)) {
            let limit = setting("bot_memory").to(memory);
            refuse!(message!(
                "{} makes no sense; give MiB from {} to {}",
                limit,
                MIN_MEBIBYTES,
                MAX_MEBIBYTES
            ));
        }
        if self.bot_memory.is_some() && !cfg!(target_os = "linux") {
            refuse!(message!(
                "a bot's memory is measured only on Linux; leave out {}",
                setting("bot_memory")
            ));
        }
        harness.bot_limits = BotLimits {
            per_move: per_move.unwrap_or(usual.per_move),
            to_start: to_start.unwrap_or(usual.to_start),
            per_game,
            memory,
        };
        Ok(())
    }
}
