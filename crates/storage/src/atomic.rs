//! Writing without ever leaving half a file.
//!
//! The content goes to a partial file beside its place, which is then renamed. Its writer keeps it
//! locked, so a partial file that can be locked was left by a kill, and may be removed.

use std::ffi::OsStr;
use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use arena2048_core::{Result, refuse};
use tempfile::NamedTempFile;

use crate::files::{shown, unwritten};
use crate::lock::is_still_at;

/// Long enough that no file of a user starts with it.
const PREFIX: &str = ".partial-arena2048-";
const RANDOM_CHARACTERS: usize = 6;

/// Replaces a file in one step, so that a failure or a kill leaves the old one whole.
pub fn write_atomically(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    // A link stays a link: what it points to is replaced.
    let target = path.canonicalize().unwrap_or_else(|_| path.into());
    replace(&target, write).map_err(|error| unwritten(path, error))
}

fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut partial = create_partial(folder_of(path))?;
    if let Ok(old) = path.metadata() {
        // A private file stays private, where the file system has permissions.
        let _ = partial.as_file().set_permissions(old.permissions());
    }
    let mut writer = BufWriter::new(partial.as_file());
    write(&mut writer)?;
    writer.into_inner()?.sync_all()?;
    // On Windows, `persist` cannot replace a file that someone has open, and `rename` can.
    fs::rename(partial.path(), path)?;
    partial.disable_cleanup(true);
    // This makes the new name outlast a power cut, on systems that can open a folder.
    let _ = File::open(folder_of(path)).and_then(|folder| folder.sync_all());
    Ok(())
}

fn create_partial(folder: &Path) -> io::Result<NamedTempFile> {
    loop {
        // Created by hand, for the usual permissions in place of a temporary file's private ones.
        let partial = tempfile::Builder::new()
            .prefix(PREFIX)
            .rand_bytes(RANDOM_CHARACTERS)
            .make_in(folder, |path| File::create_new(path))?;
        // Until it is locked, another process may take it for a leftover.
        let is_taken = matches!(partial.as_file().try_lock(), Err(TryLockError::WouldBlock));
        if !is_taken && is_still_at(partial.as_file(), partial.path())? {
            return Ok(partial);
        }
    }
}

/// Refuses, before any work is done, a path that [`write_atomically`] could not write. It also
/// removes what killed writers have left beside it.
pub fn check_writable(path: &Path) -> Result<()> {
    let folder = folder_of(path);
    if (path.exists() && !path.is_file()) || path.to_string_lossy().ends_with('/') {
        refuse!("{} is not a plain file; name one", shown(path));
    }
    if !folder.exists() {
        refuse!("cannot write {}: there is no folder {}; make it first", shown(path), shown(folder));
    }
    if let Err(error) = create_partial(folder) {
        refuse!("cannot write {}: {error}", shown(path));
    }
    remove_partial_files(folder);
    Ok(())
}

/// Whether this is the name of a partial file.
pub fn is_partial(name: &OsStr) -> bool {
    let rest = name.as_encoded_bytes().strip_prefix(PREFIX.as_bytes());
    rest.is_some_and(|rest| rest.len() == RANDOM_CHARACTERS && rest.iter().all(u8::is_ascii_alphanumeric))
}

/// Removes what killed writers have left in a folder. One that cannot be removed does no harm.
pub fn remove_partial_files(folder: &Path) {
    for (path, _locked) in abandoned(folder) {
        let _ = fs::remove_file(path);
    }
}

/// What killed writers have left in a folder.
pub fn partial_files(folder: &Path) -> Vec<PathBuf> {
    abandoned(folder).map(|(path, _)| path).collect()
}

/// Each partial file that no writer holds, with the handle that now locks it.
fn abandoned(folder: &Path) -> impl Iterator<Item = (PathBuf, File)> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries
        .filter(|entry| is_partial(&entry.file_name()) && entry.file_type().is_ok_and(|kind| kind.is_file()))
        .filter_map(|entry| Some((entry.path(), File::options().write(true).open(entry.path()).ok()?)))
        .filter(|(_, file)| file.try_lock().is_ok())
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_our_own_abandoned_files_are_removed() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        fs::write(path(".partial-arena2048-killed"), "half").unwrap();
        fs::write(path(".partial-result"), "a user's").unwrap();
        // The clean-up runs while another file is being written.
        write_atomically(&path("first"), |output| {
            check_writable(&path("second")).unwrap();
            output.write_all(b"whole")
        })
        .unwrap();
        let mut names: Vec<_> =
            fs::read_dir(folder.path()).unwrap().map(|e| e.unwrap().file_name()).collect();
        names.sort();
        assert_eq!(names, [".partial-result", "first"]);
    }
}
