//! The commands that read boards.

use std::fs::File;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use arena2048_agents::Analysis;
use arena2048_core::notation::Notation;
use arena2048_core::{Position, Result, Rules, refuse};
use arena2048_formats::paste::read_all;
use arena2048_formats::{Seed, read_boards};
use arena2048_runner::Harness;
use arena2048_runner::analysis::{analyze_all, analyzer};
use arena2048_storage::{shown, unreadable};
use clap::Args;

use crate::arguments::{BotFlags, ChanceFlag, seed};
use crate::console;
use crate::output::{Format, FormatFlag};

type Boards = Box<dyn Iterator<Item = Result<Position>> + Send>;

/// Show what to play on a board, and how close the other moves are
#[derive(Args)]
#[command(after_help = "Examples:
  arena2048 analyze \"2 2 0 0/4 0 2 2/2 2 0 0/0 2 0 4\"
  arena2048 analyze \"[[2,2,0],[4,0,2],[0,0,8]]\" --agent expectimax:depth=5
  arena2048 analyze --file boards.txt --format json")]
pub struct Analyze {
    /// Boards, written in any usual way [default: read stdin]
    #[arg(value_name = "BOARD")]
    boards: Vec<String>,
    /// Read boards from this file; - is stdin
    #[arg(long)]
    file: Option<PathBuf>,
    /// The agent to ask [default: the champion, or perfect play on up to 8 cells]
    #[arg(long)]
    agent: Option<String>,
    /// values, exponents, hex, bitboard, grid or game-state
    #[arg(long, value_name = "NAME", default_value = "values")]
    notation: Notation,
    /// The rules
    #[arg(long, value_name = "2048|6561", default_value = "2048")]
    rules: Rules,
    /// The seed of an agent that uses randomness [default: 42]
    #[arg(long, value_name = "N|random", value_parser = seed)]
    seed: Option<Seed>,
    #[command(flatten)]
    chance: ChanceFlag,
    #[command(flatten)]
    bot: BotFlags,
    #[command(flatten)]
    format: FormatFlag,
}

impl Analyze {
    pub fn execute(self, mut harness: Harness) -> Result<()> {
        self.bot.limits().apply(&mut harness, None)?;
        let mut boards = from_arguments(&self.boards, self.notation, self.rules)?;
        if self.file.is_none() && self.boards.is_empty() && io::stdin().is_terminal() {
            console::tell(
                "Type or paste boards. A blank line ends one of several lines, and Ctrl-D ends all.",
            );
        }
        let stdin = self.boards.is_empty().then_some(Path::new("-"));
        let is_stream = self.file.is_some() || self.boards.is_empty() || self.boards == ["-"];
        if let Some(path) = self.file.as_deref().or(stdin) {
            boards = Box::new(boards.chain(from_file(path, self.notation, self.rules)?));
        }
        let analyzer = analyzer(
            self.agent.as_deref(),
            Seed::resolve(self.seed, None),
            self.chance.rare_chance.unwrap_or_default(),
            &harness,
        );
        let render = |analysis: Analysis| match (&analysis.reason, self.format.format) {
            (Some(reason), _) if !is_stream => Err(reason.clone()),
            (_, Format::Json) => Ok(console::json(&analysis)),
            (_, Format::Table) => {
                Ok(arena2048_report::analysis(&analysis, analyzer.agent_for(&analysis.board)) + "\n")
            }
        };
        analyze_all(&analyzer, &harness, boards, render, |texts| console::print(&texts.concat()))
    }
}

/// Translate a board from one notation to another
#[derive(Args)]
#[command(after_help = "Examples:
  arena2048 convert \"2 2 0 0/4 0 2 2/2 2 0 0/0 2 0 4\" --to grid
  arena2048 convert 0x2010001111020011 --from bitboard --to values")]
pub struct Convert {
    /// The board; - reads boards from stdin
    #[arg(required = true)]
    board: Vec<String>,
    /// values, exponents, hex, bitboard, grid or game-state
    #[arg(long, visible_alias = "notation", value_name = "NAME", default_value = "values")]
    from: Notation,
    /// The notation to write
    #[arg(long, value_name = "NAME", default_value = "values")]
    to: Notation,
    /// The rules
    #[arg(long, value_name = "2048|6561", default_value = "2048")]
    rules: Rules,
    #[command(flatten)]
    format: FormatFlag,
}

impl Convert {
    pub fn execute(self) -> Result<()> {
        from_arguments(&self.board, self.from, self.rules)?.try_for_each(|board| {
            let board = board?;
            let text = self.to.write(&board)?;
            self.format.print(
                &serde_json::json!({ "board": board, "notation": self.to.name(), "text": text }),
                || format!("{text}\n"),
            )
        })
    }
}

fn from_arguments(arguments: &[String], notation: Notation, rules: Rules) -> Result<Boards> {
    if arguments == ["-"] {
        return from_file(Path::new("-"), notation, rules);
    }
    let is_one_cell =
        |argument: &String| argument.len() < 8 && argument.bytes().all(|byte| byte.is_ascii_digit());
    if arguments.len() > 1 && notation == Notation::Values && arguments.iter().any(is_one_cell) {
        // The shell has split a board that was typed without quotes.
        return from_arguments(&[arguments.join(" ")], notation, rules);
    }
    let mut boards = Vec::new();
    for (argument, number) in arguments.iter().zip(1..) {
        match read_all(argument, notation, rules) {
            Ok(read) => boards.extend(read),
            Err(_) if Path::new(argument).is_file() => {
                refuse!("{} is a file; read it with `analyze --file`", shown(argument.as_ref()))
            }
            Err(error) if arguments.len() > 1 => return Err(error.at(format!("argument {number}"))),
            Err(error) => return Err(error),
        }
    }
    Ok(Box::new(boards.into_iter().map(Ok)))
}

fn from_file(path: &Path, notation: Notation, rules: Rules) -> Result<Boards> {
    let (input, name): (Box<dyn io::Read + Send>, String) = match path.to_str() {
        Some("-") => (Box::new(io::stdin()), "stdin".into()),
        _ => (Box::new(File::open(path).map_err(|error| unreadable(path, error))?), shown(path)),
    };
    Ok(Box::new(read_boards(input, notation, rules).map(move |board| board.map_err(|error| error.at(&name)))))
}
