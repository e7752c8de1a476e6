//! Text for people: numbers that are easy to read, and users' text that cannot drive a terminal.

use std::fmt::Display;
use std::time::Duration;

use bytesize::ByteSize;
use thousands::Separable;

/// `text` with control and direction-changing characters written as escapes.
///
/// ```
/// assert_eq!(arena2048_core::text::printable("a\x1b[31m\n"), r"a\u{1b}[31m\n");
/// ```
pub fn printable(text: &str) -> String {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
        return text.into();
    }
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
/// assert_eq!(arena2048_core::text::grouped(-1234567.25), "-1,234,567.25");
/// ```
pub fn grouped(number: impl Display) -> String {
    number.separate_with_commas()
}

/// A number of things.
///
/// ```
/// # use arena2048_core::text::counted;
/// assert_eq!([counted(1, "game"), counted(1000, "game")], ["1 game", "1,000 games"]);
/// ```
pub fn counted(number: impl Display, noun: &str) -> String {
    let number = grouped(number);
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}

/// A size, in the largest unit that it fills.
///
/// ```
/// # use arena2048_core::text::bytes;
/// assert_eq!([bytes(900), bytes(5 << 20), bytes(1536 << 20)], ["900 B", "5.0 MiB", "1.5 GiB"]);
/// ```
pub fn bytes(count: u64) -> String {
    ByteSize(count).to_string()
}

/// An estimate of a time.
///
/// ```
/// # use {arena2048_core::text::roughly, std::time::Duration};
/// let [short, long] = [1, 170].map(|seconds| roughly(Duration::from_secs(seconds)));
/// assert_eq!([short, long], ["about 1 second", "about 3 minutes"]);
/// ```
pub fn roughly(time: Duration) -> String {
    let (number, unit) = match time.as_secs() {
        seconds @ ..100 => (seconds.max(1), "second"),
        seconds @ 100..6000 => ((seconds + 30) / 60, "minute"),
        seconds => (seconds.saturating_add(1800) / 3600, "hour"),
    };
    format!("about {}", counted(number, unit))
}
