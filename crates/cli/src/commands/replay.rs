use std::ops::Range;
use std::path::{Path, PathBuf};

use arena2048_agents::tables::MissingTable;
use arena2048_agents::{Advisors, Analyzer, MoveValues};
use arena2048_core::text::{AsText, counted, grouped, quoted};
use arena2048_core::{Board, Move, Position, Result, Rules, Size, refuse};
use arena2048_formats::{ReadReplay, Seed};
use arena2048_report::ShownMove;
use arena2048_runner::analysis::analyzer;
use arena2048_runner::review::{LISTED_MISTAKES, Reviewer, read_game};
use arena2048_runner::store::StoredRun;
use arena2048_runner::{GameLine, Harness};
use arena2048_search::Unit;
use arena2048_session::review::{Grades, JudgedMove, Stretch};
use arena2048_storage::shown;
use clap::Args;
use serde::Serialize;

use crate::arguments::count;
use crate::output::FormatFlag;

/// Check and show a saved game, a game of a stored run, or a replay of 2048verse or 2048next
#[derive(Args)]
#[command(after_help = "Examples:
  arena2048 replay game.json
  arena2048 replay record.vrs --review
  arena2048 replay record.vrs --review endgame
  arena2048 replay runs/first --player greedy --game 7 --review expectimax:depth=3
  arena2048 replay runs/first --player greedy --game worst --last 20
  arena2048 replay game.json --review --moves 100..150")]
pub struct Replay {
    /// A saved game, a replay of 2048verse or 2048next, or a run's folder
    #[arg(value_name = "FILE|DIR", required_unless_present = "review")]
    source: Option<PathBuf>,
    /// In a run: the agent's label
    #[arg(long, value_name = "LABEL")]
    player: Option<String>,
    /// In a run: the game's index, or the game with the lowest, median or highest score [default: the first]
    #[arg(long, value_name = "K|worst|median|best", value_parser = which_game)]
    game: Option<WhichGame>,
    /// Show the board after this many moves, in place of the last
    #[arg(long, value_name = "N", value_parser = count)]
    at: Option<u64>,
    /// Show the last moves before that board, and review only those
    #[arg(long, value_name = "N", value_parser = count, conflicts_with = "moves")]
    last: Option<u64>,
    /// Show these moves, counted from 1, and review only those; either end may be left out
    #[arg(long, value_name = "FIRST..LAST", value_parser = move_range)]
    moves: Option<Range<u64>>,
    /// Grade the moves and list the costliest, as judged by this agent or else by the default judge
    #[arg(long, value_name = "AGENT")]
    review: Option<Option<String>>,
    /// How many of them to list
    #[arg(long, value_name = "N", default_value_t = LISTED_MISTAKES)]
    top: usize,
    #[command(flatten)]
    format: FormatFlag,
}

#[derive(Clone, Copy)]
enum WhichGame {
    Index(u64),
    Worst,
    Median,
    Best,
}

fn which_game(text: &str) -> Result<WhichGame> {
    match text {
        "worst" => Ok(WhichGame::Worst),
        "median" => Ok(WhichGame::Median),
        "best" => Ok(WhichGame::Best),
        _ => count(text)
            .map(WhichGame::Index)
            .map_err(|error| error.advise("give one, or `worst`, `median` or `best`")),
    }
}

/// The indexes, from 0, of the moves `FIRST..LAST`.
fn move_range(text: &str) -> Result<Range<u64>> {
    let Some((first, last)) = text.split_once("..") else {
        refuse!("{} is no range; write FIRST..LAST", quoted(text))
    };
    let first = if first.is_empty() { 1 } else { count(first)? };
    let last = if last.is_empty() { u64::MAX } else { count(last)? };
    if first == 0 || first > last {
        refuse!("the range {} is empty or starts before move 1", quoted(text));
    }
    Ok(first - 1..last)
}

#[derive(Serialize)]
struct Accuracy {
    percent: f64,
    moves: u64,
    best_moves: u64,
    mean_loss: f64,
}

