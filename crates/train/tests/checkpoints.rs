//! Files of format 2, sound and damaged.

use std::sync::Arc;

use arena2048_core::{Bitboard, Position};
use arena2048_kernels::Backend;
use arena2048_ntuple::{Network, WeightLookup, decode};
use arena2048_train::{Budget, Trainer};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

const WEIGHTS: &[u8] = include_bytes!("../../../fixtures/format-2/curriculum.weights");
const CHECKPOINT: &[u8] = include_bytes!("../../../fixtures/format-2/curriculum.weights.checkpoint");

fn values(network: Network) -> Vec<f64> {
    let boards = ["4 2 0 0/32 8 2 0/128 64 2 2/256 16 2 0", "2 2 0 0/32 8 2 0/128 64 2 2/1024 512 256 0"];
    let boards = boards.map(|board| Bitboard::of(&board.parse::<Position>().unwrap()).unwrap());
    let point = network.point() as f64;
    let mut lookup = WeightLookup::new(Arc::new(network), Backend::fastest());
    lookup.values(&boards).iter().map(|&value| value as f64 / point).collect()
}

#[test]
fn a_file_of_format_2_keeps_its_values() {
    assert_eq!(values(decode(WEIGHTS).unwrap()), [165.3997802734375, 126.19140625]);
}

#[test]
fn new_stages_begin_as_the_old_ones() {
    let network = decode(CHECKPOINT).unwrap();
    let staged = network.to_trainable("1,2,5".parse().unwrap(), Default::default()).unwrap();
    let single = network.to_trainable("none".parse().unwrap(), Default::default()).unwrap();
    let [old, staged, single] = [network, staged, single].map(values);
    assert_eq!(old, staged);
    assert!(old[0] == single[0] && old[1] != single[1]);
}

fn header_end(file: &[u8]) -> usize {
    16 + u32::from_le_bytes(file[12..16].try_into().unwrap()) as usize
}

/// The file with another header and body, and a checksum to match.
fn forged(file: &[u8], header: &Value, body: &[u8]) -> Vec<u8> {
    let header = serde_json::to_vec(header).unwrap();
    let content = [&file[..12], &(header.len() as u32).to_le_bytes(), &header, body].concat();
    [&content[..], blake3::hash(&content).as_bytes()].concat()
}

/// Goes down a JSON value by these choices, and replaces what it comes to.
fn replace(value: &mut Value, path: &[usize], new: Value) {
    let child = match (value as &mut Value, path) {
        (Value::Object(fields), [choice, ..]) if !fields.is_empty() => {
            let count = fields.len();
            fields.values_mut().nth(choice % count).unwrap()
        }
        (Value::Array(items), [choice, ..]) if !items.is_empty() => {
            let count = items.len();
            &mut items[choice % count]
        }
        (value, _) => return *value = new,
    };
    replace(child, &path[1..], new);
}

fn odd_values() -> impl Strategy<Value = Value> {
    let texts = [
        "",
        "none",
        "6",
        "1,2,3,4,5,6",
        "points",
        "classic",
        "td",
        "01@8/12",
        "0123",
        "01234567@16384/1",
        "0@8/0",
    ];
    let others = [
        json!(null),
        json!(0),
        json!(-1),
        json!(1),
        json!(u64::MAX),
        json!(1e300),
        json!([]),
        json!([0]),
        json!({}),
    ];
    prop::sample::select(texts.map(Value::from).into_iter().chain(others).collect::<Vec<_>>())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 600, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_forged_file_is_refused_or_else_plays_and_trains(
        is_checkpoint: bool,
        path in prop::collection::vec(any::<usize>(), 1..6),
        new in odd_values(),
        flipped in prop::option::weighted(0.2, any::<prop::sample::Index>()),
    ) {
        let file = if is_checkpoint { CHECKPOINT } else { WEIGHTS };
        let mut header: Value = serde_json::from_slice(&file[16..header_end(file)]).unwrap();
        let mut body = file[header_end(file)..file.len() - 32].to_vec();
        match flipped {
            Some(place) => *place.get_mut(&mut body) ^= 0x55,
            None => replace(&mut header, &path, new),
        }
        let file = forged(file, &header, &body);
        if let Ok(network) = decode(&file) {
            prop_assert!(values(network).iter().all(|value| value.is_finite()));
        }
        if let Ok(mut trainer) = Trainer::resume(&file) {
            let moves = trainer.progress().total().moves;
            let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
            let round = one_thread.install(|| trainer.train_round(Budget::Moves(moves.saturating_add(500)), Backend::fastest()));
            if let Err(error) = round {
                prop_assert!(error.to_string().contains("diverged"), "{}", error);
            }
        }
    }
}
