//! A table that is open for probing.

use std::fs::File;
use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use arena2048_kernels::MappedFile;

use crate::cache::OpenError;
use crate::endgame::checked::{CheckedFile, Damaged};
use crate::endgame::file::{FORMAT, TableReader, format_of, keeps_layer};
use crate::endgame::game::{Afterstate, Endgame};
use crate::endgame::numbering::{CellKeys, Layer, Numbering};
use crate::endgame::probe::Probe;
use crate::endgame::value::{Value, from_stored};

/// The values of an endgame, mapped from their file. Each page is checked when it is first read.
pub struct Table {
    endgame: Endgame,
    reader: TableReader,
    numbering: Numbering,
    /// For each mask.
    keys: Vec<CellKeys>,
    /// Each is worked out when it is first probed.
    layers: Vec<OnceLock<Layer>>,
    is_damaged: AtomicBool,
}

impl Table {
    /// Maps a file, and checks its start.
    pub fn open(path: &Path) -> Result<Self, OpenError> {
        Self::of_file(MappedFile::new(&File::open(path)?)?)
    }

    /// The same for the bytes of a file.
    pub fn of_bytes(bytes: Vec<u8>) -> Result<Self, OpenError> {
        Self::of_file(MappedFile::holding(bytes)?)
    }

    fn of_file(file: MappedFile) -> Result<Self, OpenError> {
        let file = CheckedFile::new(file);
        if let Some(format) = format_of(&file).filter(|&format| format > FORMAT) {
            return Err(OpenError::LaterFormat(format));
        }
        let (endgame, reader) = TableReader::new(file).map_err(|Damaged| OpenError::Damaged)?;
        let numbering = Numbering::new(endgame.formation().free_cells(), endgame.goal());
        Ok(Self {
            keys: endgame.formation().masks().iter().map(|&mask| numbering.cell_keys(mask)).collect(),
            layers: (0..numbering.layer_count()).map(|_| OnceLock::new()).collect(),
            endgame,
            reader,
            numbering,
            is_damaged: AtomicBool::new(false),
        })
    }

    /// The number of afterstates that were solved for it.
    pub fn states(&self) -> u64 {
        self.reader.states
    }

    /// The size of its file.
    pub fn file_bytes(&self) -> u64 {
        self.reader.file_bytes()
    }

    /// Reads the whole file, and says whether it is as it was written.
    pub fn is_sound(&self) -> bool {
        self.reader.check().is_ok()
    }

    /// Whether a probe has come upon damage. Whatever was decided since the last check may then have
    /// lacked a value, and must be decided again with a new table.
    pub fn is_damaged(&self) -> bool {
        self.is_damaged.load(Relaxed)
    }

    /// The value of a board in a layer that the table leaves out, unless play cannot lead to it.
    fn by_later_layers(&self, after: Afterstate) -> Option<Value> {
        if keeps_layer(&self.endgame, after.board.layer()) {
            return None;
        }
        self.endgame.look_ahead(after, |next| self.get(next).ok_or(())).ok()
    }

    #[inline]
    pub(crate) fn stored(&self, after: Afterstate) -> Result<Option<Value>, Damaged> {
        let key = self.keys[after.mask].key(after.board.0);
        let sum = self.numbering.sum(key);
        let layer = self.layers[sum].get_or_init(|| self.numbering.layer(sum));
        let stored = self.reader.value(sum, after.mask, self.numbering.number(layer, key));
        stored.map(|stored| stored.map(from_stored)).inspect_err(|_| self.is_damaged.store(true, Relaxed))
    }
}

impl Probe for Table {
    fn endgame(&self) -> &Endgame {
        &self.endgame
    }

    #[inline]
    fn get(&self, after: Afterstate) -> Option<Value> {
        self.stored(after).ok()?.or_else(|| self.by_later_layers(after))
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use arena2048_core::{Board, Move, Position, SPAWN_CHANCES, Stop, WideBoard};
    use arena2048_kernels::Work;

    use super::*;
    use crate::BuildContext;
    use crate::endgame::{Goal, OnDemand, Place};

    #[test]
    fn a_table_that_is_solved_in_memory_has_the_bytes_of_its_file() {
        let goal = Goal::new(32).unwrap();
        let endgame = Endgame::new(&"t".parse().unwrap(), goal, Place::Anywhere, SPAWN_CHANCES).unwrap();
        let (folder, work) = (tempfile::tempdir().unwrap(), Work::default());
        let path = folder.path().join("table");
        endgame.write_table(&path, &BuildContext::within(1000, &work)).unwrap();
        let (mut bytes, mut shares) = (Vec::new(), Vec::new());
        endgame.solve_into(&mut bytes, &work, |share| shares.push(share)).unwrap();
        assert!(bytes == std::fs::read(path).unwrap() && Table::of_bytes(bytes).unwrap().is_sound());
        assert!(shares.is_sorted() && shares.last() == Some(&1.0));
    }

    #[test]
    fn a_table_that_leaves_out_layers_is_under_half_the_size_and_answers_in_each() {
        let formation = "XXX./XXX./XX../....".parse().unwrap();
        let endgame =
            Endgame::new(&formation, Goal::new(64).unwrap(), Place::Anywhere, SPAWN_CHANCES).unwrap();
        let (folder, work) = (tempfile::tempdir().unwrap(), Work::default());
        let (path, context) = (folder.path().join("table"), BuildContext::within(1000, &work));
        endgame.write_table(&path, &context).unwrap();
        let table = Arc::new(Table::open(&path).unwrap());
        assert!(table.file_bytes() < table.states() * 3 / 2);

        let smalls = ["2 2", "2 4", "4 4", "8 2", "8 4", "32 8"]
            .map(|tiles| [format!("0/0 0 {tiles}"), format!("32/0 16 {tiles}")]);
        for small in smalls.as_flattened() {
            let board: Position =
                format!("32768 16384 8192 0/4096 2048 1024 0/512 256 2 {small}").parse().unwrap();
            let exact = endgame.solve_from(&board, &context).unwrap().moves[Move::Left as usize].unwrap();
            let asked = OnDemand::new(table.clone()).move_values(&board, &Stop::default()).unwrap()
                [Move::Left as usize];
            assert!((asked.unwrap() - exact).abs() < 2e-5, "{board}");
            // A probe has no value for a board that play cannot lead to.
            let probed = table.probe(&WideBoard::copy_of(&board.pushed(Move::Left).after));
            assert!(probed == asked || small.starts_with("32") && probed.is_none(), "{board}");
        }
    }
}
