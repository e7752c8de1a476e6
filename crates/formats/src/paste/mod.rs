//! Finds boards in text as people paste it. `docs/boards.md` lists what it reads.

mod brackets;
mod cells;
mod fields;
mod header;
mod line;
mod packed;
mod paragraph;
mod reader;

pub(crate) use reader::Reader;
pub use reader::{read_all, read_board, read_one};
