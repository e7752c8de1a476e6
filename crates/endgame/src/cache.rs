//! Tables in a cache folder, each built once.

use std::fs;
use std::path::{Path, PathBuf};

use arena2048_core::{Error, Result};
use arena2048_storage::{Lock, hash_bytes, remove_partial_files, shown, unreadable_table};

use crate::build::BuildContext;
use crate::endgame::Endgame;
use crate::table::Table;

/// How the name of every table's file starts.
pub const PREFIX: &str = "endgame-";

/// Where a table is kept.
pub fn path(endgame: &Endgame, folder: &Path) -> PathBuf {
    let formation = endgame.formation();
    // A list of masks can be too long for a file's name.
    let name = if formation.has_name() {
        formation.name()
    } else {
        hash_bytes(formation.to_string().as_bytes())[..16].into()
    };
    let chances = endgame.chances();
    let rare =
        if chances.is_usual() { String::new() } else { format!("-{}in{}", chances.rare(), chances.total()) };
    folder.join(format!("{PREFIX}{name}-{}{rare}.table", endgame.goal()))
}

/// The table, unless it is missing or damaged. Only the start of its file is checked yet. A file that
/// cannot be opened may well be sound, so that is an error.
pub fn open(endgame: &Endgame, folder: &Path) -> Result<Option<Table>> {
    let path = path(endgame, folder);
    match Table::open(&path) {
        Ok(table) => Ok(table.filter(|table| table.endgame() == endgame)),
        Err(_) if !path.exists() => Ok(None),
        Err(error) => Err(unreadable_table(&path, error)),
    }
}

/// The table, checked from end to end, and built first if it is missing or damaged.
pub fn check_or_build(endgame: &Endgame, folder: &Path, context: &BuildContext) -> Result<Table> {
    let sound = || open(endgame, folder).map(|table| table.filter(Table::is_sound));
    if let Some(table) = sound()? {
        return Ok(table);
    }
    let path = path(endgame, folder);
    let _lock = wait_for_lock(endgame, folder, &path, context)?;
    // Another process may have built it meanwhile.
    if let Some(table) = sound()? {
        return Ok(table);
    }
    if path.exists() {
        (context.notice)(&format!("{} is damaged", shown(&path)));
        // The new file needs its room. One that cannot be removed can often still be replaced.
        let _ = fs::remove_file(&path);
    }
    remove_partial_files(folder);
    endgame.build(&path, context)?;
    open(endgame, folder)?
        .ok_or_else(|| Error::failed(format!("cannot read {} back; check its disk", shown(&path))))
}

fn wait_for_lock(endgame: &Endgame, folder: &Path, path: &Path, context: &BuildContext) -> Result<Lock> {
    let unwritable = |error| {
        Error::input(format!("cannot keep the table for {endgame} in {}: {error}", shown(folder)))
            .advise("set ARENA2048_CACHE to a folder that you can write")
    };
    fs::create_dir_all(folder).map_err(unwritable)?;
    let go_on = |is_first| {
        if is_first {
            (context.notice)(&format!(
                "waiting for another process, which is building the table for {endgame}"
            ));
        }
        !context.stop.is_requested()
    };
    Lock::wait_for(&path.with_extension("lock"), go_on).map_err(unwritable)?.ok_or_else(Error::interrupted)
}
