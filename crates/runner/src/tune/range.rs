//! The values that the tuner may give a key.

use std::str::FromStr;

use arena2048_core::text::quoted;
use arena2048_core::{Error, Result, refuse};
use serde::{Deserialize, Serialize};

use crate::entrants::template::is_key;

/// Every whole number up to this is exact in an `f64`.
const MAX_END: f64 = 1e15;
const MIN_WIDTH: f64 = 1e-15;
/// A value that is not whole is rounded to about this share of its range.
const PRECISION: f64 = 1e-4;

/// A key and its range. It reads from `KEY=LOW..HIGH`, which includes both ends.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KeyRange {
    /// The key.
    pub key: String,
    low: f64,
    high: f64,
    #[serde(rename = "whole")]
    is_whole: bool,
    /// The value that the search starts from.
    #[serde(rename = "from")]
    pub start: f64,
}

/// A key and its value. It reads from `KEY=VALUE`.
#[derive(Clone, Debug)]
pub struct KeyValue(pub String, pub f64);

impl KeyRange {
    /// The values from `low` to `high`: all of them, or only the whole numbers. It starts in the middle.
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
        if high - low < MIN_WIDTH {
            refuse!("the range of {name} is narrower than 1e-15; let the agent scale a wider one");
        }
        let range = Self { key: key.into(), low, high, is_whole, start: low };
        Ok(Self { start: range.value_at(0.5), ..range })
    }

    /// The same range, to be searched from this value.
    pub fn starting_at(&self, start: f64) -> Result<Self> {
        let Self { low, high, .. } = *self;
        if !(low..=high).contains(&start) {
            refuse!(
                "{} starts at {start}, outside its range of {low} to {high}; widen that",
                quoted(&self.key)
            );
        }
        if self.is_whole && start.fract() != 0.0 {
            refuse!(
                "{} starts at {start}, and its range has whole numbers; write its ends as {low}.0 and {high}.0",
                quoted(&self.key)
            );
        }
        Ok(Self { start: start + 0.0, ..self.clone() })
    }

    /// Refuses one that was read from a file, and could not have been given.
    pub(crate) fn check(&self) -> Result<()> {
        Self::new(&self.key, self.low, self.high, self.is_whole)?.starting_at(self.start).map(drop)
    }

    /// The place of a value. Each whole number has an equal share of the places, and lies in the middle of it.
    pub(crate) fn place_of(&self, value: f64) -> f64 {
        let share = f64::from(self.is_whole);
        (value - self.low + share / 2.0) / (self.high - self.low + share)
    }

    /// The place of the value that a place gives.
    pub(crate) fn rounded(&self, place: f64) -> f64 {
        self.place_of(self.value_at(place))
    }

    /// The distance between the places of two whole numbers, and 0 for any other key.
    pub(crate) fn step(&self) -> f64 {
        if self.is_whole { 1.0 / (self.high - self.low + 1.0) } else { 0.0 }
    }

    /// The value at a place from 0 to 1.
    pub(crate) fn value_at(&self, place: f64) -> f64 {
        let width = self.high - self.low;
        let value = if self.is_whole {
            self.low + (place * (width + 1.0)).floor()
        } else {
            let decimals = (-libm::log10(width * PRECISION)).ceil().max(0.0) as usize;
            format!("{:.decimals$}", self.low + place * width).parse().unwrap_or(self.low)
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

impl FromStr for KeyValue {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.split_once('=').map(|(key, value)| (key.trim(), value.trim().parse())) {
            Some((key, Ok(value))) if is_key(key) => Ok(Self(key.into(), value)),
            _ => refuse!("{} is no start; write KEY=NUMBER, with a flag for each key", quoted(text)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_place_gives_a_value_within_the_range() {
        let values = |text: &str| {
            [0.0, 0.123456, 0.5, 1.0].map(|place| text.parse::<KeyRange>().unwrap().value_at(place))
        };
        assert_eq!(values("k=1..3"), [1.0, 1.0, 2.0, 3.0]);
        assert_eq!(values("k=-1..1.0"), [-1.0, -0.7531, 0.0, 1.0]);
    }
}
