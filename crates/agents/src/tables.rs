//! The endgame tables that agents play from.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use arena2048_core::text::bytes;
use arena2048_core::{Position, Result, Setup, SpawnChances, Stop, refuse};
use arena2048_kernels::{News, Work};
use arena2048_tables::endgame::book::Book;
use arena2048_tables::endgame::{Endgame, Estimate, FORMAT, Formation, Goal, Place, Probe, Table};
use arena2048_tables::{BuildContext, Cache};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use crate::{LoadContext, built_in_book};

/// Names a table. With a run's chance of the rare tile, it is all that `solve` needs to build the same one.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct TableId {
    /// The masks.
    pub formation: String,
    /// The tile to make.
    pub goal: u64,
    /// Where, unless anywhere.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub place: Option<String>,
    /// The version of the table's file.
    pub table_format: u32,
}

impl TableId {
    pub(crate) fn of(endgame: &Endgame) -> Self {
        let place =
            Some(endgame.place()).filter(|&place| place != Place::Anywhere).map(|place| place.to_string());
        Self {
            formation: endgame.formation().to_string(),
            goal: endgame.goal().tile(),
            place,
            table_format: FORMAT,
        }
    }

    /// What it would take to build, if the cache has no file of it.
    pub fn unbuilt(&self, chances: SpawnChances) -> Result<Option<Estimate>> {
        let place = self.place.as_deref().map_or(Ok(Place::Anywhere), str::parse)?;
        let endgame = Endgame::new(&self.formation.parse()?, Goal::new(self.goal)?, place, chances)?;
        Ok((!Cache::of_user()?.path(&endgame).exists()).then(|| Estimate::of(&endgame)))
    }

    /// The command that builds it.
    pub fn solve_command(&self, chances: SpawnChances) -> String {
        let place = self.place.as_ref().map_or(String::new(), |place| format!(" --place {place}"));
        let chances = if chances.is_usual() { String::new() } else { format!(" --rare-chance {chances}") };
        format!("arena2048 solve --formation {} --goal {}{place}{chances}", self.formation_name(), self.goal)
    }

    /// The formation's name if it has one, and else its masks.
    pub fn formation_name(&self) -> String {
        self.formation.parse().map_or(self.formation.clone(), |formation: Formation| formation.name())
    }
}

impl fmt::Display for TableId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "formation={},goal={}", self.formation_name(), self.goal)?;
        self.place.iter().try_for_each(|place| write!(f, ",place={place}"))
    }
}

type EndgameOn = Arc<dyn Fn(&Position) -> Result<Endgame> + Send + Sync>;

/// Which boards an agent with tables or books judges.
#[derive(Clone)]
pub struct Coverage {
    pub(crate) endgame_on: EndgameOn,
    /// Which of its tables it builds when they are needed. `None` if it needs none.
    pub builds: Option<Builds>,
}

impl Coverage {
    /// The table that judges a board, or why there is none.
    pub fn table_for(&self, board: &Position) -> Result<TableId> {
        (self.endgame_on)(board).map(|endgame| TableId::of(&endgame))
    }
}

/// The tables that an agent has been asked to build.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builds {
    /// Those that take a few seconds.
    Quick,
    /// All that it needs.
    Any,
}

/// A table that would judge some moves, and is not built.
#[derive(Clone, Debug, Serialize)]
pub struct MissingTable {
    /// The table.
    #[serde(flatten)]
    pub table: TableId,
    /// The number of those moves.
    pub moves: u64,
    /// About the size of its file.
    pub bytes: u64,
    /// The command that builds it.
    pub command: String,
}

/// Takes the tables that a job needs, each with its number of moves, and returns those to do without. Unless all
/// were asked for, the smallest are built for as long as they take a few seconds together. It tells their total.
pub fn left_unbuilt(
    needed: impl Iterator<Item = (TableId, u64)>,
    builds: Builds,
    chances: SpawnChances,
    work: &Work,
) -> Result<Vec<MissingTable>> {
    let mut unbuilt = Vec::new();
    for (table, moves) in needed {
        unbuilt.extend(table.unbuilt(chances)?.map(|estimate| (estimate, table, moves)));
    }
    unbuilt.sort_by_key(|(estimate, ..)| estimate.states);
    let (mut total, mut count, mut missing) = (Estimate::default(), 0, Vec::new());
    for (estimate, table, moves) in unbuilt {
        let with_it = Estimate {
            states: total.states + estimate.states,
            file_bytes: total.file_bytes + estimate.file_bytes,
            ..total
        };
        if builds == Builds::Any || with_it.is_quick() {
            (total, count) = (with_it, count + 1);
        } else {
            missing.push(MissingTable {
                command: table.solve_command(chances),
                table,
                moves,
                bytes: estimate.file_bytes,
            });
        }
    }
    if count > 1 {
        work.report(News::Notice(&format!(
            "building {count} tables, of about {} in all",
            bytes(total.file_bytes)
        )));
    }
    missing.sort_by_key(|missing| Reverse(missing.moves));
    Ok(missing)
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
    builds: Builds,
    open: Mutex<Vec<Arc<Table>>>,
    pub used: UsedTables,
}

impl Tables {
    pub fn new(work: &Work, builds: Builds) -> Self {
        Self { work: work.clone(), builds, open: Mutex::default(), used: UsedTables::default() }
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
                // A table that is there and damaged has been asked for once.
                if self.builds == Builds::Quick && !cache.path(endgame).exists() {
                    check_quick(endgame)?;
                }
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

/// Where drills get their tables and books.
pub trait Library: Send + Sync {
    /// The table of a game.
    fn table(&self, endgame: &Endgame, stop: &Stop) -> Result<Arc<Table>>;

    /// The built-in book of this name.
    fn book(&self, name: &'static str) -> Result<Arc<Book>>;
}

/// The user's cache, in which it builds any table that is missing.
pub struct UsersLibrary(Tables);

impl UsersLibrary {
    /// It builds with this work's threads, and tells its observer.
    pub fn new(work: &Work) -> Self {
        Self(Tables::new(work, Builds::Any))
    }
}

impl Library for UsersLibrary {
    fn table(&self, endgame: &Endgame, stop: &Stop) -> Result<Arc<Table>> {
        self.0.get(endgame, stop)
    }

    fn book(&self, name: &'static str) -> Result<Arc<Book>> {
        built_in_book(name, &LoadContext::of(&Setup::default()))
    }
}

fn check_quick(endgame: &Endgame) -> Result<()> {
    let estimate = Estimate::of(endgame);
    if !estimate.is_quick() {
        refuse!(
            "this needs the table for {endgame}, which is not built and takes about {}; build it with `{}`, or let \
             endgame:build=any build all that it needs. The agent book needs no table",
            bytes(estimate.file_bytes),
            TableId::of(endgame).solve_command(endgame.chances())
        );
    }
    Ok(())
}
