//! Writes a run. Games are only ever appended, in order, so whatever a kill leaves is the start of
//! the finished file, perhaps with a torn last line.

use std::collections::BTreeSet;
use std::fs::{self, DirEntry, File};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use arena2048_agents::tables::TableId;
use arena2048_core::text::Message;
use arena2048_core::{Error, Result, message, refuse, setting, switch};
use arena2048_storage::{
    Lock, is_partial, remove_partial_files, shown, unreadable, unwritten, write_atomically,
};
use serde::Serialize;

use super::games::{Cursor, Games, Order, is_as_written};
use super::run::StoredRun;
use crate::folder::{COMPARISON, GAMES, LOCK, MANIFEST, PAIRS, STARTS, SUMMARY, holds_run, holds_tuning};
use crate::harness::Harness;
use crate::manifest::{FORMAT, Manifest};
use crate::play::record::GameLine;
use crate::summary::Summary;

const SYNC_EVERY: Duration = Duration::from_secs(2);

pub struct RunWriter {
    pub folder: PathBuf,
    /// As it is stored.
    manifest: Manifest,
    /// Where lines go: `games.jsonl`, or for a comparison `pairs.jsonl`.
    path: PathBuf,
    file: File,
    last_sync: Instant,
    /// The way out of a failed write.
    pub(super) advice: Message,
    _lock: Lock,
}

impl RunWriter {
    /// Starts or resumes the run in the harness's folder, if it has one. `keep` is shown the games that are
    /// already there.
    pub fn open(
        manifest: &Manifest,
        harness: &Harness,
        keep: impl FnMut(usize, GameLine) -> Result<()>,
    ) -> Result<Option<Self>> {
        match &harness.out {
            Some(folder) if !holds_run(folder) => Self::create(folder, manifest).map(Some),
            Some(folder) if harness.resume => {
                Self::resume(&StoredRun::open(folder)?, manifest, keep).map(Some)
            }
            Some(folder) => {
                Err(occupied(folder, message!(", unless you mean to go on with it by {}", switch("resume"))))
            }
            None if harness.resume => {
                refuse!(message!("there is no folder to resume; name it with {}", setting("out").to("DIR")))
            }
            None => Ok(None),
        }
    }

    /// Starts a run in a new or empty folder.
    pub(super) fn create(folder: &Path, manifest: &Manifest) -> Result<Self> {
        let lock = claim_folder(folder)?;
        let writer = Self::new(folder, manifest, lock)?;
        if let Some(starts) = &manifest.plan.starts {
            write_atomically(&folder.join(STARTS), |output| starts.boards().write(output))?;
        }
        if let Err(error) = write_json(&folder.join(MANIFEST), manifest) {
            refuse!(message!("{}; choose another {}", error, setting("out")));
        }
        Ok(writer)
    }

    /// Goes on with a run. Nothing in it changes until `keep` has accepted all its games.
    pub(super) fn resume(
        run: &StoredRun,
        manifest: &Manifest,
        keep: impl FnMut(usize, GameLine) -> Result<()>,
    ) -> Result<Self> {
        run.check_resumable(manifest)?;
        let lock = lock(&run.folder)?;
        if run.is_finished_comparison() {
            write_pairs(run)?;
        }
        let path = path_of_lines(&run.folder, manifest);
        open_for_writing(&path).map_err(|error| unwritable(&run.folder, error))?;
        let (length, lacks_line_end) = read_whole_games(&path, run.manifest.clone(), keep)?;
        if !is_as_written(&path).map_err(|error| unreadable(&path, error))? {
            refuse!(
                "{} was saved again with a byte-order mark, so no game can be added to it; save it as plain UTF-8",
                shown(&path)
            );
        }
        let mut writer = Self::new(&run.folder, &run.manifest, lock)?;
        writer.truncate(length)?;
        if lacks_line_end {
            writer.append(b"\n")?;
        }
        if manifest.comparison.is_some() {
            // Its limit on games may have changed.
            writer.manifest.comparison = manifest.comparison;
            writer.manifest.plan.games = manifest.plan.games;
        }
        writer.manifest.format = FORMAT;
        if writer.manifest != *run.manifest {
            writer.write_manifest()?;
        }
        Ok(writer)
    }

