//! Prunes and rounds a network until its file fits a size. The built-in network is made so:
//!
//! ```text
//! cargo run --release -p arena2048-train --example shrink -- CHECKPOINT OUT BYTES
//! ```
//!
//! It keeps the weights that the network looks at most often in its own training games. Each game
//! is also taken up again from its middle a few times, since a search gets further than one ply does.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use arena2048_core::{Bitboard, Board, Key, Purpose};
use arena2048_kernels::Backend;
use arena2048_ntuple::{Encoding, MAX_FILE_BYTES, Network, WeightLookup, check_start, encode};
use arena2048_storage::{read_limited, write_atomically};
use arena2048_train::Trainer;
use rayon::prelude::*;

const GAMES: u64 = 3000;
const ATTEMPTS: usize = 6;
const ROUNDED_TO_POINTS: i64 = 16;

fn count_visits(network: &Arc<Network>, game: u64, visits: &[AtomicU32]) {
    let mut lookup = WeightLookup::new(network.clone(), Backend::fastest());
    let mut spawns = Key::new(1, Purpose::TrainingSpawns).stream(game);
    let mut path = vec![Bitboard::default().spawned(spawns.word()).spawned(spawns.word())];
    for _ in 0..ATTEMPTS {
        let mut board = path[path.len() / 2];
        path.clear();
        loop {
            path.push(board);
            let pushes: Vec<_> = board.pushes().into_iter().filter(|push| push.after != board).collect();
            let values = lookup.values(&pushes.iter().map(|push| push.after).collect::<Vec<_>>());
            let best = pushes
                .iter()
                .zip(values)
                .max_by_key(|(push, value)| push.points as i64 * network.point() + *value);
            let Some((best, _)) = best else { break };
            for &slot in (0..pushes.len()).flat_map(|place| lookup.slots(place)) {
                // Counting only to a limit keeps the hottest words from bouncing between the cores.
                let _ = visits[slot as usize]
                    .fetch_update(Relaxed, Relaxed, |count| (count < 1000).then_some(count + 1));
            }
            board = best.after.spawned(spawns.word());
        }
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [input, output, limit] = &arguments[..] else {
        return Err("usage: shrink CHECKPOINT OUT BYTES".into());
    };
    let limit: usize = limit.parse()?;
    let network =
        Trainer::resume(&read_limited(Path::new(input), MAX_FILE_BYTES, check_start)?)?.network().clone();
    let weights = network.exact_weights().ok_or("a checkpoint has exact weights")?;
    let visits: Vec<AtomicU32> = weights.iter().map(|_| AtomicU32::new(0)).collect();
    (0..GAMES).into_par_iter().for_each(|game| count_visits(&network, game, &visits));

    for least in (4..17).map(|step| 1.5f64.powi(step).ceil() as u32) {
        let rare = weights.iter().zip(&visits).filter(|(_, visits)| visits.load(Relaxed) < least);
        rare.for_each(|(weight, _)| weight.store(0, Relaxed));
        let mut file = Vec::new();
        encode(&network, Encoding::Rounded((ROUNDED_TO_POINTS * network.point()) as i32), (), &mut file)?;
        let kept = weights.iter().filter(|weight| weight.load(Relaxed) != 0).count();
        eprintln!("{kept} weights seen {least} times or more take {} bytes", file.len());
        if file.len() <= limit {
            return Ok(write_atomically(Path::new(output), |output| output.write_all(&file))?);
        }
    }
    Err("the network does not fit that size".into())
}
