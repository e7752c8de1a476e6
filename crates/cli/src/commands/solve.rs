use std::collections::BTreeMap;

use arena2048_agents::compute_pool;
use arena2048_agents::optimal::{DEFAULT_MEMORY_LIMIT, memory_limit};
use arena2048_core::text::{as_text, grouped};
use arena2048_core::{Result, Rules, Size, SpawnChances};
use arena2048_exact::{Problem, Progress, SolveContext};
use arena2048_report::TextTable;
use arena2048_runner::{Event, Harness};
use clap::Args;
use serde::Serialize;

use crate::arguments::{ChanceFlag, count};
use crate::formats::FormatFlag;

/// Compute what perfect play achieves on a board of up to 9 cells
#[derive(Args)]
#[command(after_help = "Examples:
  arena2048 solve --size 2x3
  arena2048 solve --size 3x3 --goal 512 --goal 1024")]
pub struct Solve {
    /// Rows x columns: 2x2, 2x3, 2x4 or 3x3, either way round
    #[arg(long, value_name = "RxC", default_value = "3x3")]
    size: Size,
    /// The rules
    #[arg(long, value_name = "2048|6561", default_value = "2048")]
    rules: Rules,
    #[command(flatten)]
    chance: ChanceFlag,
    /// Also find the best probability of reaching this tile; may be repeated
    #[arg(long, value_name = "TILE", value_parser = count)]
    goal: Vec<u64>,
    /// Stop if the tables would take more than this, or three quarters of the free memory
    #[arg(long, value_name = "MIB", value_parser = count, default_value_t = DEFAULT_MEMORY_LIMIT)]
    memory_limit: u64,
    #[command(flatten)]
    format: FormatFlag,
}

#[derive(Serialize)]
struct Solved {
    #[serde(with = "as_text")]
    rules: Rules,
    #[serde(with = "as_text")]
    size: Size,
    #[serde(with = "as_text", skip_serializing_if = "SpawnChances::is_usual")]
    rare_chance: SpawnChances,
    states: u64,
    expected_score: f64,
    reach: BTreeMap<u64, f64>,
}

impl Solve {
    pub fn execute(self, harness: &Harness) -> Result<()> {
        let Solve { size, rules, .. } = self;
        let chances = self.chance.rare_chance.unwrap_or_default();
        let progress = |progress| {
            harness.report(match progress {
                Progress::Found(done) => {
                    Event::Progress { task: "states", done, total: None, detail: "finding more" }
                }
                Progress::Valued(done, total) => {
                    Event::Progress { task: "values", done, total: Some(total), detail: "" }
                }
            });
        };
        let pool = compute_pool(harness.threads)?;
        let context = SolveContext {
            memory_limit: memory_limit(self.memory_limit),
            stop: &harness.context.stop,
            progress: &progress,
        };
        let solution = pool.install(|| Problem { rules, size, chances }.solve(&self.goal, &context))?;
        let reach = self.goal.iter().copied().zip(solution.reach).collect();
        let solved = Solved {
            rules,
            size,
            rare_chance: chances,
            states: solution.states,
            expected_score: solution.expected_score,
            reach,
        };
        self.format.print(&solved, || solved.table())
    }
}

impl Solved {
    fn table(&self) -> String {
        let mut table =
            TextTable::new(1, [format!("{} on {}", self.rules, self.size), "perfect play".into()]);
        if !self.rare_chance.is_usual() {
            table.add(["rare chance".into(), self.rare_chance.to_string()]);
        }
        table.add(["states".into(), grouped(self.states)]);
        table.add(["expected score".into(), format!("{:.9}", self.expected_score)]);
        for (tile, chance) in &self.reach {
            table.add([format!("chance of {tile}"), format!("{chance:.12}")]);
        }
        table.text()
    }
}
