use crate::mean_interval;

/// A running mean and variance (Welford's method). Its last digits depend on the order of the values.
#[derive(Clone, Copy, Debug, Default)]
pub struct Moments {
    count: u64,
    sum: f64,
    /// The sum of the squared deviations from the mean.
    squared_deviations: f64,
}

impl Moments {
    /// Adds one value.
    pub fn add(&mut self, value: f64) {
        let old_mean = self.mean();
        self.count += 1;
        self.sum += value;
        self.squared_deviations += (value - old_mean) * (value - self.mean());
    }

    /// The number of values.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// The mean, or 0 when there is no value.
    pub fn mean(&self) -> f64 {
        self.sum / self.count.max(1) as f64
    }

    /// The sample variance, or 0 under two values.
    pub fn variance(&self) -> f64 {
        self.squared_deviations.max(0.0) / (self.count.max(2) - 1) as f64
    }

    /// The 95% interval of the mean.
    pub fn interval(&self) -> Option<[f64; 2]> {
        mean_interval(self.mean(), self.variance(), self.count)
    }
}
