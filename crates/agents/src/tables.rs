//! The endgame tables that agents play from.

use std::collections::BTreeSet;
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use arena2048_core::{Result, SpawnChances, Stop};
use arena2048_kernels::Work;
use arena2048_tables::endgame::{Endgame, FORMAT, Formation, Goal, Table};
use arena2048_tables::{BuildContext, Cache};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

/// Names a table. With a run's chance of the rare tile, it is all that `solve` needs to build the same one.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct TableId {
    /// The masks.
    pub formation: String,
    /// The tile to make.
    pub goal: u64,
    /// The version of the table's file.
    pub table_format: u32,
}

impl TableId {
    pub(crate) fn of(endgame: &Endgame) -> Self {
        Self { formation: endgame.formation().to_string(), goal: endgame.goal().tile(), table_format: FORMAT }
    }

    /// Whether the cache has a file of this table.
    pub fn is_built(&self, chances: SpawnChances) -> bool {
        let path = || -> Result<PathBuf> {
            let endgame = Endgame::new(&self.formation.parse()?, Goal::new(self.goal)?, chances)?;
            Ok(Cache::of_user()?.path(&endgame))
        };
        path().is_ok_and(|path| path.exists())
    }

    /// The formation's name if it has one, and else its masks.
    pub fn formation_name(&self) -> String {
        self.formation.parse().map_or(self.formation.clone(), |formation: Formation| formation.name())
    }
}

impl fmt::Display for TableId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "formation={},goal={}", self.formation_name(), self.goal)
    }
}

/// The tables that all the players of one agent have used.
#[derive(Clone, Debug, Default)]
pub struct UsedTables(Arc<Mutex<BTreeSet<TableId>>>);

impl UsedTables {
    /// Those so far.
    pub fn get(&self) -> BTreeSet<TableId> {
        self.0.lock().clone()
    }
}

/// One agent's tables, which its players share.
pub(crate) struct Tables {
    work: Work,
    open: Mutex<Vec<Arc<Table>>>,
    pub used: UsedTables,
}

impl Tables {
    pub fn new(work: &Work) -> Self {
        Self { work: work.clone(), open: Mutex::default(), used: UsedTables::default() }
    }

    /// A table in which no damage has been found. It is built if need be, while other players wait.
    pub fn get(&self, endgame: &Endgame, stop: &Stop) -> Result<Arc<Table>> {
        let mut open = self.open.lock();
        let known = open.iter().position(|table| table.endgame() == endgame);
        if let Some(table) = known.map(|index| &open[index]).filter(|table| !table.is_damaged()) {
            return Ok(table.clone());
        }
        let cache = Cache::of_user()?;
        let cached = if known.is_none() { cache.open(endgame)? } else { None };
        let table = Arc::new(match cached {
            Some(table) => table,
            None => {
                let work = Work { stop: stop.clone(), ..self.work.clone() };
                cache.check_or_build(endgame, &BuildContext::within(u64::MAX, &work))?
            }
        });
        open.retain(|other| other.endgame() != endgame);
        open.push(table.clone());
        self.used.0.lock().insert(TableId::of(endgame));
        Ok(table)
    }
}
