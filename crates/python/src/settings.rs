//! The keyword arguments, which the package checks and hands over as JSON.

use std::str::FromStr;

use arena2048_core::{Error, Result};
use arena2048_formats::{Seed, SetupRequest};
use arena2048_runner::Request;
use serde::de::DeserializeOwned;
use serde_json::Value;

pub struct Settings(Value);

impl Settings {
    pub fn parse(json: &str) -> Result<Self> {
        serde_json::from_str(json).map(Self).map_err(Error::input)
    }

    /// Those that a struct has fields for.
    pub fn fields<T: DeserializeOwned>(&self) -> Result<T> {
        T::deserialize(&self.0).map_err(Error::input)
    }

    /// One of them. If it is left out, it is `null`.
    pub fn get<T: DeserializeOwned>(&self, key: &str) -> Result<T> {
        T::deserialize(&self.0[key]).map_err(|error| Error::input(error).at(key))
    }

    /// One that is given as text.
    pub fn parsed<T: FromStr<Err = Error>>(&self, key: &str) -> Result<Option<T>> {
        self.get::<Option<String>>(key)?
            .map(|text| text.parse().map_err(|error: Error| error.at(key)))
            .transpose()
    }

    pub fn seed(&self) -> Option<Seed> {
        self.0["seed"].as_u64().map(Seed::Fixed).or(self.0["drawn_seed"].as_u64().map(Seed::Drawn))
    }

    /// The part that fixes the games.
    pub fn setup(&self) -> Result<SetupRequest> {
        Ok(SetupRequest {
            rules: self.parsed("rules")?,
            size: self.parsed("size")?,
            start: self.get("start")?,
            chances: self.parsed("rare_chance")?,
            seed: self.seed(),
        })
    }

    /// The settings of a tournament.
    pub fn request(&self) -> Result<Request> {
        Ok(Request { setup: self.setup()?, ..self.fields()? })
    }
}
