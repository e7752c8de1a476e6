//! Boards, rules, the seed contract, the exact notations and errors. No I/O and no threads.
//!
//! [`Rules::push_line`] is the one statement of how tiles merge. [`WideBoard`] calls it, and
//! [`Bitboard`]'s tables are derived from it. [`Position`] is whichever of the two suits a board.
//! [`PackedBoard`] is the bitboard of the other sizes up to 16 cells, for searching and training.

mod bitboard;
mod board;
mod cells;
mod error;
mod game;
mod lines;
mod moves;
pub mod notation;
mod packed;
mod position;
mod position_text;
mod rules;
mod setup;
mod size;
mod spawn;
mod spawn_pushes;
mod stop;
mod stream;
pub mod text;
mod variant;
mod wide;

pub use bitboard::{Bitboard, RowPush, swap_bits};
pub use board::{Board, Push, Spawn};
pub use cells::Cells;
pub use error::{Error, ErrorKind, Result, message_of, reword};
pub use game::{Game, Turn, first_board, has_merged_into, training_game};
pub use lines::{LinePush, Lines};
pub use moves::{Move, MoveSet};
pub use packed::PackedBoard;
pub use position::Position;
pub use rules::Rules;
pub use setup::{Setup, checked_setup};
pub use size::Size;
pub use spawn::{SPAWN_CHANCES, SpawnChances};
pub use spawn_pushes::SpawnPushes;
pub use stop::Stop;
pub use stream::{Key, Purpose, Stream, words_drawn};
pub use text::{setting, switch};
pub use variant::Variant;
pub use wide::WideBoard;
