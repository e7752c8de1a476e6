//! How the cache names, opens and builds an endgame's table.

use std::path::Path;

use arena2048_core::{Result, SpawnChances};
use arena2048_storage::hash_bytes;

use crate::cache::{Cached, OpenError};
use crate::context::BuildContext;
use crate::endgame::game::Endgame;
use crate::endgame::place::Place;
use crate::endgame::probe::Probe;
use crate::endgame::table::Table;

impl Cached for Endgame {
    type Table = Table;
    const PREFIX: &str = "endgame-";
    const FITS_IN_MEMORY: bool = false;

    fn name(&self) -> String {
        // A list of masks can be too long for a file's name. Stored tables have these names, so they never change.
        let short = |text: String| hash_bytes(text.as_bytes())[..16].to_string();
        let formation = match self.formation().known_name() {
            Some(name @ ("block" | "row")) => name.into(),
            _ => short(self.formation().to_string()),
        };
        match self.place() {
            Place::Anywhere => format!("{formation}-{}", self.goal()),
            _ => format!("{formation}-{}-at-{}", self.goal(), short(self.place_cells().to_string())),
        }
    }

    fn chances(&self) -> SpawnChances {
        self.chances()
    }

    fn open(&self, path: &Path) -> Result<Table, OpenError> {
        Some(Table::open(path)?).filter(|table| table.endgame() == self).ok_or(OpenError::Damaged)
    }

    fn is_sound(table: &Table) -> bool {
        table.is_sound()
    }

    fn build(&self, path: &Path, context: &BuildContext) -> Result<Table> {
        self.write_table(path, context)?;
        self.open(path).map_err(|error| error.explain(path))
    }
}
