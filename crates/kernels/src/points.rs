//! The points of a push, in every lane at once.
//!
//! A lane holds one byte, so the points are counted in base 32, with one vector for each digit. Points
//! are a multiple of 4, so a quarter of them is counted.

use crate::boards::slid;
use crate::vector::{ByteTable, Vector};

pub const DIGITS: usize = 4;
pub const DIGIT_BITS: u8 = 5;
/// The largest code whose merge [`quarter_points`] can count.
pub const MAX_COUNTED_CODE: u8 = DIGIT_BITS * DIGITS as u8;

/// A quarter of the points of pushing four lines, the lowest digit first.
#[inline(always)]
pub fn quarter_points<V: Vector>(lines: [[V; 4]; 4]) -> [V; DIGITS] {
    let mut digits = [V::zero(); DIGITS];
    for line in lines {
        // A line has up to two merges. `first` and `second` are the codes that merge, or 0.
        let [a, b, c, d] = slid(line);
        let middle_merges = V::except(b.equals(c), a.equals(b));
        let first = a.keep(a.equals(b)).replace(middle_merges, b);
        let second = c.keep(V::except(c.equals(d), middle_merges));
        // A merge adds `2^(code - 1)`: codes 1 to 5 add to the lowest digit, 6 to 10 to the next, and so on.
        for mut code in [first, second] {
            for digit in &mut digits {
                let index = code.min(V::splat(DIGIT_BITS + 1));
                *digit = digit.add(ByteTable::padded(&[0, 1, 2, 4, 8, 16]).look_up(index));
                code = code.saturating_sub(V::splat(DIGIT_BITS));
            }
        }
    }
    for i in 1..DIGITS {
        // The shift works on words, so the mask drops the bits that it brings in from the next lane.
        let carry =
            digits[i - 1].shift_words_right::<{ DIGIT_BITS as i32 }>().and(V::splat(u8::MAX >> DIGIT_BITS));
        digits[i] = digits[i].add(carry);
        digits[i - 1] = digits[i - 1].and(V::splat((1 << DIGIT_BITS) - 1));
    }
    digits
}
