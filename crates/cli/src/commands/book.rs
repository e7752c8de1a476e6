use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use arena2048_core::text::{bytes, counted, grouped, quoted};
use arena2048_core::{Error, Position, Result, Rules, Setup, refuse};
use arena2048_formats::read_start_boards;
use arena2048_kernels::{News, Work};
use arena2048_report::TextTable;
use arena2048_runner::Harness;
use arena2048_stats::Moments;
use arena2048_storage::{check_writable, read_limited, read_start, shown, unreadable, write_atomically};
use arena2048_tables::endgame::book::{self, Book, Trial};
use arena2048_tables::endgame::{Endgame, Formation, Goal, Place, Probe, Table};
use arena2048_tables::{BuildContext, Cache};
use bytesize::ByteSize;
use clap::{Args, Subcommand};
use serde_json::json;

use crate::arguments::{ChanceFlag, count};
use crate::output::FormatFlag;

const MAX_STARTS: usize = 1_000_000;
const MAX_GAMES: u64 = 10_000_000;

/// Make a book, the small part of an endgame table that good play comes to, or check one against its table
#[derive(Subcommand)]
#[command(after_help = "Examples:
  arena2048 book make --formation block --goal 256 --size 1MB --out block.book
  arena2048 book check block.book --starts arrivals.txt")]
pub enum BookCommand {
    Make(Make),
    Check(Check),
}

/// Make a book from a table, which is built first if need be
#[derive(Args)]
pub struct Make {
    /// block, row, five, loose-block, t, or masks joined by +
    #[arg(long, value_name = "NAME|MASKS")]
    formation: Formation,
    /// The tile to make
    #[arg(long, value_name = "TILE", value_parser = count)]
    goal: u64,
    /// Where it must be made: anywhere, block, or cells
    #[arg(long, value_name = "NAME|CELLS", default_value = "anywhere")]
    place: Place,
    #[command(flatten)]
    chance: ChanceFlag,
    #[command(flatten)]
    starts: StartsFlag,
    /// The most that the file may take
    #[arg(long, value_name = "BYTES", default_value = "2MB", value_parser = size)]
    size: u64,
    /// The file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    format: FormatFlag,
}

/// Play a book, and sum what its moves give away by its table, which is built first if need be
#[derive(Args)]
pub struct Check {
    /// The book
    file: PathBuf,
    /// Play for a smaller goal than the book's own
    #[arg(long, value_name = "TILE", value_parser = count)]
    goal: Option<u64>,
    #[command(flatten)]
    starts: StartsFlag,
    /// The number of games
    #[arg(long, value_name = "N", default_value = "1000", value_parser = count)]
    games: u64,
    /// The seed of their spawns [default: 42]
    #[arg(long, value_name = "N", value_parser = count)]
    seed: Option<u64>,
    #[command(flatten)]
    format: FormatFlag,
}

#[derive(Args)]
struct StartsFlag {
    /// A file of the boards that play starts from; those that do not fit are left out [default: the formation and two 2s]
    #[arg(long, value_name = "FILE")]
    starts: Option<PathBuf>,
}

fn size(text: &str) -> Result<u64> {
    let Ok(ByteSize(size)) = text.parse() else {
        refuse!("{} is no size; write one such as 2MB", quoted(text))
    };
    book::check_size(size).map(|()| size)
}

impl BookCommand {
    pub fn execute(self, harness: &Harness) -> Result<()> {
        match self {
            Self::Make(command) => command.execute(&harness.work()),
            Self::Check(command) => command.execute(&harness.work()),
        }
    }
}

impl Make {
    fn execute(self, work: &Work) -> Result<()> {
        let chances = self.chance.rare_chance.unwrap_or_default();
        let endgame = Endgame::new(&self.formation, Goal::new(self.goal)?, self.place, chances)?;
        check_writable(&self.out)?;
        if self.out.exists() && book::check_start(&read_start(&self.out)?).is_err() {
            refuse!("{} exists and is no book; choose another --out", shown(&self.out));
        }
        let starts = self.starts.read(&endgame, work)?;
        let table = table_for(&endgame, work)?;
        let book = work.in_pool(|| book::make(&table, &starts, self.size, work))?;
        write_atomically(&self.out, |output| output.write_all(book.bytes()))?;

        let (boards, size) = (book.boards(), book.bytes().len() as u64);
        let result = json!({ "file": self.out.to_string_lossy(), "boards": boards, "bytes": size, "starts": starts.len() });
        self.format.print(&result, || {
            format!(
                "{} has {} of {endgame}, in {}\n",
                shown(&self.out),
                counted(boards, "board"),
                bytes(size)
            )
        })
    }
}

