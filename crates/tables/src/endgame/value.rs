//! Probabilities as integers, so that every CPU and every order of work gives the same ones.

use arena2048_core::SpawnChances;

/// A probability while solving. Rounding errors add up over hundreds of layers, so this has 16 bits
/// more than a table keeps.
pub type Value = u32;

/// The value of a win.
pub const WON: Value = (u16::MAX as Value) << 16;

pub fn probability(value: Value) -> f64 {
    f64::from(value) / f64::from(WON)
}

/// The mean over the spawns on this many cells, from the sums of the values after each of the two tiles.
#[inline(always)]
pub fn mean([common, rare]: [u64; 2], cells: u32, chances: SpawnChances) -> Value {
    let sum = common * u64::from(chances.common()) + rare * u64::from(chances.rare());
    (sum / u64::from((cells * chances.total()).max(1))) as Value
}

/// The nearest value that a table can keep. A small chance stays above 0, and a near win below a win.
#[inline]
pub fn to_stored(value: Value) -> u16 {
    let nearest = ((value + (1 << 15)) >> 16) as u16;
    nearest.clamp(u16::from(value > 0), u16::MAX - u16::from(value < WON))
}

#[inline]
pub fn from_stored(stored: u16) -> Value {
    Value::from(stored) << 16
}
