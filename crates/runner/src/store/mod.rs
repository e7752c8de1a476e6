//! Runs in folders: reading, writing, resuming, verifying and merging.

mod assets;
mod games;
mod join;
mod merge;
mod one_game;
mod parts;
mod recall;
mod resume;
mod run;
pub(crate) mod same_players;
mod survival;
mod verify;
mod writer;

pub use games::Games;
pub use merge::merge;
pub use parts::Part;
pub(crate) use resume::resumed_stopwatches;
pub use run::{RunIndex, StoredRun};
pub(crate) use run::{read_json, read_starts};
pub use verify::verify;
pub(crate) use writer::{RunWriter, claim_folder, lock, write_json};
