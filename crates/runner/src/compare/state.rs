use arena2048_core::Result;
use arena2048_stats::{SequentialTest, Verdict};

use super::result::Comparison;
use crate::plan::compare_config::CompareConfig;
use crate::plan::metric::Metric;
use crate::play::record::Outcome;
use crate::store::StoredRun;
use crate::summary::Summary;
use crate::tally::Tally;

/// The state of a comparison, which takes one pair of games at a time.
#[derive(Clone)]
pub struct MatchState {
    config: CompareConfig,
    test: SequentialTest,
    pub tallies: [Tally; 2],
    differing_games: u64,
}

impl MatchState {
    pub fn new(config: &CompareConfig) -> Result<Self> {
        Ok(Self { config: *config, test: config.test()?, tallies: Default::default(), differing_games: 0 })
    }

    pub fn add(&mut self, pair: [Outcome; 2]) {
        let [a, b] = pair.map(|outcome| outcome.measure(self.config.metric));
        self.test.add(a, b);
        self.differing_games += u64::from(a != b);
        for (tally, outcome) in self.tallies.iter_mut().zip(pair) {
            tally.add(outcome);
        }
    }

    pub fn pairs(&self) -> u64 {
        self.test.pairs()
    }

    pub fn is_decided(&self) -> bool {
        self.test.verdict().is_some()
    }

    /// The interval so far, for a progress bar.
    pub fn progress(&self) -> String {
        let [low, high] = self.test.interval();
        let decimals = if self.config.metric == Metric::Score { 0 } else { 3 };
        format!("A - B is {low:+.decimals$} to {high:+.decimals$}")
    }

    pub fn result(&self, summary: Summary) -> Comparison {
        let verdict = self.test.verdict().unwrap_or(Verdict::Undecided);
        Comparison {
            a: summary.agents[0].agent.clone(),
            b: summary.agents[1].agent.clone(),
            games: self.test.pairs(),
            mean_difference: self.test.difference(),
            difference_ci: self.test.interval(),
            verdict,
            more_games: self.test.pairs_to_go().filter(|_| verdict == Verdict::Undecided),
            differing_games: self.differing_games,
            config: self.config,
            summary,
        }
    }
}

impl StoredRun {
    /// If this run is a finished comparison, its result, recomputed from its games.
    pub fn comparison(&self) -> Result<Option<Comparison>> {
        let Some(config) = &self.manifest.comparison.filter(|_| !self.is_unfinished_comparison()) else {
            return Ok(None);
        };
        let mut state = MatchState::new(config)?;
        for pair in self.pairs()? {
            state.add(pair?.map(|line| line.outcome()));
        }
        Ok(Some(state.result(self.summary_of(&state.tallies))))
    }
}
