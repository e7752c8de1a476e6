//! Makes a built-in file from a network that has learned survival at the default horizon:
//!
//! ```text
//! cargo run --release -p arena2048-train --example pack -- STYLE WEIGHTS OUT
//! ```
//!
//! It rounds the weights until they fit their room, and measures their calibration. A network of the style
//! `free` also plays without a search, so its `final-points.txt` goes beside `OUT`. The same weights always
//! give the same files.

mod round;

use std::error::Error;
use std::path::Path;
use std::sync::Arc;

use arena2048_core::{Position, Stop};
use arena2048_kernels::Backend;
use arena2048_ntuple::{MAX_FILE_BYTES, Model, check_start, decode, encode, notes_of};
use arena2048_search::selective::{Calibration, Effort, final_points};
use arena2048_storage::{read_limited, write_atomically};
use arena2048_train::Style;
use serde::{Deserialize, Serialize};

use crate::round::Room;

const GAMES_WITHOUT_SEARCH: usize = 1000;
const GAMES_WITH_SEARCH: usize = 200;
/// Nearly that of level 2, which gives the hints.
const EFFORT_FOR_POINTS: Effort = Effort { threshold: 5.0, max_nodes: 1 << 14 };

/// What is kept of a training's notes.
#[derive(Deserialize)]
struct Training {
    reward_scale: f32,
}

/// What the file holds beside the weights.
#[derive(Serialize)]
struct Notes {
    /// A training that goes on from the file must reward a move as the last one did.
    reward_scale: f32,
    #[serde(flatten)]
    calibration: Calibration,
}

/// With the books, the two stay under 25 MB, and each crate under 10 MB.
fn room(style: Style) -> Room {
    match style {
        Style::Free => Room { bytes: 9_700_000, least_coarseness: 100.0 },
        Style::Block => Room { bytes: 5_400_000, least_coarseness: 350.0 },
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [style, input, output] = &arguments[..] else { return Err("usage: pack STYLE WEIGHTS OUT".into()) };
    let style: Style = style.parse()?;
    let bytes = read_limited(Path::new(input), MAX_FILE_BYTES, check_start)?;
    let trained = Arc::new(decode(&bytes)?);
    let Training { reward_scale } =
        notes_of(&bytes).ok_or("these weights are not from a training of survival")?;

    let stop = &Stop::default();
    let mut guide = style.guide()?;
    let as_in_training = &mut |board: &Position| Some(guide.look_up(board)?.moves);
    let model = Model::calibrated(trained, as_in_training, GAMES_WITHOUT_SEARCH, stop)?;
    let rounded = round::to_fit(&model, as_in_training, room(style))?;
    let model = Model::calibrated(Arc::new(rounded), as_in_training, GAMES_WITHOUT_SEARCH, stop)?;
    let mut points_at = |effort, games| {
        final_points(model.search(Backend::fastest(), effort, stop), &mut |board| guide.moves(board), games)
    };

    if style == Style::Free {
        let points: String = points_at(Effort::NONE, GAMES_WITHOUT_SEARCH)?
            .iter()
            .map(|points| format!("{points}\n"))
            .collect();
        write_atomically(&Path::new(output).with_file_name("final-points.txt"), |file| {
            file.write_all(points.as_bytes())
        })?;
    }
    let mut calibration = Calibration::clone(&model.calibration);
    for (bucket, points) in
        calibration.buckets.iter_mut().zip(points_at(EFFORT_FOR_POINTS, GAMES_WITH_SEARCH)?)
    {
        bucket.final_points = points;
    }
    let notes = Notes { reward_scale, calibration };
    let encoding = round::encoding(&model.network);
    Ok(write_atomically(Path::new(output), |file| encode(&model.network, encoding, &notes, file))?)
}
