//! Playouts with one game in each lane.
//!
//! Lanes run in blocks of sixteen steps, which is one ChaCha block of each game's streams. Between
//! blocks, a lane whose game has ended reports it and starts the next game.

use arena2048_core::Move;

use super::{Finished, MAX_OPENING_SPAWNS, Playouts, Start};
use crate::boards::{Boards, NO_MOVE};
use crate::chacha::{BLOCK_WORDS, Cursors};
use crate::points::MAX_COUNTED_CODE;
use crate::policy::{Policy, PolicyTables};
use crate::vector::{MAX_LANES, Vector, Words};

const STEPS: usize = BLOCK_WORDS;

#[inline(always)]
pub fn play<V: Vector, const STOPS: bool>(
    settings: &Playouts,
    mut starts: impl Iterator<Item = Start>,
    mut finish: impl FnMut(Finished<'_>),
) {
    let mut lanes = Lanes::<V>::new(settings);
    // Sets of lanes, one bit each. A busy lane holds a game that has not been reported. A free lane can
    // take a new game, so a lane whose game has just ended is both.
    let mut busy = 0u64;
    let mut free = u64::MAX >> (64 - V::LANES);
    loop {
        while free != 0 {
            let lane = free.trailing_zeros() as usize;
            free &= free - 1;
            if busy >> lane & 1 == 1 {
                finish(lanes.finished(lane));
                busy ^= 1 << lane;
            }
            if let Some(start) = starts.next() {
                lanes.start(lane, &start);
                busy |= 1 << lane;
            }
        }
        if busy == 0 {
            return;
        }
        free = lanes.play_block::<STOPS>() & busy;
    }
}

/// The games in play, one in each lane.
struct Lanes<'a, V> {
    settings: &'a Playouts,
    policy: PolicyTables,
    boards: Boards<V>,
    /// Each game's first board. Games often share one, and then a lane's need not be set again.
    start_boards: Boards<V>,
    /// The same boards by lane, which are quicker to compare.
    start_codes: [[u8; 16]; MAX_LANES],
    cursors: Cursors<V>,
    spawn_words: [Words<V>; STEPS],
    /// The opening spawns use no word of the agent's stream, so it lags the spawn stream. The
    /// first entries keep the end of its last block.
    agent_words: [Words<V>; MAX_OPENING_SPAWNS + STEPS],
    last_moves: V,
    /// 1 in a lane whose game starts with the next block.
    is_new: V,
    /// Over 0 in a lane whose game has made the stop code.
    reached: V,
    games: [u64; MAX_LANES],
    /// The [`implied_score`] of each game's first board.
    start_scores: [u64; MAX_LANES],
    move_counts: [u32; MAX_LANES],
    spawned_fours: [u32; MAX_LANES],
    actions: Vec<Vec<Move>>,
}

impl<'a, V: Vector> Lanes<'a, V> {
    #[inline(always)]
    fn new(settings: &'a Playouts) -> Self {
        Self {
            settings,
            policy: PolicyTables::new(settings.policy),
            boards: Boards::empty(),
            start_boards: Boards::empty(),
            start_codes: [[0; 16]; _],
            cursors: Cursors::new(),
            spawn_words: [Words::zero(); _],
            agent_words: [Words::zero(); _],
            last_moves: V::zero(),
            is_new: V::zero(),
            reached: V::zero(),
            games: [0; _],
            start_scores: [0; _],
            move_counts: [0; _],
            spawned_fours: [0; _],
            actions: vec![Vec::new(); V::LANES],
        }
    }

    #[inline(always)]
    fn start(&mut self, lane: usize, start: &Start) {
        if self.start_codes[lane] != start.codes {
            self.start_codes[lane] = start.codes;
            self.start_boards.set(lane, &start.codes);
            self.start_scores[lane] = implied_score(&start.codes);
        }
        self.cursors.restart(lane, start.game);
        self.last_moves.bytes_mut()[lane] = self.policy.move_before_start();
        self.is_new.bytes_mut()[lane] = 1;
        self.reached.bytes_mut()[lane] = 0;
        self.games[lane] = start.game;
        self.move_counts[lane] = 0;
        self.spawned_fours[lane] = 0;
        self.actions[lane].clear();
    }

