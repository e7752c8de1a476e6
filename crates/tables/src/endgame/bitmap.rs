//! Sets of boards' numbers, which also give each member's place in the set.
//!
//! Only about a tenth of a layer's boards can come about, and they lie in clusters. So a set keeps
//! only the words of its bitmap that are not 0, and a second bitmap, its *summary*, says which those are.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use arena2048_core::Result;
use arena2048_kernels::Mapped;

/// Sixty-four bits of a bitmap, and how many bits are set before them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, packed(4))]
pub struct Word {
    pub bits: u64,
    pub before: u32,
}

pub const WORD_BYTES: usize = 12;

impl Word {
    #[inline]
    pub fn from_bytes([bits @ .., a, b, c, d]: [u8; WORD_BYTES]) -> Self {
        Self { bits: u64::from_le_bytes(bits), before: u32::from_le_bytes([a, b, c, d]) }
    }

    #[inline]
    fn to_bytes(self) -> [u8; WORD_BYTES] {
        bytemuck::cast([self.bits as u32, (self.bits >> 32) as u32, self.before].map(u32::to_le_bytes))
    }

    /// Whether bit `number % 64` is set.
    #[inline(always)]
    pub fn has(self, number: u32) -> bool {
        self.bits >> (number % 64) & 1 == 1
    }

    /// How many bits of the whole bitmap are set before bit `number % 64` of this word.
    #[inline(always)]
    pub fn rank(self, number: u32) -> u32 {
        self.before.wrapping_add((self.bits & ((1 << (number % 64)) - 1)).count_ones())
    }
}

/// The numbers that one word of a summary stands for.
pub const BLOCK: u32 = 64 * 64;

/// The lengths of a set's parts, and the number of its members.
#[derive(Clone, Copy, Default)]
pub struct Shape {
    pub summary: u32,
    pub words: u32,
    pub count: u32,
}

impl Shape {
    pub const BYTES: usize = 12;

    pub fn from_bytes(bytes: [u8; Self::BYTES]) -> Self {
        let [summary, words, count] = bytemuck::cast::<_, [[u8; 4]; 3]>(bytes).map(u32::from_le_bytes);
        Self { summary, words, count }
    }

    pub fn to_bytes(self) -> [u8; Self::BYTES] {
        bytemuck::cast([self.summary, self.words, self.count].map(u32::to_le_bytes))
    }

    /// The bytes of the set itself.
    pub fn index_bytes(self) -> u64 {
        WORD_BYTES as u64 * (u64::from(self.summary) + u64::from(self.words))
    }
}

#[derive(Default)]
pub struct Bitmap {
    /// Empty if the set is.
    pub summary: Vec<Word>,
    pub words: Vec<Word>,
    pub count: u32,
}

impl Bitmap {
    /// The summary and then the words, as files have them.
    pub fn to_bytes(&self) -> Vec<u8> {
        let bytes: Vec<[u8; WORD_BYTES]> =
            self.summary.iter().chain(&self.words).map(|word| word.to_bytes()).collect();
        bytes.into_flattened()
    }

    /// The way back. `bytes` has as many words as the shape says.
    pub fn from_bytes(shape: Shape, bytes: &[u8]) -> Self {
        let (summary, words) = bytes.as_chunks().0.split_at(shape.summary as usize);
        let read = |words: &[[u8; WORD_BYTES]]| words.iter().copied().map(Word::from_bytes).collect();
        Self { summary: read(summary), words: read(words), count: shape.count }
    }

    pub fn shape(&self) -> Shape {
        Shape { summary: self.summary.len() as u32, words: self.words.len() as u32, count: self.count }
    }

    /// Gives each member's place in the set. A loop keeps the function's slices in registers.
    #[inline(always)]
    pub fn places(&self) -> impl Fn(u32) -> u32 {
        let (summary, words) = (&self.summary[..], &self.words[..]);
        #[inline(always)]
        move |member| words[summary[(member / BLOCK) as usize].rank(member / 64) as usize].rank(member)
    }

    /// How many members come before a block. It may be the one after the last.
    pub fn members_before(&self, block: usize) -> usize {
        let first_word = self.summary.get(block).and_then(|summary| self.words.get(summary.before as usize));
        first_word.map_or(self.count, |word| word.before) as usize
    }

    /// Appends the members in a block, in rising order.
    #[inline(always)]
    pub fn list(&self, block: usize, members: &mut Vec<u32>) {
        let summary = self.summary[block];
        for (word_place, word) in set_bits(summary.bits).zip(&self.words[summary.before as usize..]) {
            let first = block as u32 * BLOCK + word_place * 64;
            members.extend(set_bits(word.bits).map(|bit| first + bit));
        }
    }
}

/// The places of a word's set bits.
#[inline(always)]
pub fn set_bits(mut bits: u64) -> impl ExactSizeIterator<Item = u32> {
    (0..bits.count_ones()).map(move |_| {
        let place = bits.trailing_zeros();
        bits &= bits - 1;
        place
    })
}

/// A plain bitmap that many threads fill at once.
pub struct Marks {
    words: Mapped<AtomicU64>,
}

impl Marks {
    /// Makes room for the numbers below `size`.
    pub fn new(size: u32) -> Result<Self> {
        Ok(Self { words: Mapped::zeroed(size as usize / 64 + 1)? })
    }

    #[inline(always)]
    pub fn marker(&self) -> Marker<'_> {
        Marker(&self.words)
    }

    /// Takes all the marks out. They are all below `size`.
    #[inline(always)]
    pub fn take(&mut self, size: u32) -> Bitmap {
        let mut set = Bitmap::default();
        for block in self.words[..size.div_ceil(64) as usize].chunks_mut(64) {
            let is_used = |(place, word): (usize, &mut AtomicU64)| u64::from(*word.get_mut() != 0) << place;
            let used = block.iter_mut().enumerate().map(is_used).sum();
            set.summary.push(Word { bits: used, before: set.words.len() as u32 });
            for place in set_bits(used) {
                let bits = std::mem::take(block[place as usize].get_mut());
                set.words.push(Word { bits, before: set.count });
                set.count += bits.count_ones();
            }
        }
        if set.count == 0 { Bitmap::default() } else { set }
    }
}

/// Reads and sets [`Marks`].
#[derive(Clone, Copy)]
pub struct Marker<'a>(&'a [AtomicU64]);

impl Marker<'_> {
    #[inline(always)]
    pub fn has(self, number: u32) -> bool {
        self.0[number as usize / 64].load(Relaxed) >> (number % 64) & 1 == 1
    }

    #[inline(always)]
    pub fn add_all(self, numbers: impl Iterator<Item = u32>) {
        // An atomic write is slow, and numbers in a row often share a word.
        let (mut word, mut bits) = (0, 0);
        for number in numbers {
            if number as usize / 64 != word && bits != 0 {
                self.0[word].fetch_or(std::mem::take(&mut bits), Relaxed);
            }
            (word, bits) = (number as usize / 64, bits | 1 << (number % 64));
        }
        if bits != 0 {
            self.0[word].fetch_or(bits, Relaxed);
        }
    }
}
