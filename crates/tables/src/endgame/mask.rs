use std::fmt;
use std::str::FromStr;

use arena2048_core::text::{counted, quoted};
use arena2048_core::{Error, Result};

use crate::endgame::symmetry::Symmetry;

/// Some cells, such as those of the large tiles: the lowest of each cell's four bits is set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Mask(pub u64);

impl Mask {
    pub const ALL: Self = Self(0x1111_1111_1111_1111);

    pub fn of_cell(cell: usize) -> Self {
        Self(1 << (4 * cell))
    }

    /// The cells that share a side with one of these.
    pub fn neighbors(self) -> Self {
        let (left, right) = (self.0 >> 4 & 0x0111_0111_0111_0111, self.0 << 4 & 0x1110_1110_1110_1110);
        Self(left | right | self.0 >> 16 | self.0 << 16)
    }

    #[inline]
    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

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
                .advise("write four rows of X and . such as XXX./XXX./XX../....")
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
            0 => Err(malformed("has no X".into())),
            16 => Err(malformed("has no free cell".into())),
            _ => Ok(mask),
        }
    }
}
