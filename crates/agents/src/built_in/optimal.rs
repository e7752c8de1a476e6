//! The `optimal` agent, and the cache of its tables.

use std::fs::{self, File};
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use arena2048_core::text::grouped;
use arena2048_core::{Error, Result, Turn};
use arena2048_exact::{Objective, Problem, Progress, SolveContext, ValueTable};
use arena2048_search::Unit;
use arena2048_storage::{
    Lock, available_memory, cache_folder, remove_partial_files, unreadable_table, write_atomically,
};

use crate::definition::AgentDef;
use crate::factory::AgentFactory;
use crate::load::{IN_BROWSER, LoadContext, compute_pool};
use crate::options::{OptionDef, OptionType, Optional, Options};
use crate::roles::{Advisor, Decision};
use crate::shared::SharedTables;

pub(crate) const AGENT: AgentDef = AgentDef {
    name: "optimal",
    about: "plays perfectly, on boards of up to 9 cells; solved on first use, then cached",
    revision: 1,
    options: &[&GOAL],
    build,
};

const GOAL: OptionDef<Optional<Tiles>> = OptionDef {
    key: "goal",
    about: "play to reach this tile; else for the expected score",
    values: Optional(Tiles),
    default: None,
};

/// How the name of every cached table starts.
pub(crate) const FILE_PREFIX: &str = "optimal-";

/// The MiB that solving may take, unless the user says otherwise.
pub const DEFAULT_MEMORY_LIMIT: u64 = 2048;

/// Any number. Whether it is a tile depends on the rules, which `build` knows.
struct Tiles;

impl OptionType for Tiles {
    type Value = u64;

    fn parse(&self, text: &str) -> Option<u64> {
        text.parse().ok()
    }

    fn spell(&self, tile: &u64) -> Option<String> {
        Some(tile.to_string())
    }

    fn expected(&self) -> String {
        "a tile, such as 256".into()
    }
}

fn build(options: &mut Options, context: &LoadContext) -> Result<AgentFactory> {
    let (objective, unit) = match options.get(&GOAL) {
        Some(goal) => (Objective::reaching(goal, context.rules)?, Unit::Probability),
        None => (Objective::Score, Unit::Points),
    };
    let table = table(objective, context)?;
    Ok(AgentFactory::of_advisor(move |_| Optimal { table: table.clone(), unit }))
}

struct Optimal {
    table: Arc<ValueTable>,
    unit: Unit,
}

impl Advisor for Optimal {
    fn decide(&mut self, turn: &mut Turn) -> Result<Decision> {
        // Whatever keeps the table from answering lies in the board that it was given.
        let values = self.table.values(turn.board()).map_err(Error::input)?;
        Ok(Decision::best_of(values, self.unit))
    }
}

/// This many MiB in bytes, or three quarters of the free memory if that is less.
pub fn memory_limit(mebibytes: u64) -> u64 {
    let spare = available_memory().map_or(u64::MAX, |free| free / 4 * 3);
    mebibytes.saturating_mul(1 << 20).min(spare)
}

/// The table for a game: one that is in use, or the cached one, or else a new one.
pub fn table(objective: Objective, context: &LoadContext) -> Result<Arc<ValueTable>> {
    static TABLES: SharedTables<(Problem, Objective), ValueTable> = SharedTables::new();
    let problem =
        Problem { rules: context.rules, size: context.size, chances: context.chances }.normalized()?;
    TABLES.get_or_load((problem, objective), || {
        let Some(path) = cache_path(problem, objective) else { return solve(problem, objective, context) };
        let read = || ValueTable::read(problem, objective, BufReader::new(File::open(&path)?));
        // A file that cannot be read may well be sound, and must not be replaced.
        let cached = || {
            read().or_else(|error| if path.exists() { Err(unreadable_table(&path, error)) } else { Ok(None) })
        };
        if let Some(table) = cached()? {
            return Ok(table);
        }
        let _lock = wait_for_lock(&path, context);
        context.stop.check()?;
        // Another process may have solved it meanwhile.
        if let Some(table) = cached()? {
            return Ok(table);
        }
        let table = solve(problem, objective, context)?;
        store(&table, &path);
        Ok(table)
    })
}

/// Keeps the processes of one machine from all solving the same table. `None` if the cache cannot be written.
fn wait_for_lock(path: &Path, context: &LoadContext) -> Option<Lock> {
    fs::create_dir_all(path.parent()?).ok()?;
    let go_on = |is_first| {
        if is_first {
            (context.notice)(&format!("waiting for another process, which is solving {}", context.size));
        }
        !context.stop.is_requested()
    };
    Lock::wait_for(&path.with_extension("lock"), go_on).ok()?
}

fn solve(problem: Problem, objective: Objective, context: &LoadContext) -> Result<ValueTable> {
    let progress = |progress| {
        let status = match progress {
            Progress::Found(states) => format!("{} states found", grouped(states)),
            Progress::Valued(done, total) => format!("{}% valued", 100 * done / total.max(1)),
        };
        (context.status)(&format!("solving {}: {status}", problem.size));
    };
    let memory_limit = memory_limit(DEFAULT_MEMORY_LIMIT);
    let solving = SolveContext { memory_limit, stop: &context.stop, progress: &progress };
    let solve = || problem.tabulate(objective, &solving);
    // A browser can start no thread, and there rayon works on the calling one.
    if IN_BROWSER { solve() } else { compute_pool(context.threads)?.install(solve) }
}

/// A cache that cannot be written only costs the next run this time again, so errors are dropped.
fn store(table: &ValueTable, path: &Path) {
    if let Some(folder) = path.parent() {
        remove_partial_files(folder);
        let _ = write_atomically(path, |output| table.write(output));
    }
}

fn cache_path(Problem { rules, size, chances }: Problem, objective: Objective) -> Option<PathBuf> {
    let objective = match objective {
        Objective::Reach(code) => rules.tile(code).to_string(),
        Objective::Score => "score".into(),
    };
    let rare =
        if chances.is_usual() { String::new() } else { format!("-{}in{}", chances.rare(), chances.total()) };
    Some(cache_folder()?.join(format!("{FILE_PREFIX}{rules}-{size}-{objective}{rare}.table")))
}
