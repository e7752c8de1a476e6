use rustc_hash::FxHashMap;

/// Exact counts of whole numbers. Histograms merge in any order to the same result.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Histogram {
    counts: FxHashMap<u64, u64>,
}

impl Histogram {
    /// Counts a value once.
    #[inline]
    pub fn add(&mut self, value: u64) {
        *self.counts.entry(value).or_default() += 1;
    }

    /// Adds the counts of another histogram.
    pub fn merge(&mut self, other: &Histogram) {
        for (&value, &count) in &other.counts {
            *self.counts.entry(value).or_default() += count;
        }
    }

    /// Each value with its count, in rising order.
    pub fn sorted(&self) -> Vec<(u64, u64)> {
        let mut counts: Vec<_> = self.counts.iter().map(|(&value, &count)| (value, count)).collect();
        counts.sort_unstable();
        counts
    }

    /// The number of different values.
    pub fn distinct(&self) -> usize {
        self.counts.len()
    }

    /// The number of values.
    pub fn count(&self) -> u64 {
        self.counts.values().sum()
    }

    /// The sum of the values.
    pub fn sum(&self) -> u128 {
        self.counts.iter().map(|(&value, &count)| u128::from(value) * u128::from(count)).sum()
    }

    /// The largest value, or 0 when there is none.
    pub fn max(&self) -> u64 {
        self.counts.keys().copied().max().unwrap_or(0)
    }

    /// The mean, or 0 when there is no value.
    pub fn mean(&self) -> f64 {
        self.sum() as f64 / self.count().max(1) as f64
    }

    /// The sample variance, or 0 under two values.
    pub fn variance(&self) -> f64 {
        let mean = self.mean();
        // Sorted, so that the last digits of the sum do not depend on the hash map's order.
        let squared_deviations = self.sorted().into_iter().map(|(value, count)| {
            let deviation = value as f64 - mean;
            deviation * deviation * count as f64
        });
        squared_deviations.sum::<f64>() / (self.count().max(2) - 1) as f64
    }

    /// The middle value, or the mean of the two in the middle. 0 when there is none.
    pub fn median(&self) -> f64 {
        let sorted = self.sorted();
        let count = self.count();
        let lower = value_at_rank(&sorted, count.saturating_sub(1) / 2);
        let upper = value_at_rank(&sorted, count / 2);
        (lower + upper) / 2.0
    }
}

/// The value that has `rank` values before it in rising order, or 0 if there are too few.
fn value_at_rank(sorted: &[(u64, u64)], rank: u64) -> f64 {
    let mut passed = 0;
    for &(value, count) in sorted {
        passed += count;
        if passed > rank {
            return value as f64;
        }
    }
    0.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn merged_halves_give_the_textbook_figures() {
        let mut low = Histogram::default();
        for value in [2, 4, 4, 4] {
            low.add(value);
        }
        let mut high = Histogram::default();
        for value in [5, 5, 7, 9] {
            high.add(value);
        }
        high.merge(&low);
        assert_eq!((high.mean(), high.median(), high.variance(), high.max()), (5.0, 4.5, 32.0 / 7.0, 9));
    }

    #[test]
    fn nothing_counted_is_zero_and_not_nan() {
        let empty = Histogram::default();
        assert_eq!([empty.mean(), empty.median(), empty.variance()], [0.0; 3]);
    }
}
