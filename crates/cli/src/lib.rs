//! The command line: argument parsing, wiring and the terminal game. The program runs it, and so does the Python package.

mod arguments;
mod commands;
mod console;
mod output;
mod signals;
mod terminal;

use std::error::Error as _;
use std::ffi::OsString;

use arena2048_core::text::printable;
use arena2048_core::{Error, ErrorKind, Result};
use clap::error::{ContextKind, ErrorKind as Misuse};
use clap::{CommandFactory, Parser};

/// A 2048 solver and benchmarking workbench: seeded tournaments, honest statistics, and the same
/// numbers on any machine.
#[derive(Parser)]
#[command(name = "arena2048", version, max_term_width = 100)]
#[command(after_help = "Examples:
  arena2048 run
  arena2048 compare \"exec:python3 bot.py\" greedy
  arena2048 analyze \"2 2 0 0/4 0 2 2/2 2 0 0/0 2 0 4\"")]
struct Program {
    #[command(subcommand)]
    command: commands::Command,
    /// Worker threads, which change no result [default: all cores]
    #[arg(long, global = true, value_name = "N", display_order = 100)]
    threads: Option<usize>,
}

/// A board may start with `-` for an empty cell. A space before it keeps it from reading as a flag.
fn as_value(argument: OsString) -> OsString {
    let is_board =
        |text: &&str| text.strip_prefix('-').is_some_and(|rest| rest.starts_with([' ', ',', ';', '\t']));
    argument.to_str().filter(is_board).map(|board| format!(" {board}").into()).unwrap_or(argument)
}

fn parse(arguments: impl IntoIterator<Item = OsString>) -> Result<Program, clap::Error> {
    Program::try_parse_from(["arena2048".into()].into_iter().chain(arguments.into_iter().map(as_value)))
}

/// The flag whose value is wrong, and why. That says it all, without clap's pointer to the help.
fn wrong_value(misuse: &clap::Error) -> Option<(String, Error)> {
    let cause = misuse.source().filter(|_| misuse.kind() == Misuse::ValueValidation)?;
    let flag = misuse.get(ContextKind::InvalidArg)?.to_string().split(' ').next()?.into();
    Some((flag, cause.downcast_ref().cloned().unwrap_or_else(|| Error::input(printable(&cause.to_string())))))
}

/// Runs a command line, given without the program's name, and returns the exit status.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let outcome = match parse(arguments) {
        Ok(program) => program.command.execute(program.threads, Program::command),
        Err(misuse) => {
            Err(wrong_value(&misuse).map_or_else(|| misuse.exit(), |(flag, cause)| cause.at(flag)))
        }
    };
    let Err(error) = outcome else { return 0 };
    if console::reader_has_left() {
        return 0;
    }
    console::tell(format_args!("error: {error}"));
    match error.kind() {
        ErrorKind::Input => 2,
        ErrorKind::Interrupted => signals::EXIT_STATUS,
        _ => 1,
    }
}
