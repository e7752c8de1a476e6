//! The replays of 2048next: a prefix, and then binary records with a checksum, in base64.

use arena2048_core::text::quoted;
use arena2048_core::{Board, Error, Move, Position, Result, Rules, Size, Spawn, SpawnChances, refuse};
use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use crate::replay::{ReadReplay, RecordedMove, Replay};

const PREFIX: &str = "REPLAY_v1RPL_B64_";
const MAGIC: &[u8] = b"RPL1";

const HAS_START_TIME: u8 = 1;
const HAS_WIDE_START_TILES: u8 = 8;

/// A record whose first byte is lower is a move.
const UNDO_ONE: u8 = 0x80;
const UNDO_MANY: u8 = 0x81;
const BOARD: u8 = 0x82;
const EXTENSION: u8 = 0x83;
const END: u8 = 0x84;
const WIDE_MOVE: u8 = 0x85;

const MODE_EXTENSION: u64 = 1;
const RULES_EXTENSION: u64 = 2;
const LARGE_SPAWN_EXTENSION: u64 = 8;

/// Reads a replay, without the moves that were undone. `None` if the text is no such replay.
pub fn read(text: &str) -> Option<Result<ReadReplay>> {
    let encoded = text.trim_start().strip_prefix(PREFIX)?;
    Some(checked_bytes(encoded).and_then(|bytes| Input(&bytes).replay()))
}

/// The bytes before the checksum.
fn checked_bytes(encoded: &str) -> Result<Vec<u8>> {
    // Mail and chat programs break long lines.
    let encoded: String = encoded.split_whitespace().collect();
    let bytes = STANDARD_NO_PAD.decode(encoded.trim_end_matches('=')).unwrap_or_default();
    match bytes.split_last_chunk() {
        Some((content, checksum)) if crc32fast::hash(content).to_le_bytes() == *checksum => {
            Ok(content.into())
        }
        _ => Err(damaged("its checksum is wrong, so it is cut short or changed")),
    }
}

fn damaged(cause: &str) -> Error {
    Error::input(format!("the 2048next replay is damaged: {cause}; export it again"))
}

fn spawn(cell: u64, is_four: bool) -> Spawn {
    Spawn { cell: cell.try_into().unwrap_or(usize::MAX), code: 1 + u8::from(is_four) }
}

/// A mode's key begins with its kind.
fn chances_of_mode(key: &str) -> Result<SpawnChances> {
    match key.split('_').next().unwrap_or_default() {
        "standard" | "classic" | "board" | "limit3" | "limit5" | "timed5s" | "practice" => {
            Ok(SpawnChances::default())
        }
        "spawn95" => "1/20".parse(),
        "spawn80" => "1/5".parse(),
        "spawn50" => "1/2".parse(),
        "spawn" => refuse!("the game has the mode {}, whose chance of a 4 is not in the file", quoted(key)),
        _ => {
            refuse!("the game has the mode {}, and only the usual rules of 2048 can be replayed", quoted(key))
        }
    }
}

/// What follows the start tiles.
#[derive(Default)]
struct Records {
    /// The first whole board.
    board: Option<Position>,
    chances: SpawnChances,
    steps: Vec<RecordedMove>,
}

struct Input<'a>(&'a [u8]);

impl<'a> Input<'a> {
    fn replay(mut self) -> Result<ReadReplay> {
        if self.bytes(4)? != MAGIC {
            return Err(damaged("it does not start with RPL1"));
        }
        let sides = self.byte()?;
        let size = Size::new(usize::from(sides >> 4), usize::from(sides & 15))?;
        let flags = self.byte()?;
        let start_tile_count = self.byte()?;
        if flags & HAS_START_TIME != 0 {
            self.number()?;
        }
        let start_tiles: Vec<_> = (0..start_tile_count).map(|_| self.start_tile(flags)).collect();
        let Records { board, chances, steps } = self.records(size)?;
        let start =
            board.filter(|_| start_tiles.is_empty()).unwrap_or(Position::empty(Rules::Doubling, size));
        Replay::of_records(start, chances, start_tiles, steps.into_iter().map(Ok))
    }

