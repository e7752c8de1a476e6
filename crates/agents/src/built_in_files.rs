//! The data that agents have built in. A browser fetches each file only when it is needed, so that the page starts quickly.

use std::borrow::Cow;
use std::sync::Arc;

use arena2048_core::{Error, Result, Rules, Variant};
use arena2048_tables::endgame::book::Book;

use crate::load::{AssetSource, IN_BROWSER, LoadContext};

/// A network that is built in. `results/champion.md` and `results/other-boards.md` say how each is made.
pub(crate) struct NetworkFile {
    pub name: &'static str,
    /// A browser's engine leaves them out.
    bytes: &'static [u8],
    /// For one that has learned survival and plays alone: the points that its games then end with, for each
    /// bucket of its calibration, one a line.
    pub final_points: &'static str,
    /// What the thresholds of the champion's levels are multiplied by, so that a move takes as long as on 4x4.
    pub threshold_factor: f32,
    /// For one that has learned the points that it makes alone: the share that level 2 makes more, for each of those
    /// points. The longer a game has to go, the more a search gains.
    pub gain_per_point: f64,
}

/// The network in the file of this name.
macro_rules! network {
    ($name:literal) => {
        NetworkFile::new($name, include_bytes!(concat!("networks/", $name)))
    };
}

/// It plays whole games alone.
pub(crate) static SNAKE_NETWORK: NetworkFile = NetworkFile {
    final_points: arena2048_ntuple::BUILT_IN_POINTS,
    ..NetworkFile::new("snake.weights", arena2048_ntuple::BUILT_IN)
};
/// It leaves the hardest stages to the books.
pub(crate) static BLOCK_NETWORK: NetworkFile = network!("block.weights");
static FOR_2X4: NetworkFile =
    NetworkFile { threshold_factor: 1.5, gain_per_point: 0.16 / 2200.0, ..network!("2x4.weights") };
static FOR_3X3: NetworkFile =
    NetworkFile { threshold_factor: 2.0, gain_per_point: 0.05 / 5100.0, ..network!("3x3.weights") };
static FOR_3X4: NetworkFile =
    NetworkFile { final_points: include_str!("networks/3x4.points.txt"), ..network!("3x4.weights") };
static FOR_6561: NetworkFile = NetworkFile { gain_per_point: 0.2 / 2800.0, ..network!("6561.weights") };

/// The built-in network that plays a game alone, if there is one.
pub(crate) fn network_for(Variant { rules, size, .. }: Variant) -> Option<&'static NetworkFile> {
    match (rules, size.rows().min(size.columns()), size.rows().max(size.columns())) {
        (Rules::Doubling, 2, 4) => Some(&FOR_2X4),
        (Rules::Doubling, 3, 3) => Some(&FOR_3X3),
        (Rules::Doubling, 3, 4) => Some(&FOR_3X4),
        (Rules::Doubling, 4, 4) => Some(&SNAKE_NETWORK),
        (Rules::Tripling, 3, 3) => Some(&FOR_6561),
        _ => None,
    }
}

/// The names of the files that the agent with this text plays a game from, unless its options name others. In a
/// browser, they are the keys of their bytes in [`LoadContext::assets`].
pub fn built_in_files(agent: &str, variant: Variant) -> Vec<&'static str> {
    match agent.split(':').next() {
        Some("champion" | "endgame" | "book") if variant.suits_bitboards() => {
            [BLOCK_NETWORK.name, SNAKE_NETWORK.name].into_iter().chain(arena2048_books::NAMES).collect()
        }
        Some("champion" | "ntuple") => network_for(variant).iter().map(|file| file.name).collect(),
        _ => Vec::new(),
    }
}

impl NetworkFile {
    const fn new(name: &'static str, bytes: &'static [u8]) -> Self {
        Self {
            name,
            bytes: if IN_BROWSER { &[] } else { bytes },
            final_points: "",
            threshold_factor: 1.0,
            gain_per_point: 0.0,
        }
    }

    pub fn read<'a>(&self, context: &'a LoadContext) -> Result<&'a [u8]> {
        if IN_BROWSER { fetched(self.name, context) } else { Ok(self.bytes) }
    }
}

/// In the order in which they are tried on a board.
pub(crate) fn built_in_books(context: &LoadContext) -> Result<Vec<Arc<Book>>> {
    arena2048_books::NAMES.into_iter().map(|name| built_in_book(name, context)).collect()
}

/// The book in the file of this name.
pub fn built_in_book(name: &str, context: &LoadContext) -> Result<Arc<Book>> {
    let book = match arena2048_books::NAMES.iter().position(|&known| known == name) {
        Some(index) if !IN_BROWSER => Book::trusted(Cow::Borrowed(arena2048_books::FILES[index])),
        _ => Book::new(fetched(name, context)?.to_vec().into()),
    };
    book.map(Arc::new)
}

fn fetched<'a>(name: &str, context: &'a LoadContext) -> Result<&'a [u8]> {
    match context.assets.get(name) {
        Some(AssetSource::Bytes(bytes)) => Ok(bytes),
        _ => Err(Error::failed(format!("{name} has not been fetched"))),
    }
}
