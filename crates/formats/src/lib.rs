//! What people paste and other programs write: boards, replays and saved games. It opens no file.

mod actions;
mod boards;
mod game_file;
mod next;
mod replay;
mod saved_game;
mod verse;

pub use actions::{letters, pack_moves, play_actions, unpack_moves};
pub use boards::{read_boards, read_start_boards};
pub use game_file::{MAX_GAME_FILE_BYTES, read_replay, read_saved_game};
pub use replay::{Frame, ReadReplay, Replay};
pub use saved_game::SavedGame;
