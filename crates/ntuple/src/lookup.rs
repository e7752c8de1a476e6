//! The values of boards, many at once.

use std::sync::Arc;
use std::sync::atomic::AtomicI32;
use std::sync::atomic::Ordering::Relaxed;

use arena2048_core::Bitboard;
use arena2048_kernels::{Backend, SlotList, Slots};

use crate::network::{Network, Weights};

/// How many boards ahead the weights are fetched.
const PREFETCH_DISTANCE: usize = 4;

/// A weight as it lies in a table.
trait Weight {
    fn get(&self) -> i64;
}

impl Weight for AtomicI32 {
    #[inline(always)]
    fn get(&self) -> i64 {
        self.load(Relaxed).into()
    }
}

impl Weight for i16 {
    #[inline(always)]
    fn get(&self) -> i64 {
        (*self).into()
    }
}

/// The sum of the weights in these slots.
#[inline(always)]
fn sum_of_weights(weights: &[impl Weight], slots: SlotList<'_>) -> i64 {
    let mut sum = 0;
    slots.for_each(weights, |_, weight| sum += weight.get());
    sum
}

/// Looks up boards in a network. Each thread has its own, which keeps the last batch's slots and values.
pub struct WeightLookup {
    network: Arc<Network>,
    backend: Backend,
    slots: Slots,
    values: Vec<i64>,
}

impl WeightLookup {
    /// A lookup that finds its slots with this back end.
    pub fn new(network: Arc<Network>, backend: Backend) -> Self {
        Self { network, backend, slots: Slots::default(), values: Vec::new() }
    }

    /// The network.
    #[inline]
    pub fn network(&self) -> &Network {
        &self.network
    }

    /// Its back end.
    #[inline]
    pub fn backend(&self) -> Backend {
        self.backend
    }

    /// The values of a batch of boards, in which a point is [`Network::point`]. The boards of a batch wait
    /// for memory together.
    #[inline]
    pub fn values(&mut self, boards: &[Bitboard]) -> &[i64] {
        let network = &*self.network;
        network.tuples.locate(self.backend, boards, &mut self.slots);
        self.values.clear();
        for index in 0..boards.len() + PREFETCH_DISTANCE {
            if index < boards.len() {
                network.prefetch(network.tuples.of_board(&self.slots, index));
            }
            if let Some(index) = index.checked_sub(PREFETCH_DISTANCE) {
                self.values.push(network.value(network.tuples.of_board(&self.slots, index)));
            }
        }
        &self.values
    }

    /// The slots of the weights of one board of the last batch.
    #[inline]
    pub fn slots(&self, index: usize) -> &[u32] {
        self.network.tuples.of_board(&self.slots, index).as_slice()
    }
}

impl Network {
    /// Starts to fetch the weights in these slots.
    #[inline(always)]
    pub(crate) fn prefetch(&self, slots: SlotList<'_>) {
        match &self.weights {
            Weights::Exact(weights) => slots.prefetch(weights),
            Weights::Short { multiples, .. } => slots.prefetch(multiples),
        }
    }

    /// The value of the board that has these slots.
    #[inline(always)]
    pub fn value(&self, slots: SlotList<'_>) -> i64 {
        let sum = match &self.weights {
            Weights::Exact(weights) => sum_of_weights(weights, slots),
            Weights::Short { multiples, step } => i64::from(*step) * sum_of_weights(multiples, slots),
        };
        self.initial_value() + sum
    }
}
