//! The curriculum: short episodes, which start from the learner's own boards of every stage of the game.

use arena2048_core::{Bitboard, Key, Purpose, Stream};
use arena2048_ntuple::{Afterstates, BestPush};
use arena2048_tables::endgame::book::{Guide, Hint};

use crate::episode::{Games, TrainingBoard};
use crate::pools::{Pools, Sampler, pool_of, step_of};
use crate::progress::Round;
use crate::settings::Settings;
use crate::style::{Style, best_hinted, is_in_order, leaning_to_a_block, leaning_to_a_corner};
use crate::trace::{GAMES_AT_ONCE, Learner, Trace};

/// An episode ends when it has crossed this many pools.
const POOLS_PER_EPISODE: usize = 2;
/// About the length of a well-trained network's games.
const MOVES_FOR_A_REWARD_OF_1: f64 = 10_000.0;
/// The share of its value that a move costs at first, if it leaves a block out of order.
const COST_OF_DISORDER: f32 = 0.01;
/// What a move that a book lacks is taken to be worth, as a share of the book's best.
const WORTH_OF_A_LACKING_MOVE: f64 = 0.98;

/// What the threads of a round share.
pub struct Lesson<'a> {
    settings: &'a Settings,
    guide: &'a Guide,
    sampler: Sampler<'a>,
    /// For each step of the sum, what surviving a move earns.
    rewards: Vec<f32>,
    /// Whether these are the first moves, which lean to the style.
    keeps_corner: bool,
    /// It fades after those moves, since a network would take real risks to avoid it.
    cost_of_disorder: f32,
}

impl<'a> Lesson<'a> {
    pub fn new(
        settings: &'a Settings,
        guide: &'a Guide,
        pools: &'a Pools,
        reward_scale: f32,
        moves_so_far: u64,
    ) -> Self {
        let share_leaning = (settings.corner_moves as f32 / moves_so_far.max(1) as f32).min(1.0);
        Self {
            settings,
            guide,
            sampler: pools.sampler(),
            rewards: rewards(settings, pools, reward_scale),
            keeps_corner: moves_so_far < settings.corner_moves,
            cost_of_disorder: match settings.style {
                Style::Free => 0.0,
                Style::Block => COST_OF_DISORDER * share_leaning * share_leaning.sqrt(),
            },
        }
    }

    /// What a push costs for not being in the style, in the network's unit.
    #[inline]
    fn cost_of(&self, push: &BestPush) -> f32 {
        // A fixed cost would make death the best way out.
        let is_free = self.cost_of_disorder == 0.0 || is_in_order(&push.after);
        if is_free { 0.0 } else { self.cost_of_disorder * push.value.max(0) as f32 }
    }

    /// The user's boards take the place of the pools.
    fn start<B: TrainingBoard>(&self, games: &Games<B>, index: u64) -> Episode<B> {
        let mut spawns = Key::new(self.settings.seed, Purpose::TrainingSpawns).stream(index);
        let drawn = if games.starts.is_empty() { self.sampler.draw(&mut spawns) } else { None };
        let board =
            drawn.map_or_else(|| games.first_board(index, &mut spawns), |nibbles| games.board(nibbles));
        let sum = board.tiles().sum::<u64>() as u32;
        let pool = pool_of(sum);
        Episode {
            board,
            sum,
            sum_before_spawn: None,
            pool,
            last_pool: pool + POOLS_PER_EPISODE,
            spawns,
            trace: Trace::default(),
        }
    }
}

/// What all rewards for survival are multiplied by. It grows as the network learns. A weight that was last
/// updated long ago is then too low and not too high, so play keeps away from boards that it has outgrown.
pub fn reward_scale(pools: &Pools) -> f32 {
    (pools.game_length() / MOVES_FOR_A_REWARD_OF_1) as f32
}

/// What surviving a move earns, for each step of the sum.
fn rewards(settings: &Settings, pools: &Pools, scale: f32) -> Vec<f32> {
    // Without a bonus for danger, the boards before a gate that is never passed are all worth nothing. The
    // weights that only they use turn negative, and play scatters its large tiles to get away from them.
    let bonus = |hazard: f32| settings.hazard_bonus * settings.horizon as f32 * hazard;
    pools.move_hazards().into_iter().map(|hazard| scale * (1.0 + bonus(hazard))).collect()
}

struct Episode<B> {
    board: B,
    /// Of its tiles.
    sum: u32,
    /// Once it has made a move.
    sum_before_spawn: Option<u32>,
    pool: usize,
    last_pool: usize,
    spawns: Stream,
    trace: Trace,
}

/// One thread's share of a round.
pub struct Curriculum<'a, 'b, B> {
    learner: &'b mut Learner<'a>,
    lesson: &'b Lesson<'a>,
    games: Games<'a, B>,
    notes: Pools,
    totals: Round,
}

