use std::sync::atomic::AtomicI32;
use std::sync::atomic::Ordering::Relaxed;

use arena2048_core::{Result, SpawnChances, Variant, refuse};
use arena2048_kernels::Mapped;

use crate::layout::{Layout, Locator, Reward};
use crate::stages::Stages;

/// Patterns and their weights. The weights are integers, so a value does not depend on the order of its sum.
#[derive(Debug)]
pub struct Network {
    layout: Layout,
    pub(crate) tuples: Locator,
    pub(crate) weights: Weights,
    /// A point, or a move survived, is `1 << fraction_bits`.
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

    pub(crate) fn new(layout: Layout, weights: Weights, fraction_bits: u32, initial: i32) -> Self {
        Self { tuples: Locator::new(&layout), layout, weights, fraction_bits, initial }
    }

    /// A network with exact weights that gives every board this value.
    pub fn untrained(layout: Layout, value: f32) -> Result<Self> {
        let weights = Weights::Exact(Mapped::zeroed(layout.weight_count())?);
        // A game has far fewer moves than points, which leaves room for finer steps.
        let fraction_bits = if layout.reward == Reward::Points { 10 } else { 14 };
        let mut network = Self::new(layout, weights, fraction_bits, 0);
        network.initial = (f64::from(value) * network.point() as f64 / network.tuples.count as f64) as i32;
        Ok(network)
    }

    /// A copy with exact weights, to train on at these chances. Each of its stages starts as the one in which it begins.
    pub fn to_trainable(&self, stages: Stages, chances: SpawnChances) -> Result<Self> {
        let variant = Variant { chances, ..self.layout.variant };
        let mut copy = Self::untrained(Layout { variant, stages, ..self.layout.clone() }, 0.0)?;
        let scale = copy.point() as f64 / self.point() as f64;
        let rescaled = |weight: i32| (f64::from(weight) * scale).round() as i32;
        copy.initial = rescaled(self.initial);
        let per_stage = self.layout.patterns.weight_count();
        let weights = copy.exact_weights().unwrap_or_default();
        let (old_slot, new_slot) = (self.layout.slot_by_place(), copy.layout.slot_by_place());
        for (stage, origin) in stages.origins(self.layout.stages).enumerate() {
            for place in 0..per_stage {
                let weight = self.weight(old_slot(origin * per_stage + place));
                // A page that is never written takes no memory.
                if weight != 0 {
                    weights[new_slot(stage * per_stage + place)].store(rescaled(weight), Relaxed);
                }
            }
        }
        Ok(copy)
    }

    /// The same network for the transposed board.
    pub fn transposed(self) -> Self {
        Self::new(self.layout.transposed(), self.weights, self.fraction_bits, self.initial)
    }

    /// Refuses any game of another size or rules than it has learned.
    pub fn check_plays(&self, variant: Variant) -> Result<()> {
        let own = self.layout.variant;
        if (own.rules, own.size) != (variant.rules, variant.size) {
            refuse!("these weights are for {own}, not {variant}; train a network for this game");
        }
        Ok(())
    }

    /// Which weights it has, and what they mean.
    #[inline]
    pub fn layout(&self) -> &Layout {
        &self.layout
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

    /// What each point of a push adds to the value of its afterstate.
    #[inline]
    pub fn reward_per_point(&self) -> i64 {
        if self.layout.reward == Reward::Points { self.point() } else { 0 }
    }

    /// The value that stands for one point, or for one move survived.
    #[inline]
    pub fn point(&self) -> i64 {
        1 << self.fraction_bits
    }

    /// The value of a board whose weights are all untrained.
    #[inline]
    pub fn initial_value(&self) -> i64 {
        i64::from(self.initial) * self.tuples.count as i64
    }
}
