//! The SSSE3 back end, with 16 lanes.

use std::arch::x86_64::*;

use bytemuck::{Pod, Zeroable};

use crate::kernel::Kernel;
use crate::vector::{Vector, intrinsics};

pub fn is_supported() -> bool {
    is_x86_feature_detected!("ssse3")
}

#[target_feature(enable = "ssse3")]
pub fn run<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<Ssse3>()
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
struct Ssse3(__m128i);

impl Ssse3 {
    intrinsics! {
        /// The words that `PICK` takes from the 64-bit products of the even words, and of the odd ones.
        fn mul_words<const PICK: i32>(self, other: Self) -> Self {
            let even = _mm_mul_epu32(self.0, other.0);
            let odd = _mm_mul_epu32(_mm_srli_epi64::<32>(self.0), _mm_srli_epi64::<32>(other.0));
            let picked = _mm_shuffle_ps::<PICK>(_mm_castsi128_ps(even), _mm_castsi128_ps(odd));
            Self(_mm_shuffle_epi32::<0b11_01_10_00>(_mm_castps_si128(picked)))
        }
    }
}

impl Vector for Ssse3 {
    /// A true byte is all ones, which is -1, so subtracting a mask increments.
    type Mask = Self;

    intrinsics! {
        fn splat_words(word: u32) -> Self { Self(_mm_set1_epi32(word as i32)) }
        fn table(bytes: [u8; 16]) -> Self { bytemuck::cast(bytes) }

        fn and(self, other: Self) -> Self { Self(_mm_and_si128(self.0, other.0)) }
        fn or(self, other: Self) -> Self { Self(_mm_or_si128(self.0, other.0)) }
        fn xor(self, other: Self) -> Self { Self(_mm_xor_si128(self.0, other.0)) }

        fn add(self, other: Self) -> Self { Self(_mm_add_epi8(self.0, other.0)) }
        fn saturating_sub(self, other: Self) -> Self { Self(_mm_subs_epu8(self.0, other.0)) }
        fn min(self, other: Self) -> Self { Self(_mm_min_epu8(self.0, other.0)) }
        fn look_up(self, indexes: Self) -> Self { Self(_mm_shuffle_epi8(self.0, indexes.0)) }

        fn interleave(self, other: Self) -> [Self; 2] {
            [Self(_mm_unpacklo_epi8(self.0, other.0)), Self(_mm_unpackhi_epi8(self.0, other.0))]
        }

        fn add_words(self, other: Self) -> Self { Self(_mm_add_epi32(self.0, other.0)) }
        fn mul_low_words(self, other: Self) -> Self { self.mul_words::<0b10_00_10_00>(other) }
        fn mul_high_words(self, other: Self) -> Self { self.mul_words::<0b11_01_11_01>(other) }
        fn shift_words_left<const BITS: i32>(self) -> Self { Self(_mm_slli_epi32::<BITS>(self.0)) }
        fn shift_words_right<const BITS: i32>(self) -> Self { Self(_mm_srli_epi32::<BITS>(self.0)) }

        fn equals(self, other: Self) -> Self { Self(_mm_cmpeq_epi8(self.0, other.0)) }
        fn replace(self, mask: Self, yes: Self) -> Self { self.xor(self.xor(yes).and(mask)) }
        fn clear(self, mask: Self) -> Self { Self(_mm_andnot_si128(mask.0, self.0)) }
        fn keep(self, mask: Self) -> Self { self.and(mask) }
        fn increment(self, mask: Self) -> Self { Self(_mm_sub_epi8(self.0, mask.0)) }

        fn either(a: Self, b: Self) -> Self { a.or(b) }
        fn except(a: Self, b: Self) -> Self { a.clear(b) }
        fn bits(mask: Self) -> u64 { u64::from(_mm_movemask_epi8(mask.0) as u16) }
    }
}