impl<'a, 'b, B: TrainingBoard> Curriculum<'a, 'b, B> {
    pub fn new(learner: &'b mut Learner<'a>, lesson: &'b Lesson<'a>, games: Games<'a, B>) -> Self {
        Self { learner, lesson, games, notes: Pools::default(), totals: Round::default() }
    }

    /// Learns from the episodes with these indexes, and cuts them off after `max_moves` in all. Returns
    /// their totals, and its notes for the pools.
    pub fn learn(mut self, mut indexes: impl Iterator<Item = u64>, max_moves: u64) -> (Round, Pools) {
        let mut episodes: Vec<(Episode<B>, Afterstates)> = Vec::new();
        loop {
            if self.totals.moves < max_moves {
                for index in indexes.by_ref().take(GAMES_AT_ONCE - episodes.len()) {
                    let episode = self.lesson.start(&self.games, index);
                    let afterstates = Afterstates::of(episode.board, &self.learner.lookup);
                    episodes.push((episode, afterstates));
                    self.totals.episodes += 1;
                }
            }
            if episodes.is_empty() {
                return (self.totals, self.notes);
            }
            episodes.retain_mut(|(episode, afterstates)| {
                let (best, cost) = self.choose(episode.board.nibbles(), afterstates);
                let goes_on = self.step(episode, best, cost, max_moves);
                if goes_on {
                    afterstates.set(episode.board, &self.learner.lookup);
                }
                goes_on
            });
        }
    }

    /// The push to play on a board, and what it costs.
    #[inline]
    fn choose<'c>(&self, board: Bitboard, afterstates: &'c Afterstates) -> (Option<BestPush<'c>>, f32) {
        let (lesson, lookup) = (self.lesson, &self.learner.lookup);
        let style = lesson.settings.style;
        if style == Style::Block
            && let Some(hint) = lesson.guide.look_up(&board.into())
        {
            let hinted = best_hinted(board, &hint, afterstates, lookup);
            if let (Some(own), Some(hinted)) = (afterstates.best(lookup), &hinted) {
                self.learn_from_hint(&hint, &own, hinted);
            }
            return (hinted, 0.0);
        }
        let best = match (lesson.keeps_corner, style) {
            (false, _) => afterstates.best(lookup),
            (true, Style::Free) => afterstates.best_by(lookup, |after, value| {
                leaning_to_a_corner(after, lesson.settings.variant.size, value)
            }),
            (true, Style::Block) => afterstates.best_by(lookup, leaning_to_a_block),
        };
        let cost = best.as_ref().map_or(0.0, |best| lesson.cost_of(best) / lookup.network().point() as f32);
        (best, cost)
    }

    /// Play never corrects the value of a move that a book forbids, and a search would be misled by it.
    #[inline]
    fn learn_from_hint(&self, hint: &Hint, own: &BestPush, hinted: &BestPush) {
        if own.direction != hinted.direction {
            let worth = hint.chances[own.direction as usize]
                .map_or(WORTH_OF_A_LACKING_MOVE, |chance| chance / hint.best());
            self.learner.correct(own, worth as f32 * hinted.value as f32);
        }
    }

    /// Learns from a board's best push, and plays it. Returns whether the episode goes on.
    #[inline]
    fn step(&mut self, episode: &mut Episode<B>, best: Option<BestPush>, cost: f32, max_moves: u64) -> bool {
        // 1. Learn what the last afterstate was worth.
        if let Some(sum) = episode.sum_before_spawn {
            self.notes.note_move(sum, best.is_none());
            self.learner.learn_from(
                &mut episode.trace,
                best.as_ref(),
                self.lesson.rewards[step_of(sum)] - cost,
            );
        }

        // 2. Note the end of its pass through a pool, and the board on which it enters the next.
        let pool = pool_of(episode.sum);
        if best.is_none() || pool > episode.pool {
            self.notes.note_pass(episode.pool, best.is_none());
            episode.pool = pool;
            if best.is_some() && self.games.starts.is_empty() {
                self.notes.note_arrival(pool, episode.board.nibbles());
            }
        }

        // 3. An episode that is cut off has lost nothing, since the value of its last board stands for the rest.
        let is_cut_off = pool >= episode.last_pool || self.totals.moves >= max_moves;
        let Some(best) = best.filter(|_| !is_cut_off) else {
            self.learner.finish(&mut episode.trace);
            return false;
        };

        // 4. Play the move.
        self.learner.advance(&mut episode.trace, &best);
        episode.board = self.games.next_board(episode.board, &best, &mut episode.spawns);
        episode.sum_before_spawn = Some(episode.sum);
        let spawn = episode.board.nibbles().to_bits() ^ best.after.to_bits();
        episode.sum += 2 << (spawn.trailing_zeros() % 4);
        self.totals.moves += 1;
        self.totals.score += u64::from(best.points);
        !episode.board.is_at_its_limit()
    }
}
