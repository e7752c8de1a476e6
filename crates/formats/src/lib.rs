//! What people paste and other programs write: boards, replays, saved games and learning curves. It opens no file.

mod actions;
mod boards;
pub mod curve;
mod decode;
mod game_file;
pub mod lines;
mod next;
pub mod paste;
mod replay;
mod saved_game;
mod setup;
mod verse;

pub use actions::{letters, pack_moves, play_actions, unpack_moves};
pub use boards::{read_boards, read_start_boards};
pub use decode::{decode, decode_line};
pub use game_file::{MAX_GAME_FILE_BYTES, read_replay, read_saved_game};
pub use replay::{Frame, ReadReplay, Replay};
pub use saved_game::SavedGame;
pub use setup::{Seed, SetupRequest};
