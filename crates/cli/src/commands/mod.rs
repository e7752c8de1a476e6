//! The subcommands, one family a file.

mod analyze;
mod book;
mod cache;
mod check_bot;
mod compare;
mod listings;
mod play;
mod plot;
mod positions;
mod replay;
mod review;
mod run;
mod solve;
mod stored;
mod train;
mod tune;

use arena2048_core::Result;
use arena2048_runner::Harness;
use clap::Subcommand;

use crate::{console, signals};

#[derive(Subcommand)]
pub enum Command {
    Run(run::Run),
    Compare(compare::Compare),
    Tune(tune::Tune),
    Positions(positions::Positions),
    Review(review::Review),
    Agents(listings::Agents),
    CheckBot(check_bot::CheckBot),
    Summary(stored::Summary),
    Verify(stored::Verify),
    Merge(stored::Merge),
    Report(stored::Report),
    Analyze(analyze::Analyze),
    Convert(analyze::Convert),
    Train(train::Train),
    Plot(plot::Plot),
    Solve(solve::Solve),
    #[command(subcommand)]
    Book(book::BookCommand),
    Cache(cache::Cache),
    Play(play::Play),
    Replay(replay::Replay),
    Serve(play::Serve),
    Completions(listings::Completions),
}

impl Command {
    /// `program` describes the whole command line, for the completions.
    pub fn execute(self, threads: Option<usize>, program: fn() -> clap::Command) -> Result<()> {
        let harness = Harness { observer: console::observer(), ..Harness::new(threads)? };
        signals::watch(&harness.context.stop);
        match self {
            Command::Run(command) => command.execute(harness),
            Command::Compare(command) => command.execute(harness),
            Command::Tune(command) => command.execute(harness),
            Command::Positions(command) => command.execute(harness),
            Command::Review(command) => command.execute(&harness),
            Command::Agents(command) => command.execute(),
            Command::CheckBot(command) => command.execute(harness),
            Command::Summary(command) => command.execute(&harness),
            Command::Verify(command) => command.execute(&harness),
            Command::Merge(command) => command.execute(&harness),
            Command::Report(command) => command.execute(&harness),
            Command::Analyze(command) => command.execute(harness),
            Command::Convert(command) => command.execute(),
            Command::Train(command) => command.execute(&harness),
            Command::Plot(command) => command.execute(),
            Command::Solve(command) => command.execute(&harness),
            Command::Book(command) => command.execute(&harness),
            Command::Cache(command) => command.execute(),
            Command::Play(command) => command.execute(&harness),
            Command::Replay(command) => command.execute(&harness),
            Command::Serve(command) => command.execute(&harness),
            Command::Completions(command) => command.execute(program()),
        }
    }
}
