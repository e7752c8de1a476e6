//! Text for people: numbers that are easy to read, and users' text that cannot drive a terminal.

use std::fmt::Display;

/// `text` with control and direction-changing characters written as escapes.
///
/// ```
/// assert_eq!(arena2048_text::printable("a\x1b[31m\n"), r"a\u{1b}[31m\n");
/// ```
pub fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            safe.extend(character.escape_default());
        } else {
            safe.push(character);
        }
    }
    safe
}

/// The start of `text` in backticks, for an error message.
pub fn quoted(text: &str) -> String {
    let start: String = text.chars().take(60).collect();
    let ellipsis = if start.len() < text.len() { "..." } else { "" };
    format!("`{}{ellipsis}`", printable(&start))
}

/// A number with commas between its thousands.
///
/// ```
/// assert_eq!(arena2048_text::grouped(-1234567.25), "-1,234,567.25");
/// ```
pub fn grouped(number: impl Display) -> String {
    let mut text = number.to_string();
    let first_digit = text.find(|c: char| c.is_ascii_digit()).unwrap_or(text.len());
    let mut end = text.find('.').unwrap_or(text.len());
    while end > first_digit + 3 {
        end -= 3;
        text.insert(end, ',');
    }
    text
}

/// A number of things.
///
/// ```
/// # use arena2048_text::counted;
/// assert_eq!([counted(1, "game"), counted(1000, "game")], ["1 game", "1,000 games"]);
/// ```
pub fn counted(number: impl Display, noun: &str) -> String {
    let number = grouped(number);
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}
