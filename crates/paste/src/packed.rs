//! The two notations with one digit a cell.

use arena2048_text::{Result, quoted, refuse};

use crate::Spelling;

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
pub fn is_board(text: &str, spelling: Spelling) -> bool {
    let is_long = text.contains('/') || (text.len() > 8 && !text.contains(' '));
    spelling == Spelling::Bitboard || (spelling == Spelling::Hex && is_long)
}

/// The line as exponents, with a `/` between any rows. Up to eight digits of hex are one row.
pub fn as_exponents(line: &str, spelling: Spelling) -> Result<String> {
    let mut digits = digits(line);
    let count = digits.chars().count();
    if spelling == Spelling::Bitboard {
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
    let radix = if spelling == Spelling::Hex { 36 } else { 16 };
    let mut text = String::new();
    for (digit, number) in digits.chars().zip(1..) {
        match digit.to_digit(radix) {
            Some(code) => text += &format!("{code}{}", if number % side == 0 { "/" } else { " " }),
            None if digit == '/' && spelling == Spelling::Hex => text.push('/'),
            None => refuse!("cell {number}: {} is not a digit of this notation", quoted(&digit.to_string())),
        }
    }
    Ok(text)
}
