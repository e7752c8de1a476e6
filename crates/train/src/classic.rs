//! The classic recipe: whole games, with the restarts of Matsuzaki (2017).

use arena2048_core::{Key, Purpose, Stream};
use arena2048_ntuple::{Afterstates, BestPush};

use crate::episode::{Games, TrainingBoard};
use crate::progress::Round;
use crate::settings::Settings;
use crate::style::leaning_to_a_corner;
use crate::trace::{GAMES_AT_ONCE, Learner, Trace};

/// A shorter attempt is not worth a restart.
const MIN_MOVES_TO_RESTART: usize = 10;

struct Episode<B> {
    board: B,
    spawns: Stream,
    trace: Trace,
    /// The boards of this attempt, while a restart may follow.
    path: Vec<B>,
    restarts: u32,
    score: u64,
    /// Which of the two totals it counts in.
    part: usize,
}

/// One thread's share of a round.
pub struct Classic<'a, 'b, B> {
    learner: &'b mut Learner<'a>,
    settings: &'a Settings,
    games: Games<'a, B>,
    /// What surviving a move earns, if the network learns survival.
    reward: f32,
    /// Whether these are the first moves, which lean to a corner.
    keeps_corner: bool,
    totals: [Round; 2],
}

impl<'a, 'b, B: TrainingBoard> Classic<'a, 'b, B> {
    pub fn new(
        learner: &'b mut Learner<'a>,
        settings: &'a Settings,
        games: Games<'a, B>,
        reward: f32,
        moves_so_far: u64,
    ) -> Self {
        let keeps_corner = moves_so_far < settings.corner_moves;
        Self { learner, settings, games, reward, keeps_corner, totals: Default::default() }
    }

    /// Learns from the episodes with these indexes, and starts none after `max_moves`. Returns the totals
    /// of those before `split`, and of the rest.
    pub fn learn(mut self, mut indexes: impl Iterator<Item = u64>, max_moves: u64, split: u64) -> [Round; 2] {
        let mut episodes: Vec<(Episode<B>, Afterstates)> = Vec::new();
        loop {
            if self.totals[0].moves + self.totals[1].moves < max_moves {
                for index in indexes.by_ref().take(GAMES_AT_ONCE - episodes.len()) {
                    let episode = self.start(index, usize::from(index >= split));
                    let afterstates = Afterstates::of(episode.board, &self.learner.lookup);
                    episodes.push((episode, afterstates));
                }
            }
            if episodes.is_empty() {
                return self.totals;
            }
            episodes.retain_mut(|(episode, afterstates)| {
                let (lookup, size) = (&self.learner.lookup, self.settings.variant.size);
                let best = match self.keeps_corner {
                    true => {
                        afterstates.best_by(lookup, |after, value| leaning_to_a_corner(after, size, value))
                    }
                    false => afterstates.best(lookup),
                };
                let goes_on = self.step(episode, best);
                if goes_on {
                    afterstates.set(episode.board, &self.learner.lookup);
                }
                goes_on
            });
        }
    }

    fn start(&self, index: u64, part: usize) -> Episode<B> {
        let mut spawns = Key::new(self.settings.seed, Purpose::TrainingSpawns).stream(index);
        let board = self.games.first_board(index, &mut spawns);
        Episode { board, spawns, trace: Trace::default(), path: Vec::new(), restarts: 0, score: 0, part }
    }

    /// Learns from a board's best push, and plays it. Returns whether the episode goes on.
    #[inline]
    fn step(&mut self, episode: &mut Episode<B>, best: Option<BestPush>) -> bool {
        self.learner.learn_from(&mut episode.trace, best.as_ref(), self.reward);
        let Some(best) = best else {
            self.learner.finish(&mut episode.trace);
            return self.end_attempt(episode);
        };
        self.learner.advance(&mut episode.trace, &best);

        if episode.restarts < self.settings.restarts {
            episode.path.push(episode.board);
        }
        episode.score += u64::from(best.points);
        episode.board = self.games.next_board(episode.board, &best, &mut episode.spawns);
        self.totals[episode.part].moves += 1;
        !episode.board.is_at_its_limit() || self.end_attempt(episode)
    }

    /// Counts the first attempt as the episode's game. Returns whether another attempt follows.
    fn end_attempt(&mut self, episode: &mut Episode<B>) -> bool {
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
        episode.trace = Trace::default();
        true
    }
}
