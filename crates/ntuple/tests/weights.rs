//! Weight files, sound and damaged.

use std::io::{Read, Write};
use std::sync::Arc;
use std::sync::atomic::AtomicI32;
use std::sync::atomic::Ordering::Relaxed;

use arena2048_core::{Bitboard, Position};
use arena2048_kernels::Backend;
use arena2048_ntuple::{Encoding, Layout, Network, Symmetries, WeightFile, WeightLookup, decode, encode};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const OURS: &[u8] = include_bytes!("../../../fixtures/format-1.weights");

fn value(file: &[u8], board: &str) -> f64 {
    let network = Arc::new(decode(file).unwrap());
    let board = Bitboard::of(&board.parse::<Position>().unwrap()).unwrap();
    WeightLookup::new(network.clone(), Backend::fastest()).values(&[board])[0] as f64 / network.point() as f64
}

/// A TDL2048+ file with one table, each of whose weights is its own index.
fn theirs(name: u64, length: u64) -> Vec<u8> {
    let header =
        [&[0, 1, 0, 0, 0, 4][..], &name.to_le_bytes(), &4u16.to_le_bytes(), &length.to_le_bytes()].concat();
    header
        .into_iter()
        .chain((0..256u16).flat_map(|index| f32::from(index).to_le_bytes()))
        .chain([0, 0])
        .collect()
}

fn xz(bytes: &[u8]) -> Vec<u8> {
    let mut writer = lzma_rust2::XzWriter::new(Vec::new(), lzma_rust2::XzOptions::with_preset(1)).unwrap();
    writer.write_all(bytes).unwrap();
    writer.finish().unwrap()
}

/// Our file with a changed header and a checksum to match.
fn forged(from: &str, to: &str) -> Vec<u8> {
    let length = u32::from_le_bytes(OURS[12..16].try_into().unwrap()) as usize;
    let header = std::str::from_utf8(&OURS[16..16 + length]).unwrap().replace(from, to);
    signed(
        [
            &OURS[..12],
            &(header.len() as u32).to_le_bytes(),
            header.as_bytes(),
            &OURS[16 + length..OURS.len() - 32],
        ]
        .concat(),
    )
}

fn signed(content: Vec<u8>) -> Vec<u8> {
    [&content[..], blake3::hash(&content).as_bytes()].concat()
}

#[test]
fn a_file_of_format_1_keeps_its_values() {
    let board = "4 2 0 0/32 8 2 0/128 64 2 2/256 16 2 0";
    assert_eq!(value(OURS, board), 5581.6669921875);
}

#[test]
fn weights_of_16_bits_are_within_half_a_step_of_the_exact_ones() {
    let exact = decode(OURS).unwrap();
    let largest =
        exact.exact_weights().unwrap().iter().map(|weight| weight.load(Relaxed).abs()).max().unwrap();
    let step = f64::from(largest / 32767 + 1) / exact.point() as f64;
    let mut short = Vec::new();
    encode(&exact, Encoding::Short, (), &mut short).unwrap();
    assert!(decode(&short).unwrap().exact_weights().is_none());
    for board in include_str!("../../../fixtures/positions.txt").lines().take(200) {
        // Two patterns under eight symmetries.
        assert!((value(&short, board) - value(OURS, board)).abs() <= 16.0 * step / 2.0, "{board}");
    }
}

#[test]
fn a_tdl_file_is_summed_over_all_symmetries() {
    // The pattern 01 starts at each corner, twice. Here the top left gives 0x21 and 0x31.
    let file = theirs(0x2_0000_0001, 256);
    for file in [xz(&file), [b"w", &file[..]].concat(), file] {
        assert_eq!(value(&file, "2 4 0 0/8 0 0 0/0 0 0 0/0 0 0 0"), f64::from(0x21 + 0x31));
    }
}

#[test]
fn tdl_weights_may_be_halves_or_doubles() {
    let halves = (0..256u16).flat_map(|index| half::f16::from_f32(index.into()).to_le_bytes()).collect();
    let doubles = (0..256).flat_map(|index| f64::from(index).to_le_bytes()).collect();
    let singles = theirs(1, 256);
    for (size, weights) in [(2, halves), (8, doubles)] {
        let file =
            [singles[..14].to_vec(), vec![size], singles[15..24].to_vec(), weights, vec![0, 0]].concat();
        assert_eq!(value(&file, "2 4 0 0/8 0 0 0/0 0 0 0/0 0 0 0"), f64::from(0x21 + 0x31));
    }
}

