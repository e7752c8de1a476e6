//! Training in rounds. No episode spans two rounds, so a checkpoint between them holds everything.

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicI32, AtomicU64};

use arena2048_core::{Error, Result, message, setting};
use arena2048_kernels::{Backend, Mapped};
use arena2048_ntuple::{Encoding, Network, WeightFile, WeightLookup, encode, notes_of};
use serde::{Deserialize, Serialize};

use crate::learner::Learner;
use crate::progress::{Progress, Round, last_tenth};
use crate::settings::Settings;
use crate::update::SharedWeights;

const EPISODES_PER_THREAD: u64 = 100;

/// What a training adds to the header of its files.
#[derive(Default, Serialize, Deserialize)]
struct Notes {
    /// In a checkpoint.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    training: Option<Progress>,
    /// In the weights beside it: the totals until then, which tie them to the checkpoint.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    trained_on: Option<Round>,
}

/// The totals of the training that wrote a weight file, from the file's first bytes.
pub(crate) fn trained_on(start: &[u8]) -> Option<Round> {
    notes_of::<Notes>(start)?.trained_on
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
    episodes: u64,
}

impl Trainer {
    /// Starts from an untrained network.
    pub fn new(settings: Settings) -> Result<Self> {
        settings.check()?;
        let sums_per_weight = settings.method.sums_per_weight();
        settings.net.check_memory(4 * (1 + sums_per_weight as u64))?;
        let network = Network::untrained(&settings.net, settings.init)?.into();
        let sums = sums_per_weight * settings.net.weight_count();
        let coherence = if sums > 0 { Some(Mapped::zeroed(sums)?) } else { None };
        Ok(Self {
            network,
            coherence,
            progress: Progress { settings, planned: None, rounds: Vec::new() },
            episodes: 0,
        })
    }

    /// Goes on from a checkpoint.
    pub fn resume(checkpoint: &[u8]) -> Result<Self> {
        check_checkpoint_start(checkpoint)?;
        let file = WeightFile::open(checkpoint)?;
        let progress = file.notes::<Notes>()?.training.ok_or_else(no_checkpoint)?;
        progress.settings.check()?;
        let (network, coherence) = file.exact_network(progress.settings.method.sums_per_weight())?;
        Ok(Self { network: network.into(), coherence, episodes: progress.total().episodes, progress })
    }

    /// The network so far.
    pub fn network(&self) -> &Arc<Network> {
        &self.network
    }

    /// How it has gone.
    pub fn progress(&self) -> &Progress {
        &self.progress
    }

    /// The episodes so far.
    pub fn episodes(&self) -> u64 {
        self.episodes
    }

    /// Trains one round on every thread of the current rayon pool, and not past `planned` episodes in all.
    pub fn train_round(&mut self, planned: u64, backend: Backend) -> Result<Round> {
        let end = planned.min(self.episodes + EPISODES_PER_THREAD * rayon::current_num_threads() as u64);
        // A training is judged by its last tenth, so the round in which that starts is recorded as two.
        let split = planned - last_tenth(planned);
        let next_episode = AtomicU64::new(self.episodes);
        let by_thread = rayon::broadcast(|_| {
            let lookup = WeightLookup::new(self.network.clone(), backend);
            let indexes = std::iter::repeat_with(|| next_episode.fetch_add(1, Relaxed));
            let learner = Learner::new(&self.progress.settings, self.shared_weights(), lookup);
            learner.learn(indexes.take_while(|&index| index < end), split)
        });
        let Some(by_thread) = by_thread.into_iter().collect::<Option<Vec<_>>>() else {
            return Err(Error::failed(message!(
                "the training diverged before episode {}; start again with a lower {} or {}, and a new {}",
                end,
                setting("rate"),
                setting("lambda"),
                setting("out")
            )));
        };
        let parts = [0, 1].map(|part| by_thread.iter().map(|totals| totals[part]).sum::<Round>());
        self.progress.rounds.extend(parts.iter().filter(|part| part.episodes > 0));
        self.progress.planned = Some(planned);
        self.episodes = end;
        Ok(parts.into_iter().sum())
    }

    /// Writes the weights alone, rounded to 16 bits for play.
    pub fn write_weights(&self, output: &mut dyn Write) -> io::Result<()> {
        let notes = Notes { trained_on: Some(self.progress.total()), ..Notes::default() };
        encode(&self.network, Encoding::Short, notes, output)
    }

    /// Writes all that [`Trainer::resume`] needs.
    pub fn write_checkpoint(&self, output: &mut dyn Write) -> io::Result<()> {
        let notes = Notes { training: Some(self.progress.clone()), ..Notes::default() };
        encode(&self.network, Encoding::Exact(self.shared_weights().coherence), notes, output)
    }

    fn shared_weights(&self) -> SharedWeights<'_> {
        SharedWeights {
            weights: self.network.exact_weights().expect("a trainer starts with exact weights"),
            coherence: self.coherence.as_deref().unwrap_or_default(),
        }
    }
}
