//! The file that holds a [`ValueTable`]. `docs/formats.md` gives its layout.

use std::io::{self, Read, Write};

use crate::objective::Objective;
use crate::packing::Packing;
use crate::problem::Problem;
use crate::table::{Layer, ValueTable};

/// The digit at the end is the format's version.
const MAGIC: &[u8; 8] = b"A2048OP1";
/// Format 2 adds the chance of the rare tile, and is used only where that is not the usual one.
const MAGIC_WITH_CHANCES: &[u8; 8] = b"A2048OP2";
/// Far more than any table has. It bounds the work that a damaged count can cause.
const MAX_LAYERS: u64 = 1 << 16;

impl ValueTable {
    /// Writes the table. `docs/formats.md` gives the layout.
    pub fn write(&self, output: &mut dyn Write) -> io::Result<()> {
        let mut hasher = blake3::Hasher::new();
        let mut write_hashed = |bytes: &[u8]| {
            hasher.update(bytes);
            output.write_all(bytes)
        };
        write_hashed(&header(&self.packing, self.objective))?;
        write_hashed(&(self.layers.len() as u64).to_le_bytes())?;
        for Layer { keys, values } in &self.layers {
            let mut bytes = Vec::with_capacity(8 * (1 + keys.len() + values.len()));
            bytes.extend((keys.len() as u64).to_le_bytes());
            bytes.extend(keys.iter().flat_map(|key| key.to_le_bytes()));
            bytes.extend(values.iter().flat_map(|value| value.to_le_bytes()));
            write_hashed(&bytes)?;
        }
        output.write_all(hasher.finalize().as_bytes())
    }

    /// Reads a table back. `None` if it is damaged, of another version, or for another game or objective.
    /// An error says nothing about the content.
    pub fn read(problem: Problem, objective: Objective, input: impl Read) -> io::Result<Option<Self>> {
        let mut reader = HashingReader { input, hasher: blake3::Hasher::new() };
        match Self::read_from(problem, objective, &mut reader) {
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Ok(None),
            table => table,
        }
    }

    fn read_from(
        problem: Problem,
        objective: Objective,
        reader: &mut HashingReader<impl Read>,
    ) -> io::Result<Option<Self>> {
        let Ok(packing) = Packing::new(problem.rules, problem.size, problem.chances) else { return Ok(None) };
        let expected = header(&packing, objective);
        if reader.words(expected.len() as u64 / 8)?.into_iter().flat_map(u64::to_le_bytes).ne(expected) {
            return Ok(None);
        }
        let layer_count = reader.word()?.min(MAX_LAYERS);
        let mut layers = Vec::new();
        for _ in 0..layer_count {
            let count = reader.word()?;
            let keys = reader.words(count)?;
            let values = reader.words(count)?.into_iter().map(f64::from_bits).collect();
            layers.push(Layer { keys, values });
        }
        Ok(reader.ends_with_checksum()?.then(|| Self::new(packing, objective, layers)))
    }
}

fn header(packing: &Packing, objective: Objective) -> Vec<u8> {
    let goal = if let Objective::Reach(code) = objective { code } else { 0 };
    let game = [packing.size.rows() as u8, packing.size.columns() as u8, goal, 0];
    let rules = (packing.rules.goal() as u32).to_le_bytes();
    if packing.chances.is_usual() {
        return [&MAGIC[..], &rules, &game].concat();
    }
    let [rare, total] = [packing.chances.rare(), packing.chances.total()].map(u32::to_le_bytes);
    [&MAGIC_WITH_CHANCES[..], &rules, &game, &rare, &total].concat()
}

/// Reads little-endian 64-bit words, and hashes them.
struct HashingReader<R> {
    input: R,
    hasher: blake3::Hasher,
}

impl<R: Read> HashingReader<R> {
    fn word(&mut self) -> io::Result<u64> {
        Ok(self.words(1)?[0])
    }

    fn words(&mut self, count: u64) -> io::Result<Vec<u64>> {
        let length = count.saturating_mul(8);
        // The buffer grows only by what the input holds, whatever a damaged count claims.
        let mut bytes = Vec::new();
        if self.input.by_ref().take(length).read_to_end(&mut bytes)? as u64 != length {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        self.hasher.update(&bytes);
        let mut words = Vec::new();
        words.try_reserve_exact(bytes.len() / 8)?;
        words.extend(bytes.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word)));
        Ok(words)
    }

    /// Whether all that is left is the hash of what has been read.
    fn ends_with_checksum(&mut self) -> io::Result<bool> {
        let mut rest = Vec::new();
        // One byte more than a hash shows whether anything follows it.
        self.input.by_ref().take(blake3::OUT_LEN as u64 + 1).read_to_end(&mut rest)?;
        Ok(rest == self.hasher.finalize().as_bytes())
    }
}
