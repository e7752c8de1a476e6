//! Intervals, histograms, ranks, regression, the sequential test and timings. It knows nothing of 2048.

mod histogram;
mod interval;
mod moments;
mod ranks;
mod regression;
mod sequential;
mod stopwatch;

pub use histogram::Histogram;
pub use interval::{mean_interval, mean_interval_among, proportion_interval, threshold_among};
pub use moments::Moments;
pub use ranks::{Sample, ranks};
pub use regression::{Group, Observation, Regression};
pub use sequential::{MIN_PAIRS, SequentialTest, Verdict};
pub use stopwatch::{Stopwatch, Timing, Usage};
