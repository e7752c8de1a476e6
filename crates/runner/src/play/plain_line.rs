//! A *plain* line of `games.jsonl` has neither `regret` nor moves, and is spelt as we write it. Runs of
//! millions of games consist of these, so they are written and read without the JSON library, which takes
//! several times as long. The library handles every other line, and the tests hold this code to it.

use arena2048_core::{Board, Rules};
use strum::VariantArray;

use crate::end::End;
use crate::play::moves::KeptMoves;
use crate::play::record::{GameLine, Outcome, Record};

/// What comes before each of a line's numbers.
const KEYS: [&str; 5] = [",\"game\":", ",\"score\":", ",\"moves\":", ",\"max_tile\":", ",\"goal_tiles\":"];
const START: &str = "{\"agent\":";
const BEFORE_BOARD: &str = ",\"board\":\"";
const BEFORE_END: &str = "\",\"end\":\"";
const FINISH: &str = "\"}\n";
/// The most digits of a `u64`.
const MAX_DIGITS: usize = 20;

/// Appends the lines of one agent's games, in the order of their indexes.
pub fn write_lines(records: &[Record], agent: &str, kept: KeptMoves, text: &mut Vec<u8>) {
    let mut sorted: Vec<_> = records.iter().map(|record| (record.game, record)).collect();
    sorted.sort_unstable_by_key(|&(game, _)| game);
    let Some(first) = records.first() else { return };
    let plain = Writer::new(agent, first.board.rules());
    for (_, record) in sorted {
        match record {
            Record { actions: None, regret: None, .. } => plain.write(record, text),
            _ => record.line(agent, kept).write(text),
        }
    }
}

/// Writes one agent's plain lines.
struct Writer {
    /// All that comes before the first key.
    start: String,
    /// By code: the tile's digits with some padding, and their number.
    tiles: Vec<([u8; MAX_DIGITS], usize)>,
}

impl Writer {
    pub fn new(agent: &str, rules: Rules) -> Self {
        let padded = |code| {
            let mut digits = [0; MAX_DIGITS];
            let mut buffer = itoa::Buffer::new();
            let tile = buffer.format(rules.tile(code));
            digits[..tile.len()].copy_from_slice(tile.as_bytes());
            (digits, tile.len())
        };
        Self {
            start: format!("{START}{}", serde_json::Value::from(agent)),
            tiles: (0..=u8::MAX).map(padded).collect(),
        }
    }

    /// Appends the line of a game under its rules.
    pub fn write(&self, record: &Record, text: &mut Vec<u8>) {
        let Outcome { score, moves, max_tile, goal_tiles, end, .. } = record.outcome();
        text.extend(self.start.as_bytes());
        for (key, number) in KEYS.iter().zip([record.game, score, moves, max_tile, goal_tiles]) {
            text.extend(key.as_bytes());
            text.extend(itoa::Buffer::new().format(number).as_bytes());
        }
        text.extend(BEFORE_BOARD.as_bytes());
        let columns = record.board.size().columns();
        for (code, column) in record.board.codes().zip((1..=columns).cycle()) {
            // The CPU cannot predict a tile's length, so the padding is copied too, and then cut off.
            let (digits, length) = &self.tiles[usize::from(code)];
            let end = text.len() + length;
            text.extend(digits);
            text.truncate(end);
            text.push(if column == columns { b'/' } else { b' ' });
        }
        text.pop();
        text.extend(BEFORE_END.as_bytes());
        text.extend(<&str>::from(end).as_bytes());
        text.extend(FINISH.as_bytes());
    }
}

