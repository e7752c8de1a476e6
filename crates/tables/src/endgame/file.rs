//! The layout of a table's file. `docs/formats.md` describes it.

use std::io::{self, Write};

use arena2048_core::SpawnChances;

use crate::endgame::bitmap::{BLOCK, Bitmap, Word};
use crate::endgame::checked::{CheckedFile, CheckedWriter, Damaged, with_checksums};
use crate::endgame::formation::Formation;
use crate::endgame::game::Endgame;
use crate::endgame::goal::Goal;
use crate::endgame::solver::Layers;
use crate::endgame::value::{Value, to_stored};

const MAGIC: &[u8; 8] = b"A2048END";
/// The version of a table's file, and of its values.
pub const FORMAT: u32 = 1;
/// The magic, the format, and the lengths of the description and of the directory.
const START_BYTES: usize = 20;
const WORD_BYTES: usize = 12;
pub const VALUE_BYTES: usize = 2;

/// Says which table a file holds.
fn description(endgame: &Endgame) -> String {
    format!("{} {} {}", endgame.formation(), endgame.goal(), endgame.chances())
}

fn parse_description(bytes: &[u8]) -> Option<Endgame> {
    let [formation, goal, chances] =
        str::from_utf8(bytes).ok()?.split(' ').collect::<Vec<_>>().try_into().ok()?;
    let formation: Formation = formation.parse().ok()?;
    let chances: SpawnChances = chances.parse().ok()?;
    Endgame::new(&formation, Goal::new(goal.parse().ok()?).ok()?, chances).ok()
}

/// `None` unless the file starts as a sound table does.
pub fn format_of(file: &CheckedFile) -> Option<u32> {
    file.array(MAGIC.len())
        .ok()
        .filter(|_| file.array(0).is_ok_and(|magic| magic == *MAGIC))
        .map(u32::from_le_bytes)
}

pub struct TableWriter<'a>(CheckedWriter<'a>);

impl<'a> TableWriter<'a> {
    /// Writes all that comes before the layers.
    pub fn new(endgame: &Endgame, layers: &Layers, output: &'a mut dyn Write) -> io::Result<Self> {
        let description = description(endgame);
        let lengths = |set: &Bitmap| [set.summary.len() as u32, set.words.len() as u32, set.count];
        let directory: Vec<u8> =
            layers.iter().flatten().flat_map(lengths).flat_map(u32::to_le_bytes).collect();
        let numbers = [FORMAT, description.len() as u32, directory.len() as u32].map(u32::to_le_bytes);
        let mut writer = CheckedWriter::new(output);
        writer.write(&[MAGIC, numbers.as_flattened(), description.as_bytes(), &directory].concat())?;
        Ok(Self(writer))
    }

    /// Writes one layer. They come from the last to the first, as they are solved.
    pub fn write_layer(&mut self, sets: &[Bitmap], values: &[Vec<Value>]) -> io::Result<()> {
        for (set, values) in sets.iter().zip(values) {
            let mut index = Vec::with_capacity(set.bytes());
            for &Word { bits, before } in set.summary.iter().chain(&set.words) {
                index.extend(bits.to_le_bytes());
                index.extend(before.to_le_bytes());
            }
            self.0.write(&index)?;
            let values: Vec<[u8; VALUE_BYTES]> =
                values.iter().map(|&value| to_stored(value).to_le_bytes()).collect();
            self.0.write(values.as_flattened())?;
        }
        Ok(())
    }

    pub fn finish(self) -> io::Result<()> {
        self.0.finish()
    }
}

/// Where the afterstates of one layer and one mask lie in the file.
#[derive(Clone, Copy, Default)]
struct Section {
    summary: usize,
    words: usize,
    values: usize,
    count: usize,
}

pub struct TableReader {
    file: CheckedFile,
    masks: usize,
    /// By layer, and then by mask.
    sections: Vec<Section>,
}

impl TableReader {
    /// Reads what comes before the layers.
    pub fn new(file: CheckedFile) -> Result<(Endgame, Self), Damaged> {
        let number = |offset| file.array(offset).map(|bytes| u32::from_le_bytes(bytes) as usize);
        if format_of(&file) != Some(FORMAT) {
            return Err(Damaged);
        }
        let directory = START_BYTES.saturating_add(number(12)?);
        let mut end = directory.saturating_add(number(16)?);
        let endgame = parse_description(file.get(START_BYTES..directory)?).ok_or(Damaged)?;
        let masks = endgame.formation().masks().len();

        let (numbers, _) = file.get(directory..end)?.as_chunks();
        let (entries, _) = numbers.as_chunks::<3>();
        let mut sections = vec![Section::default(); entries.len()];
        for (sections, entries) in sections.chunks_mut(masks).zip(entries.chunks(masks)).rev() {
            for (section, entry) in sections.iter_mut().zip(entries) {
                let [summary, words, count] = entry.map(|bytes| u32::from_le_bytes(bytes) as usize);
                let mut take = |items: usize, bytes: usize| {
                    let start = end;
                    end = end.saturating_add(items.saturating_mul(bytes));
                    start
                };
                *section = Section {
                    summary: take(summary, WORD_BYTES),
                    words: take(words, WORD_BYTES),
                    values: take(count, VALUE_BYTES),
                    count,
                };
            }
        }
        if end != file.content_length() {
            return Err(Damaged);
        }
        Ok((endgame, Self { file, masks, sections }))
    }

    pub fn states(&self) -> u64 {
        self.sections.iter().map(|section| section.count as u64).sum()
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
        let Some(section) = self.sections.get(layer * self.masks + mask).filter(|section| section.count > 0)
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
        let [bits @ .., a, b, c, d] = self.file.array::<WORD_BYTES>(start + WORD_BYTES * index as usize)?;
        Ok(Word { bits: u64::from_le_bytes(bits), before: u32::from_le_bytes([a, b, c, d]) })
    }
}
