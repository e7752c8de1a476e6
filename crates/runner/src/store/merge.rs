//! Joins runs that differ only in their range of games.

use std::fs;
use std::path::{Path, PathBuf};

use arena2048_core::{Result, Stop, message, refuse, setting};
use arena2048_storage::shown;

use super::assets::AssetCopies;
use super::run::{RunIndex, StoredRun, stored_timings};
use super::writer::RunWriter;
use crate::folder::{LOCK, SUMMARY};
use crate::manifest::Manifest;
use crate::plan::Plan;
use crate::record::GameLine;
use crate::stopwatch::Stopwatch;
use crate::summary::Summary;
use crate::tally::{Tally, summarize};

const WRITE_BYTES: usize = 1 << 20;

/// Joins runs into the run of their whole range. If a merge of the same runs was cut off in `out`, it goes on.
pub fn merge(folders: &[PathBuf], out: &Path, stop: &Stop) -> Result<Summary> {
    let mut parts = folders.iter().map(|folder| StoredRun::open(folder)).collect::<Result<Vec<_>>>()?;
    parts.sort_by_key(|part| part.manifest.plan.first_game);
    let manifest = joined_manifest(&parts)?;
    // All is read once before anything is written, so that a refusal leaves no folder behind.
    let (summary, indexes) = scan(&parts, &manifest, stop)?;

    let mut games = merged_games(&parts, &indexes, manifest.agents.len());
    let unfinished = unfinished_merge(out, &manifest);
    let mut writer = match &unfinished {
        Some(run) => RunWriter::resume(run, &manifest, |_, kept| {
            if games.next().transpose()? != Some(kept) {
                refuse!(message!(
                    "{} holds an unfinished run with other games; choose another {}",
                    shown(out),
                    setting("out")
                ));
            }
            Ok(())
        })?,
        None => RunWriter::create(out, &manifest)?,
    };
    writer.advice = "make room, and merge again".into();
    let written = write_games(games, &mut writer, stop).and_then(|()| copy_assets(&parts, &manifest, out));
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
fn scan(parts: &[StoredRun], manifest: &Manifest, stop: &Stop) -> Result<(Summary, Vec<RunIndex>)> {
    let agents = manifest.agents.len();
    let mut totals = vec![Tally::default(); agents];
    let mut stopwatches = vec![Stopwatch::default(); agents];
    let mut indexes = Vec::new();
    for part in parts {
        stop.check()?;
        let (tallies, index) = part.scan()?;
        for (agent, timing) in stored_timings(&part.folder, agents).into_iter().enumerate() {
            totals[agent].merge(&tallies[agent]);
            stopwatches[agent].add_earlier(timing);
        }
        indexes.push(index);
    }
    Ok((summarize(manifest, &totals, stopwatches.iter().map(Stopwatch::timing)), indexes))
}

/// All games, by agent and then by game. One file is open at a time, so there may be thousands of parts.
fn merged_games<'a>(
    parts: &'a [StoredRun],
    indexes: &'a [RunIndex],
    agents: usize,
) -> impl Iterator<Item = Result<GameLine>> + 'a {
    let stretches = (0..agents).flat_map(move |agent| {
        parts.iter().zip(indexes).map(move |(part, index)| part.games_of(agent, Some(index)))
    });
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

/// The manifest of the whole, if these parts, sorted by their first games, make one.
fn joined_manifest(parts: &[StoredRun]) -> Result<Manifest> {
    let (Some(first), Some(last)) = (parts.first(), parts.last()) else {
        refuse!("there is nothing to merge; name the folders")
    };
    let first_game = first.manifest.plan.first_game;
    let games = last.manifest.plan.indexes().end - first_game;
    let widened = |part: &StoredRun| {
        let plan = Plan { first_game, games, ..part.manifest.plan };
        Manifest { plan, comparison: None, ..Manifest::clone(&part.manifest) }
    };
    for (before, after) in parts.iter().zip(&parts[1..]) {
        let names = format!("{} and {}", shown(&before.folder), shown(&after.folder));
        if let Some(difference) = widened(before).difference(&widened(after)) {
            refuse!("{names} do not match: {difference}; only the range of games may differ");
        }
        let earlier = before.manifest.plan.indexes();
        let later = after.manifest.plan.indexes();
        if later.start < earlier.end {
            let last_shared = earlier.end.min(later.end) - 1;
            refuse!("{names} overlap in games {} to {last_shared}; leave one out", later.start);
        }
        if later.start > earlier.end {
            refuse!(message!(
                "{} leave a gap of games {} to {}; play {} {}",
                names,
                earlier.end,
                later.start - 1,
                setting("first_game").to(earlier.end),
                setting("games").to(later.start - earlier.end)
            ));
        }
    }
    Ok(widened(first))
}
