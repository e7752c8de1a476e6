//! The one statement of how likely each spawn is.

use std::fmt;
use std::str::FromStr;

use crate::stream::scale;
use crate::text::quoted;
use crate::{Error, Result, refuse};

/// One spawn in ten is the rare tile, unless a game says otherwise.
pub const SPAWN_CHANCES: SpawnChances = SpawnChances { rare: 1, total: 10 };

const MAX_TOTAL: u128 = 10_000;

/// The chance of the rare tile, as a fraction in lowest terms. The common tile has the code 1, and the
/// rare tile 2. It reads from `1/5` or `0.2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SpawnChances {
    rare: u32,
    total: u32,
}

impl SpawnChances {
    /// The weight of the common tile.
    #[inline(always)]
    pub const fn common(self) -> u32 {
        self.total - self.rare
    }

    /// The weight of the rare tile.
    #[inline(always)]
    pub const fn rare(self) -> u32 {
        self.rare
    }

    /// The sum of the two weights.
    #[inline(always)]
    pub const fn total(self) -> u32 {
        self.total
    }

    /// The probabilities of the common and the rare tile.
    pub const fn probabilities(self) -> [f64; 2] {
        [self.common() as f64 / self.total as f64, self.rare as f64 / self.total as f64]
    }

    /// Whether these are the usual chances, of one in ten.
    #[inline(always)]
    pub fn is_usual(&self) -> bool {
        *self == SPAWN_CHANCES
    }

    /// The spawn that a random word stands for under the seed contract: its code, and its place
    /// among the empty cells.
    #[inline(always)]
    pub fn draw(self, word: u32, empty_cells: usize) -> (u8, usize) {
        let is_rare = scale(word, self.total) < self.rare;
        let place = scale(word.wrapping_mul(self.total), empty_cells as u32);
        (1 + u8::from(is_rare), place as usize)
    }
}

impl Default for SpawnChances {
    fn default() -> Self {
        SPAWN_CHANCES
    }
}

impl fmt::Display for SpawnChances {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.rare, self.total)
    }
}

impl FromStr for SpawnChances {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let Some((rare, total)) = fraction(text.trim()).filter(|&(rare, total)| total > 0 && rare <= total)
        else {
            refuse!("{} is no chance from 0 to 1; write it as 1/5 or 0.2", quoted(text))
        };
        let divisor = greatest_common_divisor(rare, total);
        if total / divisor > MAX_TOTAL {
            refuse!(
                "the chance {} is too fine; use a fraction of at most {MAX_TOTAL}, such as 1/3",
                quoted(text)
            );
        }
        Ok(Self { rare: (rare / divisor) as u32, total: (total / divisor) as u32 })
    }
}

/// The numerator and the denominator of `A/B`, or of a decimal.
fn fraction(text: &str) -> Option<(u128, u128)> {
    if let Some((numerator, denominator)) = text.split_once('/') {
        return Some((numerator.trim().parse().ok()?, denominator.trim().parse().ok()?));
    }
    let (whole, decimals) = text.split_once('.').unwrap_or((text, ""));
    Some((format!("{whole}{decimals}").parse().ok()?, 10u128.checked_pow(decimals.len().try_into().ok()?)?))
}

fn greatest_common_divisor(a: u128, b: u128) -> u128 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}