    fn start_tile(&mut self, flags: u8) -> Result<Spawn> {
        if flags & HAS_WIDE_START_TILES != 0 {
            let tile = self.number()?;
            Ok(spawn(tile >> 1, tile & 1 != 0))
        } else {
            let tile = self.byte()?;
            Ok(spawn(u64::from(tile & 15), tile & 16 != 0))
        }
    }

    fn records(&mut self, size: Size) -> Result<Records> {
        let Records { mut board, mut chances, mut steps } = Records::default();
        while !self.0.is_empty() {
            match self.byte()? {
                step @ ..UNDO_ONE => {
                    let direction = Move::ALL[usize::from(step & 3)];
                    steps
                        .push(RecordedMove::new(direction, spawn(u64::from(step >> 2 & 15), step & 64 != 0)));
                    self.skip_time()?;
                }
                WIDE_MOVE => steps.push(self.wide_move()?),
                record @ (UNDO_ONE | UNDO_MANY) => {
                    let count = if record == UNDO_ONE { 1 } else { self.number()? };
                    let kept = (steps.len() as u64).checked_sub(count);
                    steps.truncate(
                        kept.ok_or_else(|| damaged("it undoes more moves than were played"))? as usize
                    );
                    self.skip_time()?;
                }
                BOARD => board = board.or(Some(self.board(size)?)),
                EXTENSION => chances = self.extension()?.unwrap_or(chances),
                END => break,
                other => return Err(damaged(&format!("there is no record {other:#x}"))),
            }
        }
        Ok(Records { board, chances, steps })
    }

    /// Five bits for each cell's exponent, the lowest first.
    fn board(&mut self, size: Size) -> Result<Position> {
        let bytes = self.bytes((5 * size.cells()).div_ceil(8) as u64)?;
        let bit = |index: usize| bytes[index / 8] >> (index % 8) & 1;
        let code = |cell: usize| (0..5).map(|place| bit(5 * cell + place) << place).sum();
        let empty = Position::empty(Rules::Doubling, size);
        Ok((0..size.cells()).fold(empty, |board, cell| board.with_code(cell, code(cell))))
    }

    fn wide_move(&mut self) -> Result<RecordedMove> {
        let Some(&direction) = Move::ALL.get(usize::from(self.byte()?)) else {
            refuse!("the game has diagonal moves, which cannot be replayed")
        };
        let cell = self.number()?;
        let is_four = self.byte()? == 1;
        self.skip_time()?;
        Ok(RecordedMove::new(direction, spawn(cell, is_four)))
    }

    /// Returns the chance of a 4, if the extension tells it.
    fn extension(&mut self) -> Result<Option<SpawnChances>> {
        let kind = self.number()?;
        let length = self.number()?;
        let content = self.bytes(length)?;
        match kind {
            MODE_EXTENSION => chances_of_mode(&String::from_utf8_lossy(content)).map(Some),
            RULES_EXTENSION if content != b"pow2" => {
                let rules = quoted(&String::from_utf8_lossy(content));
                refuse!("the game has the rules {rules}, and only those of 2048 can be replayed")
            }
            LARGE_SPAWN_EXTENSION => refuse!("the game spawns tiles over 4, which cannot be replayed"),
            _ => Ok(None),
        }
    }

    fn skip_time(&mut self) -> Result<()> {
        self.number().map(drop)
    }

    fn number(&mut self) -> Result<u64> {
        leb128::read::unsigned(&mut self.0).map_err(|_| damaged("a number is cut short or too large"))
    }

    fn byte(&mut self) -> Result<u8> {
        Ok(self.bytes(1)?[0])
    }

    fn bytes(&mut self, count: u64) -> Result<&'a [u8]> {
        let count = count.try_into().unwrap_or(usize::MAX);
        self.0.split_off(..count).ok_or_else(|| damaged("a record is cut short"))
    }
}