impl Check {
    fn execute(self, work: &Work) -> Result<()> {
        if !(2..=MAX_GAMES).contains(&self.games) {
            refuse!("--games must be from 2 to {}", grouped(MAX_GAMES));
        }
        let content = read_limited(&self.file, book::MAX_BYTES, book::check_start)?;
        let book = Arc::new(Book::new(content.into()).map_err(|error| error.at(shown(&self.file)))?);
        let own = book.endgame();
        let goal = self.goal.map_or(Ok(own.goal()), Goal::new)?;
        if goal > own.goal() {
            refuse!("the book is for {own}; give --goal a tile that is no larger");
        }
        let endgame = Endgame::new(own.formation(), goal, own.place(), own.chances())?;
        let starts = self.starts.read(&endgame, work)?;
        let table = table_for(&endgame, work)?;
        let seed = self.seed.unwrap_or(Setup::default().seed());
        let trials =
            work.in_pool(|| book::play_trials(&book, &table, &starts, self.games, seed, &work.stop))?;

        let moments = |figure: fn(&Trial) -> f64| {
            let mut moments = Moments::default();
            trials.iter().for_each(|trial| moments.add(figure(trial)));
            moments
        };
        let (chance, loss) = (moments(|trial| trial.chance).mean(), moments(|trial| trial.loss));
        let known = moments(|trial| trial.known_moves as f64).mean()
            / moments(|trial| trial.moves as f64).mean().max(f64::MIN_POSITIVE);
        let [low, high] = loss.interval().unwrap_or_default().map(|end| end.max(0.0));
        let result = json!({
            "boards": book.boards(), "bytes": book.bytes().len(), "games": self.games, "table_chance": chance,
            "loss": loss.mean(), "loss_ci95": [low, high], "share_in_book": known,
        });
        self.format.print(&result, || {
            let percent = |share: f64| format!("{:.2}%", 100.0 * share);
            let mut table = TextTable::new(1, [endgame.to_string(), counted(self.games, "game")]);
            table.add(["the table's chance".into(), percent(chance)]);
            table.add(["the book's chance".into(), percent(chance - loss.mean())]);
            table.add([
                "its loss, with 95% interval".into(),
                format!("{} ({} to {})", percent(loss.mean()), percent(low), percent(high)),
            ]);
            table.add(["moves that were in the book".into(), percent(known)]);
            table.text()
        })
    }
}

impl StartsFlag {
    /// The boards that fit.
    fn read(&self, endgame: &Endgame, work: &Work) -> Result<Vec<Position>> {
        let Some(path) = &self.starts else { return Ok(book::plain_starts(endgame)) };
        let boards = read_boards(path)?;
        let fitting: Vec<Position> =
            boards.iter().copied().filter(|board| endgame.check_fit(board).is_ok()).collect();
        if fitting.is_empty() {
            let cause = boards
                .first()
                .map_or(Err(Error::input("there is no board")), |first| endgame.check_fit(first));
            cause.map_err(|error| error.at(format!("no board of {} fits", shown(path))))?;
        }
        if fitting.len() < boards.len() {
            let notice = format!(
                "{} of {} fit, and the others are left out",
                grouped(fitting.len()),
                counted(boards.len(), "board")
            );
            work.report(News::Notice(&notice));
        }
        Ok(fitting)
    }
}

fn read_boards(path: &Path) -> Result<Vec<Position>> {
    let file = File::open(path).map_err(|error| unreadable(path, error))?;
    let boards: Result<Vec<Position>> =
        read_start_boards(file, Rules::Doubling).take(MAX_STARTS + 1).collect();
    match boards.map_err(|error| error.at(shown(path)))? {
        boards if boards.len() > MAX_STARTS => {
            refuse!("{} is over the limit of {} boards", shown(path), grouped(MAX_STARTS))
        }
        boards => Ok(boards),
    }
}

/// It is checked from end to end, so that no damage gets into a book or a figure.
fn table_for(endgame: &Endgame, work: &Work) -> Result<Arc<Table>> {
    Cache::of_user()?.check_or_build(endgame, &BuildContext::within(u64::MAX, work)).map(Arc::new)
}
