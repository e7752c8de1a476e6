//! Makes the champion's file from a network that has learned survival at the default horizon:
//!
//! ```text
//! cargo run --release -p arena2048-ntuple --example pack -- WEIGHTS OUT
//! ```
//!
//! It rounds the weights until they fit a crate, and measures their calibration. `final-points.txt` goes
//! beside `OUT`. The same weights always give the same files.

mod round;

use std::error::Error;
use std::path::Path;
use std::sync::Arc;

use arena2048_core::Stop;
use arena2048_kernels::Backend;
use arena2048_ntuple::{MAX_FILE_BYTES, Model, check_start, decode, encode};
use arena2048_search::selective::{Calibration, Effort, final_points};
use arena2048_storage::{read_limited, write_atomically};

const GAMES_WITHOUT_SEARCH: usize = 1000;
const GAMES_WITH_SEARCH: usize = 200;
/// Points are those of level 2, which gives the hints.
const EFFORT_FOR_POINTS: Effort = Effort::LEVELS[1];
/// With its calibration and its code, the crate then stays under 10 MB.
const MAX_BYTES: usize = 9_700_000;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [input, output] = &arguments[..] else { return Err("usage: pack WEIGHTS OUT".into()) };
    let trained = Arc::new(decode(&read_limited(Path::new(input), MAX_FILE_BYTES, check_start)?)?);

    let stop = &Stop::default();
    let rounded = round::to_fit(&Model::calibrated(trained, GAMES_WITHOUT_SEARCH, stop)?, MAX_BYTES)?;
    let model = Model::calibrated(Arc::new(rounded), GAMES_WITHOUT_SEARCH, stop)?;
    let points_at = |effort, games| final_points(model.search(Backend::fastest(), effort, stop), games);

    let points: String =
        points_at(Effort::NONE, GAMES_WITHOUT_SEARCH)?.iter().map(|points| format!("{points}\n")).collect();
    write_atomically(&Path::new(output).with_file_name("final-points.txt"), |file| {
        file.write_all(points.as_bytes())
    })?;
    let mut calibration = Calibration::clone(&model.calibration);
    for (bucket, points) in
        calibration.buckets.iter_mut().zip(points_at(EFFORT_FOR_POINTS, GAMES_WITH_SEARCH)?)
    {
        bucket.final_points = points;
    }
    let encoding = round::encoding(&model.network);
    Ok(write_atomically(Path::new(output), |file| encode(&model.network, encoding, &calibration, file))?)
}
