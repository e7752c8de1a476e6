//! Paths, reading within a limit, and hashes.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use arena2048_core::text::printable;
use arena2048_core::{Error, Result, refuse};

/// A path as messages show it.
pub fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy())
}

/// Puts the home folder in place of `~/`, which a shell does not do in the middle of an argument.
pub fn expand_home(path: &str) -> PathBuf {
    match (path.strip_prefix("~/"), dirs::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => path.into(),
    }
}

/// The folder for tables that can be built again: `$ARENA2048_CACHE`, or ours in the user's cache.
pub fn cache_folder() -> Option<PathBuf> {
    match std::env::var_os("ARENA2048_CACHE") {
        Some(folder) if !folder.is_empty() => Some(folder.into()),
        _ => Some(dirs::cache_dir()?.join("arena2048")),
    }
}

/// The error for a file that cannot be opened or read.
pub fn unreadable(path: &Path, error: io::Error) -> Error {
    Error::input(format!("cannot read {}: {error}", shown(path)))
}

/// The error for a write that failed once the work was under way.
pub fn unwritten(path: &Path, error: io::Error) -> Error {
    let unwritten = Error::failed(format!("cannot write {}: {error}", shown(path)));
    match error.kind() {
        io::ErrorKind::FileTooLarge => unwritten.advise("the limit may be that of `ulimit -f`"),
        _ => unwritten,
    }
}

/// The bytes by which [`read_limited`] tells whether a file is of the right kind.
const START_BYTES: u64 = 64 * 1024;

/// Reads the first 64 KiB of a file.
pub fn read_start(path: &Path) -> Result<Vec<u8>> {
    let mut start = Vec::new();
    let read = File::open(path).and_then(|file| file.take(START_BYTES).read_to_end(&mut start));
    read.map(|_| start).map_err(|error| unreadable(path, error))
}

/// Reads a whole file of at most `limit` bytes. `check_start` sees the first 64 KiB before any more
/// is read, so that a huge file of the wrong kind is refused at once.
pub fn read_limited(
    path: &Path,
    limit: u64,
    check_start: impl FnOnce(&[u8]) -> Result<()>,
) -> Result<Vec<u8>> {
    let unreadable = |error| unreadable(path, error);
    let check_length = |length: u64| {
        if length > limit {
            refuse!("{} is over the limit of {} MiB for such a file", shown(path), limit >> 20);
        }
        Ok(())
    };
    let file = File::open(path).map_err(unreadable)?;
    let length = file.metadata().map_or(0, |metadata| metadata.len());
    check_length(length)?;

    let mut bytes = Vec::new();
    (&file).take(START_BYTES).read_to_end(&mut bytes).map_err(unreadable)?;
    check_start(&bytes).map_err(|error| error.at(shown(path)))?;
    bytes.reserve_exact((length as usize).saturating_sub(bytes.len()));
    // A pipe has no length, so what was read is checked too.
    file.take(limit).read_to_end(&mut bytes).map_err(unreadable)?;
    check_length(bytes.len() as u64)?;
    Ok(bytes)
}

/// The BLAKE3 hash, in hexadecimal.
pub fn hash_bytes(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_string()
}

/// The BLAKE3 hash of a file, in hexadecimal.
pub fn hash_file(path: &Path) -> Result<String> {
    let hash = || Ok(blake3::Hasher::new().update_reader(File::open(path)?)?.finalize().to_string());
    hash().map_err(|error| unreadable(path, error))
}
