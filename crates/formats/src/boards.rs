use std::io::{BufRead, BufReader, Read};

use arena2048_core::notation::Notation;
use arena2048_core::{Error, Position, Result, Rules, refuse, reword};

use crate::decode::decode;
use crate::lines::{Ending, read_line};
use crate::paste::Reader;

/// A file whose lines end in `\r` alone comes in one piece, of at most this size.
const MAX_BYTES_WITHOUT_LINE_FEED: usize = 16 << 20;

/// The boards of a text, each as soon as its last line has come. An error is the last item.
pub fn read_boards(
    input: impl Read + Send,
    notation: Notation,
    rules: Rules,
) -> impl Iterator<Item = Result<Position>> + Send {
    let mut input = BufReader::with_capacity(1 << 16, decode(input));
    let mut reader = Reader::new(notation, rules);
    let mut line = Vec::new();
    let mut has_more = true;
    let boards_of_next_line = move || {
        if !has_more {
            return None;
        }
        let outcome = feed_line(&mut input, &mut line, &mut reader);
        has_more = outcome == Ok(Ending::LineEnd);
        Some(reader.take_boards().into_iter().map(Ok).chain(outcome.err().map(Err)))
    };
    std::iter::from_fn(boards_of_next_line).flatten()
}

/// As [`read_boards`], for a file that must have tile values. Its errors advise `convert`, and no notation.
pub fn read_start_boards(
    input: impl Read + Send,
    rules: Rules,
) -> impl Iterator<Item = Result<Position>> + Send {
    let reworded =
        |error| reword(error, "notation", |name| format!("`arena2048 convert - --from {name} < FILE`"));
    read_boards(input, Notation::Values, rules).map(move |board| board.map_err(reworded))
}

fn feed_line(input: &mut impl BufRead, line: &mut Vec<u8>, reader: &mut Reader) -> Result<Ending> {
    let ending = read_line(input, line, MAX_BYTES_WITHOUT_LINE_FEED)
        .map_err(|error| Error::input(format!("cannot read: {error}")))?;
    if line.contains(&0) {
        refuse!("this is not text, or is UTF-16 without a byte-order mark; save it as UTF-8");
    }
    if ending == Ending::TooLong {
        refuse!(
            "a line is over the limit of {} MiB; write one board a line",
            MAX_BYTES_WITHOUT_LINE_FEED >> 20
        );
    }
    reader.read_lines(&String::from_utf8_lossy(line))?;
    if ending != Ending::LineEnd {
        reader.finish()?;
    }
    Ok(ending)
}
