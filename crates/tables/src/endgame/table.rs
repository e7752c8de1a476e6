//! A table that is open for probing.

use std::fs::File;
use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use arena2048_kernels::MappedFile;
use arena2048_search::SearchBoard;

use crate::cache::OpenError;
use crate::endgame::checked::{CheckedFile, Damaged};
use crate::endgame::file::{FORMAT, TableReader, format_of};
use crate::endgame::game::{Afterstate, Endgame};
use crate::endgame::masked::MaskedBoard;
use crate::endgame::numbering::{CellKeys, Layer, Numbering};
use crate::endgame::value::{Value, from_stored, probability};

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
        let file = CheckedFile::new(MappedFile::new(&File::open(path)?)?);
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

    /// The game that it solves.
    pub fn endgame(&self) -> &Endgame {
        &self.endgame
    }

    /// The number of afterstates in it.
    pub fn states(&self) -> u64 {
        self.reader.states()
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

    /// The chance of making the goal from a 4x4 afterstate. `None` if the board does not fit, or is one
    /// of the rare ones that the table lacks.
    #[inline]
    pub fn probe(&self, after: &impl SearchBoard) -> Option<f64> {
        let goal = self.endgame.goal();
        let board = match after.as_bitboard() {
            Some(board) => MaskedBoard::of_bitboard(board, goal),
            None => MaskedBoard::new(after, goal),
        };
        let mut best = None;
        for after in self.endgame.orientations(board) {
            best = best.max(Some(self.stored(after).ok()??));
        }
        best.map(probability)
    }

    #[inline]
    pub(crate) fn stored(&self, after: Afterstate) -> Result<Option<Value>, Damaged> {
        let key = self.keys[after.mask].key(after.board.0);
        let sum = self.numbering.sum(key);
        let layer = self.layers[sum].get_or_init(|| self.numbering.layer(sum));
        let stored = self.reader.value(sum, after.mask, self.numbering.numbers_in(layer)(key));
        stored.map(|stored| stored.map(from_stored)).inspect_err(|_| self.is_damaged.store(true, Relaxed))
    }
}
