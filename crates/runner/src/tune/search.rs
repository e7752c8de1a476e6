//! Finds the numbers that maximize a noisy result, by local quadratic regression.
//!
//! Each round draws its candidates evenly between some bounds. A quadratic is fitted to all candidates so far that
//! lie within those, and its peak is the best guess. A bound moves in where the results are clearly worse than at
//! the peak, and else out. So the search narrows only as fast as the games allow, and never follows one lucky
//! candidate. The idea is that of Coulom's CLOP (2011), with bounds in place of his weights.
//!
//! Nothing here depends on the budget, so a search can go on as if it had had a larger one from the start.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::tune::range::KeyRange;
use crate::tune::surface::{Bounds, Surface, Trials};

/// The candidates of a round, for every eight keys.
const POPULATION_STEP: usize = 10;
/// Each round has this many times the games of the one before.
const GROWTH: f64 = 1.05;
/// How far from the start the first candidates lie, as a share of the range.
const FIRST_REACH: f64 = 0.25;
/// A bound moves in if the peak leads it by more standard errors than the first, and out if by fewer than the second.
const CLEAR_LEAD: f64 = 6.0;
const UNCLEAR_LEAD: f64 = 3.0;
/// How far a bound moves in a round, as a share of the width. Where many keys matter they share a step,
/// or hardly any earlier candidate would stay within all their bounds.
const STEP: f64 = 0.05;
const KEYS_PER_STEP: f64 = 3.0;
const MIN_WIDTH: f64 = 1e-3;
/// The accepted chance of calling any key's luck an effect.
const ALPHA: f64 = 0.01;
/// An effect that is this many times clearer stands for good, since narrower bounds will hide it.
const BEYOND_DOUBT: f64 = 1e3;
/// A value that the peak leads by this many standard errors is ruled out.
const RULING_OUT_LEAD: f64 = 2.5;
/// How many places between the bounds are looked at, and how many times each key's best is picked anew.
const GRID: usize = 50;
const SWEEPS: usize = 8;

/// A search under way. Its places run from 0 to 1 over each key's range.
pub struct Search<'a> {
    ranges: &'a [KeyRange],
    seed: u64,
    start: Vec<f64>,
    rounds: Vec<Trials>,
    bounds: Vec<Bounds>,
    surface: Option<Surface>,
    best: Vec<f64>,
    effects: Vec<bool>,
    beyond_doubt: Vec<bool>,
}

impl<'a> Search<'a> {
    /// A search from each range's start.
    pub fn new(ranges: &'a [KeyRange], seed: u64) -> Self {
        let start: Vec<f64> = ranges.iter().map(|range| range.place_of(range.start)).collect();
        let around = |place: &f64| {
            let middle = place.clamp(FIRST_REACH, 1.0 - FIRST_REACH);
            [middle - FIRST_REACH, middle + FIRST_REACH]
        };
        Self {
            ranges,
            seed,
            bounds: start.iter().map(around).collect(),
            best: start.clone(),
            start,
            rounds: Vec::new(),
            surface: None,
            effects: vec![false; ranges.len()],
            beyond_doubt: vec![false; ranges.len()],
        }
    }

    /// The candidates of each round.
    pub fn population(&self) -> usize {
        POPULATION_STEP * self.ranges.len().div_ceil(8)
    }

    /// The games that each candidate of the next round is to play.
    pub fn games_each(&self) -> u64 {
        libm::pow(GROWTH, self.rounds.len() as f64) as u64
    }

    /// The next round's candidates, as a value for each key. The very first is the start.
    pub fn candidates(&self) -> Vec<Vec<f64>> {
        let mut generator = ChaCha8Rng::seed_from_u64(self.seed);
        generator.set_stream(self.rounds.len() as u64);
        let mut draw = |_| {
            let place = |[low, high]: &Bounds| low + (high - low) * generator.random::<f64>();
            self.values_at(&self.bounds.iter().map(place).collect::<Vec<_>>())
        };
        let mut candidates: Vec<Vec<f64>> = (0..self.population()).map(&mut draw).collect();
        if self.rounds.is_empty() {
            candidates[0] = self.ranges.iter().map(|range| range.start).collect();
        }
        candidates
    }

