//! Books: the few boards of a table that good play comes to, with a search for the rest.

mod bits;
mod collect;
mod file;
mod guesses;
mod guide;
mod key;
mod search;
mod task;
mod trial;

pub use collect::{check_size, make, plain_starts};
pub use file::{Book, MAX_BYTES, check_start};
pub use guide::Guide;
pub use search::BookSearch;
pub use task::Hint;
pub use trial::{Trial, play_trials};
