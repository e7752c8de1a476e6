use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use arena2048_core::{Result, Rules, SPAWN_CHANCES, Setup, Size, SpawnChances, Variant};
use arena2048_kernels::Work;
use arena2048_storage::{expand_home, read_limited};

/// Whether this is the WebAssembly build, which has no files and no threads.
pub const IN_BROWSER: bool = cfg!(target_family = "wasm");

/// What an agent needs while it is loaded, before any game.
#[derive(Clone)]
pub struct LoadContext {
    /// The rules that it will play under.
    pub rules: Rules,
    /// The size that it will play on.
    pub size: Size,
    /// The chance of the rare tile that it will meet.
    pub chances: SpawnChances,
    /// For long work, such as solving a table.
    pub work: Work,
    /// Whether a table is built only when a board needs it. Before games it is built at once, so that
    /// its time does not count as thinking.
    pub defers_tables: bool,
    /// Where assets are to be found instead, by their paths as typed.
    pub assets: BTreeMap<String, AssetSource>,
}

/// Where the content of an asset is.
#[derive(Clone, Debug)]
pub enum AssetSource {
    /// In a copy, such as one in a run's folder.
    File(PathBuf),
    /// In memory, as when it was sent from another machine.
    Bytes(Arc<[u8]>),
}

impl LoadContext {
    /// Loads agents on one thread, in silence.
    pub fn new(rules: Rules, size: Size) -> Self {
        Self {
            rules,
            size,
            chances: SPAWN_CHANCES,
            work: Work::default(),
            defers_tables: false,
            assets: BTreeMap::new(),
        }
    }

    /// The same for games like this one.
    pub fn of(setup: &Setup) -> Self {
        Self { chances: setup.chances(), ..Self::new(setup.rules(), setup.size()) }
    }

    /// The game that it will play.
    pub fn variant(&self) -> Variant {
        Variant { rules: self.rules, size: self.size, chances: self.chances }
    }

    /// For [`Identity::trained_on`](crate::Identity::trained_on) of an agent that learned at the usual chances.
    pub fn unless_usual_chances(&self) -> Option<String> {
        (!self.chances.is_usual()).then(|| SPAWN_CHANCES.to_string())
    }

    /// Reads the asset that an option names. The other arguments are those of [`read_limited`].
    pub fn read_asset(
        &self,
        path: &str,
        limit: u64,
        check_start: impl FnOnce(&[u8]) -> Result<()>,
    ) -> Result<Cow<'_, [u8]>> {
        let file = match self.assets.get(path) {
            Some(AssetSource::Bytes(bytes)) => return Ok(Cow::Borrowed(bytes)),
            Some(AssetSource::File(copy)) => copy.clone(),
            None => expand_home(path),
        };
        read_limited(&file, limit, check_start).map(Cow::Owned)
    }
}
