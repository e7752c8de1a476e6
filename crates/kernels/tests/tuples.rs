//! Every back end's tuple slots against plain arithmetic.

use arena2048_core::{Bitboard, Board};
use arena2048_kernels::{Backend, Tuples, slot_of};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Default::default() })]

    #[test]
    fn slots_are_the_plain_indexes(
        lists in prop::collection::vec((prop::collection::vec(0..16u8, 1..8), 0..1u32 << 30), 1..40),
        boards in prop::collection::vec(any::<u64>().prop_map(Bitboard::from_bits), 0..5),
    ) {
        let mut tuples = Tuples::default();
        for (cells, start) in &lists {
            tuples.add(cells, *start);
        }
        for backend in Backend::available() {
            let slots = tuples.locate(backend, &boards, &mut Vec::new()).to_vec();
            prop_assert_eq!(slots.len(), boards.len() * tuples.stride());
            for (board, slots) in boards.iter().zip(slots.chunks(tuples.stride())) {
                for ((cells, start), &slot) in lists.iter().zip(slots) {
                    let index = cells.iter().rev().fold(0, |index, &cell| index * 16 + u32::from(board.code(cell.into())));
                    prop_assert_eq!(slot, start + slot_of(index, cells.len()));
                }
            }
        }
    }
}
