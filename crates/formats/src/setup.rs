//! A game's setup as a user types it.

use arena2048_core::{Result, Rules, Setup, Size, SpawnChances, checked_setup};

use crate::paste::read_board;

/// A seed that a user gave.
#[derive(Clone, Copy, Debug)]
pub enum Seed {
    /// One that was typed.
    Fixed(u64),
    /// One that was drawn at random. Work that is resumed keeps the one that it drew before.
    Drawn(u64),
}

impl Seed {
    /// The seed to use, given any that was recorded before.
    pub fn resolve(seed: Option<Seed>, recorded: Option<u64>) -> u64 {
        match seed {
            Some(Seed::Fixed(seed)) => seed,
            Some(Seed::Drawn(seed)) => recorded.unwrap_or(seed),
            None => recorded.unwrap_or(Setup::default().seed()),
        }
    }
}

/// A setup as a user gives it, with any part left out.
#[derive(Clone, Debug, Default)]
pub struct SetupRequest {
    /// The rules.
    pub rules: Option<Rules>,
    /// The size. A start board sets it, and else the rules do.
    pub size: Option<Size>,
    /// The text of a start board.
    pub start: Option<String>,
    /// The seed.
    pub seed: Option<Seed>,
    /// The chance of the rare tile.
    pub chances: Option<SpawnChances>,
}

impl SetupRequest {
    /// The setup, with `recorded` in place of the defaults.
    pub fn resolve(&self, recorded: Option<Setup>) -> Result<Setup> {
        let rules = self.rules.unwrap_or(recorded.unwrap_or_default().rules());
        let size = self.size.or(recorded.filter(|_| self.start.is_none()).map(|setup| setup.size()));
        let seed = Seed::resolve(self.seed, recorded.map(|setup| setup.seed()));
        let chances = self.chances.unwrap_or(recorded.unwrap_or_default().chances());
        let text = self.start.clone().or_else(|| Some(recorded?.start()?.to_string()));
        let start = text.map(|text| read_board(&text, rules)).transpose();
        let start = start.map_err(|error| error.at("the start board"))?;
        Ok(checked_setup(rules, size, start, seed)?.with_chances(chances))
    }
}
