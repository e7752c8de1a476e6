//! Files and memory, handled so that a kill, a second process or a limit loses nothing.

mod atomic;
mod files;
mod forks;
mod lock;
mod room;

pub use atomic::{check_writable, is_partial, partial_files, remove_partial_files, write_atomically};
pub use files::{
    cache_folder, expand_home, hash_bytes, hash_file, read_limited, read_start, shown, unreadable, unwritten,
};
pub use forks::{ClosedInForks, ProcessMutex, close_inherited_files};
pub use lock::Lock;
pub use room::{available_disk, available_memory};
