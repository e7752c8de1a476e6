//! The learning curve as CSV.

use std::io::{self, Write};

use arena2048_core::text::{printable, quoted};
use arena2048_core::{Error, Result, Rules, Variant, refuse};
use csv::StringRecord;

use crate::decode::decode;

/// The largest file that is read. A curve has a few hundred lines.
pub const MAX_BYTES: u64 = 16 << 20;

/// The marks by which a game's progress is measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Milestones {
    /// The tiles whose reach rates a curve has. The best networks seldom get further than the last.
    pub tiles: [u64; 5],
    /// Deaths are counted for each stretch of this much of the tiles' mass.
    pub stretch: u64,
}

impl Milestones {
    /// Those of a game of up to 16 cells.
    pub fn of(Variant { rules, size, .. }: Variant) -> Self {
        let cells = size.cells() as u8;
        // Under the 6561 rules, a third of the cells go to the tiles that come of 6s.
        let last =
            if rules == Rules::Doubling { (cells + 1).min(15) } else { 2 * (cells * 2 / 3 + 2).max(5) - 1 };
        let tiles = [4, 3, 2, 1, 0].map(|merges| rules.tile(last - merges * rules.code_step()));
        Self { tiles, stretch: (rules.mass(last) / 32).max(4) }
    }
}

/// How well a network played at one point of its training. A curve may lack all but the mean score.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct CurvePoint {
    /// The moves trained.
    pub moves: Option<f64>,
    /// The time spent learning.
    pub seconds: Option<f64>,
    /// The episodes trained.
    pub episodes: Option<f64>,
    /// The games that the figures below come from.
    pub games: Option<f64>,
    /// Their mean score.
    pub mean_score: f64,
    /// Its 95% interval.
    pub mean_score_ci95: Option<[f64; 2]>,
    /// The share that reached each of the [`Milestones::tiles`].
    pub reach: [Option<f64>; 5],
}

/// Writes the `FILE.csv` of a training.
pub fn write_curve(points: &[CurvePoint], milestones: &Milestones, output: &mut dyn Write) -> io::Result<()> {
    let reach = milestones.tiles.map(|tile| format!("reach_{tile}")).join(",");
    writeln!(output, "moves,seconds,episodes,games,mean_score,mean_score_low,mean_score_high,{reach}")?;
    for point in points {
        let [low, high] = [0, 1].map(|end| point.mean_score_ci95.map(|interval| interval[end]));
        let counts = [(point.moves, 0), (point.seconds, 2), (point.episodes, 0), (point.games, 0)];
        let scores = [Some(point.mean_score), low, high].map(|score| (score, 1));
        let cells = counts.into_iter().chain(scores).chain(point.reach.map(|share| (share, 4)));
        let cell = |(number, decimals): (Option<f64>, usize)| {
            number.map_or(String::new(), |number| format!("{number:.decimals$}"))
        };
        writeln!(output, "{}", cells.map(cell).collect::<Vec<_>>().join(","))?;
    }
    Ok(())
}

/// Reads the mean scores of a curve, their intervals, and what they are drawn against, also as a spreadsheet saves them: with
/// its own separator, decimal comma and letter case.
pub fn read_curve(file: &[u8]) -> Result<Vec<CurvePoint>> {
    let text =
        io::read_to_string(decode(file)).map_err(|_| Error::input("this is not text; save it as UTF-8"))?;
    let separator = text.bytes().find(|byte| b",;\t".contains(byte)).unwrap_or(b',');
    let mut reader = csv::ReaderBuilder::new();
    reader.delimiter(separator).has_headers(false).trim(csv::Trim::All).flexible(true);
    let records = reader.from_reader(text.as_bytes()).into_records().collect::<Result<Vec<_>, _>>();
    let records = records.map_err(|error| Error::input(printable(&error.to_string())))?;

    let place_in =
        |record: &StringRecord, name: &str| record.iter().position(|cell| cell.eq_ignore_ascii_case(name));
    let mut records = records.iter().skip_while(|record| place_in(record, "mean_score").is_none());
    let Some(header) = records.next() else {
        refuse!("there is no column mean_score; give the FILE.csv of a training")
    };
    let mut points = Vec::new();
    for record in records.filter(|record| record.iter().any(|cell| !cell.is_empty())) {
        let line = record.position().map_or(0, csv::Position::line);
        if record.iter().skip(header.len()).any(|cell| !cell.is_empty()) {
            refuse!("line {line} has more cells than the header");
        }
        let number = |name: &str| {
            let cell =
                place_in(header, name).and_then(|place| record.get(place)).filter(|cell| !cell.is_empty());
            cell.map(number_in).transpose().map_err(|error| error.at(format!("line {line}, {name}")))
        };
        let (moves, seconds, episodes) = (number("moves")?, number("seconds")?, number("episodes")?);
        let Some(mean_score) = number("mean_score")?.filter(|_| moves.or(episodes).is_some()) else {
            refuse!("line {line} needs a mean_score, and moves or episodes")
        };
        let mean_score_ci95 = number("mean_score_low")?.zip(number("mean_score_high")?).map(<[f64; 2]>::from);
        points.push(CurvePoint {
            moves,
            seconds,
            episodes,
            mean_score,
            mean_score_ci95,
            ..CurvePoint::default()
        });
    }
    if points.is_empty() {
        refuse!("the curve has no point yet; train for longer");
    }
    Ok(points)
}

fn number_in(cell: &str) -> Result<f64> {
    // We write at most two decimals in these columns, so three digits after a mark are thousands.
    let has_thousands = cell.split([',', '.']).skip(1).any(|digits| digits.len() == 3);
    match cell.replace(',', ".").parse() {
        Ok(number) if !has_thousands && (0.0..1e18).contains(&number) => Ok(number),
        _ => refuse!("{} is no plain number from 0 up; write it as in 1234.5", quoted(cell)),
    }
}
