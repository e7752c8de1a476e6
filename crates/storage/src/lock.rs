//! Keeps a second process out.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use same_file::Handle;

use crate::forks::ClosedInForks;

const LOOK_AGAIN_AFTER: Duration = Duration::from_millis(100);

/// An empty file whose lock this process holds. Dropping it removes the file. One that a kill
/// leaves behind is unlocked, and in nobody's way.
///
/// The lock is on a file of its own because on Windows, and on SMB shares, a lock also blocks
/// reading and writing through other handles.
#[derive(Debug)]
pub struct Lock {
    path: PathBuf,
    _file: ClosedInForks,
}

impl Lock {
    /// Takes the lock. `None` if another process has it.
    pub fn try_acquire(path: &Path) -> io::Result<Option<Self>> {
        loop {
            // Windows refuses to lock a file that is open only for appending: see `File::lock`.
            let file = File::options().read(true).write(true).create(true).truncate(false).open(path)?;
            // A file system without locks gives another error, and is used without them.
            if matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
                return Ok(None);
            }
            // The last holder may have removed the file between our opening and our locking it.
            if is_still_at(&file, path)? {
                return Ok(Some(Self { path: path.into(), _file: ClosedInForks::new(file) }));
            }
        }
    }

    /// Waits for the lock. `go_on` is asked each time that another process has it, with whether this is
    /// the first time. `None` if it says no.
    pub fn wait_for(path: &Path, mut go_on: impl FnMut(bool) -> bool) -> io::Result<Option<Self>> {
        let mut is_first = true;
        loop {
            let lock = Self::try_acquire(path)?;
            if lock.is_some() || !go_on(std::mem::take(&mut is_first)) {
                return Ok(lock);
            }
            std::thread::sleep(LOOK_AGAIN_AFTER);
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

/// Whether a path still names a file that was opened through it.
pub(crate) fn is_still_at(file: &File, path: &Path) -> io::Result<bool> {
    match Handle::from_path(path) {
        Ok(named) => Ok(named == Handle::from_file(file.try_clone()?)?),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
        Err(error) => Err(error),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lock_has_one_holder_and_leaves_no_file() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("lock");
        let held = Lock::try_acquire(&path).unwrap();
        assert!(held.is_some() && Lock::try_acquire(&path).unwrap().is_none() && path.exists());
        drop(held);
        assert!(!path.exists() && Lock::try_acquire(&path).unwrap().is_some());
    }
}
