//! The two notations with one digit a cell.

use arena2048_text::{Result, quoted, refuse};

use crate::Rules;

/// Hex goes on past `f`: `g` is 65536.
const HEX_RADIX: u32 = 36;

/// The digits of a line, without the decoration of a source code literal.
fn digits(line: &str) -> String {
    let line = line.strip_prefix("0x").or(line.strip_prefix("0X")).unwrap_or(line);
    let line =
        ["ULL", "ull", "u64", ","].iter().fold(line, |line, end| line.strip_suffix(end).unwrap_or(line));
    line.chars().filter(|&c| c != '_' && !c.is_whitespace()).collect()
}

/// Whether a line looks like a 4x4 board in either notation.
pub fn resembles(line: &str) -> bool {
    let digits = digits(line).replace('/', "");
    let prefixed = line.starts_with("0x") && (1..=16).contains(&digits.len());
    let unbroken = digits.len() == 16 && line.split([' ', '/']).all(|group| group.len() >= 4);
    (prefixed || unbroken) && digits.chars().all(|c| c.is_digit(18))
}

fn codes(digits: &str, radix: u32) -> Result<Vec<u8>> {
    let code = |(digit, number): (char, usize)| match digit.to_digit(radix) {
        Some(code) => Ok(code as u8),
        None => refuse!("cell {number}: {} is not a digit of this notation", quoted(&digit.to_string())),
    };
    digits.chars().zip(1..).map(code).collect()
}

/// Whether a line is digits of these notations, and no caption.
pub fn is_digits(line: &str) -> bool {
    let is_one_word = !line.contains(' ') && line.contains(char::is_numeric);
    resembles(line) || is_one_word || line.chars().all(|c| c.is_ascii_hexdigit() || c == '/')
}

/// The codes of a line that is short enough to be one row. So a 2x2 board on one line needs its `/`.
pub fn read_hex_row(line: &str) -> Option<Result<Vec<u8>>> {
    let digits = digits(line);
    (!line.contains('/') && digits.len() <= 8).then(|| codes(&digits, HEX_RADIX))
}

pub fn read_hex<R: Rules>(line: &str, rules: R) -> Result<R::Board> {
    let digits = digits(line);
    let codes = codes(&digits.replace('/', ""), HEX_RADIX)?;
    let rows = if digits.contains('/') { digits.split('/').count() } else { codes.len().isqrt().max(1) };
    let columns = if digits.contains('/') { codes.len() / rows } else { rows };
    if rows * columns != codes.len() || digits.split('/').any(|row| row.len() % columns.max(1) != 0) {
        refuse!("{} digits make no board here; write 16 for 4x4, or equal rows split by /", codes.len());
    }
    rules.board(rows, columns, codes)
}

pub fn read_bitboard<R: Rules>(line: &str, rules: R) -> Result<R::Board> {
    let mut codes = codes(&digits(line), 16)?;
    if !(1..=16).contains(&codes.len()) {
        refuse!("a bitboard has 1 to 16 hexadecimal digits, and this has {}", codes.len());
    }
    codes.reverse();
    codes.resize(16, 0);
    rules.board(4, 4, codes)
}
