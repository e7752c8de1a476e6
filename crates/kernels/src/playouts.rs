//! Whole 4x4 games, one in each lane.
//!
//! Lanes run in blocks of sixteen steps, which is one ChaCha block of each game's streams. Between
//! blocks, a lane whose game has ended hands it over and takes the next.

use arena2048_core::{Bitboard, Board, Key, Move, Position};

use crate::backend::Backend;
use crate::boards::{Boards, NO_MOVE};
use crate::chacha::{BLOCK_WORDS, Cursors};
use crate::policy::{Chooser, MAX_COUNTED_CODE, Policy};
use crate::vector::{Kernel, MAX_LANES, Vector, Words};

const STEPS: usize = BLOCK_WORDS;
const MAX_OPENING_SPAWNS: usize = 2;

/// How to play a batch of games.
#[derive(Clone, Copy, Debug)]
pub struct Playouts {
    /// Who plays.
    pub policy: Policy,
    /// The key of the spawn streams.
    pub spawn_key: Key,
    /// The key of the agent's streams.
    pub agent_key: Key,
    /// The spawns before the first move: 0, 1 or 2. Each start must have room for them.
    pub opening_spawns: usize,
    /// A game ends after this many moves.
    pub max_moves: u64,
    /// Whether to fill [`Finished::actions`].
    pub keep_moves: bool,
}

/// A game to play.
#[derive(Clone, Copy, Debug, Default)]
pub struct Start {
    /// The number of its streams.
    pub game: u64,
    /// Its board, with no code over [`Playouts::MAX_START_CODE`].
    pub codes: [u8; 16],
}

/// A game that has ended.
#[derive(Clone, Copy, Debug)]
pub struct Finished<'a> {
    /// The number of its streams.
    pub game: u64,
    /// Its last board.
    pub codes: [u8; 16],
    /// Its points.
    pub score: u64,
    /// Its length.
    pub moves: u64,
    /// Its moves, if they were kept.
    pub actions: &'a [Move],
}

impl Playouts {
    /// Sixteen tiles of this code merge into the largest that the lanes can count.
    pub const MAX_START_CODE: u8 = MAX_COUNTED_CODE - 4;

    /// A board's codes, if the lanes can play from it and are faster than playing move by move.
    /// The portable lanes are not: they are the twin that the tests hold the others to.
    pub fn codes_of(board: &Position, backend: Backend) -> Option<[u8; 16]> {
        let is_usual = Bitboard::suits(board.rules(), board.size());
        let fits =
            is_usual && backend != Backend::SCALAR && board.codes().all(|code| code <= Self::MAX_START_CODE);
        fits.then(|| std::array::from_fn(|cell| board.code(cell)))
    }

    /// Plays every game, and hands each over when it ends: not in the order of `starts`.
    pub fn play(
        &self,
        backend: Backend,
        starts: impl Iterator<Item = Start>,
        finish: impl FnMut(Finished<'_>),
    ) {
        assert!(self.opening_spawns <= MAX_OPENING_SPAWNS);
        backend.run(Batch { settings: self, starts, finish });
    }
}

struct Batch<'a, I, F> {
    settings: &'a Playouts,
    starts: I,
    finish: F,
}

impl<I: Iterator<Item = Start>, F: FnMut(Finished<'_>)> Kernel for Batch<'_, I, F> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(mut self) {
        let mut lanes = Lanes::<V>::new(self.settings);
        let (mut busy, mut free) = (0u64, u64::MAX >> (64 - V::LANES));
        loop {
            while free != 0 {
                let lane = free.trailing_zeros() as usize;
                free &= free - 1;
                if busy >> lane & 1 == 1 {
                    (self.finish)(lanes.finished(lane));
                    busy ^= 1 << lane;
                }
                if let Some(start) = self.starts.next() {
                    lanes.start(lane, &start);
                    busy |= 1 << lane;
                }
            }
            if busy == 0 {
                return;
            }
            free = lanes.play_block() & busy;
        }
    }
}

struct Lanes<'a, V> {
    settings: &'a Playouts,
    chooser: Chooser,
    boards: Boards<V>,
    cursors: Cursors<V>,
    spawn_words: [Words<V>; STEPS],
    /// The opening spawns use no word of the agent's stream, so it lags the spawn stream. The
    /// first entries keep the end of its last block.
    agent_words: [Words<V>; MAX_OPENING_SPAWNS + STEPS],
    last_moves: V,
    /// 1 in a lane whose game starts with the next block.
    fresh: V,
    games: [u64; MAX_LANES],
    start_worths: [u64; MAX_LANES],
    moves: [u32; MAX_LANES],
    fours: [u32; MAX_LANES],
    actions: Vec<Vec<Move>>,
}

