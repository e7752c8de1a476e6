use arena2048_core::{Bitboard, Board, swap_bits};

/// One of the eight ways to turn or mirror a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symmetry {
    mirrors_columns: bool,
    mirrors_rows: bool,
    transposes: bool,
}

impl Symmetry {
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..8).map(|bits| Self {
            mirrors_columns: bits & 1 != 0,
            mirrors_rows: bits & 2 != 0,
            transposes: bits & 4 != 0,
        })
    }

    /// Moves the cells of a board that has four bits a cell.
    #[inline]
    pub fn apply(self, mut cells: u64) -> u64 {
        if self.mirrors_columns {
            cells = Bitboard::from_bits(cells).mirrored().to_bits();
        }
        if self.mirrors_rows {
            cells = swap_bits(cells, 0x0000_ffff_0000_ffff, 16).rotate_left(32);
        }
        if self.transposes { transposed(cells) } else { cells }
    }

    /// The symmetry that undoes this one.
    pub fn inverse(self) -> Self {
        // Across a transposition, the columns and the rows change places.
        match self.transposes {
            true => Self { mirrors_columns: self.mirrors_rows, mirrors_rows: self.mirrors_columns, ..self },
            false => self,
        }
    }
}

#[inline(always)]
pub fn transposed(cells: u64) -> u64 {
    Bitboard::from_bits(cells).transposed().to_bits()
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn the_eight_differ_and_each_has_its_inverse() {
        let cells = 0xfedc_ba98_7654_3210;
        assert_eq!(Symmetry::all().map(|symmetry| symmetry.apply(cells)).collect::<HashSet<_>>().len(), 8);
        assert!(Symmetry::all().all(|symmetry| symmetry.inverse().apply(symmetry.apply(cells)) == cells));
    }
}
