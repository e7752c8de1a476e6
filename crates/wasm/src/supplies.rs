//! The networks, books and table that the page has handed to its engine.
//!
//! A call that lacks one fails, and leaves its name here. The page then gets that file, and calls again.

use std::collections::BTreeMap;
use std::sync::Arc;

use arena2048_agents::tables::Library;
use arena2048_agents::{AgentFactory, AssetSource, LoadContext, built_in_book, built_in_files, catalog};
use arena2048_core::{Error, Result, Setup, Stop};
use arena2048_tables::Cached;
use arena2048_tables::endgame::book::Book;
use arena2048_tables::endgame::{Endgame, Probe, Table};
use parking_lot::Mutex;

const TABLE_EXTENSION: &str = ".table";

#[derive(Default)]
pub struct Supplies {
    files: Mutex<BTreeMap<String, AssetSource>>,
    books: Mutex<BTreeMap<&'static str, Arc<Book>>>,
    /// Only the last, since each may take hundreds of megabytes.
    table: Mutex<Option<Arc<Table>>>,
    missing: Mutex<Option<String>>,
}

impl Supplies {
    pub fn take_missing(&self) -> Option<String> {
        self.missing.lock().take()
    }

    pub fn make_room_for(&self, name: &str) {
        if name.ends_with(TABLE_EXTENSION) {
            *self.table.lock() = None;
        }
    }

    /// A table that is damaged stays missing.
    pub fn add(&self, name: String, bytes: Vec<u8>) {
        if name.ends_with(TABLE_EXTENSION) {
            *self.table.lock() = Table::of_bytes(bytes).ok().filter(Table::is_sound).map(Arc::new);
        } else {
            self.files.lock().insert(name, AssetSource::Bytes(bytes.into()));
        }
    }

    pub fn agent(&self, agent: &str, setup: &Setup) -> Result<AgentFactory> {
        catalog::load(agent, &self.context(&built_in_files(agent, setup.variant()), setup))
    }

    fn context(&self, needed: &[&str], setup: &Setup) -> LoadContext {
        let assets = self.files.lock().clone();
        *self.missing.lock() =
            needed.iter().find(|&&name| !assets.contains_key(name)).map(|&name| name.into());
        LoadContext { assets, ..LoadContext::of(setup) }
    }
}

impl Library for Supplies {
    fn table(&self, endgame: &Endgame, _: &Stop) -> Result<Arc<Table>> {
        self.table.lock().clone().filter(|table| table.endgame() == endgame).ok_or_else(|| {
            *self.missing.lock() = Some(endgame.name() + TABLE_EXTENSION);
            Error::failed("the table is missing")
        })
    }

    fn book(&self, name: &'static str) -> Result<Arc<Book>> {
        let mut books = self.books.lock();
        let book = books
            .remove(name)
            .map_or_else(|| built_in_book(name, &self.context(&[name], &Setup::default())), Ok)?;
        Ok(books.entry(name).or_insert(book).clone())
    }
}
