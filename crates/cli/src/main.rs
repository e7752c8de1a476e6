//! The `arena2048` program: argument parsing and wiring.

mod arguments;
mod commands;
mod console;
mod formats;
mod signals;

use std::ffi::OsString;
use std::process::ExitCode;

use arena2048_core::ErrorKind;
use arena2048_core::text::printable;
use arena2048_kernels::process::ExitWhenOutOfMemory;
use clap::error::{ContextKind, ErrorKind as Misuse};
use clap::{CommandFactory, Parser};

#[global_allocator]
static ALLOCATOR: ExitWhenOutOfMemory = ExitWhenOutOfMemory;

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

fn main() -> ExitCode {
    let outcome = match Program::try_parse_from(std::env::args_os().map(as_value)) {
        Ok(program) => program.command.execute(program.threads, Program::command),
        // One line says it all, without clap's pointer to the help.
        Err(misuse) if misuse.kind() == Misuse::ValueValidation => {
            let flag = misuse.get(ContextKind::InvalidArg).map(ToString::to_string).unwrap_or_default();
            let cause = std::error::Error::source(&misuse).map(ToString::to_string).unwrap_or_default();
            Err(arena2048_core::Error::input(printable(&cause))
                .at(flag.split(' ').next().unwrap_or_default()))
        }
        Err(misuse) => misuse.exit(),
    };
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    if console::reader_has_left() {
        return ExitCode::SUCCESS;
    }
    console::tell(format_args!("error: {error}"));
    ExitCode::from(match error.kind() {
        ErrorKind::Input => 2,
        ErrorKind::Interrupted => signals::EXIT_STATUS,
        _ => 1,
    })
}
