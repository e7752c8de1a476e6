//! Training in rounds. No episode spans two rounds, so a checkpoint between them holds everything.

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicI32, AtomicU64};
use std::time::Instant;

use arena2048_core::{Board, Error, Position, Result, Stop, message, refuse, setting};
use arena2048_kernels::{Backend, Mapped};
use arena2048_ntuple::{
    Encoding, Layout, Model, Network, Reward, Symmetries, WeightFile, WeightLookup, encode, is_default,
    notes_of,
};
use arena2048_search::selective::Calibration;
use arena2048_tables::endgame::book::Guide;
use serde::{Deserialize, Serialize};

use crate::budget::{Budget, Spent};
use crate::classic::Classic;
use crate::curriculum::{self, Curriculum, Lesson};
use crate::episode::with_games;
use crate::pools::Pools;
use crate::progress::{Progress, Round, last_tenth};
use crate::request::SettingsRequest;
use crate::settings::{Recipe, Settings};
use crate::test_games::TestGames;
use crate::trace::Learner;
use crate::update::SharedWeights;

/// A classic round on 4x4.
const EPISODES_PER_THREAD: u64 = 100;
/// A curriculum's round.
const MOVES_PER_THREAD: u64 = 200_000;

/// What a training adds to the header of a checkpoint.
#[derive(Serialize, Deserialize)]
struct CheckpointNotes {
    /// A file without it holds weights alone.
    training: Option<Progress>,
    /// For a curriculum.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pools: Option<Pools>,
    /// The user's start boards.
    #[serde(default, skip_serializing_if = "is_default")]
    starts: Vec<u64>,
    /// For survival: what a move earned at the last.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    reward_scale: Option<f32>,
}

/// What it adds to the header of the weights.
#[derive(Serialize, Deserialize)]
struct WeightNotes {
    /// As in a checkpoint.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    reward_scale: Option<f32>,
    /// The totals until then, which tie the weights to their checkpoint.
    trained_on: Round,
    /// Once the training is over.
    #[serde(flatten)]
    calibration: Option<Calibration>,
}

/// The totals of the training that wrote a weight file.
pub(crate) fn trained_on(file: &[u8]) -> Option<Round> {
    Some(notes_of::<WeightNotes>(file)?.trained_on)
}

/// Refuses a file whose first bytes show that it is no checkpoint.
pub(crate) fn check_checkpoint_start(start: &[u8]) -> Result<()> {
    arena2048_ntuple::check_start(start)?;
    if WeightFile::is_ours(start) { Ok(()) } else { Err(no_checkpoint()) }
}

fn no_checkpoint() -> Error {
    Error::input("this holds weights alone, and is no checkpoint")
}

/// A network in training.
pub struct Trainer {
    network: Arc<Network>,
    coherence: Option<Mapped<AtomicI32>>,
    progress: Progress,
    /// The sum of the rounds in `progress`.
    total: Round,
    /// For a curriculum.
    pools: Option<Pools>,
    starts: Vec<u64>,
    guide: Guide,
}

impl Trainer {
    /// Starts from the weights that the request names, or else from an untrained network.
    pub fn new(request: &SettingsRequest) -> Result<Self> {
        let settings = request.resolve(None)?;
        settings.check()?;
        let source = request.from.as_ref().map(|source| &source.network);
        let layout = Layout {
            variant: settings.variant,
            patterns: settings.net.clone(),
            symmetries: source.map_or(Symmetries::All, |source| source.layout().symmetries),
            stages: settings.stages,
            reward: settings.reward,
        };
        let sums_per_weight = settings.method.sums_per_weight();
        layout.check_memory(4 * (1 + sums_per_weight as u64))?;
        let sums = sums_per_weight * layout.weight_count();
        let network = match source {
            Some(source) => source.to_trainable(settings.stages, settings.variant.chances)?,
            None => Network::untrained(layout, settings.init)?,
        };
        let least_reward_scale = match &request.from {
            _ if settings.reward == Reward::Points => 0.0,
            // On a hard stretch a weak network's values would fall, and every board that it has not tried
            // would then look better than those that it has.
            Some(source) if request.starts.is_some() => source.reward_scale.max(1.0),
            Some(source) => source.reward_scale,
            // Only a curriculum over the whole game knows how long its games are.
            None if settings.recipe == Recipe::Curriculum && request.starts.is_none() => 0.0,
            None => 1.0,
        };
        let trainer = Self {
            network: network.into(),
            coherence: if sums > 0 { Some(Mapped::zeroed(sums)?) } else { None },
            total: Round::default(),
            pools: (settings.recipe == Recipe::Curriculum).then(Pools::default),
            starts: request.starts.as_ref().map_or(Vec::new(), |starts| starts.nibbles.clone()),
            guide: settings.style.guide()?,
            progress: Progress::new(settings, least_reward_scale),
        };
        if source.is_some() {
            // About what a hundred moves' errors add up to.
            let errors = if trainer.progress.settings.reward == Reward::Points { 200_000 } else { 10_000 };
            trainer.shared_weights().settle((errors * trainer.network.point()) as f32);
        }
        Ok(trainer)
    }

