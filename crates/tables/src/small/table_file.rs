//! The bytes of a small board's table, which are probed where they lie. `docs/formats.md` gives their layout.

use std::fs::File;
use std::io::Read;
use std::ops::{Deref, Range};
use std::path::Path;

use arena2048_core::text::bytes;
use arena2048_core::{Error, Result};
use arena2048_kernels::MappedFile;
use rayon::prelude::*;

use crate::cache::OpenError;
use crate::small::objective::Objective;
use crate::small::packing::{Key, Packing};

/// The digit that follows it is the format's version.
const MAGIC: &[u8; 7] = b"A2048OP";
/// Format 2 adds the chance of the rare tile.
const FORMAT: u8 = 2;
const WORD: usize = 8;

/// The afterstates of one mass, sorted, and their values.
pub struct Layer {
    pub keys: Vec<Key>,
    pub values: Vec<f64>,
}

impl Layer {
    pub fn sorted(keys: &[Key], values: &[f64]) -> Self {
        let mut pairs: Vec<(Key, f64)> = keys.iter().copied().zip(values.iter().copied()).collect();
        pairs.par_sort_unstable_by_key(|&(key, _)| key);
        let (keys, values) = pairs.into_iter().unzip();
        Self { keys, values }
    }
}

pub struct TableFile {
    /// A mapped file, or where none can be written, memory.
    bytes: Box<dyn Deref<Target = [u8]> + Send + Sync>,
    /// By mass: the words that hold a layer's keys. Its values follow them.
    layers: Vec<Range<usize>>,
}

impl TableFile {
    /// Lays out these layers in memory.
    pub fn new(packing: &Packing, objective: Objective, layers: Vec<Layer>) -> Result<Self> {
        let mut content = header(packing, objective, FORMAT);
        let words: usize = layers.iter().map(|layer| 1 + 2 * layer.keys.len()).sum();
        let size = WORD * (1 + words) + blake3::OUT_LEN;
        content.try_reserve_exact(size).map_err(|_| {
            Error::failed(format!("cannot allocate {} for a table; free some memory", bytes(size as u64)))
        })?;
        content.extend((layers.len() as u64).to_le_bytes());
        let mut places = Vec::new();
        for Layer { keys, values } in layers {
            content.extend((keys.len() as u64).to_le_bytes());
            places.push(content.len() / WORD..content.len() / WORD + keys.len());
            content.extend(keys.iter().flat_map(|key| key.to_le_bytes()));
            content.extend(values.iter().flat_map(|value| value.to_le_bytes()));
        }
        content.extend(blake3::hash(&content).as_bytes());
        Ok(Self { bytes: Box::new(content), layers: places })
    }

    /// Maps a file, if it is whole and for this game and objective.
    pub fn open(packing: &Packing, objective: Objective, path: &Path) -> Result<Self, OpenError> {
        let file = File::open(path)?;
        let bytes = MappedFile::new(&file)?;
        let (content, checksum) = bytes.split_last_chunk().ok_or(OpenError::Damaged)?;
        // It is read for this, since hashing the mapped bytes would make all of them this process's memory.
        if blake3::Hasher::new().update_reader((&file).take(content.len() as u64))?.finalize() != *checksum {
            return Err(OpenError::Damaged);
        }
        let header =
            match content.strip_prefix(MAGIC).and_then(<[u8]>::first).map(|digit| digit.wrapping_sub(b'0')) {
                Some(1) if packing.chances.is_usual() => header(packing, objective, 1),
                Some(later) if later > FORMAT => return Err(OpenError::LaterFormat(later.into())),
                _ => header(packing, objective, FORMAT),
            };
        let layers = places_of_layers(content, header.len() / WORD).filter(|_| content.starts_with(&header));
        Ok(Self { layers: layers.ok_or(OpenError::Damaged)?, bytes: Box::new(bytes) })
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The value of an afterstate of this mass, if a game from an empty board can reach it.
    pub fn value(&self, mass: usize, after: Key) -> Option<f64> {
        let (words, _) = self.bytes.as_chunks::<WORD>();
        let keys = self.layers.get(mass)?;
        let place = words[keys.clone()].binary_search_by_key(&after, |&key| Key::from_le_bytes(key)).ok()?;
        Some(f64::from_le_bytes(words[keys.end + place]))
    }
}

fn header(packing: &Packing, objective: Objective, format: u8) -> Vec<u8> {
    let goal = if let Objective::Reach(code) = objective { code } else { 0 };
    let game = [packing.size.rows() as u8, packing.size.columns() as u8, goal, 0];
    let rules = (packing.rules.goal() as u32).to_le_bytes();
    let chances = [packing.chances.rare(), packing.chances.total()].map(u32::to_le_bytes);
    [&MAGIC[..], &[b'0' + format], &rules, &game, if format == 1 { &[] } else { chances.as_flattened() }]
        .concat()
}

/// `None` unless the counts from the word `first` on add up to the length of the content.
fn places_of_layers(content: &[u8], first: usize) -> Option<Vec<Range<usize>>> {
    let (words, _) = content.as_chunks::<WORD>();
    let count_at = |word: usize| {
        usize::try_from(u64::from_le_bytes(*words.get(word)?)).ok().filter(|&count| count < words.len())
    };
    let mut next = first + 1;
    let mut layers = Vec::new();
    for _ in 0..count_at(first)? {
        let count = count_at(next)?;
        layers.push(next + 1..next + 1 + count);
        next += 1 + 2 * count;
    }
    (next == words.len()).then_some(layers)
}
