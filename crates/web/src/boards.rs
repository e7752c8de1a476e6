//! Reads and writes the board that is being edited.

use arena2048_agents::recommended::default_autoplay_agent;
use arena2048_core::notation::Notation;
use arena2048_core::{Board, Result, Rules, Setup};
use arena2048_formats::paste::read_one;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::agents::offer;

/// The palette goes up to 131072 under the 2048 rules.
const LARGEST_CODE: u8 = 17;

#[derive(Deserialize)]
pub struct Conversion {
    rules: String,
    text: String,
    /// The notation of `text`.
    from: String,
    /// The notation to write the board in, if any.
    to: Option<String>,
}

pub fn convert(request: &Conversion) -> Result<Value> {
    let rules: Rules = request.rules.parse()?;
    let board = read_one(&request.text, request.from.parse()?, rules)?;
    let text = request.to.as_deref().map(|to| to.parse::<Notation>()?.write(&board)).transpose()?;
    let setup = Setup::new(rules, board.size(), 0);
    Ok(json!({
        "board": board,
        "size": board.size().to_string(),
        "exponents": Notation::Exponents.write(&board)?,
        "text": text,
        "tiles": (0..=LARGEST_CODE).map(|code| rules.tile(code)).collect::<Vec<_>>(),
        "agents": offer(&setup),
        "default_agent": default_autoplay_agent(&setup),
    }))
}
