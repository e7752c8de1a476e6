//! The learning curve as CSV.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use arena2048_core::text::{decode, printable, quoted};
use arena2048_core::{Error, Result, refuse};
use arena2048_storage::{shown, unreadable};
use csv::StringRecord;

use crate::progress::Progress;

/// The tiles whose reach rates a curve has.
pub const REACH_TILES: [u64; 5] = [2048, 4096, 8192, 16384, 32768];
/// A curve has a few hundred lines.
const MAX_BYTES: u64 = 16 << 20;

pub fn write_curve(progress: &Progress, output: &mut dyn Write) -> io::Result<()> {
    let reach = REACH_TILES.map(|tile| format!("reach_{tile}")).join(",");
    writeln!(output, "moves,seconds,episodes,games,mean_score,mean_score_low,mean_score_high,{reach}")?;
    for [so_far, own] in progress.untested_stretches() {
        let (mean, wins) = (own.mean_score(), own.win_rate());
        writeln!(output, "{},,{},{},{mean:.1},,,{wins:.4},,,,", so_far.moves, so_far.episodes, own.episodes)?;
    }
    for test in &progress.tests {
        let [low, high] = test.mean_score_ci95;
        let reach = REACH_TILES.map(|tile| format!("{:.4}", test.reach(tile))).join(",");
        write!(output, "{},{:.2},{},{},", test.moves, test.seconds, test.episodes, test.games)?;
        writeln!(output, "{:.1},{low:.1},{high:.1},{reach}", test.mean_score)?;
    }
    Ok(())
}

pub fn write_hazards(progress: &Progress, output: &mut dyn Write) -> io::Result<()> {
    writeln!(output, "moves,tile_sum,arrived,died,hazard")?;
    for test in &progress.tests {
        for [sum, arrived, died] in test.hazards() {
            writeln!(
                output,
                "{},{sum},{arrived},{died},{:.4}",
                test.moves,
                died as f64 / arrived.max(1) as f64
            )?;
        }
    }
    Ok(())
}

/// What a plot of several trainings takes from a line of a curve. Some releases did not record all of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CurvePoint {
    /// The moves trained.
    pub moves: Option<f64>,
    /// The time spent learning.
    pub seconds: Option<f64>,
    /// The episodes trained.
    pub episodes: Option<f64>,
    /// The mean score of the test games.
    pub mean_score: f64,
}

/// Reads the `FILE.csv` of a training.
pub fn read_curve(path: &Path) -> Result<Vec<CurvePoint>> {
    let file = File::open(path).map_err(|error| unreadable(path, error))?;
    if file.metadata().is_ok_and(|file| file.len() > MAX_BYTES) {
        refuse!("{} is over the limit of {} MiB for a curve", shown(path), MAX_BYTES >> 20);
    }
    let mut text = String::new();
    decode(file.take(MAX_BYTES)).read_to_string(&mut text).map_err(|error| unreadable(path, error))?;
    points_in(&text).map_err(|error| error.at(shown(path)))
}

/// Also as a spreadsheet saves it: with its own separator, decimal comma and letter case.
fn points_in(text: &str) -> Result<Vec<CurvePoint>> {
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
        points.push(CurvePoint { moves, seconds, episodes, mean_score });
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
