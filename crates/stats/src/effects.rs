//! Which inputs of a search make a difference to its results.
//!
//! Within a round, the candidates are drawn independently of their luck. So without an effect, the
//! correlation of an input with the results has a mean of 0 and a known variance, whatever the results'
//! distribution. The rounds' correlations are added up.

use crate::threshold_among;

/// One candidate of a search.
#[derive(Clone, Debug)]
pub struct Trial {
    /// Its value of each input.
    pub inputs: Vec<f64>,
    /// How well it did.
    pub result: f64,
}

/// For each input, whether the results depend on it by more than chance explains. Results are compared
/// only within a round.
pub fn effects(rounds: &[Vec<Trial>], inputs: usize) -> Vec<bool> {
    let mut rounds: Vec<Round> = rounds.iter().map(|trials| Round::new(trials, inputs)).collect();
    let features = FEATURES_PER_INPUT * inputs;
    let threshold = threshold_among(features);
    let mut effects = vec![false; inputs];
    // An input that only moves along with another shows no effect once that one's is taken out.
    loop {
        let scores = (0..features).map(|feature| (feature, standard_score(&rounds, feature).abs()));
        let strongest = scores.filter(|&(_, score)| score > threshold).max_by(|a, b| a.1.total_cmp(&b.1));
        let Some((feature, _)) = strongest else { return effects };
        effects[feature / FEATURES_PER_INPUT] = true;
        rounds.iter_mut().for_each(|round| round.take_out(round.features[feature].clone()));
    }
}

/// An input itself shows a slope, and its distance from the round's mean shows a peak.
const FEATURES_PER_INPUT: usize = 2;
/// What is left of a vector of length 1 below this length is only rounding error.
const NEGLIGIBLE: f64 = 1e-9;

/// Vectors with an entry for each trial. Each has the length 1, or is all 0.
struct Round {
    results: Vec<f64>,
    features: Vec<Vec<f64>>,
    /// The dimensions that the vectors have left.
    freedom: f64,
}

impl Round {
    fn new(trials: &[Trial], inputs: usize) -> Self {
        let features_of = |input: usize| {
            let mean = trials.iter().map(|trial| trial.inputs[input]).sum::<f64>() / trials.len() as f64;
            let offsets = || trials.iter().map(|trial| trial.inputs[input] - mean);
            [offsets().collect(), offsets().map(f64::abs).collect()].map(|feature| normalized(feature, 0.0))
        };
        let mut round = Self {
            results: normalized(trials.iter().map(|trial| trial.result).collect(), 0.0),
            features: (0..inputs).flat_map(features_of).collect(),
            freedom: trials.len() as f64,
        };
        // This takes out each vector's mean.
        round.take_out(normalized(vec![1.0; trials.len()], 0.0));
        round
    }

    /// Makes every vector orthogonal to this one.
    fn take_out(&mut self, direction: Vec<f64>) {
        for vector in self.features.iter_mut().chain([&mut self.results]) {
            let share = dot(vector, &direction);
            *vector =
                normalized(vector.iter().zip(&direction).map(|(a, b)| a - share * b).collect(), NEGLIGIBLE);
        }
        self.freedom -= dot(&direction, &direction).round();
    }
}

/// The sum of a feature's correlations with the results, in standard errors.
fn standard_score(rounds: &[Round], feature: usize) -> f64 {
    let (mut sum, mut variance) = (0.0, 0.0);
    for Round { results, features, freedom } in rounds {
        let feature = &features[feature];
        sum += dot(results, feature);
        variance += dot(results, results) * dot(feature, feature) / freedom.max(1.0);
    }
    if variance > 0.0 { sum / variance.sqrt() } else { 0.0 }
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// The vector at the length 1, or all 0 if it is no longer than `least`.
fn normalized(vector: Vec<f64>, least: f64) -> Vec<f64> {
    let length = dot(&vector, &vector).sqrt();
    vector.into_iter().map(|entry| if length > least { entry / length } else { 0.0 }).collect()
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    /// In how many of 200 searches each of two inputs has an effect. The second mostly follows the first.
    fn found(result: fn(f64, f64) -> f64) -> [usize; 2] {
        let mut generator = ChaCha8Rng::seed_from_u64(1);
        let mut trial = |_| {
            let [first, own, luck] = [(); 3].map(|()| generator.random_range(-1.0..1.0));
            Trial { inputs: vec![first, first + own], result: result(first, luck) }
        };
        let mut search = |_| effects(&[(); 10].map(|()| (0..10).map(&mut trial).collect()), 2);
        let searches: Vec<Vec<bool>> = (0..200).map(&mut search).collect();
        [0, 1].map(|input| searches.iter().filter(|effects| effects[input]).count())
    }

    #[test]
    fn ties_and_luck_are_no_effect() {
        assert_eq!(found(|_, _| 1234.5), [0, 0]);
        for luck in [|_, luck| luck, |_, luck| f64::from(luck > 0.95)] {
            let [first, second] = found(luck);
            assert!(first + second <= 14, "{first} and {second} of 200");
        }
    }

    #[test]
    fn a_slope_or_a_peak_is_found_in_its_own_input() {
        for result in [|x, luck| x + luck, |x: f64, luck| luck - 2.0 * x * x] {
            let [first, second] = found(result);
            assert!(first >= 190 && second <= 14, "{first} and {second} of 200");
        }
    }
}