impl<'a, V: Vector> Lanes<'a, V> {
    #[inline(always)]
    fn new(settings: &'a Playouts) -> Self {
        Self {
            settings,
            chooser: Chooser::new(settings.policy),
            boards: Boards::empty(),
            cursors: Cursors::new(),
            spawn_words: [Words::zero(); _],
            agent_words: [Words::zero(); _],
            last_moves: V::zero(),
            fresh: V::zero(),
            games: [0; _],
            start_worths: [0; _],
            moves: [0; _],
            fours: [0; _],
            actions: vec![Vec::new(); V::LANES],
        }
    }

    #[inline(always)]
    fn start(&mut self, lane: usize, start: &Start) {
        self.boards.set(lane, &start.codes);
        self.cursors.restart(lane, start.game);
        self.last_moves.bytes_mut()[lane] = self.chooser.move_before_start();
        self.fresh.bytes_mut()[lane] = 1;
        self.games[lane] = start.game;
        self.start_worths[lane] = worth(&start.codes);
        (self.moves[lane], self.fours[lane]) = (0, 0);
        self.actions[lane].clear();
    }

    #[inline(always)]
    fn finished(&self, lane: usize) -> Finished<'_> {
        let codes = self.boards.get(lane);
        // A spawned 4 is the one tile whose worth was never scored.
        let score = worth(&codes) - self.start_worths[lane] - 4 * u64::from(self.fours[lane]);
        let moves = self.moves[lane].into();
        Finished { game: self.games[lane], codes, score, moves, actions: &self.actions[lane] }
    }

    /// Plays sixteen steps, and returns the lanes whose game has ended.
    #[inline(always)]
    fn play_block(&mut self) -> u64 {
        let Playouts { opening_spawns, max_moves, keep_moves, .. } = *self.settings;
        self.cursors.fill(&self.settings.spawn_key.words(), &mut self.spawn_words);
        if self.settings.policy == Policy::Random {
            self.agent_words.copy_within(STEPS.., 0);
            self.cursors.fill(&self.settings.agent_key.words(), &mut self.agent_words[MAX_OPENING_SPAWNS..]);
        }
        self.cursors.advance();

        let mut allowed = V::zero();
        let limit = u32::try_from(max_moves).unwrap_or(u32::MAX);
        for (allowed, moves) in allowed.bytes_mut().iter_mut().zip(&self.moves) {
            *allowed = (limit - moves).min(STEPS as u32) as u8;
        }
        let limited = V::bits(allowed.equals(V::splat(STEPS as u8))).count_ones() as usize != V::LANES;

        let mut boards = self.boards;
        let (mut played, mut fours, mut stopped) = (V::zero(), V::zero(), V::zero().is_zero());
        let mut history = [V::zero(); STEPS];
        for (step, recorded) in history.iter_mut().enumerate() {
            let opening = V::splat(u8::from(step < opening_spawns)).and(self.fresh).equals(V::splat(1));
            let legal = boards.legal_moves().clear(opening).clear(played.equals(allowed));
            let words = &self.agent_words[MAX_OPENING_SPAWNS + step - opening_spawns];
            let moves = self.chooser.choose(&boards, legal, self.last_moves, words);
            stopped = moves.equals(V::splat(NO_MOVE));
            // A stuck board survives a push. One that waits, for a spawn or at the limit, may not.
            if limited || step < opening_spawns {
                let before = boards;
                boards.push(moves);
                boards.restore(stopped, &before);
            } else {
                boards.push(moves);
            }
            let codes = boards.spawn(&self.spawn_words[step], V::except(stopped, opening));
            fours = fours.increment(codes.equals(V::splat(2)));
            played = played.add(V::splat(1).clear(stopped));
            self.last_moves = moves.replace(stopped, self.last_moves);
            *recorded = moves;
        }
        self.boards = boards;
        self.fresh = V::zero();

        for lane in 0..V::LANES {
            self.moves[lane] += u32::from(played.bytes()[lane]);
            self.fours[lane] += u32::from(fours.bytes()[lane]);
        }
        if keep_moves {
            for (lane, actions) in self.actions.iter_mut().enumerate() {
                actions.extend(
                    history.iter().filter_map(|moves| Move::ALL.get(usize::from(moves.bytes()[lane]))),
                );
            }
        }
        V::bits(stopped)
    }
}

/// The points that building these tiles out of 2s scores. So a game needs no running score.
#[inline(always)]
fn worth(codes: &[u8; 16]) -> u64 {
    const WORTHS: [u32; 256] = {
        let (mut worths, mut code) = ([0; 256], 1);
        while code <= MAX_COUNTED_CODE as usize + 1 {
            worths[code] = (code as u32 - 1) << code;
            code += 1;
        }
        worths
    };
    let mut sum = 0;
    for &code in codes {
        sum += WORTHS[usize::from(code)];
    }
    sum.into()
}
