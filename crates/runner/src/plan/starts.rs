//! A set of start boards.

use std::io::{self, Read, Write};
use std::sync::Arc;

use arena2048_core::{Board, Position, Result, Rules, Size, WideBoard, refuse};
use arena2048_formats::read_start_boards;
use arena2048_storage::hash_bytes;
use serde::{Deserialize, Serialize};

const MAX_BOARDS: u64 = 20_000_000;

/// The boards that games start from, in turn. A manifest records their number and their hash.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Starts {
    boards: u64,
    hash: String,
    #[serde(skip)]
    content: Option<Arc<StartBoards>>,
}

/// The boards themselves, at a byte a cell.
#[derive(Debug)]
pub struct StartBoards {
    rules: Rules,
    size: Size,
    codes: Vec<u8>,
    largest_code: u8,
}

impl StartBoards {
    /// Reads boards of one size, written in any usual way.
    pub fn read(input: impl Read + Send, rules: Rules) -> Result<Self> {
        let mut size = None;
        let mut codes = Vec::new();
        for (board, number) in read_start_boards(input, rules).zip(1..) {
            let board = board?;
            let first_size = *size.get_or_insert(board.size());
            if board.size() != first_size {
                refuse!(
                    "board {number}, {board}, is {} and the first is {first_size}; give one size",
                    board.size()
                );
            }
            if board.max_tile() == 0 {
                refuse!("board {number} has no tile, so no move is legal; leave it out");
            }
            if number > MAX_BOARDS {
                refuse!("there are over {MAX_BOARDS} boards, which is the limit");
            }
            codes.extend(board.codes());
        }
        let Some(size) = size else { refuse!("there is no board") };
        Ok(Self { rules, size, largest_code: codes.iter().copied().fold(0, u8::max), codes })
    }

    /// Their size.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The code of their largest tile.
    pub fn largest_code(&self) -> u8 {
        self.largest_code
    }

    /// The codes of the board that the game with this index starts from.
    #[inline]
    pub fn codes_of(&self, game: u64) -> &[u8] {
        let cells = self.size.cells();
        &self.codes[(game % self.count()) as usize * cells..][..cells]
    }

    /// The board that the game with this index starts from.
    pub fn board_of(&self, game: u64) -> Position {
        WideBoard::new(self.rules, self.size, self.codes_of(game).iter().copied()).into()
    }

    /// Writes the boards, one a line.
    pub fn write(&self, output: &mut dyn Write) -> io::Result<()> {
        (0..self.count()).try_for_each(|game| writeln!(output, "{}", self.board_of(game)))
    }

    /// Their number.
    #[inline]
    pub fn count(&self) -> u64 {
        (self.codes.len() / self.size.cells()) as u64
    }
}

impl Starts {
    pub(crate) fn of(boards: Arc<StartBoards>) -> Self {
        Self { boards: boards.count(), hash: hash_bytes(&boards.codes), content: Some(boards) }
    }

    /// The number of boards.
    pub fn count(&self) -> u64 {
        self.boards
    }

    pub(crate) fn hash(&self) -> &str {
        &self.hash
    }

    /// The boards themselves.
    pub fn boards(&self) -> &StartBoards {
        self.content.as_ref().expect("opening a run reads its start boards")
    }
}

impl PartialEq for Starts {
    fn eq(&self, other: &Self) -> bool {
        self.boards == other.boards && self.hash == other.hash
    }
}
