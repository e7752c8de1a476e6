//! The data that agents have built in. A browser fetches each file only when it is needed, so that the page starts quickly.

use std::borrow::Cow;
use std::sync::Arc;

use arena2048_core::{Error, Result};
use arena2048_tables::endgame::book::Book;

use crate::load::{AssetSource, IN_BROWSER, LoadContext};

/// A network that is built in.
pub(crate) struct NetworkFile {
    pub name: &'static str,
    /// A browser's engine leaves them out.
    bytes: &'static [u8],
}

/// It plays whole games alone.
pub(crate) static SNAKE_NETWORK: NetworkFile =
    NetworkFile { name: "snake.weights", bytes: if IN_BROWSER { &[] } else { arena2048_ntuple::BUILT_IN } };
/// It leaves the hardest stages to the books.
pub(crate) static BLOCK_NETWORK: NetworkFile = NetworkFile {
    name: "block.weights",
    bytes: if IN_BROWSER { &[] } else { include_bytes!("built_in/champion/block.weights") },
};

/// The names of the files that the agent with this text plays from, unless its options name others. In a
/// browser, they are the keys of their bytes in [`LoadContext::assets`].
pub fn built_in_files(agent: &str) -> Vec<&'static str> {
    match agent.split(':').next() {
        Some("ntuple") => vec![SNAKE_NETWORK.name],
        Some("champion" | "endgame" | "book") => {
            [BLOCK_NETWORK.name, SNAKE_NETWORK.name].into_iter().chain(arena2048_books::NAMES).collect()
        }
        _ => Vec::new(),
    }
}

impl NetworkFile {
    pub fn read<'a>(&self, context: &'a LoadContext) -> Result<&'a [u8]> {
        if IN_BROWSER { fetched(self.name, context) } else { Ok(self.bytes) }
    }
}

/// In the order in which they are tried on a board.
pub(crate) fn built_in_books(context: &LoadContext) -> Result<Vec<Arc<Book>>> {
    let open = |(index, name)| match IN_BROWSER {
        true => Book::new(fetched(name, context)?.to_vec().into()),
        false => Book::trusted(Cow::Borrowed(arena2048_books::FILES[index])),
    };
    arena2048_books::NAMES.into_iter().enumerate().map(|book| open(book).map(Arc::new)).collect()
}

fn fetched<'a>(name: &str, context: &'a LoadContext) -> Result<&'a [u8]> {
    match context.assets.get(name) {
        Some(AssetSource::Bytes(bytes)) => Ok(bytes),
        _ => Err(Error::failed(format!("{name} has not been fetched"))),
    }
}
