//! What the cache folder holds.

use std::path::{Path, PathBuf};
use std::{fs, io};

use arena2048_core::{Error, Result};
use arena2048_storage::{partial_files, shown, unreadable};
use serde::Serialize;

use crate::cache::{Cached, OpenError};
use crate::endgame::{Endgame, Probe, Table, unfinished};
use crate::small::SmallGame;

/// One table in the cache, or a part of one.
#[derive(Clone, Debug, Serialize)]
pub struct CachedFile {
    /// The name of its file.
    pub file: String,
    /// The size of that.
    pub bytes: u64,
    /// What it solves.
    pub holds: String,
    #[serde(skip)]
    path: PathBuf,
}

impl CachedFile {
    /// Deletes its file.
    pub fn remove(&self) -> Result<()> {
        let removed =
            if self.path.is_dir() { fs::remove_dir_all(&self.path) } else { fs::remove_file(&self.path) };
        removed.map_err(|error| Error::failed(format!("cannot remove {}: {error}", shown(&self.path))))
    }
}

/// The tables in a folder, and what killed builds have left there, by name. Files that are not ours are left out.
pub fn list(folder: &Path) -> Result<Vec<CachedFile>> {
    let entries = match fs::read_dir(folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries.map_err(|error| unreadable(folder, error))?,
    };
    let files = entries.flatten().filter_map(|entry| Some((what_table(&entry.path())?, entry.path())));
    let leftovers = partial_files(folder).into_iter().map(|path| ("what a killed build left".into(), path));
    let mut tables: Vec<CachedFile> = files
        .chain(leftovers)
        .filter_map(|(holds, path)| {
            let bytes = if path.is_dir() { unfinished::bytes_in(&path) } else { path.metadata().ok()?.len() };
            Some(CachedFile { file: path.file_name()?.to_str()?.into(), bytes, holds, path })
        })
        .collect();
    tables.sort_by(|a, b| a.file.cmp(&b.file));
    Ok(tables)
}

/// What a file solves, if it has the name of a table or of an unfinished one.
fn what_table(path: &Path) -> Option<String> {
    let (name, extension) = path.file_name()?.to_str()?.rsplit_once('.')?;
    if name.starts_with(Endgame::PREFIX) && extension == unfinished::EXTENSION && path.is_dir() {
        return (!unfinished::is_in_use(path))
            .then(|| "an unfinished table; the next build goes on from it".into());
    }
    if extension != "table" || !path.is_file() {
        return None;
    }
    if name.starts_with(SmallGame::PREFIX) {
        return Some("perfect play on a small board".into());
    }
    name.starts_with(Endgame::PREFIX).then(|| match Table::open(path) {
        Ok(table) => table.endgame().to_string(),
        Err(OpenError::Damaged) => "a damaged table".into(),
        Err(error) => format!("a table that cannot be opened: {error}"),
    })
}
