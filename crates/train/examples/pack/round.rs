//! Rounds each weight the more coarsely the less it is read. Most are hardly ever read, so the file shrinks
//! and the values that decide moves keep their precision.

use std::error::Error;
use std::sync::atomic::Ordering::Relaxed;

use arena2048_core::{Bitboard, Board, Stop};
use arena2048_kernels::Backend;
use arena2048_ntuple::{Encoding, Model, Network, WeightLookup, decode, encode};
use arena2048_search::selective::{Calibration, Effort, Guidance, Totals, sweep};

/// The games in which the reads are counted on 4x4, and their search.
const GAMES: usize = 300;
const EFFORT: Effort = Effort { threshold: 20.0, max_nodes: 1 << 11 };
/// The finest rounding is to this part of a move survived, or of a point.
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
    let layout = model.network.layout();
    let mut coarsest = room.least_coarseness;
    while coarsest <= 50_000.0 {
        let network = model.network.to_trainable(layout.stages, layout.variant.chances)?;
        for (weight, &reads) in network.exact_weights().unwrap_or_default().iter().zip(&reads) {
            // Steps that fall with the root of the reads give the least squared error for their size. Powers
            // of two make coarse weights share their few codes with each other.
            let wanted = coarsest / f64::from(reads + 1.0).sqrt();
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

/// How often a search reads each weight. A sweep plays as many games at every tile sum, so a read counts less
/// where few real games come.
fn count_reads(model: &Model, guidance: Guidance) -> Result<Vec<f32>, Box<dyn Error>> {
    let layout = model.network.layout();
    let search = || model.search(Backend::fastest(), EFFORT, &Stop::default());
    let mut reach = 1.0;
    let weight_of = |totals: Totals| {
        let weight = f64::sqrt(reach) as f32;
        reach *= totals.survivors / totals.games;
        weight
    };
    let pilot = sweep(search(), layout.variant, guidance, GAMES, |_| ())?;
    let by_bucket: Vec<f32> = pilot.into_iter().map(weight_of).collect();

    let mut reads = vec![0.0; layout.weight_count()];
    let mut lookup = WeightLookup::new(model.network.clone(), Backend::fastest());
    // Games on fewer cells are shorter, and the counts must still tell the rare weights apart.
    let games = GAMES << ((16 - layout.variant.size.cells()) * 2 / 3);
    sweep(search(), layout.variant, guidance, games, |boards| {
        let mass = |board: &Bitboard| board.codes().map(|code| layout.variant.rules.mass(code)).sum::<u64>();
        let bucket = (boards.first().map_or(0, mass) / Calibration::BUCKET_WIDTH) as usize;
        let weight = by_bucket[bucket.min(by_bucket.len() - 1)];
        lookup.values(boards);
        (0..boards.len())
            .flat_map(|index| lookup.slots(index))
            .for_each(|&slot| reads[slot as usize] += weight);
    })?;
    Ok(reads)
}
