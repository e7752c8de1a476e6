//! The data that agents have built in. A browser fetches each file only when it is needed, so that the page starts quickly.

use std::borrow::Cow;
use std::sync::Arc;

use arena2048_core::{Error, Result};
use arena2048_tables::endgame::book::Book;

use crate::load::{AssetSource, IN_BROWSER, LoadContext};

const NETWORK: &str = "champion.weights";

/// The names of the files that the agent with this text plays from, unless its options name others. In a
/// browser, they are the keys of their bytes in [`LoadContext::assets`].
pub fn built_in_files(agent: &str) -> Vec<&'static str> {
    match agent.split(':').next() {
        Some("champion" | "endgame" | "ntuple") => vec![NETWORK],
        Some("book") => [NETWORK].into_iter().chain(arena2048_books::NAMES).collect(),
        _ => Vec::new(),
    }
}

pub(crate) fn built_in_network(context: &LoadContext) -> Result<&[u8]> {
    if IN_BROWSER { fetched(NETWORK, context) } else { Ok(arena2048_ntuple::BUILT_IN) }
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
