//! Differences between agents, game by game.

use arena2048_core::Result;
use arena2048_runner::Metric;
use arena2048_runner::store::{RunIndex, StoredRun};
use arena2048_stats::{Moments, mean_interval_among};

use crate::figures::{interval, percent, points};
use crate::text_table::TextTable;

/// With more agents than this, only neighbours in the ranking are paired.
const MAX_AGENTS_FOR_ALL_PAIRS: usize = 5;

/// `ranking` holds the indexes of the run's agents, the best first.
pub fn differences(
    run: &StoredRun,
    index: &RunIndex,
    ranking: &[usize],
    labels: &[String],
) -> Result<TextTable> {
    let partners = if ranking.len() <= MAX_AGENTS_FOR_ALL_PAIRS { ranking.len() } else { 1 };
    // The games decide who the neighbours are, so the intervals allow for every pair.
    let pairs = ranking.len() * (ranking.len() - 1) / 2;
    let metric = run.manifest.metric();
    let (title, scale) =
        if metric == Metric::Score { ("mean difference", 1.0) } else { ("percentage points", 100.0) };
    let label = |agent: usize| labels[agent].clone();
    let mut table = TextTable::new(2, ["agent", "minus", title, "95% interval", "games ahead"]);
    for (rank, &a) in ranking.iter().enumerate() {
        for &b in ranking.iter().skip(rank + 1).take(partners) {
            let mut moments = Moments::default();
            let mut games_ahead = 0u64;
            for (first, second) in run.games_of(a, Some(index))?.zip(run.games_of(b, Some(index))?) {
                let difference = first?.measure(metric) - second?.measure(metric);
                moments.add(scale * difference);
                games_ahead += u64::from(difference > 0.0);
            }
            let share_ahead = games_ahead as f64 / moments.count().max(1) as f64;
            table.add([
                label(a),
                label(b),
                points(moments.mean()),
                interval(mean_interval_among(pairs, moments.mean(), moments.variance(), moments.count())),
                percent(share_ahead),
            ]);
        }
    }
    Ok(table)
}
