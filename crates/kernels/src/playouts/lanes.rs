//! The games that one vector has room for, one in each lane.
//!
//! Lanes run in blocks of sixteen steps, which is one ChaCha block of each game's streams. Between
//! blocks, a lane whose game has ended reports it and starts the next game.

use arena2048_core::Move;

use super::{Finished, MAX_OPENING_SPAWNS, Playouts, Start};
use crate::boards::{Boards, NO_MOVE, Spawns};
use crate::chacha::{BLOCK_WORDS, Cursors};
use crate::points::MAX_COUNTED_CODE;
use crate::policy::{Policy, PolicyTables};
use crate::vector::{MAX_LANES, Vector, Words};

pub const STEPS: usize = BLOCK_WORDS;

pub struct Lanes<'a, V> {
    settings: &'a Playouts,
    policy: PolicyTables,
    pub boards: Boards<V>,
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
    /// A bit for each lane whose game has not been reported.
    busy: u64,
    block: Block<V>,
}

/// The block that is under way.
struct Block<V> {
    /// The moves that each lane may make in it, has made, and the 4s that have spawned.
    allowed: V,
    played: V,
    fours: V,
    /// By step.
    moves: [V; STEPS],
}

impl<'a, V: Vector> Lanes<'a, V> {
    #[inline(always)]
    pub fn new(settings: &'a Playouts) -> Self {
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
            busy: 0,
            block: Block {
                allowed: V::zero(),
                played: V::zero(),
                fours: V::zero(),
                moves: [V::splat(NO_MOVE); _],
            },
        }
    }

    #[inline(always)]
    pub fn is_busy(&self) -> bool {
        self.busy != 0
    }

    /// Reports the games that have ended, and starts others in the free lanes.
    #[inline(always)]
    pub fn refill(
        &mut self,
        starts: &mut impl Iterator<Item = Start>,
        finish: &mut impl FnMut(Finished<'_>),
    ) {
        let mut free = V::bits(self.block.moves[STEPS - 1].equals(V::splat(NO_MOVE)));
        let boards = self.boards.by_lane();
        while free != 0 {
            let lane = free.trailing_zeros() as usize;
            free &= free - 1;
            if self.busy >> lane & 1 == 1 {
                finish(self.finished(lane, boards.get(lane)));
                self.busy ^= 1 << lane;
            }
            if let Some(start) = starts.next() {
                self.start(lane, &start);
                self.busy |= 1 << lane;
            }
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
    fn finished(&self, lane: usize, codes: [u8; 16]) -> Finished<'_> {
        // The implied score counts 4 points for every 4, but a spawned 4 scored none.
        let score = implied_score(&codes) - self.start_scores[lane] - 4 * u64::from(self.spawned_fours[lane]);
        let moves = self.move_counts[lane].into();
        let is_reached = self.reached.bytes()[lane] != 0;
        Finished { game: self.games[lane], codes, score, moves, is_reached, actions: &self.actions[lane] }
    }

    /// Sets up the new games' boards, and draws the block's random words.
    #[inline(always)]
    pub fn begin_block(&mut self) {
        self.boards.restore(self.is_new.equals(V::splat(1)), &self.start_boards);
        self.cursors.fill(&self.settings.spawn_key.words(), &mut self.spawn_words);
        if self.settings.policy == Policy::Random {
            self.agent_words.copy_within(STEPS.., 0);
            self.cursors.fill(&self.settings.agent_key.words(), &mut self.agent_words[MAX_OPENING_SPAWNS..]);
        }
        self.cursors.advance();

        let limit = u32::try_from(self.settings.max_moves).unwrap_or(u32::MAX);
        for (allowed, moves) in self.block.allowed.bytes_mut().iter_mut().zip(&self.move_counts) {
            *allowed = (limit - moves).min(STEPS as u32) as u8;
        }
        (self.block.played, self.block.fours) = (V::zero(), V::zero());
    }

    /// The first steps of the block, in which a lane may have no move although it is not dead. A lane
    /// without a move is pushed all the same, so in these steps its board has to be restored.
    #[inline(always)]
    fn steps_with_waits(&self) -> usize {
        let is_near_limit = !V::all(self.block.allowed.equals(V::splat(STEPS as u8)));
        if is_near_limit { STEPS } else { self.settings.opening_spawns }
    }

    /// Plays the block on boards of a byte a cell.
    #[inline(always)]
    pub fn play_block<const STOPS: bool>(&mut self) {
        let stop_code = V::splat(self.settings.stop_code.unwrap_or(u8::MAX));
        let steps_with_waits = self.steps_with_waits();
        let mut boards = self.boards;
        for step in 0..STEPS {
            let mut legal = boards.legal_moves();
            if STOPS {
                legal = legal.keep(self.reached.is_zero());
            }
            let moves = self.choose(step, self.policy.candidates(&boards, legal));
            if STOPS || step < steps_with_waits {
                let (before, stopped) = (boards, moves.equals(V::splat(NO_MOVE)));
                let made = boards.push_and_count::<STOPS>(moves, stop_code);
                boards.restore(stopped, &before);
                self.reached = self.reached.or(made.clear(stopped));
            } else {
                boards.push(moves);
            }
            boards.spawn(self.draw_spawns(step, boards.empty_counts()));
        }
        self.boards = boards;
    }

    /// A new game spends its first steps on the opening spawns, and makes no move in them.
    #[inline(always)]
    fn is_opening(&self, step: usize) -> V::Mask {
        V::splat(u8::from(step < self.settings.opening_spawns)).and(self.is_new).equals(V::splat(1))
    }

    /// Each lane's move in this step, from its set of candidates.
    #[inline(always)]
    pub fn choose(&mut self, step: usize, candidates: V) -> V {
        let candidates =
            candidates.clear(self.is_opening(step)).clear(self.block.played.equals(self.block.allowed));
        let words = &self.agent_words[MAX_OPENING_SPAWNS + step - self.settings.opening_spawns];
        let moves = self.policy.choose(candidates, self.last_moves, words);
        let stopped = moves.equals(V::splat(NO_MOVE));
        // Only `NO_MOVE` has bit 2.
        self.block.played = self.block.played.add(moves.shift_words_right::<2>().not().and(V::splat(1)));
        self.last_moves = moves.replace(stopped, self.last_moves);
        self.block.moves[step] = moves;
        moves
    }

    /// The spawns that follow this step's moves.
    #[inline(always)]
    pub fn draw_spawns(&mut self, step: usize, empty_counts: V) -> Spawns<V> {
        let idle = V::except(self.block.moves[step].equals(V::splat(NO_MOVE)), self.is_opening(step));
        let spawns = Spawns::draw(&self.spawn_words[step], empty_counts, idle, self.settings.chances);
        self.block.fours = self.block.fours.add(spawns.codes.saturating_sub(V::splat(1)));
        spawns
    }

    /// Adds the block to each game's totals.
    #[inline(always)]
    pub fn end_block(&mut self) {
        self.is_new = V::zero();
        let Block { played, fours, .. } = self.block;
        for (totals, counts) in [(&mut self.move_counts, played), (&mut self.spawned_fours, fours)] {
            for (total, &count) in totals.iter_mut().zip(counts.bytes()) {
                *total += u32::from(count);
            }
        }
        if self.settings.keep_moves {
            for (lane, actions) in self.actions.iter_mut().enumerate() {
                // `NO_MOVE` lies past the end of `Move::ALL`, so steps without a move drop out.
                let numbers = self.block.moves.iter().map(|moves| usize::from(moves.bytes()[lane]));
                actions.extend(numbers.filter_map(|number| Move::ALL.get(number)));
            }
        }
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
