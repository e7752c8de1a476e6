//! A book's file, which is probed as it is. `docs/formats.md` describes it.

use std::borrow::Cow;
use std::ops::Range;

use arena2048_core::{Error, Result, refuse};

use crate::endgame::book::bits::{self, Numbers, PADDING};
use crate::endgame::book::guesses;
use crate::endgame::book::key::key;
use crate::endgame::game::{Afterstate, Endgame};
use crate::endgame::probe::Probe;
use crate::endgame::value::{Value, WON, from_stored};

const MAGIC: &[u8; 8] = b"A2048BOK";
const FORMAT: u32 = 1;
/// The magic, and then the format, the length of the description, and the numbers of layers and of boards.
const START_BYTES: usize = 24;
const CHECKSUM_BYTES: usize = 4;
/// The largest book. One of 5 MB already plays almost as its table does.
pub const MAX_BYTES: u64 = 50_000_000;

/// The boards of one block. A probe reads half of their keys, and a block costs about 18 bytes.
const BLOCK: usize = 64;

/// A board of a book.
#[derive(Clone, Copy)]
pub struct Entry {
    pub key: u64,
    pub stored: u16,
}

/// The boards of a table that good play comes to, with the table's own values.
pub struct Book {
    endgame: Endgame,
    bytes: Cow<'static, [u8]>,
    boards: usize,
    ceilings: Range<usize>,
    guesses: Range<usize>,
    first_keys: Range<usize>,
    block_starts: Range<usize>,
}

/// The file of these boards, which are in the order of their keys. `ceilings` has, for each layer, the highest
/// value up to there.
pub fn encode(endgame: &Endgame, ceilings: &[u16], guesses: &[u8], entries: &[Entry]) -> Vec<u8> {
    let description = endgame.description();
    let numbers = [FORMAT, description.len() as u32, ceilings.len() as u32, entries.len() as u32];
    let mut bytes = [MAGIC, numbers.map(u32::to_le_bytes).as_flattened(), description.as_bytes()].concat();
    bytes.extend(ceilings.iter().flat_map(|ceiling| ceiling.to_le_bytes()));
    bytes.extend(guesses);
    bytes.extend(entries.chunks(BLOCK).flat_map(|block| block[0].key.to_le_bytes()));
    let mut blocks = Vec::new();
    for block in entries.chunks(BLOCK) {
        bytes.extend((blocks.len() as u32).to_le_bytes());
        blocks.extend(encode_block(block));
    }
    bytes.extend(blocks);
    bytes.extend([0; PADDING]);
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

/// The gaps between the keys, and then how far each value lies below the highest.
fn encode_block(block: &[Entry]) -> Vec<u8> {
    let gaps = bits::encode(&block.windows(2).map(|pair| pair[1].key - pair[0].key - 1).collect::<Vec<_>>());
    let highest = block.iter().map(|entry| entry.stored).max().unwrap_or(0);
    let values =
        bits::encode(&block.iter().map(|entry| u64::from(highest - entry.stored)).collect::<Vec<_>>());
    [&(gaps.len() as u16).to_le_bytes(), &gaps[..], &highest.to_le_bytes(), &values].concat()
}

/// Refuses a file that does not start as a book does, so that a large one need not be read.
pub fn check_start(start: &[u8]) -> Result<()> {
    if !start.starts_with(MAGIC) {
        refuse!("it is no book; `arena2048 book make` writes one");
    }
    Ok(())
}

impl Book {
    /// Opens the bytes of a file, and refuses them if they are damaged.
    pub fn new(bytes: Cow<'static, [u8]>) -> Result<Self> {
        check_start(&bytes)?;
        let is_sound = |(content, &checksum): (&[u8], &[u8; CHECKSUM_BYTES])| {
            crc32fast::hash(content) == u32::from_le_bytes(checksum)
        };
        if !bytes.split_last_chunk().is_some_and(is_sound) {
            return Err(damaged());
        }
        Self::trusted(bytes)
    }

    /// Opens bytes that are part of the program, without reading more than their start.
    pub fn trusted(bytes: Cow<'static, [u8]>) -> Result<Self> {
        let (numbers, _) = bytes.get(MAGIC.len()..START_BYTES).ok_or_else(damaged)?.as_chunks();
        let [format, description, layers, boards] =
            [0, 1, 2, 3].map(|i| u32::from_le_bytes(numbers[i]) as usize);
        if format != FORMAT as usize {
            refuse!("the book has format {format}, which needs a later arena2048");
        }
        let mut end = START_BYTES;
        let mut take = |items: usize, item_bytes: usize| {
            let start = end;
            end = end.saturating_add(items.saturating_mul(item_bytes));
            if end <= bytes.len() { Ok(start..end) } else { Err(damaged()) }
        };
        let endgame = Endgame::described(&bytes[take(description, 1)?]).ok_or_else(damaged)?;
        let blocks = boards.div_ceil(BLOCK);
        let (ceilings, guesses) =
            (take(layers, 2)?, take(guesses::kinds(endgame.formation().masks().len()), 1)?);
        let (first_keys, block_starts) = (take(blocks, 8)?, take(blocks, 4)?);
        Ok(Self { endgame, bytes, boards, ceilings, guesses, first_keys, block_starts })
    }

    /// The number of afterstates in it.
    pub fn boards(&self) -> usize {
        self.boards
    }

    /// Its file.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// What a board that it lacks is taken to be worth, if the best boards are worth `whole`.
    #[inline]
    pub(crate) fn guess(&self, after: Afterstate, whole: Value) -> Value {
        let share = self.bytes[self.guesses.clone()][guesses::kind_of(after)];
        (u64::from(whole) * u64::from(share) / guesses::WHOLE) as Value
    }

    /// No board of this layer or an earlier one has a higher value.
    #[inline]
    pub(crate) fn ceiling(&self, layer: usize) -> Value {
        let (ceilings, _) = self.bytes[self.ceilings.clone()].as_chunks();
        ceilings.get(layer).map_or(WON, |&bytes| from_stored(u16::from_le_bytes(bytes)))
    }
}

impl Probe for Book {
    fn endgame(&self) -> &Endgame {
        &self.endgame
    }

    fn get(&self, after: Afterstate) -> Option<Value> {
        let wanted = key(&self.endgame, after);
        let (first_keys, _) = self.bytes[self.first_keys.clone()].as_chunks();
        let block = first_keys.partition_point(|&key| u64::from_le_bytes(key) <= wanted).checked_sub(1)?;
        let start = u32::from_le_bytes(self.bytes[self.block_starts.clone()].as_chunks().0[block]) as usize;
        let (&gap_bytes, gaps) = self.bytes[self.block_starts.end..].get(start..)?.split_first_chunk()?;
        let boards = BLOCK.min(self.boards - block * BLOCK);

        let mut next_gaps = Numbers::new(gaps);
        let (mut key, mut place) = (u64::from_le_bytes(first_keys[block]), 0);
        while key < wanted && place + 1 < boards {
            key = key.wrapping_add(next_gaps.next()?).wrapping_add(1);
            place += 1;
        }
        if key != wanted {
            return None;
        }
        let (&highest, values) = gaps.get(u16::from_le_bytes(gap_bytes).into()..)?.split_first_chunk()?;
        Some(from_stored(u16::from_le_bytes(highest).wrapping_sub(Numbers::new(values).nth(place)? as u16)))
    }
}

fn damaged() -> Error {
    Error::input("the book is damaged or cut off").advise("copy it again, or make it again")
}
