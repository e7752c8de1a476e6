//! The learning curve as CSV.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use arena2048_core::text::{decode, printable};
use arena2048_core::{Error, Result, refuse};
use arena2048_storage::{shown, unreadable};
use serde::Deserialize;

use crate::progress::Progress;

/// The tiles whose reach rates a curve has.
pub const REACH_TILES: [u64; 5] = [2048, 4096, 8192, 16384, 32768];
/// A curve has a few hundred lines.
const MAX_BYTES: u64 = 16 << 20;

pub fn write_curve(progress: &Progress, output: &mut dyn Write) -> io::Result<()> {
    if progress.format() == 1 {
        writeln!(output, "episodes,mean_score,win_rate")?;
        for (episodes, stretch) in progress.curve() {
            writeln!(output, "{episodes},{:.1},{:.4}", stretch.mean_score(), stretch.win_rate())?;
        }
        return Ok(());
    }
    let reach = REACH_TILES.map(|tile| format!("reach_{tile}")).join(",");
    writeln!(output, "moves,seconds,episodes,games,mean_score,mean_score_low,mean_score_high,{reach}")?;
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

/// What a plot of several trainings takes from a line of a curve.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub struct CurvePoint {
    /// The moves trained.
    pub moves: f64,
    /// The time spent learning.
    pub seconds: f64,
    /// The mean score of the test games.
    pub mean_score: f64,
}

/// Reads the `FILE.csv` of a training.
pub fn read_curve(path: &Path) -> Result<Vec<CurvePoint>> {
    let file = File::open(path).map_err(|error| unreadable(path, error))?;
    if file.metadata().is_ok_and(|file| file.len() > MAX_BYTES) {
        refuse!("{} is over the limit of {} MiB for a curve", shown(path), MAX_BYTES >> 20);
    }
    points_in(decode(file.take(MAX_BYTES))).map_err(|error| error.at(shown(path)))
}

fn points_in(text: impl Read) -> Result<Vec<CurvePoint>> {
    let unreadable = |error: csv::Error| Error::input(printable(&error.to_string()));
    let mut reader = csv::ReaderBuilder::new().trim(csv::Trim::All).flexible(true).from_reader(text);
    let header = reader.headers().map_err(unreadable)?.clone();
    if header.iter().eq(["episodes", "mean_score", "win_rate"]) {
        refuse!(
            "this curve counts episodes alone; a training with a budget in moves or minutes has one to plot"
        );
    }
    if let Some(missing) =
        ["moves", "seconds", "mean_score"].iter().find(|&name| !header.iter().any(|column| column == *name))
    {
        refuse!(
            "there is no column {missing}; give the FILE.csv of a training, with commas between its columns"
        );
    }
    let mut points = Vec::new();
    for record in reader.records() {
        let record = record.map_err(unreadable)?;
        if record.iter().all(str::is_empty) {
            continue;
        }
        let is_in_range = |point: &CurvePoint| {
            [point.moves, point.seconds, point.mean_score].iter().all(|number| (0.0..1e18).contains(number))
        };
        let line = record.position().map_or(0, csv::Position::line);
        match record.deserialize(Some(&header)).ok().filter(is_in_range) {
            _ if record.len() > header.len() => refuse!("line {line} has more cells than the header"),
            Some(point) => points.push(point),
            None => refuse!(
                "line {line} needs plain numbers from 0 up, as in 1234.5, under moves, seconds and mean_score"
            ),
        }
    }
    if points.is_empty() {
        refuse!("the curve has no point yet; train for longer");
    }
    Ok(points)
}
