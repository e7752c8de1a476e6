//! Our weight file. `docs/formats.md` gives its layout.
//!
//! A training keeps its own state in the same file: *notes* in the header, and *extra words* after the
//! weights. Playing ignores both.

use std::io::{self, Write};
use std::sync::atomic::AtomicI32;
use std::sync::atomic::Ordering::Relaxed;

use arena2048_core::text::printable;
use arena2048_core::{Error, Result, refuse};
use arena2048_kernels::Mapped;
use flate2::Compression;
use flate2::bufread::DeflateDecoder;
use flate2::write::DeflateEncoder;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::blocks;
use crate::layout::Layout;
use crate::network::{Network, Weights};

const MAGIC: &[u8; 8] = b"A2048NET";
/// Format 2 adds views, stages, the reward and the symmetries, and format 3 other games than the usual one.
const FORMAT: u32 = 3;
const FORMAT_OFFSET: usize = 8;
const HEADER_LENGTH_OFFSET: usize = 12;
const HEADER_OFFSET: usize = 16;
/// Enough to bring any exact weight within 16 bits.
const MAX_STEP: i32 = 1 << 17;
/// No deflate stream expands by more.
const MAX_EXPANSION: usize = 1032;

#[derive(Serialize, Deserialize)]
struct Header {
    #[serde(flatten)]
    layout: Layout,
    fraction_bits: u32,
    initial: i32,
    /// What each stored weight is multiplied by.
    step: i32,
}

#[derive(Serialize)]
struct HeaderWithNotes<N> {
    #[serde(flatten)]
    header: Header,
    #[serde(flatten)]
    notes: N,
}

/// How the weights are written.
#[derive(Clone, Copy)]
pub enum Encoding<'a> {
    /// Rounded to the finest step at which they all fit 16 bits.
    Short,
    /// Rounded to multiples of this step, and packed as tightly as can be.
    Rounded(i32),
    /// As they are, for a checkpoint.
    Exact {
        /// The words that follow them.
        extra: &'a [AtomicI32],
    },
}

/// Writes a weight file. The fields of `notes` join the header; `()` has none.
pub fn encode(
    network: &Network,
    encoding: Encoding<'_>,
    notes: impl Serialize,
    output: &mut dyn Write,
) -> io::Result<()> {
    let count = network.layout().weight_count();
    let (step, compression) = match encoding {
        Encoding::Short => {
            let largest = (0..count).map(|slot| network.weight(slot).saturating_abs()).fold(0, i32::max);
            (largest / i32::from(i16::MAX) + 1, Compression::new(2))
        }
        Encoding::Rounded(step) => (step, Compression::best()),
        Encoding::Exact { .. } => (1, Compression::fast()),
    };
    let header = Header {
        layout: network.layout().clone(),
        fraction_bits: network.fraction_bits,
        initial: network.initial,
        step,
    };
    let header = serde_json::to_vec(&HeaderWithNotes { header, notes })?;

    let mut output = HashingWriter { output, hasher: blake3::Hasher::new() };
    output.write_all(MAGIC)?;
    output.write_all(&FORMAT.to_le_bytes())?;
    output.write_all(&(header.len() as u32).to_le_bytes())?;
    output.write_all(&header)?;

    let mut body = DeflateEncoder::new(output, compression);
    let slot = network.layout().slot_by_place();
    let multiple_at = |place| match network.weight(slot(place)) {
        // Most weights are zero, and this spares them the division.
        0 => 0,
        weight => weight.saturating_add(step / 2).div_euclid(step),
    };
    blocks::write(count, multiple_at, &mut body)?;
    if let Encoding::Exact { extra } = encoding {
        let width = extra.len() / count;
        blocks::write(extra.len(), |place| extra[index_of(place, width, slot)].load(Relaxed), &mut body)?;
    }
    let HashingWriter { output, hasher } = body.finish()?;
    output.write_all(hasher.finalize().as_bytes())
}

/// From a word's place in a file to its index in memory, in a table with `width` words for each weight.
#[inline]
fn index_of(place: usize, width: usize, slot: impl Fn(usize) -> usize) -> usize {
    width * slot(place / width) + place % width
}

/// The notes of a weight file, from its first bytes alone. They are not checked against its checksum.
pub fn notes_of<N: DeserializeOwned>(start: &[u8]) -> Option<N> {
    let header = start.get(HEADER_OFFSET..).filter(|_| WeightFile::is_ours(start))?;
    N::deserialize(&mut serde_json::Deserializer::from_slice(header)).ok()
}

/// A weight file whose checksum and header are sound.
pub struct WeightFile<'a> {
    header: Header,
    header_json: &'a [u8],
    body: &'a [u8],
}

