//! How one afterstate's error changes its weights.
//!
//! Threads may overwrite each other's steps. That loses a little learning, and needs no lock.

use std::sync::atomic::AtomicI32;
use std::sync::atomic::Ordering::Relaxed;

use arena2048_kernels::{Backend, SlotList};

use crate::settings::Method;

/// Under `ntc`, a step is shared by the weights' coherences, as if each weight had this much more.
/// Once all have settled, that keeps their steps small.
const NTC_DAMPING: f32 = 0.3;
/// Under `ntc`, the step at a rate of 1.
const NTC_STEP: f32 = 3.5;
/// The most weights that a board has: 64 patterns under 8 symmetries.
const MAX_SLOTS: usize = 512;
/// As many as the default network has.
const USUAL_SLOTS: usize = 64;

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
    pub fn prefetch(&self, slots: SlotList<'_>) {
        if !self.coherence.is_empty() {
            slots.prefetch(self.coherence.as_chunks::<2>().0);
        }
    }

    /// Shares `rate * error` among the weights in these slots.
    #[inline]
    pub fn update(&self, backend: Backend, slots: SlotList<'_>, error: f32, method: Method, rate: f32) {
        let count = slots.as_slice().len();
        if method == Method::Td {
            let step = rounded(rate * error / count as f32);
            return slots.for_each(self.weights, |_, weight| add(weight, step));
        }
        backend.compile(
            #[inline(always)]
            || match count {
                // The room for the most slots takes time to clear.
                ..=USUAL_SLOTS => self.update_by_coherence::<USUAL_SLOTS>(slots, error, method, rate),
                _ => self.update_by_coherence::<MAX_SLOTS>(slots, error, method, rate),
            },
        );
    }

    /// A weight's coherence is 1 if all its errors so far had one sign, and near 0 if they cancelled. It then
    /// takes a smaller part of the step. The sums are copied out and back, so that vectors do the arithmetic.
    #[inline(always)]
    fn update_by_coherence<const N: usize>(
        &self,
        slots: SlotList<'_>,
        error: f32,
        method: Method,
        rate: f32,
    ) {
        let (count, coherence) = (slots.as_slice().len(), self.coherence.as_chunks::<2>().0);
        let [mut sums, mut absolute_sums, mut shares] = [[0.0f32; N]; 3];
        slots.for_each(coherence, |place, [sum, absolute_sum]| {
            sums[place % N] = f32::from_bits(sum.load(Relaxed) as u32);
            absolute_sums[place % N] = f32::from_bits(absolute_sum.load(Relaxed) as u32);
        });
        for place in 0..N {
            let coherence = (sums[place].abs() + 1.0) / (absolute_sums[place] + 1.0);
            let share = if method == Method::Ntc { coherence * coherence.sqrt() } else { coherence };
            shares[place] = if place < count { share } else { 0.0 };
            sums[place] += error;
            absolute_sums[place] += error.abs();
        }
        slots.for_each(coherence, |place, [sum, absolute_sum]| {
            sum.store(sums[place % N].to_bits() as i32, Relaxed);
            absolute_sum.store(absolute_sums[place % N].to_bits() as i32, Relaxed);
        });

        let step = match method {
            Method::Ntc => error * normalized_step(rate, count, total_of(&shares)),
            _ => rate * error / count as f32,
        };
        let mut steps = [0; N];
        for (whole, share) in steps.iter_mut().zip(shares) {
            *whole = rounded(step * share);
        }
        slots.for_each(self.weights, |place, weight| add(weight, steps[place % N]));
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
}

/// The weights that are still learning take the error among themselves, and those that have settled are left
/// almost alone. `total` is the sum of their shares.
#[inline(always)]
fn normalized_step(rate: f32, count: usize, total: f32) -> f32 {
    // A board never moves by more than its error. Threads that overshoot together swing new weights
    // ever wider: a small network diverges, and a large one learns to shun the corners.
    (NTC_STEP * rate / (NTC_DAMPING * count as f32 + total)).min(1.0 / total)
}

/// The order of the additions suits vectors, and is the same on every back end.
#[inline(always)]
fn total_of(shares: &[f32]) -> f32 {
    let mut totals = [0.0; 8];
    for eight in shares.as_chunks::<8>().0 {
        totals = std::array::from_fn(|i| totals[i] + eight[i]);
    }
    totals.iter().sum()
}

/// The nearest whole number. Unlike a cast, which must saturate, this takes two vector instructions.
#[inline(always)]
fn rounded(step: f32) -> i32 {
    // From 2^52 on, the lowest bit of an `f64` counts ones.
    (f64::from(step) + 1.5 * (1u64 << 52) as f64).to_bits() as i32
}

#[inline(always)]
fn add(weight: &AtomicI32, step: i32) {
    weight.store(weight.load(Relaxed).wrapping_add(step), Relaxed);
}
