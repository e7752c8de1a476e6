//! Makes the champion's file from a network that has learned survival at the default horizon:
//!
//! ```text
//! cargo run --release -p arena2048-champion --example pack -- WEIGHTS OUT
//! ```
//!
//! It rounds the weights until they fit a crate, and measures their calibration. `final-points.txt` goes
//! beside `OUT`. The same weights always give the same files.

mod calibrate;
mod round;
mod sweep;

use std::error::Error;
use std::path::Path;
use std::sync::Arc;

use arena2048_ntuple::{MAX_FILE_BYTES, check_start, decode, encode};
use arena2048_storage::{read_limited, write_atomically};

/// With its calibration and its code, the crate then stays under 10 MB.
const MAX_BYTES: usize = 9_700_000;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [input, output] = &arguments[..] else { return Err("usage: pack WEIGHTS OUT".into()) };
    let trained = Arc::new(decode(&read_limited(Path::new(input), MAX_FILE_BYTES, check_start)?)?);

    let rounded = round::to_fit(&calibrate::values(trained), MAX_BYTES)?;
    let model = calibrate::values(Arc::new(rounded));
    let points = calibrate::points_without_search(&model);
    write_atomically(&Path::new(output).with_file_name("final-points.txt"), |file| {
        file.write_all(points.as_bytes())
    })?;
    let model = calibrate::points(&model);
    let encoding = round::encoding(&model.network);
    Ok(write_atomically(Path::new(output), |file| {
        encode(&model.network, encoding, &model.calibration, file)
    })?)
}
