//! Reads text line by line, from files and from pipes that stay open.

use std::io::{self, BufRead, BufReader, Read};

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

/// Turns `\r\n`, `\r\r\n` and a lone `\r` into `\n`.
///
/// A line ends at its first `\r`, without a wait to see what follows, since the input may be a pipe
/// that stays open.
pub struct UnixLineEnds<R> {
    input: BufReader<R>,
    state: State,
}

#[derive(Clone, Copy)]
enum State {
    InLine,
    /// A `\r` has ended a line.
    AfterReturn,
    /// A second `\r` has come. It ends an empty line, unless a `\n` follows.
    AfterTwoReturns,
}

impl<R: Read> UnixLineEnds<R> {
    /// Reads from this input.
    pub fn new(input: R) -> Self {
        Self { input: BufReader::with_capacity(1 << 16, input), state: State::InLine }
    }
}

impl<R: Read> Read for UnixLineEnds<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let bytes = self.input.fill_buf()?;
            let mut consumed = 0;
            let mut written = 0;
            while consumed < bytes.len() && written < buffer.len() {
                let (output, next_state) = match (self.state, bytes[consumed]) {
                    (State::AfterReturn | State::AfterTwoReturns, b'\n') => (None, State::InLine),
                    (State::AfterReturn, b'\r') => (None, State::AfterTwoReturns),
                    (State::AfterTwoReturns, _) => {
                        // End the empty line, and then look at this byte again.
                        buffer[written] = b'\n';
                        written += 1;
                        self.state = State::AfterReturn;
                        continue;
                    }
                    (_, b'\r') => (Some(b'\n'), State::AfterReturn),
                    (_, byte) => (Some(byte), State::InLine),
                };
                if let Some(byte) = output {
                    buffer[written] = byte;
                    written += 1;
                }
                consumed += 1;
                self.state = next_state;
            }
            self.input.consume(consumed);
            if written > 0 || consumed == 0 {
                return Ok(written);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn line_ends_read_the_same_wherever_the_input_is_split() {
        let text = b"a\r\nb\r\r\nc\r\rd\r\r\r\re\r\n\r\nf\r";
        for (head, tail) in (0..text.len()).map(|place| text.split_at(place)) {
            let read = io::read_to_string(UnixLineEnds::new(head.chain(tail))).unwrap();
            assert_eq!(read, "a\nb\nc\n\nd\n\n\n\ne\n\nf\n");
        }
    }
}
