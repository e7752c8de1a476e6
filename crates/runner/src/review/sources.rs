//! Where the games of a review come from: a stored run, or replay files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use arena2048_core::text::{counted, quoted};
use arena2048_core::{Error, Result, refuse};
use arena2048_formats::{MAX_GAME_FILE_BYTES, ReadReplay, Replay, letters, read_replay};
use arena2048_session::review::Origin;
use arena2048_storage::{read_limited, shown, unreadable};
use serde::Serialize;

use super::reviewer::Reviewer;
use crate::compare::Side;
use crate::harness::{Event, Harness};
use crate::plan::Plan;
use crate::positions::{PlayedGame, Positions};
use crate::store::StoredRun;

/// A file that could not be read, or only in part.
#[derive(Clone, Debug, Serialize)]
pub struct Unreadable {
    /// Its path.
    pub file: String,
    /// The message, which names the file too.
    pub error: String,
}

impl Reviewer<'_> {
    /// Adds an agent's first games of a stored run, for as long as `wants_more` says so of the games and the moves so far.
    pub fn add_run(
        &mut self,
        run: &StoredRun,
        agent: usize,
        wants_more: impl Fn(u64, u64) -> bool,
    ) -> Result<()> {
        let (mut games, mut moves, mut failed) = (0, 0, 0);
        for line in run.games_of(agent, None)? {
            if !wants_more(games, moves) {
                break;
            }
            self.harness.context.stop.check()?;
            let line = line?;
            (games, moves, failed) =
                (games + 1, moves + line.moves, failed + u64::from(line.end.is_failure()));
        }
        if failed > 0 {
            let label = quoted(&run.manifest.agents[agent].label);
            let notice =
                format!("{label} failed {}; only the moves that it made are judged", counted(failed, "game"));
            self.harness.report(Event::Notice(&notice));
        }
        self.total_moves = Some(moves);

        let plan = &Plan { games, ..run.manifest.plan.clone() };
        let side = Side::of_run(run, agent);
        // Reading the games runs ahead of judging them, so its progress would mislead.
        let quiet = Harness { observer: Arc::new(|_| ()), ..self.harness.clone() };
        let replay_of = |PlayedGame { index, moves, .. }: PlayedGame| {
            let replay = Replay::of_actions(&plan.setup_of(index), index, &letters(moves)).replay;
            Ok(((index, replay), 3 * moves.len()))
        };
        let add = |(index, replay): (u64, Replay)| {
            let moves = 0..replay.moves();
            self.add(Some(Origin::Game(index)), replay, moves)
        };
        Positions::new(plan, &side, false, &quiet)?.for_each(replay_of, add).map(drop)
    }

    /// Adds the game in each file, as far as it can be read. Tells of those that cannot, and returns them.
    pub fn add_files(&mut self, files: &[PathBuf]) -> Result<Vec<Unreadable>> {
        let mut unreadable = Vec::new();
        for path in files {
            self.harness.context.stop.check()?;
            let file = path.to_string_lossy().into_owned();
            let error = match read_game(path) {
                Ok(ReadReplay { replay, fault }) => {
                    let moves = 0..replay.moves();
                    self.add(Some(Origin::File(file.clone())), replay, moves)?;
                    fault.map(|fault| fault.at(shown(path)).advise("the game is judged up to there"))
                }
                Err(error) => Some(error),
            };
            if let Some(error) = error.as_ref().map(Error::to_string) {
                self.harness.report(Event::Notice(&error));
                unreadable.push(Unreadable { file, error });
            }
        }
        Ok(unreadable)
    }
}

/// Reads a saved game, or another program's replay.
pub fn read_game(path: &Path) -> Result<ReadReplay> {
    let bytes = read_limited(path, MAX_GAME_FILE_BYTES, |_| Ok(()))?;
    read_replay(&bytes).map_err(|error| error.at(shown(path)))
}

/// These paths, with a folder's files in the order of their names in place of the folder. Hidden ones are left out.
pub fn files_in(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        let entries = path.read_dir().and_then(Iterator::collect::<Result<Vec<_>, _>>);
        let entries = entries.map_err(|error| unreadable(path, error))?.into_iter();
        let visible = entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
        let mut found: Vec<_> = visible.map(|entry| entry.path()).filter(|path| path.is_file()).collect();
        if found.is_empty() {
            refuse!("{} holds no run and no file; name a run's folder, or replays", shown(path));
        }
        found.sort();
        files.extend(found);
    }
    Ok(files)
}
