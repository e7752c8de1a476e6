//! The two forms of replay that 2048verse writes. In both, the first two records are the start
//! tiles, and each later one is a push and its spawn.

use arena2048_core::text::quoted;
use arena2048_core::{Error, Move, Position, Result, Rules, Size, Spawn, SpawnChances, refuse};
use encoding_rs::WINDOWS_1252;
use oem_cp::code_table::DECODING_TABLE_CP850;
use oem_cp::decode_string_complete_table;

use crate::replay::{ReadReplay, RecordedMove, Replay};

/// The older form's values from 95 up are the bytes from 0x80 to this one, in code page 850.
const LAST_OLDER_BYTE: u8 = 0xA0;
/// Any text that starts with "replay" would be a damaged replay. After this many legal moves it is one.
const MOVES_THAT_PROVE_A_REPLAY: usize = 8;

struct Record {
    direction: Move,
    row: usize,
    column: usize,
    /// 0 for a 2, and 1 for a 4.
    tile: usize,
}

/// The characters of a replay with one byte each: code page 850 for the older form, and else Latin-1.
pub fn text_of(bytes: &[u8]) -> String {
    if bytes.starts_with(b"replay") && bytes.iter().all(|&byte| byte <= LAST_OLDER_BYTE) {
        decode_string_complete_table(bytes, &DECODING_TABLE_CP850)
    } else {
        WINDOWS_1252.decode(bytes).0.into()
    }
}

/// Each way to read a text as a replay, the likeliest first. There is none if it is no replay.
pub fn readings(text: &str) -> Vec<Result<ReadReplay>> {
    let text = text.trim_start();
    match text.strip_prefix("replay") {
        Some(rest) => older_readings(rest),
        None => read_current(text).into_iter().collect(),
    }
}

/// `4x4-1_`, and then three characters a record.
fn read_current(text: &str) -> Option<Result<ReadReplay>> {
    let is_size = |text: &str| text.split_once('x').is_some_and(|(rows, _)| rows.parse::<u8>().is_ok());
    let (head, body) = text.split_once('_')?;
    let (size, _tag) = head.split_once('-').filter(|(size, _)| is_size(size))?;
    let mut characters = body.chars().filter(|character| !character.is_whitespace());
    let next_record =
        || Some(current_record([Some(characters.next()?), characters.next(), characters.next()]));
    Some(size.parse().and_then(|size| play(size, std::iter::from_fn(next_record))))
}

/// After `replay` may come `_` or `:`, and then a size. Each of those characters is also a record.
fn older_readings(rest: &str) -> Vec<Result<ReadReplay>> {
    let read = |size, body: &str| {
        // A space is a record here, so only line ends may be dropped.
        play(size, body.chars().filter(|character| !matches!(character, '\r' | '\n')).map(older_record))
    };
    let with_and_without_size = |text: &str| {
        let sized = text.split_at_checked(3).and_then(|(size, body)| Some(read(size.parse().ok()?, body)));
        sized.into_iter().chain([read(Size::FOUR_BY_FOUR, text)])
    };
    let is_proved = |read: &Result<ReadReplay>| {
        read.as_ref()
            .is_ok_and(|read| read.fault.is_none() || read.replay.moves() >= MOVES_THAT_PROVE_A_REPLAY)
    };
    let after = |separator| rest.strip_prefix(separator).into_iter().flat_map(with_and_without_size);
    // A sentence may start with `replay` or `replay:`, and hardly with `replay_`.
    after('_').chain(after(':').chain(with_and_without_size(rest)).filter(is_proved)).collect()
}

fn current_record(characters: [Option<char>; 3]) -> Result<Record> {
    let mut number = 0;
    for character in characters {
        let Some(character) = character else { refuse!("the replay is cut short in the middle of it") };
        let offset_from = |first: char| character as usize - first as usize;
        let digit = match character {
            '0'..='9' => offset_from('0'),
            'a'..='z' => 10 + offset_from('a'),
            'A'..='Z' => 36 + offset_from('A'),
            'À'..='ÿ' => 62 + offset_from('À'),
            '¤' => 126,
            '¾' => 127,
            _ => return Err(foreign(character)),
        };
        number = number * 128 + digit;
    }
    let direction = [Move::Up, Move::Down, Move::Left, Move::Right][number & 3];
    Ok(Record { direction, tile: number >> 2 & 3, column: number >> 4 & 7, row: number >> 7 & 7 })
}

fn older_record(character: char) -> Result<Record> {
    let number = match DECODING_TABLE_CP850[..=usize::from(LAST_OLDER_BYTE - 0x80)]
        .iter()
        .position(|&known| known == character)
    {
        Some(index) => 95 + index,
        None if matches!(character, ' '..='~') => character as usize - ' ' as usize,
        None => return Err(foreign(character)),
    };
    Ok(Record {
        direction: Move::ALL[number >> 5],
        tile: number >> 4 & 1,
        column: number >> 2 & 3,
        row: number & 3,
    })
}

fn foreign(character: char) -> Error {
    Error::input(format!("{} is not a character of a replay", quoted(&character.to_string())))
}

impl Record {
    fn spawn(&self, size: Size) -> Result<Spawn> {
        let Record { row, column, tile, .. } = *self;
        if row >= size.rows() || column >= size.columns() {
            refuse!("a tile spawns on row {row}, column {column}, which is outside a {size} board");
        }
        if tile > 1 {
            refuse!("the tile that spawns is neither a 2 nor a 4");
        }
        Ok(Spawn { cell: row * size.columns() + column, code: tile as u8 + 1 })
    }
}

fn play(size: Size, mut records: impl Iterator<Item = Result<Record>>) -> Result<ReadReplay> {
    let start_tiles = [records.next(), records.next()].map(|record| match record {
        Some(record) => record?.spawn(size),
        None => refuse!("the replay is cut short before it"),
    });
    let step = |record: Result<Record>| {
        let record = record?;
        Ok(RecordedMove::new(record.direction, record.spawn(size)?))
    };
    Replay::of_records(
        Position::empty(Rules::Doubling, size),
        SpawnChances::default(),
        start_tiles,
        records.map(step),
    )
}
