//! Rounds each weight the more coarsely the less it is read. Most are hardly ever read, so the file shrinks
//! and the values that decide moves keep their precision.

use std::error::Error;
use std::sync::atomic::Ordering::Relaxed;

use arena2048_core::Stop;
use arena2048_kernels::Backend;
use arena2048_ntuple::{Encoding, Model, Network, WeightLookup, decode, encode};
use arena2048_search::selective::{Effort, Guidance, sweep};

/// The games in which the reads are counted, and their search.
const GAMES: usize = 300;
const EFFORT: Effort = Effort { threshold: 60.0, max_nodes: 1 << 11 };
/// The finest rounding is to this part of a move survived.
const FINEST_STEPS_PER_MOVE: i64 = 4;

/// The room for a network.
pub struct Room {
    pub bytes: usize,
    /// It does not fit while its coarsest step is under this many of the finest.
    pub least_coarseness: f64,
}

fn finest_step(network: &Network) -> i32 {
    (network.point() / FINEST_STEPS_PER_MOVE) as i32
}

/// How a rounded network is written.
pub fn encoding(network: &Network) -> Encoding<'static> {
    Encoding::Rounded(finest_step(network))
}

/// The most finely rounded network whose file fits.
pub fn to_fit(model: &Model, guidance: Guidance, room: Room) -> Result<Network, Box<dyn Error>> {
    let reads = count_reads(model, guidance)?;
    let mut coarsest = room.least_coarseness;
    while coarsest <= 2000.0 {
        let network = model.network.to_trainable(model.network.layout().stages)?;
        for (weight, &reads) in network.exact_weights().unwrap_or_default().iter().zip(&reads) {
            // Steps that fall with the root of the reads give the least squared error for their size. Powers
            // of two make coarse weights share their few codes with each other.
            let wanted = coarsest / f64::from(reads + 1).sqrt();
            let step = finest_step(&network) << (wanted as u32).max(1).ilog2();
            weight.store((weight.load(Relaxed) + step / 2).div_euclid(step) * step, Relaxed);
        }
        let mut file = Vec::new();
        encode(&network, encoding(&network), (), &mut file)?;
        eprintln!("with steps of up to {coarsest:.0} times the finest, it takes {} bytes", file.len());
        if file.len() <= room.bytes {
            return Ok(decode(&file)?);
        }
        coarsest *= 1.15;
    }
    Err("the network does not fit".into())
}

fn count_reads(model: &Model, guidance: Guidance) -> Result<Vec<u32>, Box<dyn Error>> {
    let mut reads = vec![0u32; model.network.layout().weight_count()];
    let mut lookup = WeightLookup::new(model.network.clone(), Backend::fastest());
    sweep(model.search(Backend::fastest(), EFFORT, &Stop::default()), guidance, GAMES, |boards| {
        lookup.values(boards);
        (0..boards.len()).flat_map(|index| lookup.slots(index)).for_each(|&slot| reads[slot as usize] += 1);
    })?;
    Ok(reads)
}
