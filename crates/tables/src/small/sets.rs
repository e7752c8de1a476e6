//! The two things that a solver does hundreds of millions of times: dropping duplicates, and finding a key.

use rayon::prelude::*;

use crate::small::packing::Key;

/// Keys that one task takes at a time.
pub const CHUNK: usize = 4096;
const BUCKETS: usize = 32;

/// Fibonacci hashing: the factor is 2^64 over the golden ratio.
fn hash(key: Key) -> u64 {
    key.wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// Keys with duplicates, split by hash so that each bucket's table stays in cache.
pub struct Buckets([Vec<Key>; BUCKETS]);

impl Buckets {
    #[inline(always)]
    pub fn add(&mut self, key: Key) {
        // `KeySet` uses the hash's upper half, so the bucket comes from bits below that.
        self.0[(hash(key) >> 20) as usize % BUCKETS].push(key);
    }

    /// Collects what `successors` adds for each key, on all threads. Each chunk of keys gives one part.
    pub fn of(keys: &[Key], successors: impl Fn(Key, &mut Self) + Sync) -> Vec<Self> {
        let of_chunk = |chunk: &[Key]| {
            let mut buckets = Self(std::array::from_fn(|_| Vec::with_capacity(4 * chunk.len() / BUCKETS)));
            for &key in chunk {
                successors(key, &mut buckets);
            }
            buckets
        };
        keys.par_chunks(CHUNK).map(of_chunk).collect()
    }

    /// The keys of all the parts, without duplicates.
    pub fn distinct(parts: &[Self]) -> Vec<Key> {
        let buckets: Vec<_> =
            (0..BUCKETS).into_par_iter().map(|bucket| Self::distinct_in(parts, bucket)).collect();
        buckets.concat()
    }

    fn distinct_in(parts: &[Self], bucket: usize) -> Vec<Key> {
        let count = parts.iter().map(|part| part.0[bucket].len()).sum();
        let mut seen = KeySet::with_capacity(count);
        let mut keys = vec![0; count];
        let mut kept = 0;
        for &key in parts.iter().flat_map(|part| &part.0[bucket]) {
            let slot = seen.slot(key);
            // A duplicate is written too, and the next key overwrites it. That saves a branch.
            keys[kept] = key;
            let is_new = std::mem::replace(&mut seen.0[slot], key) == 0;
            kept += usize::from(is_new);
        }
        keys.truncate(kept);
        keys
    }
}

/// A hash table with linear probing. The empty board is no key, so 0 marks a free slot.
struct KeySet(Vec<Key>);

impl KeySet {
    fn with_capacity(keys: usize) -> Self {
        Self(vec![0; 2 * keys + 1])
    }

    /// The slot that holds the key, or the free one where it belongs.
    #[inline(always)]
    fn slot(&self, key: Key) -> usize {
        let mut slot = (((hash(key) >> 32) * self.0.len() as u64) >> 32) as usize;
        // One comparison tests that the slot is neither free nor holds the key.
        while self.0[slot].min(self.0[slot] ^ key) != 0 {
            slot = if slot + 1 == self.0.len() { 0 } else { slot + 1 };
        }
        slot
    }
}

/// A hash map from a key to a row of `width` values, one for each objective.
pub struct ValueMap {
    index: KeySet,
    values: Vec<f64>,
    width: usize,
}

impl ValueMap {
    pub fn new(keys: &[Key], rows: &[f64], width: usize) -> Self {
        let mut index = KeySet::with_capacity(keys.len());
        let mut values = vec![0.0; index.0.len() * width];
        for (&key, row) in keys.iter().zip(rows.chunks(width)) {
            let slot = index.slot(key);
            index.0[slot] = key;
            for (stored, &value) in values[slot * width..].iter_mut().zip(row) {
                *stored = value;
            }
        }
        Self { index, values, width }
    }

    /// The rows of many keys, one after another. The lookups run in a loop of their own, so that their
    /// cache misses overlap.
    pub fn rows(&self, keys: &[Key]) -> Vec<f64> {
        let slots: Vec<usize> = keys.iter().map(|&key| self.index.slot(key)).collect();
        let mut rows = vec![0.0; keys.len() * self.width];
        for column in 0..self.width {
            let entries = rows.iter_mut().skip(column).step_by(self.width);
            for (entry, slot) in entries.zip(&slots) {
                *entry = self.values[slot * self.width + column];
            }
        }
        rows
    }
}