impl<'a> WeightFile<'a> {
    /// Whether a file starts as ours do.
    pub fn is_ours(start: &[u8]) -> bool {
        start.starts_with(MAGIC)
    }

    /// Checks a file that [is ours](Self::is_ours).
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        check_format(bytes)?;
        let header_length = number_at(bytes, HEADER_LENGTH_OFFSET)? as usize;
        let content = match bytes.split_last_chunk() {
            Some((content, checksum)) if blake3::hash(content).as_bytes() == checksum => content,
            _ => return Err(damaged("its checksum is wrong, so it is cut short or changed")),
        };
        let parts = content.get(HEADER_OFFSET..).and_then(|rest| rest.split_at_checked(header_length));
        let (header_json, body) = parts.ok_or_else(too_short)?;
        let header: Header = parse(header_json)?;
        header.layout.check_cells().map_err(|error| damaged(&error.to_string()))?;
        if header.fraction_bits > Network::MAX_FRACTION_BITS || !(1..=MAX_STEP).contains(&header.step) {
            return Err(damaged("the scale of its weights is out of range"));
        }
        // The body holds at least a bitmap of all the weights.
        if header.layout.weight_count() / 8 > body.len().saturating_mul(MAX_EXPANSION) {
            return Err(too_short());
        }
        Ok(Self { header, header_json, body })
    }

    /// The notes in its header.
    pub fn notes<N: DeserializeOwned>(&self) -> Result<N> {
        parse(self.header_json)
    }

    /// The network for play: with 16-bit weights if they all fit, and else with exact ones.
    pub fn network(&self) -> Result<Network> {
        self.header.layout.check_memory(2)?;
        let (count, slot) = (self.header.layout.weight_count(), self.header.layout.slot_by_place());
        let mut multiples = Mapped::zeroed(count)?;
        let store = |place, word| i16::try_from(word).map(|word| multiples[slot(place)] = word).is_ok();
        let all_fit = blocks::read(count, store, &mut DeflateDecoder::new(self.body));
        if all_fit.map_err(|_| too_short())? {
            return Ok(self.network_with(Weights::Short { multiples, step: self.header.step }));
        }
        drop(multiples);
        Ok(self.exact_network(0)?.0)
    }

    /// The network with exact weights, and this many extra words for each weight, if there are any.
    pub fn exact_network(&self, extra_per_weight: usize) -> Result<(Network, Option<Mapped<AtomicI32>>)> {
        self.header.layout.check_memory(4 * (1 + extra_per_weight as u64))?;
        let mut body = DeflateDecoder::new(self.body);
        let (count, slot) = (self.header.layout.weight_count(), self.header.layout.slot_by_place());
        let mut read_table = |width: usize, step: i32| {
            let mut table = Mapped::zeroed(width * count)?;
            let store = |place, word: i32| {
                table[index_of(place, width, slot)] = AtomicI32::new(word.saturating_mul(step));
                true
            };
            blocks::read(width * count, store, &mut body).map_err(|_| too_short())?;
            Ok::<_, Error>(table)
        };
        let weights = read_table(1, self.header.step)?;
        let extra = if extra_per_weight > 0 { Some(read_table(extra_per_weight, 1)?) } else { None };
        Ok((self.network_with(Weights::Exact(weights)), extra))
    }

    fn network_with(&self, weights: Weights) -> Network {
        let Header { layout, fraction_bits, initial, .. } = &self.header;
        Network::new(layout.clone(), weights, *fraction_bits, *initial)
    }
}

pub(crate) fn check_format(start: &[u8]) -> Result<()> {
    match number_at(start, FORMAT_OFFSET)? {
        1..=FORMAT => Ok(()),
        format => {
            refuse!(
                "the weight file has format {format} and this release reads 1 to {FORMAT}; update arena2048"
            )
        }
    }
}

fn number_at(bytes: &[u8], offset: usize) -> Result<u32> {
    let number = bytes.get(offset..).and_then(<[u8]>::first_chunk);
    number.map(|&number| u32::from_le_bytes(number)).ok_or_else(|| damaged("it is cut short"))
}

fn parse<T: DeserializeOwned>(header_json: &[u8]) -> Result<T> {
    serde_json::from_slice(header_json).map_err(|error| damaged(&printable(&error.to_string())))
}

fn damaged(cause: &str) -> Error {
    Error::input(format!("the weight file is damaged: {cause}; copy or train it again"))
}

fn too_short() -> Error {
    damaged("its header claims more than the file holds")
}

struct HashingWriter<'a> {
    output: &'a mut dyn Write,
    hasher: blake3::Hasher,
}

impl Write for HashingWriter<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.hasher.update(bytes);
        self.output.write_all(bytes)?;
        Ok(bytes.len())
    }

    /// The blocks flush only to end a Huffman code, which need not reach the disk.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
