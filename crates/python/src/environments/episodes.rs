//! What makes episodes of games: their order, illegal actions, truncation, and the reset after an end.

use arena2048_core::{Board, Key, Move, Position, Purpose, Setup, Stream, first_board, has_merged_into};
use arena2048_kernels::{Backend, Steps};
use arena2048_runner::StartBoards;
use serde::{Deserialize, Serialize};

use super::games::Games;

/// For each set of moves as bits, whether each move is in it.
const MASKS: [[bool; 4]; 16] = {
    let mut masks = [[false; 4]; 16];
    let mut bit = 0;
    while bit < 64 {
        masks[bit / 4][bit % 4] = (bit / 4) >> (bit % 4) & 1 == 1;
        bit += 1;
    }
    masks
};

/// When an episode ends before its game does.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Limits {
    /// Illegal actions in a row.
    pub max_illegal: u32,
    pub max_episode_steps: Option<u32>,
    /// The tile whose merge terminates it.
    #[serde(default)]
    pub stop_at: Option<u64>,
}

/// The games that one environment plays: those of `seed` with the indexes `next`, `next + stride`, ...
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Sequence {
    pub seed: u64,
    pub next: u64,
    pub stride: u64,
}

/// Each vector has an entry for each environment.
pub struct Episodes {
    /// The boards that the games start from, by their indexes.
    pub starts: Option<StartBoards>,
    pub games: Games,
    pub limits: Limits,
    pub sequences: Vec<Sequence>,
    pub scores: Vec<f64>,
    pub steps: Vec<u32>,
    /// Illegal actions in a row.
    pub streaks: Vec<u32>,
    pub ended: Vec<bool>,
    /// For [`Episodes::random_actions`] alone.
    pub choices: Stream,
    pub seed_of_choices: u64,
}

/// What came of a step in each environment.
pub struct Step {
    pub rewards: Vec<f64>,
    pub terminated: Vec<bool>,
    pub truncated: Vec<bool>,
    pub illegal: Vec<bool>,
    /// If there is a tile to stop at.
    pub reached: Option<Vec<bool>>,
}

impl Episodes {
    /// No game is started yet.
    pub fn new(
        setup: Setup,
        starts: Option<StartBoards>,
        count: usize,
        limits: Limits,
        backend: Backend,
    ) -> Self {
        Self {
            starts,
            games: Games::new(setup, count, backend),
            limits,
            sequences: vec![Sequence::default(); count],
            scores: vec![0.0; count],
            steps: vec![0; count],
            streaks: vec![0; count],
            ended: vec![false; count],
            choices: Key::new(0, Purpose::Agent).stream(0),
            seed_of_choices: 0,
        }
    }

    pub fn count(&self) -> usize {
        self.sequences.len()
    }

    /// Deals the games of one seed out to the environments in turn.
    pub fn share_seed(&mut self, seed: u64) {
        let stride = self.count() as u64;
        self.sequences = (0..stride).map(|next| Sequence { seed, next, stride }).collect();
        self.seed_choices(seed, 0);
    }

    /// Gives each environment that has a seed here all the games of it.
    pub fn own_seeds(&mut self, seeds: &[Option<u64>]) {
        for (sequence, seed) in self.sequences.iter_mut().zip(seeds) {
            *sequence = seed.map_or(*sequence, |seed| Sequence { seed, next: 0, stride: 1 });
        }
        if let Some(&first) = seeds.iter().flatten().next() {
            self.seed_choices(first, 0);
        }
    }

    pub fn seed_choices(&mut self, seed: u64, words_drawn: u64) {
        self.choices = Key::new(seed, Purpose::Agent).stream_after(u64::MAX, words_drawn);
        self.seed_of_choices = seed;
    }

    /// Starts an environment's next game, from this board if there is one.
    pub fn next_game(&mut self, place: usize, start: Option<&Position>) {
        let sequence = &mut self.sequences[place];
        let mut spawns = Key::new(sequence.seed, Purpose::Spawns).stream(sequence.next);
        let start = start.copied().or_else(|| Some(self.starts.as_ref()?.board_of(sequence.next)));
        sequence.next += sequence.stride;
        let board = start.unwrap_or_else(|| first_board(&self.games.setup, &mut spawns));
        self.games.set(place, &board, spawns);
        self.scores[place] = 0.0;
        self.steps[place] = 0;
        self.streaks[place] = 0;
        self.ended[place] = false;
    }

