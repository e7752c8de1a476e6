//! The folder in which every table is named, built once, mapped and checked.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::{fs, io};

use arena2048_core::{Error, Result, SpawnChances};
use arena2048_kernels::News;
use arena2048_storage::{Lock, cache_folder, remove_partial_files, shown};

use crate::context::BuildContext;

/// A game whose table the cache keeps. It displays as its name in messages.
pub trait Cached: Display + Sync {
    /// Its table, open for probing.
    type Table: Send;
    /// How the names of this kind of table start.
    const PREFIX: &str;
    /// Whether [`build`](Self::build) gives a table even if it cannot write the file.
    const FITS_IN_MEMORY: bool;

    /// What tells its file from the others of its kind, apart from the chances.
    fn name(&self) -> String;

    /// Its chance of the rare tile.
    fn chances(&self) -> SpawnChances;

    /// Maps a file. The table must give no value from a part that is unchecked.
    fn open(&self, path: &Path) -> Result<Self::Table, OpenError>;

    /// Checks whatever [`open`](Self::open) has left for later.
    fn is_sound(table: &Self::Table) -> bool;

    /// Solves the game into a file, which appears only once it is complete.
    fn build(&self, path: &Path, context: &BuildContext) -> Result<Self::Table>;
}

/// Why a file gave no table.
#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    /// It failed a check, so it may be replaced.
    #[error("it is damaged")]
    Damaged,
    /// The system would not open or map it. It may well be sound.
    #[error(transparent)]
    Unreadable(#[from] io::Error),
    /// A later release wrote it.
    #[error("it has format {0}, which needs a later arena2048")]
    LaterFormat(u32),
}

impl OpenError {
    /// The error for a user, with the way out.
    pub fn explain(self, path: &Path) -> Error {
        let advice = match &self {
            Self::Damaged => "check its disk",
            Self::Unreadable(error) if error.kind() == io::ErrorKind::OutOfMemory => {
                "free some memory, or raise `ulimit -v`"
            }
            Self::Unreadable(_) => "make it readable, or set ARENA2048_CACHE to a folder of your own",
            Self::LaterFormat(_) => "update, or set ARENA2048_CACHE to another folder",
        };
        Error::failed(format!("cannot open the table {}: {self}", shown(path))).advise(advice)
    }
}

/// A folder of tables. Every file in it can be built again.
#[derive(Clone, Debug)]
pub struct Cache {
    /// Where it is. It is made when the first table is built.
    pub folder: PathBuf,
}

impl Cache {
    /// The one that `ARENA2048_CACHE` names, or else ours in the user's cache folder.
    pub fn of_user() -> Result<Self> {
        let missing = || Error::input("there is no cache folder for tables; set ARENA2048_CACHE to one");
        Ok(Self { folder: cache_folder().ok_or_else(missing)? })
    }

    /// Where a game's table is kept.
    pub fn path<G: Cached>(&self, game: &G) -> PathBuf {
        let chances = game.chances();
        let rare = if chances.is_usual() {
            String::new()
        } else {
            format!("-{}in{}", chances.rare(), chances.total())
        };
        self.folder.join(format!("{}{}{rare}.table", G::PREFIX, game.name()))
    }

    /// The table, unless it is missing or shows damage at once.
    pub fn open<G: Cached>(&self, game: &G) -> Result<Option<G::Table>> {
        let path = self.path(game);
        match game.open(&path) {
            Ok(table) => Ok(Some(table)),
            Err(OpenError::Damaged) => Ok(None),
            Err(_) if !path.exists() => Ok(None),
            Err(error) => Err(error.explain(&path)),
        }
    }

    /// The table, checked from end to end, and built first if it is missing or damaged.
    pub fn check_or_build<G: Cached>(&self, game: &G, context: &BuildContext) -> Result<G::Table> {
        let sound = || self.open(game).map(|table| table.filter(G::is_sound));
        if let Some(table) = sound()? {
            return Ok(table);
        }
        let _lock = match self.wait_for_lock(game, context) {
            Ok(lock) => Some(lock.ok_or_else(Error::interrupted)?),
            Err(_) if G::FITS_IN_MEMORY => None,
            Err(error) => {
                let cause = format!("cannot keep the table for {game} in {}: {error}", shown(&self.folder));
                return Err(Error::input(cause).advise("set ARENA2048_CACHE to a folder that you can write"));
            }
        };
        // Another process may have built it meanwhile.
        if let Some(table) = sound()? {
            return Ok(table);
        }
        let path = self.path(game);
        if path.exists() {
            context.work.report(News::Notice(&format!("{} is damaged", shown(&path))));
            // The new file needs its room. One that cannot be removed can often still be replaced.
            let _ = fs::remove_file(&path);
        }
        remove_partial_files(&self.folder);
        context.work.in_pool(|| game.build(&path, context))
    }

    /// Keeps the processes of one machine from all solving the same game. `None` if the work is stopped first.
    fn wait_for_lock(&self, game: &impl Cached, context: &BuildContext) -> io::Result<Option<Lock>> {
        fs::create_dir_all(&self.folder)?;
        let go_on = |is_first| {
            if is_first {
                let notice = format!("waiting for another process, which is building the table for {game}");
                context.work.report(News::Notice(&notice));
            }
            !context.work.stop.is_requested()
        };
        Lock::wait_for(&self.path(game).with_extension("lock"), go_on)
    }
}