    /// Takes the mean result of each of those candidates, over this many games.
    pub fn learn(&mut self, results: &[f64], games: u64) {
        let places = |values: Vec<f64>| {
            self.ranges.iter().zip(values).map(|(range, value)| range.place_of(value)).collect()
        };
        let candidates = self.candidates().into_iter().map(places).zip(results.iter().copied()).collect();
        self.rounds.push(Trials { games, candidates });

        // A whole number's place is the middle of its share of the range, which may lie outside the bounds.
        let widened = |(range, &[low, high]): (&KeyRange, &Bounds)| {
            [low.min(range.rounded(low)), high.max(range.rounded(high))]
        };
        self.surface = Surface::fit(
            &self.rounds,
            self.ranges.iter().zip(&self.bounds).map(widened).collect(),
            &self.effects,
        );
        if let Some(surface) = &self.surface {
            let threshold = ALPHA / self.ranges.len() as f64;
            for key in 0..self.ranges.len() {
                let chance = surface.chance_of_luck(key);
                self.beyond_doubt[key] |= chance < threshold / BEYOND_DOUBT;
                self.effects[key] = self.beyond_doubt[key] || chance < threshold;
            }
            self.best = self.peak_of(surface);
        }
        self.bounds = (0..self.ranges.len()).map(|key| self.moved_bounds(key)).collect();
    }

    /// Finds the best place of one key after another. A key without an effect keeps its start.
    fn peak_of(&self, surface: &Surface) -> Vec<f64> {
        let keys = 0..self.ranges.len();
        let mut peak: Vec<f64> = keys
            .clone()
            .map(|key| if self.effects[key] { self.best[key] } else { self.start[key] })
            .collect();
        for key in (0..SWEEPS).flat_map(|_| keys.clone()).filter(|&key| self.effects[key]) {
            let [low, high] = self.bounds[key];
            let height = |place: f64| surface.height(&with(&peak, key, place));
            // Along one key the surface is a parabola, which three points fix.
            let [left, middle, right] = [low, (low + high) / 2.0, high].map(height);
            let bend = 2.0 * middle - left - right;
            let offset = if bend > 0.0 { (right - left) / (2.0 * bend) } else { (right - left).signum() };
            peak[key] = self.ranges[key].rounded((low + high + offset.clamp(-1.0, 1.0) * (high - low)) / 2.0);
        }
        peak
    }

    fn moved_bounds(&self, key: usize) -> Bounds {
        let [low, high] = self.bounds[key];
        let keys_with_effects = self.effects.iter().filter(|&&has_effect| has_effect).count() as f64;
        let step = STEP * (high - low) / (keys_with_effects / KEYS_PER_STEP).max(1.0);
        let inwards = |bound: f64| {
            let at_bound = with(&self.best, key, self.ranges[key].rounded(bound));
            let surface = self.surface.as_ref().filter(|_| self.effects[key]);
            match surface.map_or(0.0, |surface| surface.lead(&self.best, &at_bound)) {
                CLEAR_LEAD.. if high - low > MIN_WIDTH => step.min((self.best[key] - bound).abs() / 2.0),
                UNCLEAR_LEAD.. => 0.0,
                _ => -step,
            }
        };
        [(low + inwards(low)).max(0.0), (high - inwards(high)).min(1.0)]
    }

    /// For each key, whether the results depend on it by more than chance explains.
    pub fn effects(&self) -> &[bool] {
        &self.effects
    }

    /// The best guess of each key's value.
    pub fn best(&self) -> Vec<f64> {
        let best = self.values_at(&self.best).into_iter().zip(self.ranges).zip(&self.effects);
        best.map(|((value, range), &has_effect)| if has_effect { value } else { range.start }).collect()
    }

