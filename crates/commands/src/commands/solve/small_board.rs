use std::collections::BTreeMap;

use arena2048_agents::compute_pool;
use arena2048_agents::optimal::{DEFAULT_MEMORY_LIMIT, memory_limit};
use arena2048_core::text::{as_text, grouped};
use arena2048_core::{Result, Rules, Size, SpawnChances};
use arena2048_exact::{Problem, Progress, SolveContext};
use arena2048_report::TextTable;
use arena2048_runner::{Event, Harness};
use serde::Serialize;

#[derive(Serialize)]
pub struct Solved {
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

pub fn solve(problem: Problem, goals: &[u64], mebibytes: Option<u64>, harness: &Harness) -> Result<Solved> {
    let Problem { rules, size, chances } = problem;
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
        memory_limit: memory_limit(mebibytes.unwrap_or(DEFAULT_MEMORY_LIMIT)),
        stop: &harness.context.stop,
        progress: &progress,
    };
    let solution = pool.install(|| problem.solve(goals, &context))?;
    let reach = goals.iter().copied().zip(solution.reach).collect();
    Ok(Solved {
        rules,
        size,
        rare_chance: chances,
        states: solution.states,
        expected_score: solution.expected_score,
        reach,
    })
}

impl Solved {
    pub fn table(&self) -> String {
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
