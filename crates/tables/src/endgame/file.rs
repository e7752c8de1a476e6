//! The layout of a table's file. `docs/formats.md` describes it.

use crate::endgame::bitmap::{BLOCK, Shape, WORD_BYTES, Word};
use crate::endgame::checked::{CheckedFile, Damaged, with_checksums};
use crate::endgame::game::Endgame;
use crate::endgame::solver::SolvedLayer;
use crate::endgame::value::to_stored;

const MAGIC: &[u8; 8] = b"A2048END";
/// The version of a table's file. Format 1 has no place and leaves out no layer, and is otherwise the same.
pub const FORMAT: u32 = 2;
/// The magic, the format, and the lengths of the description and of the directory.
const START_BYTES: usize = 20;
pub const VALUE_BYTES: usize = 2;

/// With more ways than these to fill its free cells, a table would take over a gigabyte or so. The
/// unit tests have no time for such a table, so they lower it.
const MAX_BOARDS_TO_KEEP_ALL: u64 = if cfg!(test) { 1 << 16 } else { 1 << 33 };

/// Whether a table keeps the layer with this sum.
///
/// A spawn leads one or two layers on, so play never skips two in a row. A large table keeps only such pairs,
/// and a board between them takes some dozens of probes. Past the goal's sum, where good play has ended, the
/// pairs are further apart.
pub fn keeps_layer(endgame: &Endgame, sum: usize) -> bool {
    let is_past_goal = 2 * sum as u64 > endgame.goal().tile() * 9 / 8;
    endgame.boards() <= MAX_BOARDS_TO_KEEP_ALL || sum % if is_past_goal { 6 } else { 4 } < 2
}

/// `None` unless the file starts as a sound table does.
pub fn format_of(file: &CheckedFile) -> Option<u32> {
    file.array(MAGIC.len())
        .ok()
        .filter(|_| file.array(0).is_ok_and(|magic| magic == *MAGIC))
        .map(u32::from_le_bytes)
}

/// All that comes before the layers. `shapes` is by layer, and then by mask.
pub fn start_of_file(endgame: &Endgame, shapes: &[Vec<Shape>]) -> Vec<u8> {
    let description = endgame.description();
    let mut directory = Vec::new();
    for (sum, shapes) in shapes.iter().enumerate() {
        let listed = |&shape: &Shape| {
            if keeps_layer(endgame, sum) { shape } else { Shape { count: shape.count, ..Shape::default() } }
        };
        directory.extend(shapes.iter().map(listed).flat_map(Shape::to_bytes));
    }
    let numbers = [FORMAT, description.len() as u32, directory.len() as u32].map(u32::to_le_bytes);
    [MAGIC, numbers.as_flattened(), description.as_bytes(), &directory].concat()
}

/// The parts of one layer. Layers come from the last to the first, as they are solved.
pub fn parts_of_layer(layer: &SolvedLayer) -> impl Iterator<Item = Vec<u8>> {
    layer.sets.iter().enumerate().flat_map(|(mask, set)| {
        let values: Vec<_> =
            layer.values_of(mask).iter().map(|&value| to_stored(value).to_le_bytes()).collect();
        [set.to_bytes(), values.into_flattened()]
    })
}

/// Where the afterstates of one layer and one mask lie in the file.
#[derive(Clone, Copy, Default)]
struct Section {
    summary: usize,
    words: usize,
    values: usize,
    /// Whether it has any that a probe may use.
    is_kept: bool,
}

pub struct TableReader {
    file: CheckedFile,
    masks: usize,
    pub states: u64,
    /// By layer, and then by mask.
    sections: Vec<Section>,
}

impl TableReader {
    /// Reads what comes before the layers.
    pub fn new(file: CheckedFile) -> Result<(Endgame, Self), Damaged> {
        let number = |offset| file.array(offset).map(|bytes| u32::from_le_bytes(bytes) as usize);
        if !format_of(&file).is_some_and(|format| (1..=FORMAT).contains(&format)) {
            return Err(Damaged);
        }
        let directory = START_BYTES.saturating_add(number(12)?);
        let mut end = directory.saturating_add(number(16)?);
        let endgame = Endgame::described(file.get(START_BYTES..directory)?).ok_or(Damaged)?;
        let masks = endgame.formation().masks().len();

        let (entries, _) = file.get(directory..end)?.as_chunks();
        let mut sections = vec![Section::default(); entries.len()];
        let mut states = 0;
        for (sum, (sections, entries)) in
            sections.chunks_mut(masks).zip(entries.chunks(masks)).enumerate().rev()
        {
            for (section, &entry) in sections.iter_mut().zip(entries) {
                let Shape { summary, words, count } = Shape::from_bytes(entry);
                let mut take = |items: u32, bytes: usize| {
                    let start = end;
                    end = end.saturating_add((items as usize).saturating_mul(bytes));
                    start
                };
                states += u64::from(count);
                *section = Section {
                    summary: take(summary, WORD_BYTES),
                    words: take(words, WORD_BYTES),
                    values: take(if words > 0 { count } else { 0 }, VALUE_BYTES),
                    // Format 1 has the other layers too. Their rounding would make a value depend on the format.
                    is_kept: words > 0 && keeps_layer(&endgame, sum),
                };
            }
        }
        if end != file.content_length() {
            return Err(Damaged);
        }
        Ok((endgame, Self { file, masks, states, sections }))
    }

    pub fn file_bytes(&self) -> u64 {
        with_checksums(self.file.content_length() as u64)
    }

    /// Checks every page.
    pub fn check(&self) -> Result<(), Damaged> {
        self.file.get(0..self.file.content_length()).map(drop)
    }

    /// The stored value of the board with this number, if the table has it.
    #[inline]
    pub fn value(&self, layer: usize, mask: usize, number: u32) -> Result<Option<u16>, Damaged> {
        let Some(section) = self.sections.get(layer * self.masks + mask).filter(|section| section.is_kept)
        else {
            return Ok(None);
        };
        let summary = self.word(section.summary, number / BLOCK)?;
        if !summary.has(number / 64) {
            return Ok(None);
        }
        let word = self.word(section.words, summary.rank(number / 64))?;
        if !word.has(number) {
            return Ok(None);
        }
        let bytes = self.file.array(section.values + VALUE_BYTES * word.rank(number) as usize)?;
        Ok(Some(u16::from_le_bytes(bytes)))
    }

    #[inline]
    fn word(&self, start: usize, index: u32) -> Result<Word, Damaged> {
        self.file.array(start + WORD_BYTES * index as usize).map(Word::from_bytes)
    }
}
