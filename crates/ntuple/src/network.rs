use std::sync::atomic::AtomicI32;
use std::sync::atomic::Ordering::Relaxed;

use arena2048_core::Result;
use arena2048_kernels::{Mapped, Tuples};

use crate::patterns::{Patterns, Symmetries};

/// Patterns and their weights. The weights are integers, so a value does not depend on the order of its sum.
#[derive(Debug)]
pub struct Network {
    pub(crate) patterns: Patterns,
    symmetries: Symmetries,
    pub(crate) tuples: Tuples,
    pub(crate) weights: Weights,
    /// A point is `1 << fraction_bits`.
    pub(crate) fraction_bits: u32,
    /// Added to every weight. An untrained weight is then zero, whatever it started at, and takes
    /// no room in memory or in a file.
    pub(crate) initial: i32,
}

#[derive(Debug)]
pub(crate) enum Weights {
    /// Atomics, so that threads can train them together without locks.
    Exact(Mapped<AtomicI32>),
    /// Multiples of a step. Play mostly waits for memory, and twice as many of these fit in a cache.
    Short { multiples: Mapped<i16>, step: i32 },
}

impl Network {
    pub(crate) const MAX_FRACTION_BITS: u32 = 16;
    const FRACTION_BITS_IN_TRAINING: u32 = 10;

    pub(crate) fn new(
        patterns: Patterns,
        symmetries: Symmetries,
        weights: Weights,
        fraction_bits: u32,
        initial: i32,
    ) -> Self {
        Self { tuples: patterns.tuples(symmetries), patterns, symmetries, weights, fraction_bits, initial }
    }

    /// A network with exact weights that gives every board this many points.
    pub fn untrained(patterns: &Patterns, points: f32) -> Result<Self> {
        let weights = Weights::Exact(Mapped::zeroed(patterns.weight_count())?);
        let mut network =
            Self::new(patterns.clone(), Symmetries::All, weights, Self::FRACTION_BITS_IN_TRAINING, 0);
        network.initial = (f64::from(points) * network.point() as f64 / network.tuples.count() as f64) as i32;
        Ok(network)
    }

    /// The symmetries under which its tables are read.
    pub fn symmetries(&self) -> Symmetries {
        self.symmetries
    }

    /// The weights less what they started at, unless they are rounded to 16 bits.
    pub fn exact_weights(&self) -> Option<&[AtomicI32]> {
        match &self.weights {
            Weights::Exact(weights) => Some(weights),
            Weights::Short { .. } => None,
        }
    }

    /// One weight, less what it started at.
    #[inline(always)]
    pub(crate) fn weight(&self, slot: usize) -> i32 {
        match &self.weights {
            Weights::Exact(weights) => weights[slot].load(Relaxed),
            Weights::Short { multiples, step } => step.saturating_mul(multiples[slot].into()),
        }
    }

    /// The value that stands for one point.
    #[inline]
    pub fn point(&self) -> i64 {
        1 << self.fraction_bits
    }

    /// The value of a board whose weights are all untrained.
    #[inline]
    pub fn initial_value(&self) -> i64 {
        i64::from(self.initial) * self.tuples.count() as i64
    }
}
