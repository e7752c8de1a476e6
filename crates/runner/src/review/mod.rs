//! Reviews many games at once.

mod reviewer;
mod sources;

use std::fs::File;
use std::path::{Path, PathBuf};

use arena2048_agents::tables::MissingTable;
use arena2048_core::{Board, Position, Result, Rules, message, refuse, setting};
use arena2048_session::review::Summary;
use arena2048_storage::{check_writable, shown, write_atomically};
use serde::{Deserialize, Serialize};

use crate::folder::holds_run;
use crate::harness::{Event, Harness};
use crate::plan::starts::StartBoards;
use crate::store::StoredRun;
pub use reviewer::Reviewer;
use sources::files_in;
pub use sources::{Unreadable, read_game};

/// The mistakes that are listed by default.
pub const LISTED_MISTAKES: usize = 10;
/// A set of start boards needs more.
const MISTAKES_TO_START_FROM: usize = 100;

/// What `review` is asked for. Each field is named as its flag is.
#[derive(Clone, Debug, Deserialize)]
#[allow(missing_docs, reason = "the command's help describes them")]
pub struct ReviewRequest {
    /// A run's folder, or replays and folders of them.
    pub sources: Vec<PathBuf>,
    pub player: Option<String>,
    pub games: Option<u64>,
    pub agent: Option<String>,
    pub top: Option<usize>,
    pub worst: Option<PathBuf>,
}

/// It serializes as the JSON of `arena2048 review`.
#[derive(Clone, Debug, Serialize)]
pub struct Reviewed {
    /// What was found.
    #[serde(flatten)]
    pub summary: Summary,
    /// The files that are left out, wholly or in part.
    pub unreadable: Vec<Unreadable>,
    /// The tables that would have judged further moves.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub missing_tables: Vec<MissingTable>,
}

impl ReviewRequest {
    /// Judges the games, and writes the file of the worst boards if one is asked for.
    pub fn review(&self, harness: &Harness) -> Result<Reviewed> {
        if self.games == Some(0) {
            refuse!(message!("{} must be at least 1", setting("games")));
        }
        if self.top == Some(0) && self.worst.is_some() {
            refuse!(message!("{} leaves no board for {}", setting("top").to(0), setting("worst")));
        }
        self.worst.as_deref().map_or(Ok(()), check_is_free)?;
        let top =
            self.top.unwrap_or(if self.worst.is_some() { MISTAKES_TO_START_FROM } else { LISTED_MISTAKES });
        let mut reviewer = Reviewer::new(self.agent.as_deref(), top, harness);
        let unreadable = self.add_games(&mut reviewer)?;
        let (summary, missing_tables) = reviewer.finish()?;
        if summary.games == 0 {
            refuse!("there is no game to review");
        }
        if let Some(path) = &self.worst {
            write_boards(path, summary.mistakes.iter().map(|mistake| mistake.board).collect(), harness)?;
        }
        Ok(Reviewed { summary, unreadable, missing_tables })
    }

    fn add_games(&self, reviewer: &mut Reviewer) -> Result<Vec<Unreadable>> {
        let most_games = self.games.unwrap_or(u64::MAX);
        match self.sources.iter().find(|source| holds_run(source)) {
            Some(folder) if self.sources.len() > 1 => {
                refuse!("{} is a stored run; review it on its own", shown(folder))
            }
            Some(folder) => {
                let run = StoredRun::open(folder)?;
                let agent = run.agent(self.player.as_deref()).map_err(|error| error.at(setting("player")))?;
                reviewer.add_run(&run, agent, |games, _| games < most_games).map(|()| Vec::new())
            }
            None if self.player.is_some() => {
                let names: Vec<_> = self.sources.iter().take(1).map(|source| shown(source)).collect();
                refuse!(message!(
                    "{} holds no run, and {} is only for one",
                    names.concat(),
                    setting("player")
                ))
            }
            None => {
                let mut files = files_in(&self.sources)?;
                files.truncate(most_games.try_into().unwrap_or(usize::MAX));
                reviewer.add_files(&files)
            }
        }
    }
}

/// Only an earlier list of boards may be replaced. `--worst *.vrs` would else destroy a replay.
fn check_is_free(path: &Path) -> Result<()> {
    check_writable(path)?;
    let holds_boards = |rules| File::open(path).is_ok_and(|file| StartBoards::read(file, rules).is_ok());
    let has_content = path.metadata().is_ok_and(|metadata| metadata.len() > 0);
    if has_content && ![Rules::Doubling, Rules::Tripling].into_iter().any(holds_boards) {
        refuse!(message!(
            "{} exists and is no list of boards; choose another {}",
            shown(path),
            setting("worst")
        ));
    }
    Ok(())
}

/// A set of start boards has one size, so this keeps to the first board's.
fn write_boards(path: &Path, mut boards: Vec<Position>, harness: &Harness) -> Result<()> {
    let all = boards.len();
    let kind = |board: &Position| (board.rules(), board.size());
    let first = boards.first().map(kind);
    boards.retain(|board| Some(kind(board)) == first);
    match first {
        None => {
            harness.report(Event::Notice(&format!("there is no mistake, so {} has no board", shown(path))))
        }
        Some((_, size)) if boards.len() < all => {
            harness.report(Event::Notice(&format!("{} has only the boards of {size}", shown(path))));
        }
        Some(_) => {}
    }
    write_atomically(path, |file| boards.iter().try_for_each(|board| writeln!(file, "{board}")))
}
