use std::fmt;
use std::str::FromStr;

use arena2048_core::text::{counted, quoted};
use arena2048_core::{Error, Result};

use crate::endgame::symmetry::Symmetry;

/// The cells of the large tiles: the lowest of each cell's four bits is set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Mask(pub u64);

impl Mask {
    pub fn large_tiles(self) -> usize {
        self.0.count_ones() as usize
    }

    /// The other cells, in reading order.
    pub fn free_cells(self) -> Vec<usize> {
        (0..16).filter(|&cell| !self.covers(cell)).collect()
    }

    pub fn turned(self, symmetry: Symmetry) -> Self {
        Self(symmetry.apply(self.0))
    }

    fn covers(self, cell: usize) -> bool {
        self.0 >> (4 * cell) & 1 == 1
    }
}

impl fmt::Display for Mask {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mark = |cell| if self.covers(cell) { 'X' } else { '.' };
        let rows = [0, 4, 8, 12].map(|first| (first..first + 4).map(mark).collect::<String>());
        f.write_str(&rows.join("/"))
    }
}

impl FromStr for Mask {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let malformed = |cause: String| {
            Error::input(format!("the mask {} {cause}", quoted(text.trim())))
                .advise("write block, row, or four rows of X and . such as XXX./XXX./XX../....")
        };
        if let Some(other) = text.chars().find(|&mark| !"Xx./".contains(mark) && !mark.is_whitespace()) {
            return Err(malformed(format!("has the character {}", quoted(&other.to_string()))));
        }
        let rows: Vec<String> = text.split('/').map(|row| row.split_whitespace().collect()).collect();
        if rows.len() != 4 {
            return Err(malformed(format!("has {}", counted(rows.len(), "row"))));
        }
        if let Some((row, number)) = rows.iter().zip(1..).find(|(row, _)| row.len() != 4) {
            return Err(malformed(format!("has {} in row {number}", counted(row.len(), "cell"))));
        }
        let mask = Self(rows.concat().chars().rev().fold(0, |bits, mark| bits << 4 | u64::from(mark != '.')));
        match mask.large_tiles() {
            0 => Err(malformed("has no large tile".into())),
            16 => Err(malformed("has no free cell".into())),
            _ => Ok(mask),
        }
    }
}
