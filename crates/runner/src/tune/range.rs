//! The values that the tuner may give a key.

use std::str::FromStr;

use arena2048_core::text::quoted;
use arena2048_core::{Error, Result, refuse};

use crate::entrants::template::is_key;

/// Every whole number up to this is exact in an `f64`.
const MAX_END: f64 = 1e15;
/// A value that is not whole is rounded to about this share of its range.
const PRECISION: f64 = 1e-4;

/// A key and its range. It reads from `KEY=LOW..HIGH`, which includes both ends.
#[derive(Clone, Debug)]
pub struct KeyRange {
    /// The key.
    pub key: String,
    low: f64,
    high: f64,
    is_whole: bool,
}

impl KeyRange {
    /// The values from `low` to `high`: all of them, or only the whole numbers.
    pub fn new(key: &str, low: f64, high: f64, is_whole: bool) -> Result<Self> {
        let name = quoted(key);
        if !is_key(key) {
            refuse!("{name} is no key; use letters, digits and underscores");
        }
        if ![low, high].iter().all(|end| end.abs() <= MAX_END) {
            refuse!("the ends of {name} must be numbers from -1e15 to 1e15");
        }
        if low >= high {
            refuse!("the range of {name} is empty or has one value; put a lower end before a higher one");
        }
        Ok(Self { key: key.into(), low, high, is_whole })
    }

    /// The value at a place from 0 to 1. The optimizer knows no bounds, so any other place is mirrored into that.
    pub(crate) fn value_at(&self, place: f64) -> f64 {
        let share = 1.0 - (place.rem_euclid(2.0) - 1.0).abs();
        let width = self.high - self.low;
        let value = if self.is_whole {
            self.low + (share * (width + 1.0)).floor()
        } else {
            let decimals = (-(width * PRECISION).log10()).ceil().max(0.0) as usize;
            format!("{:.decimals$}", self.low + share * width).parse().unwrap_or(self.low)
        };
        // Adding 0 turns -0 into 0.
        value.clamp(self.low, self.high) + 0.0
    }
}

impl FromStr for KeyRange {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let parts = text.split_once('=').and_then(|(key, range)| Some((key.trim(), range.split_once("..")?)));
        let Some((key, (low, high))) =
            parts.filter(|(key, (_, high))| is_key(key) && !high.starts_with(['.', '=']))
        else {
            refuse!("{} is no range; write KEY=LOW..HIGH", quoted(text))
        };
        let ends = [low.trim(), high.trim()];
        let [low, high] = ends.map(|end| end.parse().unwrap_or(f64::NAN));
        Self::new(key, low, high, ends.iter().all(|end| end.parse::<i64>().is_ok()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_place_gives_a_value_within_the_range() {
        let values = |text: &str| {
            [-0.25, 0.0, 0.123456, 0.5, 1.0, 1.25]
                .map(|place| text.parse::<KeyRange>().unwrap().value_at(place))
        };
        assert_eq!(values("k=1..3"), [1.0, 1.0, 1.0, 2.0, 3.0, 3.0]);
        assert_eq!(values("k=-1..1.0"), [-0.5, -1.0, -0.7531, 0.0, 1.0, 0.5]);
    }
}
