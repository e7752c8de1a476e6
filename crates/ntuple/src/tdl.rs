//! The weight files of moporgic/TDL2048, plain or in xz.

use std::collections::BTreeSet;
use std::io::{self, Read};
use std::sync::atomic::AtomicI32;

use arena2048_core::text::quoted;
use arena2048_core::{Error, Result, Size, refuse};
use arena2048_kernels::{Mapped, slot_of};
use lzma_rust2::XzReader;

use crate::layout::Layout;
use crate::network::{Network, Weights};
use crate::patterns::{Patterns, Symmetries, digits, images};

const XZ_MAGIC: &[u8] = b"\xfd7zXZ\0";
/// The most that is read of a file after decompression.
const MAX_CONTENT_BYTES: u64 = 8 << 30;
const TABLE_VERSION: u64 = 4;

/// The file is read twice, so that nothing large is allocated before all of it is known to be sound.
pub fn decode(bytes: &[u8]) -> Result<Network> {
    let mut largest = 1.0f64;
    let cells = visit_weights(bytes, |_, _, value| largest = largest.max(value.abs()))?;
    let patterns = Patterns::new(cells.clone())?;
    let symmetries = symmetries_of(&cells)?;
    if largest >= f64::from(1 << 30) {
        refuse!("a weight is {largest}, which no trained network has; the file is damaged");
    }
    // As fine a scale as keeps the largest weight under 2^30.
    let whole_bits = (largest as u32).ilog2() + 1;
    let fraction_bits = (30 - whole_bits).min(Network::MAX_FRACTION_BITS);

    let layout = Layout::plain(patterns, symmetries);
    layout.check_memory(4)?;
    let (tables, slot) = (layout.patterns.tables(), layout.slot_by_place());
    let mut weights = Mapped::zeroed(layout.weight_count())?;
    visit_weights(bytes, |table, index, value| {
        let place = tables[table].1.start + slot_of(index, cells[table].len()) as usize;
        weights[slot(place)] = AtomicI32::new((value * f64::from(1 << fraction_bits)).round() as i32);
    })?;
    Ok(Network::new(layout, Weights::Exact(weights), fraction_bits, 0))
}

/// Refuses a file that does not start as a network does.
pub fn check_start(start: &[u8]) -> Result<()> {
    let mut input = Input::new(start);
    input.table_count()?;
    input.table_header().map(drop).map_err(|error| error.at("table 1"))
}

/// The file does not say whether its tables are read under the symmetries. A network that is needs
/// no two tables that are images of each other. One that is not, such as `8x4patt`, has a table
/// for every image of every pattern.
fn symmetries_of(patterns: &[Vec<u8>]) -> Result<Symmetries> {
    let as_set = |cells: &[u8]| cells.iter().copied().collect::<BTreeSet<u8>>();
    let shapes: Vec<_> = patterns.iter().map(|cells| as_set(cells)).collect();
    let other_images = |cells: &[u8]| {
        let all: Vec<_> = images(cells, Size::FOUR_BY_FOUR).iter().map(|image| as_set(image)).collect();
        all.into_iter().filter(|image| *image != as_set(cells)).collect::<Vec<_>>()
    };
    let has_twin = |cells: &&Vec<u8>| other_images(cells).iter().any(|image| shapes.contains(image));
    let Some(twin) = patterns.iter().find(has_twin) else { return Ok(Symmetries::All) };

    let has_every_image =
        patterns.iter().flat_map(|cells| other_images(cells)).all(|image| shapes.contains(&image));
    let has_each_once = shapes.iter().collect::<BTreeSet<_>>().len() == shapes.len();
    if !has_every_image || !has_each_once {
        refuse!(
            "the table {} is a rotation or mirror image of another, so some tables may be meant without \
             symmetries, and the file does not say which; use a network that is all of one kind",
            digits(twin)
        );
    }
    Ok(Symmetries::None)
}

/// Shows `visit` the table, the index and the value of each weight that is not zero, and returns the patterns.
fn visit_weights(bytes: &[u8], mut visit: impl FnMut(usize, u32, f64)) -> Result<Vec<Vec<u8>>> {
    let mut input = Input::new(bytes);
    let mut patterns = Vec::new();
    for table in 0..input.table_count()? {
        let cells = input.table(|index, value| visit(table, index, value));
        patterns.push(cells.map_err(|error| error.at(format!("table {}", table + 1)))?);
    }
    // Reaching the end also checks the xz checksum.
    if input.skip(u64::MAX)? > 0 {
        refuse!("there is more after the last table, so the file is damaged; copy it again");
    }
    Ok(patterns)
}

struct Input<'a> {
    content: io::Take<Box<dyn Read + 'a>>,
    is_xz: bool,
}

struct TableHeader {
    cells: Vec<u8>,
    bytes_per_weight: usize,
    weights: u32,
}

impl<'a> Input<'a> {
    fn new(bytes: &'a [u8]) -> Self {
        let is_xz = bytes.starts_with(XZ_MAGIC);
        let content: Box<dyn Read> =
            if is_xz { Box::new(XzReader::new(bytes, true)) } else { Box::new(bytes) };
        Self { content: content.take(MAX_CONTENT_BYTES), is_xz }
    }

