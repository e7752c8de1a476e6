//! The values of boards, many at once.

use std::sync::Arc;
use std::sync::atomic::AtomicI32;
use std::sync::atomic::Ordering::Relaxed;

use arena2048_core::Bitboard;
use arena2048_kernels::{Backend, prefetch_far};

use crate::network::{Network, Weights};

/// How many boards ahead the weights are fetched.
const PREFETCH_DISTANCE: usize = 4;

/// A weight as it lies in a table.
pub trait Weight {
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
pub fn sum_of_weights(weights: &[impl Weight], slots: &[u32]) -> i64 {
    let weight = |&slot: &u32| weights[slot as usize].get();
    // Slots mostly come in eights, one for each symmetry, and a loop over eight is unrolled.
    let (eights, rest) = slots.as_chunks::<8>();
    let of_eights: i64 = eights.iter().map(|eight| eight.iter().map(weight).sum::<i64>()).sum();
    of_eights + rest.iter().map(weight).sum::<i64>()
}

/// Looks up boards in a network. Each thread has its own, which keeps the last batch's slots and values.
pub struct WeightLookup {
    network: Arc<Network>,
    backend: Backend,
    slots: Vec<u32>,
    values: Vec<i64>,
}

impl WeightLookup {
    /// A lookup that finds its slots with this back end.
    pub fn new(network: Arc<Network>, backend: Backend) -> Self {
        Self { network, backend, slots: Vec::new(), values: Vec::new() }
    }

    /// The network.
    #[inline]
    pub fn network(&self) -> &Network {
        &self.network
    }

    /// The values of a batch of boards, in which a point is [`Network::point`]. The work mostly waits
    /// for memory, and the boards of a batch wait together.
    #[inline]
    pub fn values(&mut self, boards: &[Bitboard]) -> &[i64] {
        let network = &*self.network;
        let slots = network.tuples.locate(self.backend, boards, &mut self.slots);
        self.values.resize(boards.len(), 0);
        match &network.weights {
            Weights::Exact(weights) => add_up(network, weights, 1, slots, &mut self.values),
            Weights::Short { multiples, step } => add_up(network, multiples, *step, slots, &mut self.values),
        }
        &self.values
    }

    /// The value of one board of the last batch.
    #[inline]
    pub(crate) fn value(&self, index: usize) -> i64 {
        self.values[index]
    }

    /// The slots of the weights of one board of the last batch.
    #[inline]
    pub fn slots(&self, index: usize) -> &[u32] {
        let tuples = &self.network.tuples;
        &self.slots[index * tuples.stride()..][..tuples.count()]
    }
}

fn add_up(network: &Network, weights: &[impl Weight], step: i32, slots: &[u32], values: &mut [i64]) {
    let count = network.tuples.count();
    let initial_value = network.initial_value();
    let slots_by_board = slots.chunks_exact(network.tuples.stride()).map(|slots| &slots[..count]);
    let fetch = |slots: &[u32]| {
        for eight in slots.as_chunks::<8>().0 {
            eight.iter().for_each(|&slot| prefetch_far(weights, slot as usize));
        }
    };
    let mut ahead = slots_by_board.clone();
    ahead.by_ref().take(PREFETCH_DISTANCE).for_each(fetch);
    for (value, slots) in values.iter_mut().zip(slots_by_board) {
        fetch(ahead.next().unwrap_or_default());
        *value = initial_value + i64::from(step) * sum_of_weights(weights, slots);
    }
}
