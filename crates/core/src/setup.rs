use serde::{Deserialize, Serialize};

use crate::text::as_text;
use crate::{Board, Error, Position, Result, Rules, SPAWN_CHANCES, Size, SpawnChances, refuse};

/// What fixes a game, besides its index and the moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "WrittenSetup", into = "WrittenSetup")]
pub struct Setup {
    rules: Rules,
    size: Size,
    start: Option<Position>,
    seed: u64,
    chances: SpawnChances,
}

impl Setup {
    /// Games that start with two spawns on an empty board.
    pub fn new(rules: Rules, size: Size, seed: u64) -> Self {
        Self { rules, size, start: None, seed, chances: SPAWN_CHANCES }
    }

    /// Games that start from a board, with no spawn.
    pub fn starting_from(start: Position, seed: u64) -> Self {
        Self { start: Some(start), ..Self::new(start.rules(), start.size(), seed) }
    }

    /// The same games with another chance of the rare tile.
    pub fn with_chances(self, chances: SpawnChances) -> Self {
        Self { chances, ..self }
    }

    /// The chance of the rare tile.
    pub fn chances(&self) -> SpawnChances {
        self.chances
    }

    /// The rules.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// The size.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The start board, if there is one.
    pub fn start(&self) -> Option<Position> {
        self.start
    }

    /// The seed.
    pub fn seed(&self) -> u64 {
        self.seed
    }
}

/// The usual game, with seed 42.
impl Default for Setup {
    fn default() -> Self {
        Self::new(Rules::Doubling, Size::FOUR_BY_FOUR, 42)
    }
}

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
            None => recorded.unwrap_or(Setup::default().seed),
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
        let rules = self.rules.unwrap_or(recorded.unwrap_or_default().rules);
        let size = self.size.or(recorded.filter(|_| self.start.is_none()).map(|setup| setup.size));
        let seed = Seed::resolve(self.seed, recorded.map(|setup| setup.seed));
        let chances = self.chances.unwrap_or(recorded.unwrap_or_default().chances);
        let Some(text) = self.start.clone().or_else(|| Some(recorded?.start?.to_string())) else {
            return Ok(Setup::new(rules, size.unwrap_or(rules.default_size()), seed).with_chances(chances));
        };
        let start = Position::parse(&text, rules).map_err(|error| error.at("the start board"))?;
        if let Some(size) = size.filter(|&size| size != start.size()) {
            refuse!("the start board is {} and the size is {size}; leave the size out", start.size());
        }
        if start.max_tile() == 0 {
            refuse!(
                "the start board has no tile, so no move is legal; leave it out to start with two spawns"
            );
        }
        Ok(Setup::starting_from(start, seed).with_chances(chances))
    }
}

#[derive(Serialize, Deserialize)]
struct WrittenSetup {
    #[serde(with = "as_text")]
    rules: Rules,
    #[serde(with = "as_text")]
    size: Size,
    #[serde(with = "as_text")]
    seed: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    start: Option<String>,
    #[serde(default, with = "as_text", skip_serializing_if = "SpawnChances::is_usual")]
    rare_chance: SpawnChances,
}

impl From<Setup> for WrittenSetup {
    fn from(Setup { rules, size, start, seed, chances }: Setup) -> Self {
        Self { rules, size, seed, start: start.map(|board| board.to_string()), rare_chance: chances }
    }
}

impl TryFrom<WrittenSetup> for Setup {
    type Error = Error;

    fn try_from(WrittenSetup { rules, size, seed, start, rare_chance }: WrittenSetup) -> Result<Self> {
        SetupRequest {
            rules: Some(rules),
            size: Some(size),
            start,
            seed: Some(Seed::Fixed(seed)),
            chances: Some(rare_chance),
        }
        .resolve(None)
    }
}