    /// The values around a key's best that are not clearly worse than it, with the other keys at theirs.
    pub fn interval(&self, key: usize) -> [f64; 2] {
        let (range, best) = (&self.ranges[key], self.best[key]);
        let surface = self.surface.as_ref().filter(|_| self.effects[key]);
        let is_worse = |place| {
            surface.is_some_and(|surface| {
                surface.lead(&self.best, &with(&self.best, key, place)) > RULING_OUT_LEAD
            })
        };
        [0, 1].map(|side| {
            // The bounds of a whole number may have closed in on it alone, so its next value counts too.
            let bound = self.bounds[key][side] + [-1.0, 1.0][side] * range.step();
            let outwards = |step: usize| range.rounded(best + (bound - best) * step as f64 / GRID as f64);
            let first_worse = (1..=GRID).find(|&step| is_worse(outwards(step)));
            range.value_at(first_worse.map_or(side as f64, |step| outwards(step - 1)))
        })
    }

    fn values_at(&self, places: &[f64]) -> Vec<f64> {
        self.ranges.iter().zip(places).map(|(range, &place)| range.value_at(place)).collect()
    }
}

/// The places, with another for one key.
fn with(places: &[f64], key: usize, place: f64) -> Vec<f64> {
    let mut places = places.to_vec();
    places[key] = place;
    places
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A search over these ranges after 60 rounds, of which each adds noise of this size to a result.
    fn searched<'a>(ranges: &'a [KeyRange], seed: u64, noise: f64, result: fn(&[f64]) -> f64) -> Search<'a> {
        let mut search = Search::new(ranges, seed);
        let mut generator = ChaCha8Rng::seed_from_u64(!seed);
        for round in 0..60 {
            let games = search.games_each();
            let mut luck = || noise * generator.random_range(-1.0..1.0) / (games as f64).sqrt();
            let results: Vec<f64> = search
                .candidates()
                .iter()
                .map(|values| f64::from(round % 3) + result(values) + luck())
                .collect();
            search.learn(&results, games);
        }
        search
    }

    #[test]
    fn three_keys_of_eight_are_found_and_placed() {
        let ranges = vec!["k=0.0..1.0".parse().unwrap(); 8];
        let result = |at: &[f64]| -(at[0] - 0.8).powi(2) - (at[3] - 0.2).abs() / 2.0 - (at[7] - 0.5).powi(2);
        let is_right = |&seed: &u64| {
            let search = searched(&ranges, seed, 0.2, result);
            let is_near = search
                .best()
                .iter()
                .zip([0.8, 0.5, 0.5, 0.2, 0.5, 0.5, 0.5, 0.5])
                .all(|(a, b)| (a - b).abs() < 0.1);
            is_near && search.effects() == [true, false, false, true, false, false, false, true]
        };
        assert!((0..10).filter(is_right).count() >= 9);
    }

    #[test]
    fn without_noise_it_finds_whole_numbers_ends_and_ridges_exactly() {
        let ranges = ["a=0..1", "b=-5..5", "c=0.0..1.0", "d=0.0..1.0", "e=0.0..1.0"]
            .map(|range| range.parse().unwrap());
        let result = |at: &[f64]| {
            -at[0] - (at[1] + 3.0).powi(2) / 20.0 + at[2]
                - 9.0 * (at[3] - at[4]).powi(2)
                - (at[4] - 0.9).powi(2)
        };
        let search = searched(&ranges, 1, 0.0, result);
        assert!(
            search.best().iter().zip([0.0, -3.0, 1.0, 0.9, 0.9]).all(|(a, b)| (a - b).abs() < 0.01),
            "{:?}",
            search.best()
        );
        assert_eq!([search.interval(0), search.interval(1)], [[0.0, 0.0], [-3.0, -3.0]]);
    }
}
