//! The order of a book's boards.
//!
//! The boards of good play have few arrangements of their higher tiles, each with many of the lowest ones. A key
//! has the higher tiles in its high digits, so those boards get keys that differ little, and store in few bits.

use crate::endgame::game::{Afterstate, Endgame};

/// Empty cells and the tiles 2, 4 and 8.
const LOW_CODES: u64 = 4;

/// A different number for each afterstate of an endgame. It has under 60 bits, or the endgame were too open to solve.
#[inline]
pub fn key(endgame: &Endgame, after: Afterstate) -> u64 {
    let codes = u64::from(endgame.goal().code());
    let (mut high, mut low) = (after.mask as u64, 0);
    for cell in 0..16 {
        let code = after.board.0 >> (4 * cell) & 15;
        if code < codes {
            high = high * (codes - LOW_CODES + 1) + (code + 1).saturating_sub(LOW_CODES);
        }
        if code < LOW_CODES {
            low = low * LOW_CODES + code;
        }
    }
    high << (2 * endgame.formation().free_cells()) | low
}
