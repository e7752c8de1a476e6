//! Joins runs that differ only in their agents and their range of games.

use std::fs;
use std::path::{Path, PathBuf};

use arena2048_core::{Result, Stop, message, refuse, setting};
use arena2048_storage::shown;

use super::assets::AssetCopies;
use super::join::{Joined, join};
use super::run::{RunIndex, StoredRun, stored_timings};
use super::writer::RunWriter;
use crate::folder::{LOCK, SUMMARY};
use crate::manifest::Manifest;
use crate::record::GameLine;
use crate::stopwatch::Stopwatch;
use crate::summary::Summary;
use crate::tally::{Tally, summarize};

const WRITE_BYTES: usize = 1 << 20;

/// Joins runs into one. With `replace`, a later run's agent takes the place of an earlier one with its
/// label. If a merge of the same runs was cut off in `out`, it goes on.
pub fn merge(folders: &[PathBuf], out: &Path, replace: bool, stop: &Stop) -> Result<Summary> {
    let parts = folders.iter().map(|folder| StoredRun::open(folder)).collect::<Result<Vec<_>>>()?;
    let joined = join(&parts, replace)?;
    let manifest = &joined.manifest;
    // All is read once before anything is written, so that a refusal leaves no folder behind.
    let (summary, indexes) = scan(&parts, &joined, stop)?;

    let mut games = merged_games(&parts, &indexes, &joined);
    let unfinished = unfinished_merge(out, manifest);
    let mut writer = match &unfinished {
        Some(run) => RunWriter::resume(run, manifest, |_, kept| {
            if games.next().transpose()? != Some(kept) {
                refuse!(message!(
                    "{} holds an unfinished run with other games; choose another {}",
                    shown(out),
                    setting("out")
                ));
            }
            Ok(())
        })?,
        None => RunWriter::create(out, manifest)?,
    };
    writer.advice = "make room, and merge again".into();
    let written = write_games(games, &mut writer, stop).and_then(|()| copy_assets(&parts, manifest, out));
    if written.is_err() && unfinished.is_none() {
        // The folder was empty, and half a run would only take up room.
        for file in fs::read_dir(out).into_iter().flatten().flatten().filter(|file| file.file_name() != LOCK)
        {
            let _ = fs::remove_file(file.path());
        }
    }
    written?;
    writer.finish(&summary)?;
    Ok(summary)
}

/// The run in `out`, if it has these settings and was never finished.
fn unfinished_merge(out: &Path, manifest: &Manifest) -> Option<StoredRun> {
    let run = StoredRun::open(out).ok()?;
    (!out.join(SUMMARY).exists() && run.check_resumable(manifest).is_ok()).then_some(run)
}

/// The summary of the whole, and each part's index.
fn scan(parts: &[StoredRun], joined: &Joined, stop: &Stop) -> Result<(Summary, Vec<RunIndex>)> {
    let manifest = &joined.manifest;
    // For each part, the agents that are taken from it, with their indexes in the whole.
    let mut taken = vec![Vec::new(); parts.len()];
    for (in_whole, pieces) in joined.pieces.iter().enumerate() {
        pieces.iter().for_each(|piece| taken[piece.part].push((piece.agent, in_whole)));
    }
    let mut totals = vec![Tally::default(); manifest.agents.len()];
    let mut stopwatches = vec![Stopwatch::default(); manifest.agents.len()];
    let mut indexes = Vec::new();
    for (part, taken) in parts.iter().zip(taken) {
        stop.check()?;
        let (tallies, index) = part.scan()?;
        let timings = stored_timings(&part.folder, tallies.len());
        for (in_part, in_whole) in taken {
            totals[in_whole].merge(&tallies[in_part]);
            stopwatches[in_whole].add_earlier(timings[in_part]);
        }
        indexes.push(index);
    }
    Ok((summarize(manifest, &totals, stopwatches.iter().map(Stopwatch::timing)), indexes))
}

/// All games, by agent and then by game. One file is open at a time, so there may be thousands of parts.
fn merged_games<'a>(
    parts: &'a [StoredRun],
    indexes: &'a [RunIndex],
    joined: &'a Joined,
) -> impl Iterator<Item = Result<GameLine>> + 'a {
    let stretches = joined
        .pieces
        .iter()
        .flatten()
        .map(|piece| parts[piece.part].games_of(piece.agent, Some(&indexes[piece.part])));
    stretches.flat_map(|stretch| -> Box<dyn Iterator<Item = Result<GameLine>>> {
        match stretch {
            Ok(games) => Box::new(games),
            Err(error) => Box::new(std::iter::once(Err(error))),
        }
    })
}

fn write_games(
    games: impl Iterator<Item = Result<GameLine>>,
    writer: &mut RunWriter,
    stop: &Stop,
) -> Result<()> {
    let mut text = Vec::new();
    for line in games {
        line?.write(&mut text);
        if text.len() >= WRITE_BYTES {
            stop.check()?;
            writer.append(&text)?;
            text.clear();
        }
    }
    writer.append(&text)
}

/// Takes along the assets that were copied into a part, so that the whole can be verified.
fn copy_assets(parts: &[StoredRun], manifest: &Manifest, out: &Path) -> Result<()> {
    let assets: Vec<_> = manifest.agents.iter().flat_map(|agent| agent.identity.users_assets()).collect();
    let mut in_out = AssetCopies::find(out, manifest)?;
    for part in parts {
        if assets.iter().all(|(asset, _)| in_out.of(asset).is_some()) {
            break;
        }
        let in_part = AssetCopies::find(&part.folder, manifest)?;
        for (asset, _) in &assets {
            if let (None, Some(copy)) = (in_out.of(asset), in_part.of(asset)) {
                in_out.add(out, asset, copy)?;
            }
        }
    }
    Ok(())
}
