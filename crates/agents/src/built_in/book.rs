//! The `book` agent: a book's move where one fits, and elsewhere that of `champion`.

use std::sync::Arc;

use arena2048_core::text::printable;
use arena2048_core::{Board, Move, Position, Result, Turn, message, refuse, setting};
use arena2048_storage::hash_bytes;
use arena2048_tables::endgame::book::{self, Book, BookSearch};
use arena2048_tables::endgame::{Endgame, Probe};

use crate::built_in::champion;
use crate::built_in::endgame::decide_by_chances;
use crate::built_in_files::built_in_books;
use crate::definition::AgentDef;
use crate::factory::{AgentFactory, PlayContext};
use crate::identity::Asset;
use crate::load::LoadContext;
use crate::options::{FilePath, OptionDef, Optional, Options};
use crate::roles::{Advisor, Decision, NoMove, Player};
use crate::tables::Coverage;

pub const AGENT: AgentDef = AgentDef {
    name: "book",
    about: "plays endgames almost as their tables do, with nothing to build; 4x4 only",
    // Its games change whenever the champion's do.
    revision: champion::AGENT.revision,
    options: &[&BOARDS],
    build,
};

const BOARDS: OptionDef<Optional<FilePath>> = OptionDef {
    key: "boards",
    about: "a file from `book make`; else the built-in books",
    values: Optional(FilePath),
    default: None,
};

/// For a smaller goal than its own, a book is used from this one up. Below it, the champion does as well.
const MIN_SMALLER_GOAL: u64 = 128;

fn build(options: &mut Options, context: &LoadContext) -> Result<AgentFactory> {
    Endgame::check_game(context.rules, context.size)?;
    let (books, asset) = match options.get(&BOARDS) {
        None => (built_in_books(context)?, None),
        Some(path) => {
            let bytes = context.read_asset(&path, book::MAX_BYTES, book::check_start)?.into_owned();
            let asset = Asset { role: BOARDS.key.into(), hash: hash_bytes(&bytes) };
            (
                vec![Arc::new(Book::new(bytes.into()).map_err(|error| error.at(printable(&path)))?)],
                Some(asset),
            )
        }
    };
    if let Some(other) =
        books.iter().map(|book| book.endgame().chances()).find(|&other| other != context.chances)
    {
        refuse!(message!(
            "its values are for a rare chance of {}; make a book with {}",
            other,
            setting("rare_chance").to(context.chances)
        ));
    }

    let fallback = champion::AGENT.load("", context)?;
    let (assets, trained_on) = (fallback.identity.assets.clone(), fallback.identity.trained_on.clone());
    let books: Arc<[Arc<Book>]> = books.into();
    let for_coverage = books.clone();
    let make = move |play: &PlayContext| BookPlayer {
        searches: books.iter().cloned().map(BookSearch::new).collect(),
        fallback: fallback.advisor(play),
    };
    let mut factory = AgentFactory::of_advisor(make.clone()).with_player(make);
    factory.identity.assets = assets.into_iter().chain(asset).collect();
    factory.identity.trained_on = trained_on;
    let endgame_on = Arc::new(move |board: &_| covering_endgame(&for_coverage, board));
    factory.coverage = Some(Coverage { endgame_on, builds: None });
    Ok(factory)
}

fn is_for(book: &Book, board: &Position) -> bool {
    book.endgame_on(board).is_some_and(|endgame| {
        // Equal large tiles are about to merge, which a book knows nothing of.
        let mut large: Vec<u64> = board.tiles().filter(|&tile| tile >= endgame.goal().tile()).collect();
        large.sort_unstable();
        large.is_sorted_by(|a, b| a < b)
            && endgame.goal().tile() >= MIN_SMALLER_GOAL.min(book.endgame().goal().tile())
    })
}

fn covering_endgame(books: &[Arc<Book>], board: &Position) -> Result<Endgame> {
    if let Some(endgame) =
        books.iter().find(|book| is_for(book, board)).and_then(|book| book.endgame_on(board))
    {
        return Ok(endgame.into_owned());
    }
    let formations: Vec<String> = books.iter().map(|book| book.endgame().formation().name()).collect();
    refuse!("no book fits {board}; its largest tiles must all differ, and lie as {}", formations.join(" or "))
}

struct BookPlayer {
    searches: Vec<BookSearch>,
    fallback: Box<dyn Advisor>,
}

impl BookPlayer {
    fn search_for(&mut self, board: &Position) -> Option<&mut BookSearch> {
        self.searches.iter_mut().find(|search| is_for(search.book(), board))
    }
}

impl Advisor for BookPlayer {
    fn decide(&mut self, turn: &mut Turn) -> Result<Decision> {
        let board = *turn.board();
        let Some(search) = self.search_for(&board) else {
            return decide_by_chances(None, turn, &mut *self.fallback);
        };
        let (values, unit) = (search.move_values(&board), search.unit_on(&board));
        Ok(Decision { unit, ..decide_by_chances(values, turn, &mut *self.fallback)? })
    }

    fn decide_move(&mut self, turn: &mut Turn) -> Result<Move> {
        let choice = self.search_for(turn.board()).and_then(|search| search.choose(turn.board()));
        choice.map_or_else(|| self.fallback.decide_move(turn), Ok)
    }
}

impl Player for BookPlayer {
    fn choose_all(&mut self, turns: &mut [&mut Turn], moves: &mut Vec<Move>) -> Result<(), NoMove> {
        for turn in turns {
            moves.push(self.decide_move(turn).map_err(NoMove::Aborted)?);
        }
        Ok(())
    }
}
