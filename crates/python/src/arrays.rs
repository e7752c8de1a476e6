//! Boards as NumPy has them.

use arena2048_core::{Bitboard, Error, Position, Result, Rules, Size, WideBoard};
use numpy::PyArray1;
use pyo3::Bound;

pub type Column<'py, T> = Bound<'py, PyArray1<T>>;

/// The board with these codes.
#[inline]
pub fn board_of(codes: &[u8], rules: Rules, size: Size) -> Position {
    let usual = codes.try_into().ok().filter(|_| Bitboard::suits(rules, size));
    match usual.and_then(Bitboard::from_codes) {
        Some(board) => board.into(),
        None => WideBoard::new(rules, size, codes.iter().copied()).into(),
    }
}

/// The values of the four moves, with NaN where there is none.
pub fn with_nans(values: [Option<f64>; 4]) -> [f64; 4] {
    values.map(|value| value.unwrap_or(f64::NAN))
}

/// Refuses codes that stand for no tile. Returns the largest.
pub fn check_codes(codes: &[u8], rules: Rules) -> Result<u8> {
    let largest = codes.iter().copied().fold(0, u8::max);
    rules
        .code(rules.tile(largest))
        .map_err(|error| Error::input(format!("the exponent {largest}: {error}; give exponents, not tiles")))
}
