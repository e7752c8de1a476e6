//! Ranks on which equally good samples tie, however many there are.

use crate::threshold_among;

/// What a rank needs to know of some values.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    /// Their number.
    pub count: u64,
    /// Their mean.
    pub mean: f64,
    /// Their sample variance.
    pub variance: f64,
}

impl Sample {
    /// Values of which this many are 1, and the others 0.
    pub fn of_successes(successes: u64, count: u64) -> Self {
        let mean = successes as f64 / count.max(1) as f64;
        Self { count, mean, variance: successes as f64 * (1.0 - mean) / (count.max(2) - 1) as f64 }
    }

    /// The standard errors by which its mean lies above another's, if both came from one distribution.
    /// The variance is that of all their values together, so a few values that happen to agree prove little.
    fn lead_over(&self, other: &Self) -> f64 {
        let (n, m) = (self.count as f64, other.count as f64);
        let gap = self.mean - other.mean;
        let squares = (n - 1.0) * self.variance + (m - 1.0) * other.variance + gap * gap * n * m / (n + m);
        gap / (squares / (n + m - 1.0) * (1.0 / n + 1.0 / m)).sqrt()
    }
}

/// For each sample: 1, plus the number of samples whose mean is clearly higher. Empty ones come last.
pub fn ranks(samples: &[Sample]) -> Vec<u64> {
    let filled: Vec<&Sample> = samples.iter().filter(|sample| sample.count > 0).collect();
    // Each pair counts twice, which leaves a reserve for the error of the normal approximation.
    let threshold = threshold_among(filled.len() * filled.len().saturating_sub(1));
    let rank = |sample: &Sample| {
        let better = filled.iter().filter(|other| sample.count == 0 || other.lead_over(sample) > threshold);
        1 + better.count() as u64
    };
    samples.iter().map(rank).collect()
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;
    use crate::Moments;

    #[test]
    fn equal_samples_all_tie_in_95_percent_of_trials() {
        let mut generator = ChaCha8Rng::seed_from_u64(1);
        let lumpy = |word: u32| f64::from(1 << word.leading_ones().min(4));
        let rare = |word: u32| f64::from(word.is_multiple_of(10));
        for value in [lumpy, rare] {
            for (samples, count) in [(2, 2), (2, 200), (8, 5), (8, 100), (30, 100)] {
                let mut sample = || {
                    let mut moments = Moments::default();
                    (0..count).for_each(|_| moments.add(value(generator.random())));
                    Sample { count, mean: moments.mean(), variance: moments.variance() }
                };
                let mut is_split = || {
                    let all: Vec<Sample> = (0..samples).map(|_| sample()).collect();
                    ranks(&all).iter().any(|&rank| rank > 1)
                };
                let splits = (0..1000).filter(|_| is_split()).count();
                assert!(splits <= 50, "{samples} samples of {count} were split in {splits} of 1000 trials");
            }
        }
    }

    #[test]
    fn a_rank_counts_those_that_are_clearly_better() {
        let samples = [(50, 100), (90, 100), (0, 0), (55, 100), (10, 100)];
        assert_eq!(ranks(&samples.map(|(hits, count)| Sample::of_successes(hits, count))), [2, 1, 5, 2, 4]);
    }
}