    fn new(folder: &Path, manifest: &Manifest, lock: Lock) -> Result<Self> {
        let path = path_of_lines(folder, manifest);
        Ok(Self {
            folder: folder.into(),
            manifest: manifest.clone(),
            file: open_for_writing(&path).map_err(|error| unwritable(folder, error))?,
            path,
            last_sync: Instant::now(),
            advice: message!("make room, and go on with {}", switch("resume")),
            _lock: lock,
        })
    }

    /// Cuts the text off after this many bytes, and moves there.
    fn truncate(&mut self, length: u64) -> Result<()> {
        self.file.set_len(length).map_err(|error| self.failure(error))?;
        self.file.seek(SeekFrom::Start(length)).map(drop).map_err(|error| self.failure(error))
    }

    /// Records the tables that an agent has used so far. Call it before its games are appended.
    pub fn record_tables(&mut self, agent: usize, tables: BTreeSet<TableId>) -> Result<()> {
        let recorded = &mut self.manifest.agents[agent].tables;
        let before = recorded.len();
        recorded.extend(tables);
        if recorded.len() == before { Ok(()) } else { self.write_manifest() }
    }

    fn write_manifest(&self) -> Result<()> {
        write_json(&self.folder.join(MANIFEST), &self.manifest)
            .map_err(|error| error.advise(self.advice.clone()))
    }

    /// Appends whole lines.
    pub fn append(&mut self, lines: &[u8]) -> Result<()> {
        self.file.write_all(lines).map_err(|error| self.failure(error))?;
        if self.last_sync.elapsed() >= SYNC_EVERY {
            self.sync()?;
        }
        Ok(())
    }

    /// Waits until the lines so far are on the disk.
    pub fn sync(&mut self) -> Result<()> {
        self.file.sync_data().map_err(|error| self.failure(error))?;
        self.last_sync = Instant::now();
        Ok(())
    }

    /// Ends a tournament.
    pub fn finish(mut self, summary: &Summary) -> Result<()> {
        self.sync()?;
        write_json(&self.folder.join(SUMMARY), summary).map_err(|error| error.advise(self.advice))
    }

    /// Ends a comparison, which leaves an ordinary run of the games that it took. Until `pairs.jsonl`
    /// is gone the comparison counts as unfinished, so a kill at any point can be resumed.
    pub fn finish_comparison(mut self, games: u64, summary: &Summary, result: &impl Serialize) -> Result<()> {
        self.sync()?;
        self.manifest.plan.games = games;
        let Self { folder, manifest, path, file, advice, _lock, .. } = self;
        drop(file);
        let write_all = || {
            write_by_agent(&path, &folder.join(GAMES), &manifest)?;
            write_json(&folder.join(MANIFEST), &manifest)?;
            write_json(&folder.join(SUMMARY), summary)?;
            write_json(&folder.join(COMPARISON), result)?;
            fs::remove_file(&path).map_err(|error| unwritten(&path, error))
        };
        write_all().map_err(|error| error.advise(advice))
    }

    fn failure(&self, error: io::Error) -> Error {
        unwritten(&self.path, error).advise(self.advice.clone())
    }
}

fn path_of_lines(folder: &Path, manifest: &Manifest) -> PathBuf {
    folder.join(if manifest.comparison.is_some() { PAIRS } else { GAMES })
}

/// Shows `keep` the games of a file up to any torn line; of a comparison, only whole pairs. Returns the
/// bytes that those take, and whether the last one lacks its line end.
fn read_whole_games(
    path: &Path,
    manifest: Arc<Manifest>,
    mut keep: impl FnMut(usize, GameLine) -> Result<()>,
) -> Result<(u64, bool)> {
    let is_comparison = manifest.comparison.is_some();
    let order = if is_comparison { Order::ByGame } else { Order::ByAgent };
    let mut games = Games::open(path.into(), manifest, order, Cursor::default())?;
    let mut end = (0, false);
    let mut first_of_pair = None;
    while let Some((agent, line)) = games.next_whole()? {
        if is_comparison && agent == 0 {
            first_of_pair = Some(line);
            continue;
        }
        if let Some(first) = first_of_pair.take() {
            keep(0, first)?;
        }
        keep(agent, line)?;
        end = (games.cursor().bytes, games.lacks_line_end());
    }
    Ok(end)
}

