//! Makes a built-in file from a trained network:
//!
//! ```text
//! cargo run --release -p arena2048-train --example pack -- WEIGHTS FOLDER/NAME.weights
//! ```
//!
//! It rounds the weights until they fit the room of that name, and measures their calibration. A network for
//! survival must have the default horizon. If it also plays without a search, `NAME.points.txt` goes beside it.
//! The same weights always give the same files.

mod round;

use std::error::Error;
use std::path::Path;
use std::sync::Arc;

use arena2048_core::{Position, Stop};
use arena2048_kernels::Backend;
use arena2048_ntuple::{Layout, MAX_FILE_BYTES, Model, Reward, check_start, decode, encode, notes_of};
use arena2048_search::selective::{Calibration, Effort, final_points};
use arena2048_storage::{read_limited, write_atomically};
use arena2048_train::Style;
use serde::{Deserialize, Serialize};

use crate::round::Room;

const GAMES: usize = 1000;

/// What is kept of a training's notes.
#[derive(Deserialize)]
struct Training {
    reward_scale: Option<f32>,
}

/// What the file holds beside the weights.
#[derive(Serialize)]
struct Notes {
    /// A training that goes on from the file must reward a move as the last one did.
    #[serde(skip_serializing_if = "Option::is_none")]
    reward_scale: Option<f32>,
    #[serde(flatten)]
    calibration: Calibration,
}

/// With the books, the two for 4x4 stay under 25 MB, and each crate under 10 MB. The others share 4 MB.
fn room(name: &str) -> Option<Room> {
    let (bytes, least_coarseness) = match name {
        "snake" => (9_700_000, 100.0),
        "block" => (5_400_000, 350.0),
        "2x4" => (100_000, 20.0),
        "3x3" => (1_700_000, 500.0),
        "3x4" => (1_820_000, 200.0),
        "6561" => (400_000, 500.0),
        _ => return None,
    };
    Some(Room { bytes, least_coarseness })
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [input, output] = &arguments[..] else {
        return Err("usage: pack WEIGHTS FOLDER/NAME.weights".into());
    };
    let output = Path::new(output);
    let name = output.file_stem().unwrap_or_default().to_string_lossy();
    let room = room(&name).ok_or("no built-in network has that name")?;
    let style = if name == "block" { Style::Block } else { Style::Free };
    let bytes = read_limited(Path::new(input), MAX_FILE_BYTES, check_start)?;
    let trained = Arc::new(decode(&bytes)?);
    let Training { reward_scale } = notes_of(&bytes).ok_or("these weights are not from a training")?;

    let stop = &Stop::default();
    let guide = style.guide()?;
    let as_in_training = &mut |board: &Position| Some(guide.look_up(board)?.moves);
    let model = Model::calibrated(trained, as_in_training, GAMES, stop)?;
    let rounded = round::to_fit(&model, as_in_training, room)?;
    let model = Model::calibrated(Arc::new(rounded), as_in_training, GAMES, stop)?;
    let Layout { variant, reward, .. } = *model.network.layout();
    if reward == Reward::Survival && style == Style::Free {
        let player = model.search(Backend::fastest(), Effort::NONE, stop);
        let points = final_points(player, variant, &mut |_| None, GAMES)?;
        let lines: String = points.iter().map(|points| format!("{points}\n")).collect();
        write_atomically(&output.with_extension("points.txt"), |file| file.write_all(lines.as_bytes()))?;
    }
    let notes = Notes { reward_scale, calibration: Calibration::clone(&model.calibration) };
    let encoding = round::encoding(&model.network);
    Ok(write_atomically(output, |file| encode(&model.network, encoding, &notes, file))?)
}
