//! A paired test that may be looked at after every pair.
//!
//! The interval is the asymptotic confidence sequence of Waudby-Smith, Arbour, Sinha, Kennedy and
//! Ramdas, "Time-uniform central limit theory and asymptotic confidence sequences"
//! (arXiv:2103.06476): Robbins's normal mixture with the sample variance plugged in.

use crate::Moments;

/// The fewest pairs that can give a verdict, since the interval's guarantee is only asymptotic.
pub const MIN_PAIRS: u64 = 32;
/// The interval is tightest near this many pairs, and valid at every number.
const TIGHTEST_AT: f64 = 500.0;
/// The variance is padded as if this many more pairs had differed by a typical value. Otherwise, sides
/// that differ only rarely would show no variance, and be called equivalent at the first look.
const PSEUDO_DIFFERENCES: f64 = 2.0;

/// What a comparison of A, the first of each pair, with B has shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// The interval lies within the margin.
    Equivalent,
    /// The interval lies above zero.
    ABetter,
    /// The interval lies below zero.
    BBetter,
    /// The pairs ran out first.
    Undecided,
}

/// A comparison of two means from pairs of values.
#[derive(Clone, Debug)]
pub struct SequentialTest {
    alpha: f64,
    /// The largest difference that counts as equivalent, as a multiple of the scale.
    margin: f64,
    /// The unit of the margin, or `None` for the average of all values.
    scale: Option<f64>,
    differences: Moments,
    /// The sum of each side's values.
    sums: [f64; 2],
}

impl SequentialTest {
    /// For values of any size. `margin` is a share of the two sides' average.
    pub fn of_means(alpha: f64, margin: f64) -> Self {
        Self { alpha, margin, scale: None, differences: Moments::default(), sums: [0.0; 2] }
    }

    /// For values that are 0 or 1. `margin` is a difference of rates.
    pub fn of_rates(alpha: f64, margin: f64) -> Self {
        Self { scale: Some(1.0), ..Self::of_means(alpha, margin) }
    }

    /// Adds one pair.
    pub fn add(&mut self, first: f64, second: f64) {
        self.differences.add(first - second);
        self.sums[0] += first;
        self.sums[1] += second;
    }

    /// The number of pairs.
    pub fn pairs(&self) -> u64 {
        self.differences.count()
    }

    /// The mean of each side.
    fn means(&self) -> [f64; 2] {
        self.sums.map(|sum| sum / self.pairs().max(1) as f64)
    }

    /// The first mean minus the second.
    pub fn difference(&self) -> f64 {
        self.differences.mean()
    }

    /// The margin in the unit of the values.
    fn margin(&self) -> f64 {
        self.margin * self.scale()
    }

    /// An interval that holds the true difference at every look at once, with probability `1 - alpha`.
    pub fn interval(&self) -> [f64; 2] {
        self.interval_at(self.pairs().max(1))
    }

    /// The verdict, once there is one.
    pub fn verdict(&self) -> Option<Verdict> {
        self.verdict_at(self.pairs())
    }

    /// About how many more pairs a verdict takes, if the estimates stay as they are.
    pub fn pairs_to_go(&self) -> Option<u64> {
        let mut pairs = self.pairs();
        while self.verdict_at(pairs).is_none() {
            // The count grows by 2% a step, which is precise enough for a forecast.
            pairs = pairs.checked_add(pairs / 50 + 1)?;
        }
        Some(pairs - self.pairs())
    }

    /// The size of a typical value.
    fn scale(&self) -> f64 {
        self.scale.unwrap_or_else(|| (self.means()[0] + self.means()[1]) / 2.0)
    }

    /// The interval after this many pairs, with the present estimates.
    fn interval_at(&self, pairs: u64) -> [f64; 2] {
        let n = pairs as f64;
        let variance = self.differences.variance() + PSEUDO_DIFFERENCES * self.scale() * self.scale() / n;
        // `libm` gives the same digits on every platform, and so the same number of pairs.
        let log_term = -2.0 * libm::log(self.alpha);
        // The mixture's parameter, tuned for `TIGHTEST_AT` pairs.
        let rho_squared = (log_term + libm::log(log_term + 1.0)) / TIGHTEST_AT;
        let mixture_term = n * rho_squared + 1.0;
        let radius =
            (variance * mixture_term / (n * n * rho_squared) * (libm::log(mixture_term) + log_term)).sqrt();
        [self.difference() - radius, self.difference() + radius]
    }

    fn verdict_at(&self, pairs: u64) -> Option<Verdict> {
        if pairs < MIN_PAIRS {
            return None;
        }
        match self.interval_at(pairs) {
            [low, high] if -self.margin() <= low && high <= self.margin() => Some(Verdict::Equivalent),
            [low, _] if low > 0.0 => Some(Verdict::ABetter),
            [_, high] if high < 0.0 => Some(Verdict::BBetter),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    fn decide(mut test: SequentialTest, mut pair: impl FnMut() -> (f64, f64)) -> (Verdict, u64) {
        loop {
            let (first, second) = pair();
            test.add(first, second);
            if let Some(verdict) = test.verdict() {
                return (verdict, test.pairs());
            }
        }
    }

    #[test]
    fn equal_lumpy_sides_are_rarely_told_apart() {
        let mut generator = ChaCha8Rng::seed_from_u64(1);
        let mut lumpy = || 1000.0 * f64::from(1 << generator.random::<u32>().leading_ones().min(4));
        let verdicts =
            (0..400).map(|_| decide(SequentialTest::of_means(0.05, 0.05), || (lumpy(), lumpy())).0);
        let wrong = verdicts.filter(|&verdict| verdict != Verdict::Equivalent).count();
        assert!(wrong <= 20, "{wrong} of 400");
    }

    #[test]
    fn a_rare_difference_is_not_mistaken_for_none() {
        let mut generator = ChaCha8Rng::seed_from_u64(2);
        let mut pair = || (f64::from(generator.random_bool(0.03)), 0.0);
        let verdicts = (0..400).map(|_| decide(SequentialTest::of_rates(0.05, 0.02), &mut pair).0);
        let wrong = verdicts.filter(|&verdict| verdict != Verdict::ABetter).count();
        assert!(wrong <= 20, "{wrong} of 400");
    }

    #[test]
    fn the_forecast_is_met_when_nothing_changes() {
        let mut test = SequentialTest::of_means(0.05, 0.02);
        for _ in 0..40 {
            test.add(7.0, 7.0);
        }
        let forecast = 40 + test.pairs_to_go().unwrap();
        let (verdict, pairs) = decide(test, || (7.0, 7.0));
        assert_eq!(verdict, Verdict::Equivalent);
        assert!((pairs..pairs + 10).contains(&forecast), "{forecast} for {pairs}");
    }
}