#[test]
fn unusable_files_are_refused_with_the_cause() {
    let sound = theirs(1, 256);
    for (file, complaint) in [
        (OURS[..OURS.len() - 1].to_vec(), "cut short or changed"),
        ([&OURS[..8], &[4, 0, 0, 0], &OURS[12..]].concat(), "format 4"),
        (forged(r#""step":1"#, r#""step":0"#), "out of range"),
        (forged(r#""2048""#, r#""2048","size":"2x2""#), "the pattern 45 is not on 2x2"),
        (forged(r#""2048""#, r#""2048","size":"5x5""#), "up to 16 cells"),
        (forged("012 45", "0123456 4567abc"), "claims more than the file holds"),
        (forged("012 45", "012 456"), "claims more than the file holds"),
        (b"PK\x03\x04".to_vec(), "not a weight file"),
        (Vec::new(), "not a weight file"),
        (sound[..500].to_vec(), "cut short"),
        (xz(&sound)[..200].to_vec(), "copy it again"),
        (theirs(0x123456, 1 << 28), "claims more than it holds"),
        (theirs(1, 1 << 60), "claims 1152921504606846976 weights"),
        (theirs(0x8_1000_0001, 256), "several stages"),
        (theirs(u64::from_le_bytes(*b"num-of-2"), 256), "named `num-of-2`"),
    ] {
        let error = decode(&file).unwrap_err().to_string();
        assert!(error.contains(complaint), "{error} lacks {complaint}");
    }
}

#[test]
#[ignore = "needs outside data in ARENA2048_TEST_DATA"]
fn outside_data_of_tdl_gives_its_own_values() {
    let folder = std::env::var("ARENA2048_TEST_DATA").unwrap() + "/weights";
    let cases = std::fs::read_to_string(format!("{folder}/values.jsonl")).unwrap();
    assert!(!cases.is_empty());
    for case in cases.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap()) {
        let file = std::fs::read(format!("{folder}/{}", case["file"].as_str().unwrap())).unwrap();
        for file in [xz(&file), file] {
            let found = value(&file, case["board"].as_str().unwrap());
            assert!((found - case["value"].as_f64().unwrap()).abs() < 0.002, "{found} for {case}");
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), cases: 3000, failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_damage_gives_a_network_that_works_or_one_line(
        kind in 0..3usize,
        changes in prop::collection::vec((prop_oneof![0..130usize, any::<usize>()], any::<u8>()), 1..4),
        cut in prop::option::weighted(0.2, any::<usize>()),
    ) {
        let mut file = match kind {
            0 => OURS[..OURS.len() - 32].to_vec(),
            1 => theirs(1, 256),
            _ => xz(&theirs(1, 256)),
        };
        let length = file.len();
        changes.into_iter().for_each(|(place, byte)| file[place % length] = byte);
        file.truncate(cut.map_or(length, |cut| cut % length));
        let file = if kind == 0 { signed(file) } else { file };
        match decode(&file) {
            Ok(_) => prop_assert!(value(&file, "2 4 0 0/8 0 0 0/0 0 0 0/0 0 0 32768").is_finite()),
            Err(error) => prop_assert!(!error.to_string().contains(char::is_control)),
        }
    }
}

#[test]
fn a_file_keeps_the_documented_order_where_memory_has_another() {
    let layout = Layout::plain("01234".parse().unwrap(), Symmetries::None);
    let network = Arc::new(Network::untrained(layout, 0.0).unwrap());
    let mut lookup = WeightLookup::new(network.clone(), Backend::fastest());
    lookup.values(&[Bitboard::from_bits(0x4_0001)]);
    let (slot, place) = (lookup.slots(0)[0] as usize, (1 << 18) + 1);
    assert_ne!(slot, place);
    network.exact_weights().unwrap()[slot].store(5, Relaxed);
    let extra: Vec<_> = (0..2 << 20).map(|index| AtomicI32::new((index == 2 * slot + 1).into())).collect();
    let mut file = Vec::new();
    encode(&network, Encoding::Exact { extra: &extra }, (), &mut file).unwrap();

    // Each of the two words adds four bytes after its block's bitmap.
    let header_end = file
        .windows(2)
        .position(|pair| pair == b"{\"")
        .map(|start| start + u32::from_le_bytes(file[start - 4..start].try_into().unwrap()) as usize);
    let mut body = Vec::new();
    flate2::read::DeflateDecoder::new(&file[header_end.unwrap()..]).read_to_end(&mut body).unwrap();
    let extra_place = (1 << 20) + 2 * place + 1;
    assert_eq!([body[place / 8], body[extra_place / 8 + 4]], [1 << (place % 8), 1 << (extra_place % 8)]);

    let (read, read_extra) = WeightFile::open(&file).unwrap().exact_network(2).unwrap();
    assert_eq!(read.exact_weights().unwrap()[slot].load(Relaxed), 5);
    assert_eq!(read_extra.unwrap()[2 * slot + 1].load(Relaxed), 1);
}