    /// Takes one action from 0 to 3 in each environment.
    pub fn step(&mut self, mut moves: Vec<u8>) -> Step {
        let mut illegal = vec![false; moves.len()];
        for (((number, illegal), &legal), &ended) in
            moves.iter_mut().zip(&mut illegal).zip(&self.games.legal).zip(&self.ended)
        {
            // This is `1 << number`, in a form that SSE2 can vectorize.
            let bit = u8::from(*number == 0)
                | u8::from(*number == 1) << 1
                | u8::from(*number == 2) << 2
                | u8::from(*number == 3) << 3;
            *illegal = (legal & bit == 0) & !ended;
            *number = if *illegal | ended { Steps::STAY } else { *number };
        }
        let before = self.limits.stop_at.map(|tile| (tile, self.games.codes.clone()));
        let rewards = self.games.step(&moves);
        let reached = before.map(|(tile, before)| self.have_made(tile, &before, &moves, &rewards));
        self.scores.iter_mut().zip(&rewards).for_each(|(score, reward)| *score += reward);
        self.steps.iter_mut().for_each(|steps| *steps = steps.wrapping_add(1));
        for (streak, &is_illegal) in self.streaks.iter_mut().zip(&illegal) {
            *streak = if is_illegal { *streak + 1 } else { 0 };
        }
        for place in 0..moves.len() {
            if self.ended[place] {
                self.next_game(place, None);
            }
        }

        let Limits { max_illegal, max_episode_steps, .. } = self.limits;
        let mut terminated: Vec<bool> = self.games.legal.iter().map(|&legal| legal == 0).collect();
        terminated
            .iter_mut()
            .zip(reached.iter().flatten())
            .for_each(|(terminated, reached)| *terminated |= reached);
        let mut truncated: Vec<bool> = self.streaks.iter().map(|&streak| streak >= max_illegal).collect();
        if let Some(most) = max_episode_steps {
            truncated.iter_mut().zip(&self.steps).for_each(|(truncated, &steps)| *truncated |= steps >= most);
        }
        self.ended =
            terminated.iter().zip(&truncated).map(|(terminated, truncated)| terminated | truncated).collect();
        Step { rewards, terminated, truncated, illegal, reached }
    }

    /// For each environment, whether its move on the board in `before` has merged two tiles into this one.
    fn have_made(&self, tile: u64, before: &[u8], moves: &[u8], rewards: &[f64]) -> Vec<bool> {
        let code = self.games.setup.rules().code(tile).unwrap_or(u8::MAX);
        let has_made = |((codes, &number), &reward): ((&[u8], &u8), &f64)| {
            // A merge scores the tile that it makes, so most moves need no closer look.
            reward >= tile as f64 && {
                let board = self.games.board_of(codes);
                has_merged_into(&board, &board.pushed(Move::ALL[usize::from(number)]).after, code)
            }
        };
        before.chunks(self.games.setup.size().cells()).zip(moves).zip(rewards).map(has_made).collect()
    }

    /// Whether each move is legal.
    pub fn masks(&self) -> Vec<[bool; 4]> {
        self.games.legal.iter().map(|&bits| MASKS[usize::from(bits & 15)]).collect()
    }

    /// A legal action for each environment that has one.
    pub fn random_actions(&mut self) -> Vec<u8> {
        // Twelve slots share out evenly among one to four moves.
        let slots = MASKS.map(|mask| {
            let mut legal = (0..4u8).filter(|&number| mask[usize::from(number)]).cycle();
            [(); 12].map(|()| legal.next().unwrap_or(0))
        });
        let pick = |&bits: &u8| slots[usize::from(bits & 15)][self.choices.below(12) as usize];
        self.games.legal.iter().map(pick).collect()
    }
}
