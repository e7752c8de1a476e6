//! The body of a weight file: tables of words, most of them zero, in a form that compresses well.
//!
//! A table is cut into blocks. Each is a bitmap of the words that are not zero, and then those words,
//! zigzag-coded: first all their lowest bytes, then all their second bytes, and so on.

use std::io::{self, Read, Write};

const BLOCK_WORDS: usize = 1 << 18;

/// Numbers near zero, of either sign, become small.
fn zigzag(word: i32) -> u32 {
    (word << 1 ^ word >> 31) as u32
}

fn from_zigzag(code: u32) -> i32 {
    (code >> 1) as i32 ^ -((code & 1) as i32)
}

/// Writes a table of `length` words.
pub fn write(length: usize, word_at: impl Fn(usize) -> i32, output: &mut impl Write) -> io::Result<()> {
    for start in (0..length).step_by(BLOCK_WORDS) {
        let words = (start..length.min(start + BLOCK_WORDS)).map(&word_at);
        let mut bitmap = vec![0; words.len() / 8];
        let mut planes = [const { Vec::new() }; 4];
        for (index, word) in words.enumerate().filter(|&(_, word)| word != 0) {
            bitmap[index / 8] |= 1 << (index % 8);
            for (plane, byte) in planes.iter_mut().zip(zigzag(word).to_le_bytes()) {
                plane.push(byte);
            }
        }
        // Each part has statistics of its own, and a flush gives it a Huffman code of its own.
        for part in [bitmap].iter().chain(&planes) {
            output.write_all(part)?;
            output.flush()?;
        }
    }
    Ok(())
}

/// Reads a table of `length` words, and hands `store` the place and the value of each that is not zero. It
/// stops with `false` at the first that `store` cannot take.
pub fn read(
    length: usize,
    mut store: impl FnMut(usize, i32) -> bool,
    input: &mut impl Read,
) -> io::Result<bool> {
    for start in (0..length).step_by(BLOCK_WORDS) {
        let mut bitmap = vec![0; BLOCK_WORDS.min(length - start) / 8];
        input.read_exact(&mut bitmap)?;
        let bitmap = bitmap.as_chunks().0.iter().map(|&bytes| u64::from_le_bytes(bytes));
        let count = bitmap.clone().map(u64::count_ones).sum::<u32>() as usize;
        let mut planes = vec![0; 4 * count];
        input.read_exact(&mut planes)?;

        let mut next = 0;
        for (mut bits, first) in bitmap.zip((start..).step_by(64)) {
            while bits != 0 {
                let code = u32::from_le_bytes([0, 1, 2, 3].map(|plane| planes[plane * count + next]));
                if !store(first + bits.trailing_zeros() as usize, from_zigzag(code)) {
                    return Ok(false);
                }
                bits &= bits - 1;
                next += 1;
            }
        }
    }
    Ok(true)
}