#[derive(Serialize)]
struct Reviewed {
    mistakes: Vec<JudgedMove>,
    unit: Unit,
    accuracy: Accuracy,
    grades: Grades,
    expected_score: Option<f64>,
    lost_to_mistakes: f64,
    luck: Option<f64>,
    findings: Vec<String>,
    judges: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    stretches: Vec<Stretch>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    missing_tables: Vec<MissingTable>,
}

#[derive(Serialize)]
struct Shown {
    #[serde(with = "AsText")]
    rules: Rules,
    #[serde(with = "AsText")]
    size: Size,
    score: u64,
    moves: u64,
    max_tile: u64,
    board: Position,
    #[serde(skip_serializing_if = "Option::is_none")]
    game: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    last: Option<Vec<ShownMove>>,
    #[serde(flatten)]
    review: Option<Reviewed>,
}

impl Replay {
    pub fn execute(mut self, harness: &Harness) -> Result<()> {
        // In `replay --review FILE`, the flag has taken the file for its agent.
        let source = self.source.take().or_else(|| self.review.as_mut()?.take().map(PathBuf::from));
        let Some(source) = source else {
            refuse!("there is nothing to review; name a file or a run's folder")
        };
        let (ReadReplay { replay, fault }, line) = if source.is_dir() {
            self.read_from_run(&source, harness)?
        } else {
            (self.read_file(&source)?, None)
        };
        let game = line.as_ref().map(|line| line.game);
        let total = replay.moves() as u64;
        let moves = self.at.unwrap_or(total);
        let Some(frame) = replay.frames().nth(moves.try_into().unwrap_or(usize::MAX)) else {
            refuse!("the game has {}; lower --at", counted(total, "move"));
        };
        let board = frame.board;
        let range = self.chosen_moves(moves, total)?;
        let mut last = range.clone().map(|range| moves_in(&replay, range));
        if let (Some(last), Some(line)) = (&mut last, &line) {
            let judge = self.review.as_ref().and_then(Option::as_deref);
            add_values(
                last,
                &line.values,
                &analyzer(judge, Seed::resolve(None, None), replay.chances(), harness),
                harness,
            )?;
        }
        let after_last = range.as_ref().and_then(|range| replay.frames().nth(range.end));
        let range = range.unwrap_or(0..replay.moves());
        let reviewed = self.review.as_ref().map(|agent| {
            review(
                replay,
                range,
                agent.as_deref(),
                self.top,
                last.as_deref_mut().unwrap_or_default(),
                harness,
            )
        });
        let (reviewed, review_text) = reviewed.transpose()?.unzip();
        let heading = game.map(|game| format!("Game {game}"));
        let mut text = match last.as_ref().zip(after_last) {
            Some((last, after)) => {
                let game = heading.map_or(String::new(), |heading| heading + ". ");
                let listed = arena2048_report::moves(last, &after.board);
                format!(
                    "{game}The score is {} after {}\n{listed}",
                    grouped(frame.score),
                    counted(moves, "move")
                )
            }
            None => {
                let game = heading.map_or(String::new(), |heading| heading + "\n\n");
                format!("{game}{} after {}\n", board.grid_with_score(frame.score), counted(moves, "move"))
            }
        };
        text.extend(review_text.map(|review| format!("\n{review}")));
        let result = Shown {
            rules: board.rules(),
            size: board.size(),
            score: frame.score,
            moves,
            max_tile: board.max_tile(),
            board,
            game,
            last,
            review: reviewed,
        };
        self.format.print(&result, || text)?;
        match fault {
            Some(fault) => Err(fault.at(shown(&source)).advise("the game is shown up to there")),
            None => Ok(()),
        }
    }

    /// The indexes of the moves to list, if the board after `shown` of `total` moves is shown.
    fn chosen_moves(&self, shown: u64, total: u64) -> Result<Option<Range<usize>>> {
        if self.moves.as_ref().is_some_and(|moves| moves.start >= total) {
            refuse!("the game has {}; lower --moves", counted(total, "move"));
        }
        let range = self.moves.clone().or(self.last.map(|last| shown.saturating_sub(last)..shown));
        Ok(range.map(|range| range.start as usize..range.end.min(total) as usize))
    }

