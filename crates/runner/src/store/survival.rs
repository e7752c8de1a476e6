//! Where a run's games ended, by the sum of the tiles. That sum grows by each spawn and by nothing
//! else under the 2048 rules, so it is the game's clock.

use arena2048_core::{Board, Result};
use arena2048_stats::Histogram;

use super::run::StoredRun;
use crate::end::End;
use crate::summary::{Stretch, Summary};

/// An agent's games are cut into at most one stretch more than this.
const MAX_STRETCHES: u64 = 24;

/// One agent's games, by the sums at which they started, ended in any way, got stuck, and were failed.
#[derive(Clone, Default)]
struct Sums {
    starts: Histogram,
    ends: Histogram,
    deaths: Histogram,
    failures: Histogram,
}

impl StoredRun {
    /// Reads the games so far, and gives each agent of this run's summary its `survival`.
    pub fn add_survival(&self, summary: &mut Summary) -> Result<()> {
        let mut by_agent = vec![Sums::default(); summary.agents.len()];
        for game in self.games_so_far()? {
            let (agent, line) = game?;
            if line.end == End::Withdrawn {
                continue;
            }
            let sums = &mut by_agent[agent];
            let end = line.tile_sum();
            let start = self.manifest.plan.setup_of(line.game).start();
            sums.starts.add(start.map_or(0, |board| board.tiles().sum()).min(end));
            sums.ends.add(end);
            if line.end == End::Stuck {
                sums.deaths.add(end);
            } else if line.end.is_failure() {
                sums.failures.add(end);
            }
        }
        for (agent, sums) in summary.agents.iter_mut().zip(by_agent) {
            agent.survival = Some(sums.stretches());
        }
        Ok(())
    }
}

impl Sums {
    /// Stretches of equal length. That is a power of two, so that each large tile starts one.
    fn stretches(&self) -> Vec<Stretch> {
        let [starts, ends, deaths, failures] =
            [&self.starts, &self.ends, &self.deaths, &self.failures].map(Histogram::sorted);
        let Some(&(least, _)) = starts.first() else { return Vec::new() };
        let length = (self.ends.max() - least).div_ceil(MAX_STRETCHES).next_power_of_two().max(8);
        let below = |sums: &[(u64, u64)], limit: u64| -> u64 {
            sums.iter().take_while(|&&(sum, _)| sum < limit).map(|(_, games)| games).sum()
        };
        let stretch = |index: u64| {
            let from = index * length;
            let to = from.saturating_add(length);
            let arrived = below(&starts, to) - below(&ends, from);
            let within = |sums| below(sums, to) - below(sums, from);
            Stretch { from, to, arrived, died: within(&deaths), failed: within(&failures) }
        };
        (least / length..=self.ends.max() / length).map(stretch).collect()
    }
}
