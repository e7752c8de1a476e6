//! What the cache folder holds. Every file in it can be built again.

use std::path::{Path, PathBuf};
use std::{fs, io};

use arena2048_core::{Error, Result};
use arena2048_endgame::Table;
use arena2048_storage::{shown, unreadable};
use serde::Serialize;

use crate::built_in::optimal;

/// One table in the cache.
#[derive(Clone, Debug, Serialize)]
pub struct CachedTable {
    /// The name of its file.
    pub file: String,
    /// The size of that.
    pub bytes: u64,
    /// What it solves.
    pub holds: String,
    #[serde(skip)]
    path: PathBuf,
}

impl CachedTable {
    /// Deletes its file.
    pub fn remove(&self) -> Result<()> {
        fs::remove_file(&self.path)
            .map_err(|error| Error::failed(format!("cannot remove {}: {error}", shown(&self.path))))
    }
}

/// The tables in a folder, by name. Files that are not ours are left out.
pub fn list(folder: &Path) -> Result<Vec<CachedTable>> {
    let entries = match fs::read_dir(folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries.map_err(|error| unreadable(folder, error))?,
    };
    let mut tables: Vec<CachedTable> = entries.flatten().filter_map(|entry| table_at(entry.path())).collect();
    tables.sort_by(|a, b| a.file.cmp(&b.file));
    Ok(tables)
}

fn table_at(path: PathBuf) -> Option<CachedTable> {
    let file = path.file_name()?.to_str()?.to_string();
    let name = file.strip_suffix(".table")?;
    let bytes = path.metadata().ok().filter(fs::Metadata::is_file)?.len();
    let holds = if name.starts_with(optimal::FILE_PREFIX) {
        "perfect play on a small board".into()
    } else if name.starts_with(arena2048_endgame::cache::PREFIX) {
        Table::open(&path)
            .map_or("nothing that this release can read".into(), |table| table.endgame().to_string())
    } else {
        return None;
    };
    Some(CachedTable { file, bytes, holds, path })
}