    /// Goes on from a checkpoint.
    pub fn resume(checkpoint: &[u8]) -> Result<Self> {
        check_checkpoint_start(checkpoint)?;
        let file = WeightFile::open(checkpoint)?;
        let CheckpointNotes { training, pools, starts, .. } = file.notes()?;
        let progress = training.ok_or_else(no_checkpoint)?;
        progress.settings.check()?;
        let variant = progress.settings.variant;
        let can_start = |nibbles: u64| with_games!(variant, &[], games => games.board(nibbles).can_move());
        let pools = pools.filter(|pools| pools.are_sound(can_start));
        if pools.is_some() != (progress.settings.recipe == Recipe::Curriculum)
            || !starts.iter().copied().all(can_start)
        {
            refuse!("the checkpoint is damaged: its boards are not those of a training; copy it again");
        }
        let (network, coherence) = file.exact_network(progress.settings.method.sums_per_weight())?;
        if network.layout().variant != variant {
            refuse!("the checkpoint is damaged: its weights are for another game; copy it again");
        }
        let guide = progress.settings.style.guide()?;
        Ok(Self {
            network: network.into(),
            coherence,
            total: progress.total(),
            progress,
            pools,
            starts,
            guide,
        })
    }

    /// The network so far.
    pub fn network(&self) -> &Arc<Network> {
        &self.network
    }

    /// How it has gone.
    pub fn progress(&self) -> &Progress {
        &self.progress
    }

    pub(crate) fn spent(&self) -> Spent {
        Spent { episodes: self.total.episodes, moves: self.total.moves, seconds: self.progress.seconds }
    }

    /// What a move earns, if the network learns survival.
    fn reward_scale(&self) -> Option<f32> {
        let scale =
            self.pools.as_ref().map_or(0.0, curriculum::reward_scale).max(self.progress.least_reward_scale);
        (self.progress.settings.reward == Reward::Survival).then_some(scale)
    }

    /// Trains one round on every thread of the current rayon pool, within a budget for the whole training.
    pub fn train_round(&mut self, budget: Budget, backend: Backend) -> Result<Round> {
        let start = Instant::now();
        // More budget needs a higher rate than the annealed one, and play is worse until that has fallen again.
        let had_finished = self.progress.budget().is_some_and(|last| last.is_used_up(self.spent()));
        if had_finished && self.progress.settings.anneal > 0.0 && self.progress.kept.is_none() {
            self.progress.kept = self.progress.tests.last().cloned();
        }
        self.progress.set_budget(budget);
        let threads = rayon::current_num_threads() as u64;
        let max_episodes = if let Budget::Episodes(episodes) = budget { episodes } else { u64::MAX };
        let moves_left =
            if let Budget::Moves(moves) = budget { moves.saturating_sub(self.total.moves) } else { u64::MAX };

        let reward_scale = self.reward_scale().unwrap_or_default();
        let pools = self.pools.take();
        let settings = &self.progress.settings;
        let parts = match pools {
            None => {
                let end = max_episodes.min(
                    self.total
                        .episodes
                        .saturating_add(EPISODES_PER_THREAD * settings.games_for_one() * threads),
                );
                // A training is judged by its last tenth, so the round in which that starts is recorded as two.
                let split = max_episodes - last_tenth(max_episodes);
                let by_thread =
                    self.on_each_thread(end, moves_left, backend, |learner, indexes, max_moves| {
                        with_games!(settings.variant, &self.starts, games => {
                            Classic::new(learner, settings, games, reward_scale, self.total.moves).learn(indexes, max_moves, split)
                        })
                    })?;
                [0, 1].map(|part| by_thread.iter().map(|totals| totals[part]).sum())
            }
            Some(mut pools) => {
                let lesson = Lesson::new(settings, &self.guide, &pools, reward_scale, self.total.moves);
                let moves = moves_left.min(MOVES_PER_THREAD * threads);
                let by_thread =
                    self.on_each_thread(max_episodes, moves, backend, |learner, indexes, max_moves| {
                        with_games!(settings.variant, &self.starts, games => {
                            Curriculum::new(learner, &lesson, games).learn(indexes, max_moves)
                        })
                    })?;
                let (totals, notes): (Vec<Round>, Vec<Pools>) = by_thread.into_iter().unzip();
                notes.into_iter().for_each(|notes| pools.add(notes));
                self.pools = Some(pools);
                [totals.into_iter().sum(), Round::default()]
            }
        };

        self.progress.rounds.extend(parts.iter().filter(|part| part.episodes > 0));
        self.progress.seconds += start.elapsed().as_secs_f64();
        let round = parts.into_iter().sum();
        self.total = self.total + round;
        Ok(round)
    }

