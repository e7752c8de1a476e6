use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// What a stream's words are used for. Training has streams of its own, so that no agent is judged
/// on games that it learned from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// The spawns of a game.
    Spawns,
    /// An agent's own randomness.
    Agent,
    /// The spawns of a game of training or tuning.
    TrainingSpawns,
    /// An agent's own randomness in training or tuning.
    TrainingAgent,
}

/// The ChaCha8 key of the seed contract.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key([u8; 32]);

impl Key {
    /// The seed in bytes 0 to 7, the purpose in byte 8, and zeros.
    pub fn new(seed: u64, purpose: Purpose) -> Self {
        let mut bytes = [0; 32];
        bytes[..8].copy_from_slice(&seed.to_le_bytes());
        bytes[8] = purpose as u8;
        Self(bytes)
    }

    /// The key as ChaCha's eight little-endian words.
    #[inline]
    pub fn words(self) -> [u32; 8] {
        let (words, _) = self.0.as_chunks();
        std::array::from_fn(|i| u32::from_le_bytes(words[i]))
    }

    /// The stream of the game with this index.
    ///
    /// ```
    /// # use arena2048_core::{Key, Purpose};
    /// let mut spawns = Key::new(42, Purpose::Spawns).stream(0);
    /// assert_eq!([spawns.word(), spawns.word(), spawns.word()], [428845191, 1495741553, 379451179]);
    /// ```
    pub fn stream(self, game: u64) -> Stream {
        let mut generator = ChaCha8Rng::from_seed(self.0);
        generator.set_stream(game);
        Stream(generator)
    }

    /// The same stream after this many words, as [`words_drawn`] counts them.
    pub fn stream_after(self, game: u64, words: u64) -> Stream {
        let mut stream = self.stream(game);
        stream.0.set_word_pos(words.into());
        stream
    }
}

/// The random words of one game, for one purpose.
#[derive(Clone, Debug)]
pub struct Stream(ChaCha8Rng);

impl Stream {
    /// The next word.
    #[inline]
    pub fn word(&mut self) -> u32 {
        self.0.next_u32()
    }

    /// A number under `bound`, from the next word.
    #[inline]
    pub fn below(&mut self, bound: u32) -> u32 {
        scale(self.word(), bound)
    }
}

/// How many words a stream has given.
pub fn words_drawn(stream: &Stream) -> u64 {
    stream.0.get_word_pos() as u64
}

/// Maps a word to a number under `bound`.
#[inline]
pub(crate) fn scale(word: u32, bound: u32) -> u32 {
    ((u64::from(word) * u64::from(bound)) >> 32) as u32
}