/// `None` unless this is a plain line with its line end.
pub fn read(line: &str) -> Option<GameLine> {
    let rest = line.strip_prefix(START)?.strip_prefix('"')?;
    let (agent, rest) = up_to_quote(rest)?;
    let mut rest = rest.strip_prefix('"')?;
    let game = take_number(&mut rest, KEYS[0])?;
    let score = take_number(&mut rest, KEYS[1])?;
    let moves = take_number(&mut rest, KEYS[2])?;
    let max_tile = take_number(&mut rest, KEYS[3])?;
    let goal_tiles = take_number(&mut rest, KEYS[4])?;
    let (board, rest) = up_to_quote(rest.strip_prefix(BEFORE_BOARD)?)?;
    let end = rest.strip_prefix(BEFORE_END)?.strip_suffix(FINISH)?;
    let end = *End::VARIANTS.iter().find(|&known| <&str>::from(known) == end)?;
    let agent = agent.into();
    let board = board.into();
    Some(GameLine {
        agent,
        game,
        score,
        moves,
        max_tile,
        goal_tiles,
        board,
        end,
        regret: None,
        actions: None,
        packed_moves: None,
        values: Vec::new(),
    })
}

/// The inside of a JSON string that has no escapes, and the rest from its closing quote.
#[inline(always)]
fn up_to_quote(text: &str) -> Option<(&str, &str)> {
    let (inside, rest) = text.split_at(memchr::memchr(b'"', text.as_bytes())?);
    let is_plain = inside.bytes().fold(true, |is_plain, byte| is_plain & (byte >= b' ') & (byte != b'\\'));
    is_plain.then_some((inside, rest))
}

/// Takes a key and a whole number, as JSON spells it, from the start of a text.
#[inline(always)]
fn take_number(text: &mut &str, key: &str) -> Option<u64> {
    let rest = text.strip_prefix(key)?;
    let digits;
    (digits, *text) = rest.split_at(rest.bytes().position(|byte| !byte.is_ascii_digit())?);
    let has_leading_zero = digits.len() > 1 && digits.starts_with('0');
    digits.parse().ok().filter(|_| !has_leading_zero)
}

#[cfg(test)]
mod tests {
    use arena2048_core::Position;

    use super::*;

    fn lines() -> impl Iterator<Item = (Record, &'static str)> {
        let boards = [
            ("2 0 4 8/16 32 0 4/128 1024 0 16/2 2 2048 65536", Rules::Doubling),
            ("3 0 6561/9 18 0", Rules::Tripling),
        ];
        let cases =
            End::VARIANTS.iter().zip(boards.into_iter().cycle()).zip([0, 7, u64::MAX].into_iter().cycle());
        cases.map(|((&end, (board, rules)), game)| {
            let board = Position::parse(board, rules).unwrap();
            let record = Record {
                game,
                score: game / 3,
                moves: 120,
                board,
                goal: 2048,
                end,
                actions: None,
                values: Box::default(),
                failure: None,
                regret: None,
            };
            (record, if game == 7 { "ü \"x\"\\" } else { "random" })
        })
    }

    #[test]
    fn plain_lines_are_written_as_by_the_library() {
        for (record, label) in lines() {
            let mut text = Vec::new();
            Writer::new(label, record.board.rules()).write(&record, &mut text);
            let text = String::from_utf8(text).unwrap();
            assert_eq!(text, serde_json::to_string(&record.line(label, KeptMoves::No)).unwrap() + "\n");
            assert_eq!(read(&text), (label == "random").then(|| record.line(label, KeptMoves::No)));
        }
    }

    #[test]
    fn whatever_is_read_the_library_reads_alike() {
        for (record, label) in lines() {
            let line = serde_json::to_string(&record.line(label, KeptMoves::No)).unwrap() + "\n";
            for (place, old) in line.char_indices() {
                for new in ["", "0", "9", "\"", "\\", "\t", "-", ".", ",", "}", "é"] {
                    for kept_from in [place, place + old.len_utf8()] {
                        let changed = format!("{}{new}{}", &line[..place], &line[kept_from..]);
                        if let Some(game) = read(&changed) {
                            assert_eq!(serde_json::from_str(&changed).ok(), Some(game), "{changed}");
                        }
                    }
                }
            }
        }
    }
}
