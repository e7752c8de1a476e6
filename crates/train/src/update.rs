//! How one afterstate's error changes its weights.
//!
//! Threads may overwrite each other's steps. That loses a little learning, and needs no lock.

use std::sync::atomic::AtomicI32;
use std::sync::atomic::Ordering::Relaxed;

use arena2048_kernels::prefetch;

/// What all threads train together.
#[derive(Clone, Copy)]
pub struct SharedWeights<'a> {
    pub weights: &'a [AtomicI32],
    /// For temporal coherence, two `f32`s for each weight, as bits: the sum of its errors, and the sum of
    /// their absolute values. Empty for plain TD.
    pub coherence: &'a [AtomicI32],
}

impl SharedWeights<'_> {
    /// Starts fetching what [`update`](Self::update) will need besides the weights, which were just read.
    #[inline]
    pub fn prefetch(&self, slots: &[u32]) {
        if !self.coherence.is_empty() {
            slots.iter().for_each(|&slot| prefetch(self.coherence, 2 * slot as usize));
        }
    }

    /// Shares `rate * error` among the weights in these slots, which come in eights.
    #[inline(always)]
    pub fn update(&self, slots: &[u32], error: f32, rate: f32) {
        let step = rate * error / slots.len() as f32;
        if self.coherence.is_empty() {
            slots.iter().for_each(|&slot| self.add(slot, step as i32));
        } else {
            slots.as_chunks().0.iter().for_each(|eight| self.update_by_coherence(eight, error, step));
        }
    }

    /// A weight whose errors have cancelled out takes a smaller part of the step. The three loops let
    /// the eight divisions share one vector instruction.
    #[inline]
    fn update_by_coherence(&self, slots: &[u32; 8], error: f32, step: f32) {
        let (coherence, _) = self.coherence.as_chunks::<2>();
        let mut sums = [0.0f32; 8];
        let mut absolute_sums = [0.0f32; 8];
        let mut steps = [0.0f32; 8];
        for i in 0..8 {
            let [sum, absolute_sum] = &coherence[slots[i] as usize];
            sums[i] = f32::from_bits(sum.load(Relaxed) as u32);
            absolute_sums[i] = f32::from_bits(absolute_sum.load(Relaxed) as u32);
        }
        for i in 0..8 {
            steps[i] = step * ((sums[i].abs() + 1.0) / (absolute_sums[i] + 1.0));
        }
        for i in 0..8 {
            self.add(slots[i], steps[i] as i32);
            let [sum, absolute_sum] = &coherence[slots[i] as usize];
            sum.store((sums[i] + error).to_bits() as i32, Relaxed);
            absolute_sum.store((absolute_sums[i] + error.abs()).to_bits() as i32, Relaxed);
        }
    }

    #[inline]
    fn add(&self, slot: u32, step: i32) {
        let weight = &self.weights[slot as usize];
        weight.store(weight.load(Relaxed).wrapping_add(step), Relaxed);
    }
}
