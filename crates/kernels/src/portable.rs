//! 16 lanes in safe, plain Rust, for any CPU.

use std::array::from_fn;

use bytemuck::{Pod, Zeroable};

use crate::vector::Vector;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(16))]
pub struct Portable([u8; 16]);

impl Portable {
    #[inline(always)]
    fn zip(self, other: Self, operation: impl Fn(u8, u8) -> u8) -> Self {
        let mut result = self;
        for i in 0..16 {
            result.0[i] = operation(self.0[i], other.0[i]);
        }
        result
    }

    #[inline(always)]
    fn zip_words(self, other: Self, operation: impl Fn(u32, u32) -> u32) -> Self {
        let mut a: [u32; 4] = bytemuck::cast(self);
        let b: [u32; 4] = bytemuck::cast(other);
        for i in 0..4 {
            a[i] = operation(u32::from_le(a[i]), u32::from_le(b[i])).to_le();
        }
        bytemuck::cast(a)
    }
}

macro_rules! inlined {
    ($($method:item)*) => { $(#[inline(always)] $method)* };
}

impl Vector for Portable {
    /// A true byte is all ones, which is -1, so subtracting a mask increments.
    type Mask = Self;

    inlined! {
        fn splat_words(word: u32) -> Self { bytemuck::cast([word.to_le(); 4]) }
        fn table(bytes: [u8; 16]) -> Self { Self(bytes) }

        fn and(self, other: Self) -> Self { self.zip(other, |a, b| a & b) }
        fn or(self, other: Self) -> Self { self.zip(other, |a, b| a | b) }
        fn xor(self, other: Self) -> Self { self.zip(other, |a, b| a ^ b) }

        fn add(self, other: Self) -> Self { self.zip(other, u8::wrapping_add) }
        fn saturating_sub(self, other: Self) -> Self { self.zip(other, u8::saturating_sub) }
        fn min(self, other: Self) -> Self { self.zip(other, Ord::min) }
        fn look_up(self, indexes: Self) -> Self { Self(from_fn(|i| self.0[usize::from(indexes.0[i] & 15)])) }

        fn interleave(self, other: Self) -> [Self; 2] {
            [0, 8].map(|half| Self(from_fn(|i| [self, other][i % 2].0[half + i / 2])))
        }

        fn add_words(self, other: Self) -> Self { self.zip_words(other, u32::wrapping_add) }
        fn mul_low_words(self, other: Self) -> Self { self.zip_words(other, u32::wrapping_mul) }
        fn mul_high_words(self, other: Self) -> Self {
            self.zip_words(other, |a, b| ((u64::from(a) * u64::from(b)) >> 32) as u32)
        }
        fn shift_words_left<const BITS: i32>(self) -> Self { self.zip_words(self, |a, _| a << BITS) }
        fn shift_words_right<const BITS: i32>(self) -> Self { self.zip_words(self, |a, _| a >> BITS) }

        fn equals(self, other: Self) -> Self { self.zip(other, |a, b| u8::from(a == b).wrapping_neg()) }
        fn replace(self, mask: Self, yes: Self) -> Self { self.clear(mask).or(yes.and(mask)) }
        fn clear(self, mask: Self) -> Self { self.zip(mask, |a, mask| a & !mask) }
        fn keep(self, mask: Self) -> Self { self.and(mask) }
        fn increment(self, mask: Self) -> Self { self.zip(mask, u8::wrapping_sub) }

        fn either(a: Self, b: Self) -> Self { a.or(b) }
        fn except(a: Self, b: Self) -> Self { a.clear(b) }
        fn bits(mask: Self) -> u64 { mask.0.iter().rev().fold(0, |bits, byte| bits << 1 | u64::from(byte & 1)) }
    }
}
