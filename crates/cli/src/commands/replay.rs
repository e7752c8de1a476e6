use std::path::{Path, PathBuf};

use arena2048_core::text::{as_text, counted};
use arena2048_core::{Board, Position, Result, Rules, Setup, Size, refuse};
use arena2048_formats::{MAX_GAME_FILE_BYTES, ReadReplay, read_replay};
use arena2048_runner::store::StoredRun;
use arena2048_runner::{Harness, analysis};
use arena2048_session::Mistake;
use arena2048_storage::{read_limited, shown};
use clap::Args;
use serde::Serialize;

use crate::arguments::count;
use crate::formats::FormatFlag;

/// Check and show a saved game, a game of a stored run, or a replay of 2048verse or 2048next
#[derive(Args)]
#[command(after_help = "Examples:
  arena2048 replay game.json
  arena2048 replay record.vrs --review
  arena2048 replay runs/first --player greedy --game 7 --review expectimax:depth=3")]
pub struct Replay {
    /// A saved game, a replay of 2048verse or 2048next, or a run's folder
    #[arg(value_name = "FILE|DIR", required_unless_present = "review")]
    source: Option<PathBuf>,
    /// In a run: the agent's label
    #[arg(long, value_name = "LABEL")]
    player: Option<String>,
    /// In a run: the game's index [default: the first]
    #[arg(long, value_name = "K", value_parser = count)]
    game: Option<u64>,
    /// Show the board after this many moves, in place of the last
    #[arg(long, value_name = "N", value_parser = count)]
    at: Option<u64>,
    /// List the costliest moves, as judged by this agent or by that of `analyze`
    #[arg(long, value_name = "AGENT")]
    review: Option<Option<String>>,
    /// How many of them to list
    #[arg(long, value_name = "N", default_value = "10")]
    top: usize,
    #[command(flatten)]
    format: FormatFlag,
}

#[derive(Serialize)]
struct Shown {
    #[serde(with = "as_text")]
    rules: Rules,
    #[serde(with = "as_text")]
    size: Size,
    score: u64,
    moves: u64,
    max_tile: u64,
    board: Position,
    #[serde(skip_serializing_if = "Option::is_none")]
    mistakes: Option<Vec<Mistake>>,
}

impl Replay {
    pub fn execute(mut self, harness: &Harness) -> Result<()> {
        // In `replay --review FILE`, the flag has taken the file for its agent.
        let source = self.source.take().or_else(|| self.review.as_mut()?.take().map(PathBuf::from));
        let Some(source) = source else {
            refuse!("there is nothing to review; name a file or a run's folder")
        };
        let ReadReplay { replay, fault } =
            if source.is_dir() { self.read_from_run(&source, harness)? } else { self.read_file(&source)? };
        let total = replay.moves() as u64;
        let moves = self.at.unwrap_or(total);
        let Some(frame) = replay.frames().nth(moves.try_into().unwrap_or(usize::MAX)) else {
            refuse!("the game has {}; lower --at", counted(total, "move"));
        };
        let board = frame.board;
        let mut text = format!("{} after {}\n", board.grid_with_score(frame.score), counted(moves, "move"));
        let mut mistakes = None;
        if let Some(agent) = &self.review {
            let analyzer = analysis::analyzer(agent.as_deref(), Setup::default().seed(), harness);
            let review = analysis::review(&replay, &analyzer, harness, self.top)?;
            text += &format!("\n{}", arena2048_report::review(&review, analyzer.agent_for(&board)));
            mistakes = Some(review.mistakes());
        }
        let result = Shown {
            rules: board.rules(),
            size: board.size(),
            score: frame.score,
            moves,
            max_tile: board.max_tile(),
            board,
            mistakes,
        };
        self.format.print(&result, || text)?;
        match fault {
            Some(fault) => Err(fault.at(shown(&source)).advise("the game is shown up to there")),
            None => Ok(()),
        }
    }

    fn read_from_run(&self, folder: &Path, harness: &Harness) -> Result<ReadReplay> {
        let run = StoredRun::open(folder)?;
        let plan = &run.manifest.plan;
        let agent = run.agent(self.player.as_deref()).map_err(|error| error.advise("use --player LABEL"))?;
        let line = run.game_with_actions(agent, self.game.unwrap_or(plan.first_game), harness)?;
        Ok(arena2048_formats::Replay::of_actions(&plan.setup, line.game, &line.actions.unwrap_or_default()))
    }

    fn read_file(&self, path: &Path) -> Result<ReadReplay> {
        let bytes = read_limited(path, MAX_GAME_FILE_BYTES, |_| Ok(()))?;
        if self.player.is_some() || self.game.is_some() {
            refuse!("{} holds one game; --player and --game are for a run's folder", shown(path));
        }
        read_replay(&bytes).map_err(|error| error.at(shown(path)))
    }
}
