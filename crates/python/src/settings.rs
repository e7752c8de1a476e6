//! The keyword arguments, which the package checks and hands over as JSON.

use arena2048_core::{Error, Result, Seed, SetupRequest};
use serde_json::Value;

pub fn parse(json: &str) -> Result<Value> {
    serde_json::from_str(json).map_err(Error::input)
}

/// The part of the settings that fixes the games.
pub fn setup_request(settings: &Value) -> Result<SetupRequest> {
    let text = |key: &str| settings[key].as_str();
    Ok(SetupRequest {
        rules: text("rules").map(str::parse).transpose()?,
        size: text("size").map(str::parse).transpose()?,
        start: text("start").map(String::from),
        chances: text("rare_chance").map(str::parse).transpose()?,
        seed: settings["seed"].as_u64().map(Seed::Fixed).or(settings["drawn_seed"].as_u64().map(Seed::Drawn)),
    })
}
