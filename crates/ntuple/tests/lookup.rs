//! The batched lookups against a naive twin, which reads a network as the manual describes it.

use std::sync::Arc;

use arena2048_core::*;
use arena2048_kernels::Backend;
use arena2048_ntuple::*;
use arena2048_search::{Evaluator, plain_look_ahead};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Any weight, as a function of its table and its cells' codes. It fits 16 bits.
fn weight(table: usize, index: usize) -> f32 {
    ((table * 7919 + index * 104_729) % 20_011) as f32 - 10_000.0
}

/// A TDL2048+ file, whose weights are laid out in the plain order.
fn file(patterns: &[Vec<u8>]) -> Vec<u8> {
    let mut bytes = vec![0];
    bytes.extend((patterns.len() as u32).to_le_bytes());
    for (table, cells) in patterns.iter().enumerate() {
        let length = 1usize << (4 * cells.len());
        bytes.push(4);
        bytes.extend(cells.iter().fold(0u64, |name, &cell| name << 4 | u64::from(cell)).to_le_bytes());
        bytes.extend(4u16.to_le_bytes());
        bytes.extend((length as u64).to_le_bytes());
        bytes.extend((0..length).flat_map(|index| weight(table, index).to_le_bytes()));
        bytes.extend([0, 0]);
    }
    bytes
}

fn naive_value(patterns: &[Vec<u8>], board: &Bitboard, symmetries: usize) -> f64 {
    let mut sum = 0.0;
    for (table, cells) in patterns.iter().enumerate() {
        for symmetry in 0..symmetries {
            let mut index = 0;
            for (digit, &cell) in cells.iter().enumerate() {
                let row = if symmetry & 1 == 0 { cell / 4 } else { 3 - cell / 4 };
                let column = if symmetry & 2 == 0 { cell % 4 } else { 3 - cell % 4 };
                let image = if symmetry & 4 == 0 { 4 * row + column } else { 4 * column + row };
                index += usize::from(board.code(image.into())) << (4 * digit);
            }
            sum += f64::from(weight(table, index));
        }
    }
    sum
}

fn patterns(text: &str) -> Vec<Vec<u8>> {
    text.split(' ')
        .map(|word| word.chars().map(|digit| digit.to_digit(16).unwrap() as u8).collect())
        .collect()
}

fn positions() -> Vec<Bitboard> {
    let lines = include_str!("../../../fixtures/positions.txt").lines();
    lines.map(|line| Bitboard::of(&line.parse().unwrap()).unwrap()).collect()
}

fn values(network: &Arc<Network>, backend: Backend, boards: &[Bitboard]) -> Vec<f64> {
    let mut lookup = WeightLookup::new(network.clone(), backend);
    lookup.values(boards).iter().map(|&value| value as f64 / network.point() as f64).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(8), cases: 40, failure_persistence: None, ..Default::default() })]

    #[test]
    fn exact_and_short_weights_give_the_naive_sums_on_every_back_end(
        cells in Just((0..16u8).collect::<Vec<_>>()).prop_shuffle(),
        count in 1..=4usize,
        boards in prop::collection::vec(any::<u64>().prop_map(Bitboard::from_bits), 0..20),
    ) {
        // Patterns of different lengths are never images of each other.
        let patterns: Vec<Vec<u8>> = (1..=count).map(|length| cells[3 * length..][..length].to_vec()).collect();
        let exact = Arc::new(decode(&file(&patterns)).unwrap());
        let mut rounded = Vec::new();
        encode(&exact, Encoding::Rounded(exact.point() as i32), (), &mut rounded).unwrap();
        let short = Arc::new(decode(&rounded).unwrap());
        prop_assert!(exact.exact_weights().is_some() && short.exact_weights().is_none());

        let expected: Vec<f64> = boards.iter().map(|board| naive_value(&patterns, board, 8)).collect();
        for backend in Backend::available() {
            prop_assert_eq!(&values(&exact, backend, &boards), &expected, "{}", backend);
            prop_assert_eq!(&values(&short, backend, &boards), &expected, "{}", backend);
        }
    }
}

#[test]
fn the_batched_look_ahead_and_best_moves_are_the_plain_ones() {
    let network = Arc::new(decode(&file(&patterns("0123 4567 0145"))).unwrap());
    let mut evaluator = NetworkEvaluator::new(WeightLookup::new(network, Backend::fastest()), 1024);
    let boards = positions();
    let mut batched = vec![0; boards.len()];
    let mut plain = vec![1; boards.len()];
    evaluator.look_ahead(&boards, SPAWN_CHANCES, &mut batched);
    plain_look_ahead(&mut evaluator, &boards, SPAWN_CHANCES, &mut plain);
    assert_eq!(batched, plain);

    let boards: Vec<Position> = boards.into_iter().map(Position::from).collect();
    let mut moves = Vec::new();
    evaluator.best_moves(boards.iter(), &mut moves);
    assert_eq!(moves.len(), boards.len());
    for (board, found) in boards.iter().zip(moves) {
        let values = evaluator.move_values(board);
        let best = values.into_iter().flatten().reduce(f64::max);
        assert_eq!(
            found,
            Move::ALL.into_iter().find(|&direction| values[direction as usize] == best),
            "{board}"
        );
    }
}

#[test]
fn a_network_with_a_table_for_every_place_is_read_without_symmetries() {
    let lines = "0123 4567 89ab cdef 048c 159d 26ae 37bf";
    let squares = "0145 1256 2367 4589 569a 67ab 89cd 9ade abef";
    let boards = positions();
    for (text, symmetries) in
        [(lines, 1), (squares, 1), (&format!("{lines} {squares}"), 1), ("0123 4567 0145 1256 569a", 8)]
    {
        let patterns = patterns(text);
        let network = Arc::new(decode(&file(&patterns)).unwrap());
        let expected: Vec<f64> =
            boards.iter().map(|board| naive_value(&patterns, board, symmetries)).collect();
        for backend in Backend::available() {
            assert_eq!(values(&network, backend, &boards), expected, "{text} on {backend}");
        }
    }
    let mixed = decode(&file(&patterns(&format!("{lines} 0145")))).unwrap_err().to_string();
    assert!(mixed.contains("the table 0123 is a rotation or mirror image"), "{mixed}");
}
