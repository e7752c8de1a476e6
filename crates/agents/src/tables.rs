//! The endgame tables that agents play from.

use std::collections::BTreeSet;
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use arena2048_core::{Error, Result, SpawnChances, Stop};
use arena2048_endgame::{BuildContext, Endgame, FORMAT, Formation, Goal, Table, cache};
use arena2048_storage::cache_folder;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use crate::built_in::optimal::memory_limit;
use crate::load::{LoadContext, compute_pool};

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
            Ok(cache::path(&endgame, &folder()?))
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

/// The folder of the cache.
pub fn folder() -> Result<PathBuf> {
    cache_folder()
        .ok_or_else(|| Error::input("there is no cache folder for tables; set ARENA2048_CACHE to one"))
}

/// Does some solving on the threads of a context, within this many MiB and the free memory.
pub fn solve<T: Send>(
    context: &LoadContext,
    mebibytes: Option<u64>,
    work: impl FnOnce(&BuildContext) -> Result<T> + Send,
) -> Result<T> {
    let building = BuildContext {
        memory_limit: memory_limit(mebibytes.unwrap_or(u64::MAX)),
        backend: context.backend,
        stop: &context.stop,
        notice: &*context.notice,
        status: &*context.status,
    };
    compute_pool(context.threads)?.install(|| work(&building))
}

/// One agent's tables, which its players share.
pub(crate) struct Tables {
    context: LoadContext,
    open: Mutex<Vec<Arc<Table>>>,
    pub used: UsedTables,
}

impl Tables {
    pub fn new(context: &LoadContext) -> Self {
        Self { context: context.clone(), open: Mutex::default(), used: UsedTables::default() }
    }

    /// A table in which no damage has been found. It is built if need be, while other players wait.
    pub fn get(&self, endgame: &Endgame, stop: &Stop) -> Result<Arc<Table>> {
        let mut open = self.open.lock();
        let known = open.iter().position(|table| table.endgame() == endgame);
        if let Some(table) = known.map(|index| &open[index]).filter(|table| !table.is_damaged()) {
            return Ok(table.clone());
        }
        let folder = folder()?;
        let cached = if known.is_none() { cache::open(endgame, &folder)? } else { None };
        let table = Arc::new(match cached {
            Some(table) => table,
            None => solve(&self.context, None, |building| {
                cache::check_or_build(endgame, &folder, &BuildContext { stop, ..*building })
            })?,
        });
        open.retain(|other| other.endgame() != endgame);
        open.push(table.clone());
        self.used.0.lock().insert(TableId::of(endgame));
        Ok(table)
    }
}
