//! A quadratic that is fitted to the candidates' results, near the best of them.

use arena2048_stats::{Group, Observation, Regression};

/// With more keys that matter than this, how they act on each other would take too many terms.
const MAX_INTERACTING_KEYS: usize = 10;

/// The places, from 0 to 1, between which a key's values are drawn.
pub type Bounds = [f64; 2];

/// The candidates of a round, as a place for each key, with their mean results over this many games.
pub struct Trials {
    pub games: u64,
    pub candidates: Vec<(Vec<f64>, f64)>,
}

pub struct Surface {
    terms: Terms,
    regression: Regression,
}

/// A slope and a curvature for each key, and then a product for each pair.
struct Terms {
    bounds: Vec<Bounds>,
    pairs: Vec<[usize; 2]>,
}

impl Terms {
    fn at(&self, places: &[f64]) -> Vec<f64> {
        let scaled = |(place, [low, high]): (&f64, &Bounds)| (2.0 * place - low - high) / (high - low);
        let scaled: Vec<f64> = places.iter().zip(&self.bounds).map(scaled).collect();
        let products = self.pairs.iter().map(|&[a, b]| scaled[a] * scaled[b]);
        scaled.iter().flat_map(|&x| [x, x * x]).chain(products).collect()
    }
}

impl Surface {
    /// Fits the candidates that lie within the bounds. Only those of one round are compared, since they share their games.
    pub fn fit(rounds: &[Trials], bounds: Vec<Bounds>, effects: &[bool]) -> Option<Self> {
        let mut keys: Vec<usize> = (0..effects.len()).filter(|&key| effects[key]).collect();
        if keys.len() > MAX_INTERACTING_KEYS {
            keys.clear();
        }
        let pairs =
            keys.iter().flat_map(|&a| keys.iter().filter(move |&&b| a < b).map(move |&b| [a, b])).collect();
        let terms = Terms { bounds, pairs };
        let is_within = |places: &[f64]| {
            places.iter().zip(&terms.bounds).all(|(place, [low, high])| low <= place && place <= high)
        };
        let group = |round: &Trials| {
            let within = round.candidates.iter().filter(|(places, _)| is_within(places));
            let observations =
                within.map(|(places, result)| Observation { terms: terms.at(places), result: *result });
            Group { weight: round.games as f64, observations: observations.collect() }
        };
        let regression = Regression::fit(rounds.iter().map(group).collect())?;
        Some(Self { terms, regression })
    }

    /// The result that it expects, less some constant.
    pub fn height(&self, places: &[f64]) -> f64 {
        self.terms
            .at(places)
            .iter()
            .zip(&self.regression.coefficients)
            .map(|(term, factor)| term * factor)
            .sum()
    }

    /// The standard errors by which it is higher at `a` than at `b`.
    pub fn lead(&self, a: &[f64], b: &[f64]) -> f64 {
        let contrast: Vec<f64> = self.terms.at(a).iter().zip(self.terms.at(b)).map(|(a, b)| a - b).collect();
        self.regression.standard_score(&contrast)
    }

    /// The chance that a key without any effect would show this much of a slope or a peak.
    pub fn chance_of_luck(&self, key: usize) -> f64 {
        self.regression.chance_of_luck([2 * key, 2 * key + 1])
    }
}
