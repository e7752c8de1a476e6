//! Reads text line by line, from files and from pipes that stay open.

use std::io::{self, BufRead, Read};

/// How a line ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// With `\n`.
    LineEnd,
    /// With the input.
    EndOfInput,
    /// Not within the limit.
    TooLong,
}

/// Reads up to and including the next `\n`, in place of what `line` held.
pub fn read_line(input: &mut impl BufRead, line: &mut Vec<u8>, limit: usize) -> io::Result<Ending> {
    line.clear();
    input.take(limit as u64 + 1).read_until(b'\n', line)?;
    Ok(match line.last() {
        Some(b'\n') => Ending::LineEnd,
        _ if line.len() > limit => Ending::TooLong,
        _ => Ending::EndOfInput,
    })
}
