//! The two notations with one digit a cell.

use arena2048_core::notation::{FEWEST_LARGE_TILES, LARGE, Notation};
use arena2048_core::text::quoted;
use arena2048_core::{Result, Size, refuse};

/// The digits of a line, without the decoration of a source code literal.
fn digits(line: &str) -> String {
    let line = line.trim_matches(['[', ']', ' ']);
    let line = line.strip_prefix("0x").or(line.strip_prefix("0X")).unwrap_or(line);
    let line =
        ["ULL", "ull", "u64", ","].iter().fold(line, |line, end| line.strip_suffix(end).unwrap_or(line));
    line.chars().filter(|&c| c != '_' && !c.is_whitespace()).collect()
}

/// Whether a line looks like a 4x4 board in either notation.
pub fn resembles(line: &str) -> bool {
    let digits = digits(line).replace('/', "");
    let prefixed = line.contains("0x") && (1..=16).contains(&digits.len());
    let unbroken = digits.len() == 16 && line.split([' ', '/']).all(|group| group.len() >= 4);
    (prefixed || unbroken) && digits.chars().all(|c| c.is_digit(18))
}

/// Whether a line is one run of digits, however much it looks like a word.
pub fn is_digits(line: &str) -> bool {
    let is_one_word = !line.contains(' ') && line.contains(char::is_numeric);
    resembles(line) || is_one_word || line.chars().all(|c| c.is_ascii_hexdigit() || c == '/')
}

/// Whether an item of a list is a whole board in one of these notations, and not a row or a cell.
pub fn is_board(text: &str, notation: Notation) -> bool {
    let is_long = text.contains('/') || (text.len() > 8 && !text.contains(' '));
    notation == Notation::Bitboard || (notation == Notation::Hex && is_long)
}

/// The line as exponents, with a `/` between any rows. Up to eight digits of hex are one row.
pub fn as_exponents(line: &str, notation: Notation) -> Result<String> {
    let mut digits = digits(line);
    let count = digits.chars().count();
    if notation == Notation::Bitboard {
        if !(1..=16).contains(&count) {
            refuse!("a bitboard has 1 to 16 hexadecimal digits, and this has {count}");
        }
        digits = format!("{digits:0>16}").chars().rev().collect();
    }
    let count = digits.chars().count();
    let side = if count <= 8 || digits.contains('/') { count } else { count.isqrt() };
    if side != count && side * side != count {
        refuse!("{count} digits make no board here; write 16 for 4x4, or equal rows split by /");
    }
    // Hex goes on past `f`: `g` is 65536.
    let radix = if notation == Notation::Hex { 36 } else { 16 };
    let mut text = String::new();
    for (digit, number) in digits.chars().zip(1..) {
        match digit.to_digit(radix) {
            Some(code) => text += &format!("{code}{}", if number % side == 0 { "/" } else { " " }),
            None if digit == '/' && notation == Notation::Hex => text.push('/'),
            None => refuse!("cell {number}: {} is not a digit of this notation", quoted(&digit.to_string())),
        }
    }
    Ok(text)
}

/// Gives three or more `f`s different tiles, so that they do not merge. As in a real game, the tiles grow
/// towards the corner that they are nearest to.
pub fn tell_large_tiles_apart(codes: &mut [u8], size: Size) {
    let mut large: Vec<usize> = (0..codes.len()).filter(|&cell| codes[cell] == LARGE).collect();
    if large.len() < FEWEST_LARGE_TILES {
        return;
    }
    let columns = size.columns();
    let steps =
        |a: usize, b: usize| (a / columns).abs_diff(b / columns) + (a % columns).abs_diff(b % columns);
    let corners = [0, columns - 1, size.cells() - columns, size.cells() - 1];
    let corner = corners
        .into_iter()
        .min_by_key(|&corner| large.iter().map(|&cell| steps(cell, corner)).sum::<usize>());
    large.sort_by_key(|&cell| steps(cell, corner.unwrap_or(0)));
    let unused: Vec<u8> = (LARGE..=u8::MAX).filter(|code| *code == LARGE || !codes.contains(code)).collect();
    for (cell, code) in large.into_iter().rev().zip(unused) {
        codes[cell] = code;
    }
}
