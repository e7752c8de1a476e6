//! Sets of boards' numbers, which also give each member's place in the set.
//!
//! Only about a tenth of a layer's boards can come about, and they lie in clusters. So a set keeps
//! only the words of its bitmap that are not 0, and a second bitmap, its *summary*, says which those are.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Sixty-four bits of a bitmap, and how many bits are set before them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, packed(4))]
pub struct Word {
    pub bits: u64,
    pub before: u32,
}

impl Word {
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

#[derive(Default)]
pub struct Bitmap {
    /// Empty if the set is.
    pub summary: Vec<Word>,
    pub words: Vec<Word>,
    pub count: u32,
}

impl Bitmap {
    pub fn bytes(&self) -> usize {
        size_of::<Word>() * (self.summary.len() + self.words.len())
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
#[derive(Default)]
pub struct Marks {
    words: Vec<AtomicU64>,
}

impl Marks {
    /// Makes room for the numbers below `size`.
    pub fn resize(&mut self, size: u32) {
        self.words.resize_with(size.div_ceil(64) as usize, AtomicU64::default);
    }

    #[inline(always)]
    pub fn marker(&self) -> Marker<'_> {
        Marker(&self.words)
    }

    /// Takes all the marks out.
    #[inline(always)]
    pub fn take(&mut self) -> Bitmap {
        let mut set = Bitmap::default();
        for block in self.words.chunks_mut(64) {
            let is_used = |(place, word): (usize, &mut AtomicU64)| u64::from(*word.get_mut() != 0) << place;
            let used = block.iter_mut().enumerate().map(is_used).sum();
            set.summary.push(Word { bits: used, before: set.words.len() as u32 });
            for place in set_bits(used) {
                let bits = std::mem::take(block[place as usize].get_mut());
                set.words.push(Word { bits, before: set.count });
                set.count += bits.count_ones();
            }
        }
        set.summary.shrink_to_fit();
        set.words.shrink_to_fit();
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
    pub fn add(self, number: u32) {
        self.0[number as usize / 64].fetch_or(1 << (number % 64), Relaxed);
    }
}