    /// A little-endian number of this many bytes.
    fn number(&mut self, size: usize) -> Result<u64> {
        let mut bytes = [0; 8];
        self.content.read_exact(&mut bytes[..size]).map_err(cut_short)?;
        Ok(u64::from_le_bytes(bytes))
    }

    /// Skips up to this many bytes, and returns how many there were.
    fn skip(&mut self, bytes: u64) -> Result<u64> {
        io::copy(&mut self.content.by_ref().take(bytes), &mut io::sink()).map_err(cut_short)
    }

    /// Reads the file's header.
    fn table_count(&mut self) -> Result<usize> {
        let mut read = || {
            let first = self.number(1)?;
            // A `w` comes first if the file was saved under another suffix.
            let version = if first == u64::from(b'w') { self.number(1)? } else { first };
            Ok((version, self.number(4)? as usize))
        };
        match read() {
            Ok((0, count @ 1..=Patterns::MAX_COUNT)) => Ok(count),
            Err(error) if self.is_xz => Err(error),
            _ => {
                refuse!("this is not a weight file of arena2048 or TDL2048+; make one with `arena2048 train`")
            }
        }
    }

    fn table_header(&mut self) -> Result<TableHeader> {
        let version = self.number(1)?;
        if version != TABLE_VERSION {
            refuse!("only TDL2048+ tables of version 4 are read, not {version}; save the network again");
        }
        let name = self.number(8)?;
        let bytes_per_weight = self.number(2)? as usize;
        let weights = self.number(8)?;
        Ok(TableHeader { cells: pattern(name, weights)?, bytes_per_weight, weights: weights as u32 })
    }

    fn table(&mut self, mut visit: impl FnMut(u32, f64)) -> Result<Vec<u8>> {
        let TableHeader { cells, bytes_per_weight, weights } = self.table_header()?;
        let float: fn(&[u8]) -> f64 = match bytes_per_weight {
            2 => |bytes| half::f16::from_le_bytes([bytes[0], bytes[1]]).into(),
            4 => |bytes| f32::from_le_bytes(std::array::from_fn(|i| bytes[i])).into(),
            8 => |bytes| f64::from_le_bytes(std::array::from_fn(|i| bytes[i])),
            _ => refuse!("weights of {bytes_per_weight} bytes are not a known kind of float"),
        };
        let weights_per_read = weights.min(1 << 12) as usize;
        let mut bytes = vec![0; weights_per_read * bytes_per_weight];
        for first in (0..weights).step_by(weights_per_read) {
            self.content.read_exact(&mut bytes).map_err(cut_short)?;
            for (index, value) in (first..).zip(bytes.chunks(bytes_per_weight).map(float)) {
                if !value.is_finite() {
                    refuse!("weight {index} is {value}; the training diverged, or the file is damaged");
                }
                if value != 0.0 {
                    visit(index, value);
                }
            }
        }
        // The blocks that follow, such as the sums of temporal coherence, are not needed for play.
        while let size @ 1.. = self.number(2)? {
            let block_bytes = size.saturating_mul(self.number(8)?);
            if self.skip(block_bytes)? < block_bytes {
                return Err(cut_short(io::ErrorKind::UnexpectedEof.into()));
            }
        }
        Ok(cells)
    }
}

/// The cells of a table. They are the hexadecimal digits of its name, and its length says how many.
fn pattern(name: u64, weights: u64) -> Result<Vec<u8>> {
    if name >> 48 != 0 {
        let name = quoted(String::from_utf8_lossy(&name.to_le_bytes()).trim());
        refuse!("it is named {name} and is no pattern of cells; only those can be played");
    }
    let Some(cells) = (1..=7).find(|cells| weights == 1 << (4 * cells)) else {
        refuse!("its header claims {weights} weights, and a pattern of 1 to 7 cells has 16 to 16^7");
    };
    // A digit above the cells is the number of a stage.
    if (name as u32) >> (4 * cells) != 0 {
        refuse!(
            "the network has several stages, and the file lacks their thresholds; use a single-stage one"
        );
    }
    Ok((0..cells).rev().map(|digit| (name >> (4 * digit) & 15) as u8).collect())
}

fn cut_short(error: io::Error) -> Error {
    let cause = match error.kind() {
        io::ErrorKind::UnexpectedEof => "the file is cut short: its header claims more than it holds".into(),
        _ => format!("the xz data is damaged: {error}"),
    };
    Error::input(cause).advise("copy it again")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_large_presets_keep_their_symmetries() {
        for preset in [
            "01234 45678 01245 45689",
            "012345 456789 89abcd 012456 45689a",
            "012456 456789 012345 234569 01259a 345678 134567 01489a",
            "0123456 456789a 89abcde",
        ] {
            let cells = |word: &str| word.chars().map(|digit| digit.to_digit(16).unwrap() as u8).collect();
            let patterns: Vec<Vec<u8>> = preset.split(' ').map(cells).collect();
            assert_eq!(symmetries_of(&patterns), Ok(Symmetries::All), "{preset}");
        }
    }
}