    /// Gives each thread a learner, the indexes of new episodes below `end`, and its share of the moves.
    fn on_each_thread<'a, T: Send>(
        &'a self,
        end: u64,
        moves: u64,
        backend: Backend,
        learn: impl Fn(&mut Learner<'a>, &mut dyn Iterator<Item = u64>, u64) -> T + Sync,
    ) -> Result<Vec<T>> {
        let settings = &self.progress.settings;
        let rate =
            settings.rate_at(self.progress.budget().map_or(0.0, |budget| budget.share_spent(self.spent())));
        let next_episode = AtomicU64::new(self.total.episodes);
        let by_thread = rayon::broadcast(|thread| {
            let lookup = WeightLookup::new(self.network.clone(), backend);
            let mut learner = Learner::new(settings, rate, self.shared_weights(), lookup);
            let indexes = std::iter::repeat_with(|| next_episode.fetch_add(1, Relaxed));
            let share = moves.saturating_add(thread.index() as u64) / thread.num_threads() as u64;
            let result = learn(&mut learner, &mut indexes.take_while(|&index| index < end), share);
            (!learner.has_diverged()).then_some(result)
        });
        by_thread.into_iter().collect::<Option<_>>().ok_or_else(|| {
            Error::failed(message!(
                "the training diverged before episode {}; start again with a lower {} or {}, and a new {}",
                next_episode.into_inner().min(end),
                setting("rate"),
                setting("lambda"),
                setting("out")
            ))
        })
    }

    /// Plays test games on the current rayon pool, and adds them to the curve.
    pub(crate) fn test(&mut self, games: u64, backend: Backend) {
        let is_last = self.progress.budget().is_some_and(|budget| budget.is_used_up(self.spent()));
        self.progress.add_test(self.test_games(games, backend), is_last);
    }

    /// Plays test games with the weights that it begins with. Later ones must match those to replace them.
    pub(crate) fn keep_first_weights(&mut self, budget: Budget, games: u64, backend: Backend) {
        self.progress.set_budget(budget);
        self.progress.kept = Some(self.test_games(games, backend));
    }

    fn test_games(&self, games: u64, backend: Backend) -> TestGames {
        let Settings { variant, seed, .. } = self.progress.settings;
        with_games!(variant, &self.starts, source => {
            TestGames::play(&self.network, &self.guide, backend, seed, source, games, self.spent())
        })
    }

    /// The network with its calibration. `None` if it is stopped, or the selective search cannot play its game.
    pub(crate) fn model(&self, stop: &Stop) -> Option<Model> {
        let guidance = &mut |board: &Position| Some(self.guide.look_up(board)?.moves);
        let network =
            Some(self.network.clone()).filter(|network| network.layout().variant.suits_packed_boards())?;
        Model::calibrated(network, guidance, Model::CALIBRATION_GAMES, stop).ok()
    }

    /// Writes the weights alone, rounded to 16 bits for play.
    pub fn write_weights(&self, calibration: Option<&Calibration>, output: &mut dyn Write) -> io::Result<()> {
        let notes = WeightNotes {
            trained_on: self.total,
            reward_scale: self.reward_scale(),
            calibration: calibration.cloned(),
        };
        encode(&self.network, Encoding::Short, notes, output)
    }

    /// Writes all that [`Trainer::resume`] needs.
    pub fn write_checkpoint(&self, output: &mut dyn Write) -> io::Result<()> {
        let notes = CheckpointNotes {
            training: Some(self.progress.clone()),
            pools: self.pools.clone(),
            starts: self.starts.clone(),
            reward_scale: self.reward_scale(),
        };
        encode(&self.network, Encoding::Exact { extra: self.shared_weights().coherence }, notes, output)
    }

    fn shared_weights(&self) -> SharedWeights<'_> {
        SharedWeights {
            weights: self.network.exact_weights().expect("a trainer starts with exact weights"),
            coherence: self.coherence.as_deref().unwrap_or_default(),
        }
    }
}