/// Puts a finished comparison's games back in the order in which they were played.
fn write_pairs(run: &StoredRun) -> Result<()> {
    let pairs = run.pairs()?;
    write_atomically(&run.folder.join(PAIRS), |output| {
        for pair in pairs {
            pair.map_err(io::Error::other)?.iter().try_for_each(|line| line.write_to(output))?;
        }
        Ok(())
    })
}

/// Sorts a comparison's pairs by agent, in one pass for each.
fn write_by_agent(pairs: &Path, games: &Path, manifest: &Manifest) -> Result<()> {
    let manifest = Arc::new(manifest.clone());
    let open_pairs = || Games::open(pairs.into(), manifest.clone(), Order::ByGame, Cursor::default());
    let passes = [open_pairs()?, open_pairs()?];
    write_atomically(games, |output| {
        for (side, pass) in passes.into_iter().enumerate() {
            for game in pass {
                let (agent, line) = game.map_err(io::Error::other)?;
                if agent == side {
                    line.write_to(output)?;
                }
            }
        }
        Ok(())
    })
}

pub fn write_json(path: &Path, value: &impl Serialize) -> Result<()> {
    write_atomically(path, |output| {
        serde_json::to_writer_pretty(&mut *output, value)?;
        output.write_all(b"\n")
    })
}

/// Not for appending, since Windows refuses `File::set_len` on such a handle.
fn open_for_writing(path: &Path) -> io::Result<File> {
    File::options().write(true).create(true).truncate(false).open(path)
}

/// Makes a new folder, or takes an empty one.
pub fn claim_folder(folder: &Path) -> Result<Lock> {
    let check_holds_no_run =
        || if holds_run(folder) || holds_tuning(folder) { Err(occupied(folder, "")) } else { Ok(()) };
    check_holds_no_run()?;
    fs::create_dir_all(folder).map_err(|error| unwritable(folder, error))?;
    let entries = fs::read_dir(folder).map_err(|error| unwritable(folder, error))?;
    if !entries.flatten().all(|entry| is_left_by_early_kill(&entry)) {
        refuse!(message!(
            "{} is not empty; choose a new or empty folder for {}",
            shown(folder),
            setting("out")
        ));
    }
    let lock = lock(folder)?;
    // Another process may have started and finished a run before we had the lock.
    check_holds_no_run()?;
    Ok(lock)
}

/// Takes the folder for this process, and clears away what killed writers have left in it.
pub fn lock(folder: &Path) -> Result<Lock> {
    let lock = Lock::try_acquire(&folder.join(LOCK)).map_err(|error| unwritable(folder, error))?;
    let Some(lock) = lock else {
        refuse!(message!(
            "another process is writing to {}; wait for it, or choose another {}",
            shown(folder),
            setting("out")
        ))
    };
    remove_partial_files(folder);
    Ok(lock)
}

/// Whether a kill before the manifest was written could have left this file.
fn is_left_by_early_kill(entry: &DirEntry) -> bool {
    let name = entry.file_name();
    let is_empty = entry.metadata().is_ok_and(|metadata| metadata.is_file() && metadata.len() == 0);
    // Without the lock file beside them, start boards are the user's own.
    let is_our_starts = name == STARTS && entry.path().with_file_name(LOCK).exists();
    is_partial(&name) || is_our_starts || (is_empty && [GAMES, PAIRS, LOCK].iter().any(|own| name == *own))
}

fn occupied(folder: &Path, exception: impl Into<Message>) -> Error {
    Error::input(message!(
        "{} already holds a {}; choose another {}{}",
        shown(folder),
        if holds_run(folder) { "run" } else { "tuning" },
        setting("out"),
        exception.into()
    ))
}

fn unwritable(folder: &Path, error: io::Error) -> Error {
    Error::input(message!(
        "cannot write to the folder {}: {}; choose another {}",
        shown(folder),
        error,
        setting("out")
    ))
}
