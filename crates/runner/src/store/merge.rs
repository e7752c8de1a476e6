//! Joins runs that differ only in their agents and their range of games.

use std::fs;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use arena2048_core::{Result, message, refuse, setting};
use arena2048_stats::Stopwatch;
use arena2048_storage::shown;

use super::assets::AssetCopies;
use super::games::{Block, Games};
use super::join::{Joined, Piece, join};
use super::run::{RunIndex, StoredRun, stored_timings};
use super::writer::RunWriter;
use crate::folder::{LOCK, SUMMARY};
use crate::harness::Harness;
use crate::manifest::Manifest;
use crate::play::pool;
use crate::summary::Summary;
use crate::tally::{Tally, summarize};

/// Joins runs into one. With `replace`, a later run's agent takes the place of an earlier one with its
/// label. If a merge of the same runs was cut off in `out`, it goes on.
pub fn merge(folders: &[PathBuf], out: &Path, replace: bool, harness: &Harness) -> Result<Summary> {
    let parts = folders.iter().map(|folder| StoredRun::open(folder)).collect::<Result<Vec<_>>>()?;
    let joined = join(&parts, replace)?;
    let manifest = &joined.manifest;
    // All is read once before anything is written, so that a refusal leaves no folder behind.
    let (summary, indexes) = scan(&parts, &joined, harness)?;

    let mut games =
        merged_blocks(&parts, &indexes, &joined, 0).flat_map(|block| flattened(block.map(Block::games)));
    let mut kept_games = 0;
    let unfinished = unfinished_merge(out, manifest);
    let mut writer = match &unfinished {
        Some(run) => RunWriter::resume(run, manifest, |_, kept| {
            kept_games += 1;
            if games.next().transpose()?.map(|(_, line)| line) != Some(kept) {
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
    let blocks = merged_blocks(&parts, &indexes, &joined, kept_games);
    let written =
        write_blocks(blocks, &mut writer, harness).and_then(|()| copy_assets(&parts, manifest, out));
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
fn scan(parts: &[StoredRun], joined: &Joined, harness: &Harness) -> Result<(Summary, Vec<RunIndex>)> {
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
        let (tallies, index) = part.scan(harness)?;
        let timings = stored_timings(&part.folder, tallies.len());
        for (in_part, in_whole) in taken {
            totals[in_whole].merge(&tallies[in_part]);
            stopwatches[in_whole].add_earlier(timings[in_part]);
        }
        indexes.push(index);
    }
    Ok((summarize(manifest, &totals, stopwatches.iter().map(Stopwatch::timing)), indexes))
}

/// All games but the first `skipped`, by agent and then by game. One file is open at a time, so there may be
/// thousands of parts.
fn merged_blocks<'a>(
    parts: &'a [StoredRun],
    indexes: &'a [RunIndex],
    joined: &'a Joined,
    mut skipped: u64,
) -> impl Iterator<Item = Result<Block>> + Send + 'a {
    let blocks_of = move |piece: &Piece| {
        let part = &parts[piece.part];
        let count = part.manifest.plan.games;
        let skipped_here = skipped.min(count);
        skipped -= skipped_here;
        let mut games = part.games_starting_with(piece.agent, &indexes[piece.part])?;
        Games::blocks(&mut games, skipped_here, u64::MAX).try_for_each(|block| block.map(drop))?;
        Ok(Games::blocks(games, count - skipped_here, u64::MAX))
    };
    joined.pieces.iter().flatten().map(blocks_of).flat_map(flattened)
}

/// The items of an iterator, or else the error that came in its place.
fn flattened<T>(items: Result<impl Iterator<Item = Result<T>>>) -> impl Iterator<Item = Result<T>> {
    let error = items.as_ref().err().cloned();
    items.into_iter().flatten().chain(error.map(Err))
}

fn write_blocks(
    blocks: impl Iterator<Item = Result<Block>> + Send,
    writer: &mut RunWriter,
    harness: &Harness,
) -> Result<()> {
    let worker = |block: Result<Block>| {
        let text = block.and_then(Block::rewritten);
        let bytes = text.as_ref().map_or(0, Vec::len);
        (text, bytes)
    };
    pool::in_order(
        harness.threads,
        &harness.context.stop.child(),
        blocks,
        || worker,
        |text| writer.append(&text?).map(ControlFlow::Continue),
    )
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
