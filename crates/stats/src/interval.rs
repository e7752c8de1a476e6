//! 95% intervals and verdicts for samples whose size was fixed beforehand.

use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

/// The accepted chance of an error.
const ALPHA: f64 = 0.05;
/// The 97.5% quantile of the standard normal distribution.
const NORMAL_QUANTILE: f64 = 1.959_963_984_540_054;
/// Beyond this many degrees of freedom, the first term of the expansion of Student's quantile around
/// the normal one is exact to the digits kept.
const MANY_DEGREES_OF_FREEDOM: f64 = 10_000.0;

/// Student's interval for a mean. `None` under two values, which show no spread.
pub fn mean_interval(mean: f64, variance: f64, count: u64) -> Option<[f64; 2]> {
    mean_interval_among(1, mean, variance, count)
}

/// As [`mean_interval`], and widened so that this many intervals all hold at once (Bonferroni).
pub fn mean_interval_among(intervals: usize, mean: f64, variance: f64, count: u64) -> Option<[f64; 2]> {
    let freedom = count.checked_sub(1)? as f64;
    let quantile = if freedom > MANY_DEGREES_OF_FREEDOM {
        let normal = Normal::standard().inverse_cdf(level_among(intervals));
        normal * (1.0 + (normal * normal + 1.0) / (4.0 * freedom))
    } else {
        StudentsT::new(0.0, 1.0, freedom).ok()?.inverse_cdf(level_among(intervals))
    };
    let radius = rounded(quantile) * (variance / count as f64).sqrt();
    Some([mean - radius, mean + radius])
}

/// The number of standard errors by which chance alone moves none of this many estimates, in 95% of cases.
pub fn threshold_among(estimates: usize) -> f64 {
    rounded(Normal::standard().inverse_cdf(level_among(estimates)))
}

fn level_among(estimates: usize) -> f64 {
    1.0 - ALPHA / 2.0 / estimates.max(1) as f64
}

/// A quantile's last digits depend on the platform's logarithm.
fn rounded(quantile: f64) -> f64 {
    (quantile * 1e6).round() / 1e6
}

/// Wilson's interval for a proportion.
pub fn proportion_interval(successes: u64, count: u64) -> [f64; 2] {
    let hits = successes as f64;
    let n = count as f64;
    let z = NORMAL_QUANTILE;
    let centre = (hits + z * z / 2.0) / (n + z * z);
    let radius = z / (n + z * z) * (hits * (n - hits) / n.max(1.0) + z * z / 4.0).sqrt();
    let low = if successes == 0 { 0.0 } else { centre - radius };
    let high = if successes == count { 1.0 } else { centre + radius };
    [low, high]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mean_intervals_use_the_tabled_quantiles() {
        for (count, quantile) in [(2, 12.706205), (11, 2.228139), (1001, 1.962339), (20_000_000, 1.959964)] {
            assert_eq!(mean_interval(0.0, count as f64, count), Some([-quantile, quantile]));
        }
        assert_eq!((mean_interval(5.0, 0.0, 1), mean_interval(0.0, 0.0, 0)), (None, None));
    }

    #[test]
    fn more_intervals_are_each_wider() {
        // Ten intervals take the 99.75% quantile.
        assert_eq!(mean_interval_among(10, 0.0, 11.0, 11), Some([-3.581406, 3.581406]));
        assert_eq!(threshold_among(10), 2.807034);
    }

    #[test]
    fn proportion_intervals_are_wilsons() {
        let rounded = |hits, count| proportion_interval(hits, count).map(|end| (end * 1e4).round() / 1e4);
        assert_eq!(rounded(81, 263), [0.2553, 0.3662]);
        assert_eq!(rounded(0, 20), [0.0, 0.1611]);
        assert_eq!(rounded(0, 0), [0.0, 1.0]);
    }
}