    #[inline(always)]
    fn finished(&self, lane: usize) -> Finished<'_> {
        let codes = self.boards.get(lane);
        // The implied score counts 4 points for every 4, but a spawned 4 scored none.
        let score = implied_score(&codes) - self.start_scores[lane] - 4 * u64::from(self.spawned_fours[lane]);
        let moves = self.move_counts[lane].into();
        let is_reached = self.reached.bytes()[lane] != 0;
        Finished { game: self.games[lane], codes, score, moves, is_reached, actions: &self.actions[lane] }
    }

    /// Plays sixteen steps, and returns the lanes whose game has ended.
    #[inline(always)]
    fn play_block<const STOPS: bool>(&mut self) -> u64 {
        let Playouts { opening_spawns, max_moves, keep_moves, chances, .. } = *self.settings;
        let stop_code = V::splat(self.settings.stop_code.unwrap_or(u8::MAX));

        // 1. Draw the block's random words.
        self.cursors.fill(&self.settings.spawn_key.words(), &mut self.spawn_words);
        if self.settings.policy == Policy::Random {
            self.agent_words.copy_within(STEPS.., 0);
            self.cursors.fill(&self.settings.agent_key.words(), &mut self.agent_words[MAX_OPENING_SPAWNS..]);
        }
        self.cursors.advance();

        // 2. Find how many moves each lane may make in this block.
        let mut allowed = V::zero();
        let limit = u32::try_from(max_moves).unwrap_or(u32::MAX);
        for (allowed, moves) in allowed.bytes_mut().iter_mut().zip(&self.move_counts) {
            *allowed = (limit - moves).min(STEPS as u32) as u8;
        }
        let is_near_limit = V::bits(allowed.equals(V::splat(STEPS as u8))).count_ones() as usize != V::LANES;

        // 3. Play. A new game spends its first steps on the opening spawns, and makes no move in them.
        let mut boards = self.boards;
        boards.restore(self.is_new.equals(V::splat(1)), &self.start_boards);
        let mut played = V::zero();
        let mut fours = V::zero();
        let mut stopped = V::zero().is_zero();
        let mut history = [V::zero(); STEPS];
        for (step, recorded) in history.iter_mut().enumerate() {
            let is_opening = V::splat(u8::from(step < opening_spawns)).and(self.is_new).equals(V::splat(1));
            let mut legal = boards.legal_moves().clear(is_opening).clear(played.equals(allowed));
            if STOPS {
                legal = legal.keep(self.reached.is_zero());
            }
            let words = &self.agent_words[MAX_OPENING_SPAWNS + step - opening_spawns];
            let moves = self.policy.choose(&boards, legal, self.last_moves, words);
            stopped = moves.equals(V::splat(NO_MOVE));
            // A stopped lane is pushed left all the same. That leaves a dead board as it is, but a board that
            // waits for an opening spawn or is at a limit has to be restored.
            if STOPS || is_near_limit || step < opening_spawns {
                let before = boards;
                let made = boards.push_and_count::<STOPS>(moves, stop_code);
                boards.restore(stopped, &before);
                self.reached = self.reached.or(made.clear(stopped));
            } else {
                boards.push(moves);
            }
            let codes = boards.spawn(&self.spawn_words[step], V::except(stopped, is_opening), chances);
            fours = fours.increment(codes.equals(V::splat(2)));
            played = played.add(V::splat(1).clear(stopped));
            self.last_moves = moves.replace(stopped, self.last_moves);
            *recorded = moves;
        }
        self.boards = boards;
        self.is_new = V::zero();

        // 4. Add the block to each game's totals.
        for lane in 0..V::LANES {
            self.move_counts[lane] += u32::from(played.bytes()[lane]);
            self.spawned_fours[lane] += u32::from(fours.bytes()[lane]);
        }
        if keep_moves {
            for (lane, actions) in self.actions.iter_mut().enumerate() {
                // `NO_MOVE` lies past the end of `Move::ALL`, so steps without a move drop out.
                let numbers = history.iter().map(|moves| usize::from(moves.bytes()[lane]));
                actions.extend(numbers.filter_map(|number| Move::ALL.get(number)));
            }
        }
        V::bits(stopped)
    }
}

/// The points that building these tiles out of 2s would score. A game's score follows from this for its
/// first and last board, so the lanes keep no running score.
#[inline(always)]
fn implied_score(codes: &[u8; 16]) -> u64 {
    const TILE_SCORES: [u32; 256] = {
        let mut scores = [0; 256];
        let mut code = 1;
        while code <= MAX_COUNTED_CODE as usize + 1 {
            scores[code] = (code as u32 - 1) << code;
            code += 1;
        }
        scores
    };
    let mut sum = 0;
    for &code in codes {
        sum += TILE_SCORES[usize::from(code)];
    }
    sum.into()
}
