use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;

/// A hash of 24 bits, each of which depends on the whole key.
#[inline(always)]
pub fn hash(key: impl Hash) -> usize {
    (FxBuildHasher.hash_one(key).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40) as usize
}
