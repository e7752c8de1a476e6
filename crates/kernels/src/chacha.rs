//! ChaCha8 with one stream in each lane.

use arena2048_core::Key;

use crate::backend::Backend;
use crate::kernel::Kernel;
use crate::vector::{MAX_LANES, Vector, Words};

/// The words in one block of a stream.
pub const BLOCK_WORDS: usize = 16;

const DOUBLE_ROUNDS: usize = 4;
/// Each step of a round waits for the one before, so this many blocks take their rounds in turn.
const AT_ONCE: usize = 2;

/// Where each lane is in its stream. These are the last four words of ChaCha's input: the 64-bit block
/// counter, and the 64-bit stream number.
pub struct Cursors<V>([Words<V>; 4]);

// Indexes into `Cursors`. The counter's upper word, at 1, stays zero.
const COUNTER_LOW: usize = 0;
const STREAM_LOW: usize = 2;
const STREAM_HIGH: usize = 3;

impl<V: Vector> Cursors<V> {
    #[inline(always)]
    pub fn new() -> Self {
        Self([Words::zero(); 4])
    }

    /// Puts a lane at the start of a stream.
    #[inline(always)]
    pub fn restart(&mut self, lane: usize, stream: u64) {
        self.0[COUNTER_LOW].set(lane, 0);
        self.0[STREAM_LOW].set(lane, stream as u32);
        self.0[STREAM_HIGH].set(lane, (stream >> 32) as u32);
    }

    /// Moves every lane to its next block. No 4x4 game is long enough to carry into the upper word.
    #[inline(always)]
    pub fn advance(&mut self) {
        for counters in &mut self.0[COUNTER_LOW].0 {
            *counters = counters.add_words(V::splat_words(1));
        }
    }

    /// Writes each lane's current block under a key.
    #[inline(always)]
    pub fn fill(&self, key: &[u32; 8], block: &mut [Words<V>]) {
        const CONSTANTS: [u32; 4] = [0x6170_7865, 0x3320_646e, 0x7962_2d32, 0x6b20_6574];
        // A vector holds the words of a quarter of the lanes.
        for first_part in (0..4).step_by(AT_ONCE) {
            let mut inputs = [[V::zero(); BLOCK_WORDS]; AT_ONCE];
            for (input, part) in inputs.iter_mut().zip(first_part..) {
                for i in 0..4 {
                    input[i] = V::splat_words(CONSTANTS[i]);
                    input[4 + i] = V::splat_words(key[i]);
                    input[8 + i] = V::splat_words(key[4 + i]);
                    input[12 + i] = self.0[i].0[part];
                }
            }
            let mut states = inputs;
            // Outside the loop, the first rounds' work on constants is done only once.
            double_round(&mut states);
            for _ in 1..DOUBLE_ROUNDS {
                double_round(&mut states);
            }
            for (part, (state, input)) in (first_part..).zip(states.iter().zip(&inputs)) {
                for i in 0..BLOCK_WORDS {
                    block[i].0[part] = state[i].add_words(input[i]);
                }
            }
        }
    }
}

/// The wrapping sum of the first blocks of the streams 0 to 63, which is 1,024 words for each of `blocks`.
/// It shows how fast playouts could be if they did nothing but draw their words.
pub fn random_words_checksum(backend: Backend, key: Key, blocks: usize) -> u32 {
    backend.run(Checksum { key, blocks })
}

struct Checksum {
    key: Key,
    blocks: usize,
}

impl Kernel for Checksum {
    type Output = u32;

    #[inline(always)]
    fn run<V: Vector>(self) -> u32 {
        let mut sums = V::zero();
        let mut block = [Words::zero(); BLOCK_WORDS];
        for first in (0..MAX_LANES).step_by(V::LANES) {
            let mut cursors = Cursors::<V>::new();
            for lane in 0..V::LANES {
                cursors.restart(lane, (first + lane) as u64);
            }
            for _ in 0..self.blocks {
                cursors.fill(&self.key.words(), &mut block);
                cursors.advance();
                for words in &block {
                    let [a, b, c, d] = words.0;
                    sums = sums.add_words(a.add_words(b).add_words(c.add_words(d)));
                }
            }
        }
        sums.bytes().as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).fold(0, u32::wrapping_add)
    }

    fn run_scalar(self) -> u32 {
        let mut sum = 0u32;
        for mut stream in (0..MAX_LANES as u64).map(|game| self.key.stream(game)) {
            for _ in 0..self.blocks * BLOCK_WORDS {
                sum = sum.wrapping_add(stream.word());
            }
        }
        sum
    }
}

#[inline(always)]
fn double_round<V: Vector>(states: &mut [[V; 16]; AT_ONCE]) {
    for state in &mut *states {
        quarter_round(state, [0, 4, 8, 12]);
        quarter_round(state, [1, 5, 9, 13]);
        quarter_round(state, [2, 6, 10, 14]);
        quarter_round(state, [3, 7, 11, 15]);
    }
    for state in states {
        quarter_round(state, [0, 5, 10, 15]);
        quarter_round(state, [1, 6, 11, 12]);
        quarter_round(state, [2, 7, 8, 13]);
        quarter_round(state, [3, 4, 9, 14]);
    }
}

#[inline(always)]
fn quarter_round<V: Vector>(x: &mut [V; 16], [a, b, c, d]: [usize; 4]) {
    x[a] = x[a].add_words(x[b]);
    x[d] = x[d].xor(x[a]).rotate_words::<16, 16>();
    x[c] = x[c].add_words(x[d]);
    x[b] = x[b].xor(x[c]).rotate_words::<12, 20>();
    x[a] = x[a].add_words(x[b]);
    x[d] = x[d].xor(x[a]).rotate_words::<8, 24>();
    x[c] = x[c].add_words(x[d]);
    x[b] = x[b].xor(x[c]).rotate_words::<7, 25>();
}
