//! Every back end's single steps against the wide board.

use arena2048_core::*;
use arena2048_kernels::{Backend, Steps};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

    #[test]
    fn steps_are_those_of_the_wide_board(
        cases in prop::collection::vec((prop::array::uniform16(prop_oneof![0..3u8, 19..=Steps::MAX_CODE, 0..=Steps::MAX_CODE]), 0..4usize, any::<u32>()), 0..150),
        spawns: bool,
    ) {
        let mut moves = Vec::new();
        let mut expected = Vec::new();
        for &(codes, direction, word) in &cases {
            let board = WideBoard::new(Rules::Doubling, Size::FOUR_BY_FOUR, codes);
            let push = board.push(Move::ALL[direction]).filter(|_| word % 8 != 0);
            let after = push.map_or(board, |push| if spawns { push.after.spawned(word) } else { push.after });
            let legal: u8 = after.legal_moves().iter().map(|direction| 1 << direction as u8).sum();
            moves.push(push.map_or(Steps::STAY, |_| direction as u8));
            expected.push((after.as_codes().to_vec(), push.map_or(0, |push| push.points as u32), legal));
        }
        for backend in Backend::available() {
            let (mut boards, words): (Vec<_>, Vec<_>) = cases.iter().map(|&(codes, _, word)| (codes, word)).unzip();
            // The outputs start as nonsense, to show that every entry is written.
            let mut points = vec![9; cases.len()];
            let mut legal = vec![9; cases.len()];
            Steps { boards: &mut boards, moves: &moves, words: spawns.then_some(&words), points: &mut points, legal: &mut legal }.take(backend);
            let found: Vec<_> = (0..cases.len()).map(|i| (boards[i].to_vec(), points[i], legal[i])).collect();
            prop_assert_eq!(&found, &expected, "{}", backend);
        }
    }
}
