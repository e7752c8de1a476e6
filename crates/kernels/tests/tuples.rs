//! Every back end's tuple slots against plain arithmetic.

use arena2048_core::{Bitboard, Board};
use arena2048_kernels::{Backend, Tuples, View, ViewTuples, slot_of};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Default::default() })]

    #[test]
    fn slots_through_views_are_the_plain_indexes(
        runs in prop::collection::vec((3..15u8, 1..13u8, prop::collection::vec(prop::collection::vec(0..16u8, 1..=8), 1..20)), 1..4),
        boards in prop::collection::vec(any::<u64>().prop_map(Bitboard::from_bits), 0..5),
    ) {
        let lists: Vec<(View, &Vec<u8>)> = runs
            .iter()
            .flat_map(|(exact, ranks, lists)| lists.iter().map(move |cells| (View { exact: *exact, ranks: (15 - exact).min(*ranks) }, cells)))
            .collect();
        let mut tuples = ViewTuples::default();
        for (&(view, cells), start) in lists.iter().zip(0..) {
            tuples.add(cells, view, start);
        }
        for backend in Backend::available() {
            let mut slots = vec![0; boards.len() * tuples.stride()];
            tuples.locate(backend, &boards, &mut slots);
            for (board, slots) in boards.iter().zip(slots.chunks(tuples.stride())) {
                for ((&(view, cells), start), &slot) in lists.iter().zip(0u32..).zip(slots) {
                    let symbol = |cell: u8| {
                        let code = board.code(cell.into());
                        let large = (view.exact + 1..=code).filter(|&large| board.codes().any(|code| code == large));
                        u32::from(code.min(view.exact)) + large.count().min(view.ranks.into()) as u32
                    };
                    let index = cells.iter().rev().fold(0, |index, &cell| index * view.symbols() + symbol(cell));
                    prop_assert_eq!(slot, start.wrapping_add(index));
                }
            }
        }
    }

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
            let mut slots = vec![0; boards.len() * tuples.stride()];
            tuples.locate(backend, &boards, &mut slots);
            for (board, slots) in boards.iter().zip(slots.chunks(tuples.stride())) {
                for ((cells, start), &slot) in lists.iter().zip(slots) {
                    let index = cells.iter().rev().fold(0, |index, &cell| index * 16 + u32::from(board.code(cell.into())));
                    prop_assert_eq!(slot, start + slot_of(index, cells.len()));
                }
            }
        }
    }
}
