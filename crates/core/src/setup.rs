use serde::{Deserialize, Serialize};

use crate::text::AsText;
use crate::{Board, Error, Position, Result, Rules, SPAWN_CHANCES, Size, SpawnChances, Variant, refuse};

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

    /// The rules, the size and the chances.
    pub fn variant(&self) -> Variant {
        Variant { rules: self.rules, size: self.size, chances: self.chances }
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

/// The setup of these parts, unless they contradict each other. A start board sets the size, and else the rules do.
pub fn checked_setup(rules: Rules, size: Option<Size>, start: Option<Position>, seed: u64) -> Result<Setup> {
    let Some(start) = start else { return Ok(Setup::new(rules, size.unwrap_or(rules.default_size()), seed)) };
    if let Some(size) = size.filter(|&size| size != start.size()) {
        refuse!("the start board is {} and the size is {size}; leave the size out", start.size());
    }
    if start.max_tile() == 0 {
        refuse!("the start board has no tile, so no move is legal; leave it out to start with two spawns");
    }
    Ok(Setup::starting_from(start, seed))
}

#[derive(Serialize, Deserialize)]
struct WrittenSetup {
    #[serde(with = "AsText")]
    rules: Rules,
    #[serde(with = "AsText")]
    size: Size,
    #[serde(with = "AsText")]
    seed: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    start: Option<String>,
    #[serde(default, with = "AsText", skip_serializing_if = "SpawnChances::is_usual")]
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
        let start = start.map(|text| Position::parse(&text, rules)).transpose();
        let start = start.map_err(|error| error.at("the start board"))?;
        Ok(checked_setup(rules, Some(size), start, seed)?.with_chances(rare_chance))
    }
}
