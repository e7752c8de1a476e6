//! How the cache names, opens and builds a small board's table.

use std::fmt;
use std::path::Path;

use arena2048_core::{Result, SpawnChances};
use arena2048_kernels::Work;
use arena2048_storage::write_atomically;

use crate::cache::{Cache, Cached, OpenError};
use crate::context::BuildContext;
use crate::small::objective::Objective;
use crate::small::packing::Packing;
use crate::small::problem::Problem;
use crate::small::table::ValueTable;
use crate::small::table_file::TableFile;

/// The MiB that solving a small board may take, unless the user says otherwise.
pub const DEFAULT_MEMORY_LIMIT: u64 = 2048;

/// A small board, and what to play for on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SmallGame {
    /// The rules, size and chances, [normalized](Problem::normalized).
    pub problem: Problem,
    /// What perfect play maximizes.
    pub objective: Objective,
}

impl SmallGame {
    /// Its table from the user's cache. A browser has no cache, and solves it every time.
    pub fn table(&self, work: &Work) -> Result<ValueTable> {
        let context = BuildContext::within(DEFAULT_MEMORY_LIMIT, work);
        match Cache::of_user() {
            Ok(cache) => cache.check_or_build(self, &context),
            Err(_) => work.in_pool(|| self.problem.tabulate(self.objective, &context)),
        }
    }
}

impl fmt::Display for SmallGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} on {}", self.problem.rules, self.problem.size)
    }
}

impl Cached for SmallGame {
    type Table = ValueTable;
    const PREFIX: &str = "optimal-";
    const FITS_IN_MEMORY: bool = true;

    fn name(&self) -> String {
        let Problem { rules, size, .. } = self.problem;
        match self.objective {
            Objective::Reach(code) => format!("{rules}-{size}-{}", rules.tile(code)),
            Objective::Score => format!("{rules}-{size}-score"),
        }
    }

    fn chances(&self) -> SpawnChances {
        self.problem.chances
    }

    fn open(&self, path: &Path) -> Result<ValueTable, OpenError> {
        let Problem { rules, size, chances } = self.problem;
        let packing = Packing::new(rules, size, chances).map_err(|_| OpenError::Damaged)?;
        let file = TableFile::open(&packing, self.objective, path)?;
        Ok(ValueTable::new(packing, self.objective, file))
    }

    fn is_sound(_: &ValueTable) -> bool {
        true
    }

    fn build(&self, path: &Path, context: &BuildContext) -> Result<ValueTable> {
        let solved = self.problem.tabulate(self.objective, context)?;
        // A file that cannot be written only costs the next run this time again.
        let written = write_atomically(path, |output| output.write_all(solved.bytes()));
        Ok(written.ok().and_then(|()| self.open(path).ok()).unwrap_or(solved))
    }
}
