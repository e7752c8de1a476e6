use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use arena2048_core::text::quoted;
use arena2048_core::{Bitboard, Board, Error, Result, refuse};
use arena2048_kernels::Tuples;
use arena2048_storage::available_memory;

const PRESETS: [(&str, &str); 3] = [
    ("4x5", "01234 45678 01245 45689"),
    ("4x6", "012345 456789 012456 45689a"),
    ("8x6", "012456 456789 012345 234569 01259a 345678 134567 01489a"),
];

/// The shape of a network: lists of cells, numbered 0 to f in reading order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Patterns(Vec<Vec<u8>>);

/// Where on the board a pattern's table is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symmetries {
    /// At the pattern's eight rotations and mirror images.
    All,
    /// Only at the pattern itself.
    None,
}

impl Patterns {
    pub(crate) const MAX_COUNT: usize = 64;
    const MAX_CELLS: usize = 7;
    /// 8 GiB of weights, which a 32-bit slot can still number.
    const MAX_WEIGHTS: u64 = 1 << 31;

    /// Checks the limits.
    pub fn new(patterns: Vec<Vec<u8>>) -> Result<Self> {
        if !(1..=Self::MAX_COUNT).contains(&patterns.len()) {
            refuse!("a network has 1 to {} patterns, not {}", Self::MAX_COUNT, patterns.len());
        }
        for cells in &patterns {
            if !(1..=Self::MAX_CELLS).contains(&cells.len()) {
                let limit = Self::MAX_CELLS;
                refuse!("a pattern of {} cells would not fit in memory; use 1 to {limit}", cells.len());
            }
            if (1..cells.len()).any(|i| cells[..i].contains(&cells[i])) {
                refuse!("the pattern {} has a cell twice; name each once", digits(cells));
            }
        }
        if patterns.iter().map(|cells| table_length(cells) as u64).sum::<u64>() > Self::MAX_WEIGHTS {
            refuse!("these patterns would not fit in memory: the limit is 8 GiB; use fewer or shorter ones");
        }
        Ok(Self(patterns))
    }

    /// The slots of each pattern's table. The tables follow each other.
    pub(crate) fn tables(&self) -> Vec<Range<usize>> {
        let mut end = 0;
        let next_table = |cells: &Vec<u8>| {
            let start = end;
            end += table_length(cells);
            start..end
        };
        self.0.iter().map(next_table).collect()
    }

    /// The number of weights in all tables.
    pub fn weight_count(&self) -> usize {
        self.0.iter().map(|cells| table_length(cells)).sum()
    }

    /// Refuses patterns whose tables, at this many bytes for each weight, would not fit the free memory.
    pub fn check_memory(&self, bytes_per_weight: u64) -> Result<()> {
        let needed = self.weight_count() as u64 * bytes_per_weight;
        match available_memory() {
            Some(available) if available < needed => refuse!(
                "the network needs {} MiB of memory and {} are free; free some, or use a smaller network",
                needed >> 20,
                available >> 20
            ),
            _ => Ok(()),
        }
    }

    /// Each pattern at each place where its table is read.
    pub(crate) fn tuples(&self, symmetries: Symmetries) -> Tuples {
        let places = if symmetries == Symmetries::All { 8 } else { 1 };
        let mut tuples = Tuples::default();
        for (cells, table) in self.0.iter().zip(self.tables()) {
            for image in &images(cells)[..places] {
                tuples.add(image, table.start as u32);
            }
        }
        tuples
    }
}

/// A pattern under each of the eight symmetries, itself first.
pub(crate) fn images(cells: &[u8]) -> [Vec<u8>; 8] {
    // Each cell of this board holds its own number. Mirroring and transposing by turns visits every symmetry.
    let mut numbers = Bitboard::from_bits(0xfedc_ba98_7654_3210);
    std::array::from_fn(|turn| {
        let image = cells.iter().map(|&cell| numbers.code(cell.into())).collect();
        numbers = if turn % 2 == 0 { numbers.mirrored() } else { numbers.transposed() };
        image
    })
}

/// A pattern of one cell gets the table of two, so that every table fills whole words of a file's bitmap.
fn table_length(cells: &[u8]) -> usize {
    1 << (4 * cells.len().max(2))
}

pub(crate) fn digits(cells: &[u8]) -> String {
    cells.iter().map(|cell| format!("{cell:x}")).collect()
}

impl fmt::Display for Patterns {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.iter().map(|cells| digits(cells)).collect::<Vec<_>>().join(" "))
    }
}

/// Reads a preset's name, or patterns split by spaces or commas.
impl FromStr for Patterns {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let preset = PRESETS.iter().find(|(name, _)| *name == text.trim());
        let text = preset.map_or(text, |(_, patterns)| patterns);
        let cells_of = |word: &str| word.chars().map(|digit| Some(digit.to_digit(16)? as u8)).collect();
        let words = text.split([' ', ',']).filter(|word| !word.is_empty());
        match words.map(cells_of).collect() {
            Some(patterns) => Self::new(patterns),
            None => refuse!(
                "{} is no network; use 4x5, 4x6, 8x6, or cells 0 to f as in \"0123 4567\"",
                quoted(text)
            ),
        }
    }
}
