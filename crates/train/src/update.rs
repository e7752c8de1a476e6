//! How one afterstate's error changes its weights.
//!
//! Threads may overwrite each other's steps. That loses a little learning, and needs no lock.

use std::sync::atomic::AtomicI32;
use std::sync::atomic::Ordering::Relaxed;

use arena2048_kernels::prefetch;

use crate::settings::Method;

/// Under `ntc`, a step is shared by the weights' coherences, as if each weight had this much more.
/// Once all have settled, that keeps their steps small.
const NTC_DAMPING: f32 = 0.3;
/// Under `ntc`, the step at a rate of 1.
const NTC_STEP: f32 = 2.5;
/// The most weights that a board has: 64 patterns under 8 symmetries.
const MAX_SLOTS: usize = 512;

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

    /// Shares `rate * error` among the weights in these slots.
    #[inline(always)]
    pub fn update(&self, slots: &[u32], error: f32, method: Method, rate: f32) {
        let step = rate * error / slots.len() as f32;
        match method {
            Method::Td => slots.iter().for_each(|&slot| self.add(slot, step as i32)),
            Method::Tc => {
                // Slots mostly come in eights, one for each symmetry.
                let (eights, rest) = slots.as_chunks::<8>();
                eights.iter().for_each(|eight| self.update_by_coherence(eight, error, step));
                rest.iter().for_each(|&slot| self.update_by_coherence(&[slot], error, step));
            }
            Method::Ntc => self.update_normalized(slots, error, rate),
        }
    }

    /// A weight whose errors have cancelled out takes a smaller part of the step.
    #[inline]
    fn update_by_coherence<const N: usize>(&self, slots: &[u32; N], error: f32, step: f32) {
        for (&slot, coherence) in slots.iter().zip(self.count_error(slots, error)) {
            self.add(slot, (step * coherence) as i32);
        }
    }

    /// The weights that are still learning take the error among themselves, and those that have
    /// settled are left almost alone.
    #[inline]
    fn update_normalized(&self, slots: &[u32], error: f32, rate: f32) {
        let mut shares = [0.0f32; MAX_SLOTS];
        let shares = &mut shares[..slots.len()];
        let to_share = |coherence: f32| coherence * coherence.sqrt();
        let (eights, rest) = slots.as_chunks::<8>();
        let (shares_of_eights, shares_of_rest) = shares.as_chunks_mut::<8>();
        let mut totals = [0.0f32; 8];
        for (shares, eight) in shares_of_eights.iter_mut().zip(eights) {
            *shares = self.count_error(eight, error).map(to_share);
            totals = std::array::from_fn(|i| totals[i] + shares[i]);
        }
        for (share, &slot) in shares_of_rest.iter_mut().zip(rest) {
            [*share] = self.count_error(&[slot], error).map(to_share);
            totals[0] += *share;
        }
        let total: f32 = totals.iter().sum();
        // A board never moves by more than its error. Threads that overshoot together swing new weights
        // ever wider: a small network diverges, and a large one learns to shun the corners.
        let step = error * (NTC_STEP * rate / (NTC_DAMPING * slots.len() as f32 + total)).min(1.0 / total);
        for (&slot, share) in slots.iter().zip(shares) {
            self.add(slot, (step * *share) as i32);
        }
    }

    /// Adds an error to the sums of some weights. Returns their coherences before it: 1 if all errors so far
    /// had one sign, and near 0 if they cancelled. Separate loops let the divisions share a vector instruction.
    #[inline(always)]
    fn count_error<const N: usize>(&self, slots: &[u32; N], error: f32) -> [f32; N] {
        let (coherence, _) = self.coherence.as_chunks::<2>();
        let mut sums = [0.0f32; N];
        let mut absolute_sums = [0.0f32; N];
        for i in 0..N {
            let [sum, absolute_sum] = &coherence[slots[i] as usize];
            sums[i] = f32::from_bits(sum.load(Relaxed) as u32);
            absolute_sums[i] = f32::from_bits(absolute_sum.load(Relaxed) as u32);
        }
        for i in 0..N {
            let [sum, absolute_sum] = &coherence[slots[i] as usize];
            sum.store((sums[i] + error).to_bits() as i32, Relaxed);
            absolute_sum.store((absolute_sums[i] + error.abs()).to_bits() as i32, Relaxed);
        }
        std::array::from_fn(|i| (sums[i].abs() + 1.0) / (absolute_sums[i] + 1.0))
    }

    /// Makes every weight that is not zero look as if it had met errors of this total size, which cancelled.
    /// Else the first noisy errors would undo what trained weights know.
    pub fn settle(&self, absolute_sum: f32) {
        for (weight, [_, sum]) in self.weights.iter().zip(self.coherence.as_chunks::<2>().0) {
            if weight.load(Relaxed) != 0 {
                sum.store(absolute_sum.to_bits() as i32, Relaxed);
            }
        }
    }

    #[inline]
    fn add(&self, slot: u32, step: i32) {
        let weight = &self.weights[slot as usize];
        weight.store(weight.load(Relaxed).wrapping_add(step), Relaxed);
    }
}
