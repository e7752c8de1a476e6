//! One thread's temporal-difference learning on afterstates (Szubert and Jaśkowski 2014), with the
//! delayed TD(λ) and temporal coherence of Jaśkowski (2018), and the restarts of Matsuzaki (2017).

use std::collections::VecDeque;

use arena2048_core::{Bitboard, Board, Key, Position, Purpose, Stream};
use arena2048_ntuple::{Afterstates, BestPush, WeightLookup, sum_of_weights};

use crate::progress::Round;
use crate::settings::Settings;
use crate::update::SharedWeights;

/// Games that a thread plays side by side, so that their waits for memory overlap.
const GAMES_AT_ONCE: usize = 4;
/// A shorter attempt is not worth a restart.
const MIN_MOVES_TO_RESTART: usize = 10;
/// No game on 4x4 can score more, so a larger error means that the weights have diverged.
const MAX_POINTS: f32 = 4e6;

/// An afterstate whose update waits for the errors of the next few moves.
#[derive(Default)]
struct Pending {
    slots: Vec<u32>,
    error: f32,
}

struct Episode {
    board: Bitboard,
    spawns: Stream,
    /// The newest first.
    pending: VecDeque<Pending>,
    /// The boards of this attempt, while a restart may follow.
    path: Vec<Bitboard>,
    restarts: u32,
    score: u64,
    /// Which of the learner's two totals it counts in.
    part: usize,
}

pub struct Learner<'a> {
    settings: &'a Settings,
    decays: Vec<f32>,
    shared: SharedWeights<'a>,
    lookup: WeightLookup,
    totals: [Round; 2],
    largest_error: f32,
}

impl<'a> Learner<'a> {
    pub fn new(settings: &'a Settings, shared: SharedWeights<'a>, lookup: WeightLookup) -> Self {
        Self {
            settings,
            decays: settings.decays(),
            shared,
            lookup,
            totals: Default::default(),
            largest_error: 0.0,
        }
    }

    /// Learns from the episodes with these indexes. Returns the totals of those before `split` and of
    /// the rest, or `None` if the weights have diverged.
    pub fn learn(mut self, mut indexes: impl Iterator<Item = u64>, split: u64) -> Option<[Round; 2]> {
        let mut episodes: Vec<Episode> = Vec::new();
        let mut afterstates = Afterstates::default();
        loop {
            for index in indexes.by_ref().take(GAMES_AT_ONCE - episodes.len()) {
                episodes.push(self.start(index, usize::from(index >= split)));
            }
            if episodes.is_empty() {
                break;
            }
            afterstates.clear();
            for episode in &episodes {
                afterstates.add(episode.board);
            }
            afterstates.evaluate(&mut self.lookup);
            let mut number = 0;
            episodes.retain_mut(|episode| {
                let best = afterstates.best(number, &self.lookup);
                number += 1;
                self.step(episode, best)
            });
        }
        let max_error = (MAX_POINTS + self.settings.init) * self.lookup.network().point() as f32;
        (self.largest_error < max_error).then_some(self.totals)
    }

    fn start(&self, index: u64, part: usize) -> Episode {
        let mut spawns = Key::new(self.settings.seed, Purpose::TrainingSpawns).stream(index);
        let board = Bitboard::default().spawned(spawns.word()).spawned(spawns.word());
        Episode { board, spawns, pending: VecDeque::new(), path: Vec::new(), restarts: 0, score: 0, part }
    }

    /// Learns from a board's best push, and plays it. Returns whether the episode goes on.
    #[inline]
    fn step(&mut self, episode: &mut Episode, best: Option<BestPush>) -> bool {
        // 1. The last afterstate should have been worth what its best successor is, or 0 at the end.
        if let Some(last) = episode.pending.front() {
            let value =
                self.lookup.network().initial_value() + sum_of_weights(self.shared.weights, &last.slots);
            let target = best.as_ref().map_or(0, |best| best.value);
            let error = (target - value) as f32;
            self.largest_error = self.largest_error.max(error.abs());
            for (pending, decay) in episode.pending.iter_mut().zip(&self.decays) {
                pending.error += decay * error;
            }
        }

        // 2. At the end no more errors will come, so all that waits is updated.
        let Some(best) = best else {
            for pending in episode.pending.iter().rev() {
                self.update(pending);
            }
            return self.end_attempt(episode);
        };

        // 3. The oldest afterstate has had all its errors. The new one takes over its list.
        let mut slots = Vec::new();
        if episode.pending.len() == self.decays.len()
            && let Some(oldest) = episode.pending.pop_back()
        {
            self.update(&oldest);
            slots = oldest.slots;
            slots.clear();
        }
        slots.extend_from_slice(self.lookup.slots(best.index));
        self.shared.prefetch(&slots);
        episode.pending.push_front(Pending { slots, error: 0.0 });

        // 4. Play the move.
        if episode.restarts < self.settings.restarts {
            episode.path.push(episode.board);
        }
        episode.score += u64::from(best.points);
        episode.board = best.after.spawned(episode.spawns.word());
        self.totals[episode.part].moves += 1;

        // 5. A network has no weights for 65536, so an attempt that could make one stops without an update.
        let could_make_65536 = Bitboard::of(&Position::from(episode.board)).is_none();
        !could_make_65536 || self.end_attempt(episode)
    }

    /// Counts the first attempt as the episode's game. Returns whether another attempt follows.
    fn end_attempt(&mut self, episode: &mut Episode) -> bool {
        if episode.restarts == 0 {
            let totals = &mut self.totals[episode.part];
            totals.episodes += 1;
            totals.score += episode.score;
            totals.wins += u64::from(episode.board.goal_tiles() > 0);
        }
        if episode.path.len() < MIN_MOVES_TO_RESTART {
            return false;
        }
        episode.board = episode.path[episode.path.len() / 2];
        episode.restarts += 1;
        episode.path.clear();
        episode.pending.clear();
        true
    }

    #[inline]
    fn update(&self, pending: &Pending) {
        self.shared.update(&pending.slots, pending.error, self.settings.rate);
    }
}
