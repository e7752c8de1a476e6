//! How the cache names, opens and builds an endgame's table.

use std::path::Path;

use arena2048_core::{Result, SpawnChances};
use arena2048_storage::hash_bytes;

use crate::cache::{Cached, OpenError};
use crate::context::BuildContext;
use crate::endgame::game::Endgame;
use crate::endgame::table::Table;

impl Cached for Endgame {
    type Table = Table;
    const PREFIX: &str = "endgame-";
    const FITS_IN_MEMORY: bool = false;

    fn name(&self) -> String {
        let formation = self.formation();
        // A list of masks can be too long for a file's name.
        let name = if formation.has_name() {
            formation.name()
        } else {
            hash_bytes(formation.to_string().as_bytes())[..16].into()
        };
        format!("{name}-{}", self.goal())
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