    /// A game of a stored run, and its line.
    fn read_from_run(&self, folder: &Path, harness: &Harness) -> Result<(ReadReplay, Option<GameLine>)> {
        let run = StoredRun::open(folder)?;
        let plan = &run.manifest.plan;
        let agent = run.agent(self.player.as_deref()).map_err(|error| error.advise("use --player LABEL"))?;
        let by_score = |rank: usize| run.worst_median_and_best(agent, None).map(|games| games[rank].clone());
        let line = match self.game {
            None => run.game(agent, plan.first_game, None),
            Some(WhichGame::Index(index)) => run.game(agent, index, None),
            Some(WhichGame::Worst) => by_score(0),
            Some(WhichGame::Median) => by_score(1),
            Some(WhichGame::Best) => by_score(2),
        };
        let line = run.with_actions(agent, line?, harness)?;
        let actions = line.actions.as_deref().unwrap_or_default();
        Ok((arena2048_formats::Replay::of_actions(&plan.setup_of(line.game), line.game, actions), Some(line)))
    }

    fn read_file(&self, path: &Path) -> Result<ReadReplay> {
        if path.exists() && (self.player.is_some() || self.game.is_some()) {
            refuse!("{} holds one game; --player and --game are for a run's folder", shown(path));
        }
        read_game(path)
    }
}

/// Gives the moves for which a bot gave values both those and the judge's.
fn add_values(
    moves: &mut [ShownMove],
    own: &[MoveValues],
    judge: &Analyzer,
    harness: &Harness,
) -> Result<()> {
    let mut advisors = Advisors::new(&harness.context);
    for shown in moves {
        shown.values = own.get(shown.number as usize - 1).copied().filter(|values| *values != [None; 4]);
        if shown.values.is_some() {
            let analysis = judge.analyze_or_explain(&shown.board, &mut advisors)?;
            shown.judge_values = Some(Move::ALL.map(|direction| analysis.value(direction)));
        }
    }
    Ok(())
}

/// Reviews the moves with these indexes, as JSON and as text. It adds its verdicts to those that are shown.
fn review(
    replay: arena2048_formats::Replay,
    moves: Range<usize>,
    agent: Option<&str>,
    max_listed: usize,
    shown: &mut [ShownMove],
    harness: &Harness,
) -> Result<(Reviewed, String)> {
    let mut stretches = Vec::new();
    let first_number = moves.start as u64 + 1;
    let mut reviewer = Reviewer::new(agent, max_listed, harness);
    reviewer.total_moves = Some(moves.len() as u64);
    reviewer.on_move = Box::new(|judged| {
        Stretch::add_to(&mut stretches, &judged);
        if let Some(shown) = shown.get_mut((judged.number - first_number) as usize) {
            shown.verdict = Some(judged.verdict);
        }
    });
    reviewer.add(None, replay, moves)?;
    let (summary, missing_tables) = reviewer.finish()?;

    let text = arena2048_report::review_of_game(&summary, &stretches, agent.unwrap_or("the judge"))
        + &arena2048_report::missing_tables(&missing_tables);
    let reviewed = Reviewed {
        mistakes: summary.mistakes,
        unit: summary.unit,
        accuracy: Accuracy {
            percent: summary.accuracy,
            moves: summary.moves,
            best_moves: summary.grades.best,
            mean_loss: summary.mean_loss,
        },
        grades: summary.grades,
        expected_score: summary.expected_score,
        lost_to_mistakes: summary.lost_to_mistakes,
        luck: summary.luck,
        findings: summary.findings,
        judges: summary.judges,
        stretches,
        missing_tables,
    };
    Ok((reviewed, text))
}

fn moves_in(replay: &arena2048_formats::Replay, range: Range<usize>) -> Vec<ShownMove> {
    let frames = replay.frames().zip(1..).skip(range.start).take(range.len());
    frames
        .filter_map(|(frame, number)| {
            Some(ShownMove {
                number,
                board: frame.board,
                score: frame.score,
                played: frame.played?,
                verdict: None,
                values: None,
                judge_values: None,
            })
        })
        .collect()
}
