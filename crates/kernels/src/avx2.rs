//! The AVX2 back end, with 32 lanes.

use std::arch::x86_64::*;

use bytemuck::{Pod, Zeroable};

use crate::kernel::Kernel;
use crate::vector::{Vector, intrinsics};

pub fn is_supported() -> bool {
    is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi1") && is_x86_feature_detected!("popcnt")
}

#[target_feature(enable = "avx2,bmi1,popcnt")]
pub fn run<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<Avx2>()
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
struct Avx2(__m256i);

impl Vector for Avx2 {
    /// A true byte is all ones, which is -1, so subtracting a mask increments.
    type Mask = __m256i;

    intrinsics! {
        fn splat_words(word: u32) -> Self { Self(_mm256_set1_epi32(word as i32)) }
        fn table(bytes: [u8; 16]) -> Self { Self(_mm256_broadcastsi128_si256(bytemuck::cast(bytes))) }

        fn and(self, other: Self) -> Self { Self(_mm256_and_si256(self.0, other.0)) }
        fn or(self, other: Self) -> Self { Self(_mm256_or_si256(self.0, other.0)) }
        fn xor(self, other: Self) -> Self { Self(_mm256_xor_si256(self.0, other.0)) }

        fn add(self, other: Self) -> Self { Self(_mm256_add_epi8(self.0, other.0)) }
        fn saturating_sub(self, other: Self) -> Self { Self(_mm256_subs_epu8(self.0, other.0)) }
        fn min(self, other: Self) -> Self { Self(_mm256_min_epu8(self.0, other.0)) }
        fn look_up(self, indexes: Self) -> Self { Self(_mm256_shuffle_epi8(self.0, indexes.0)) }

        fn interleave(self, other: Self) -> [Self; 2] {
            [Self(_mm256_unpacklo_epi8(self.0, other.0)), Self(_mm256_unpackhi_epi8(self.0, other.0))]
        }

        fn add_words(self, other: Self) -> Self { Self(_mm256_add_epi32(self.0, other.0)) }
        fn mul_low_words(self, other: Self) -> Self { Self(_mm256_mullo_epi32(self.0, other.0)) }
        fn mul_high_words(self, other: Self) -> Self {
            let even = _mm256_mul_epu32(self.0, other.0);
            let odd = _mm256_mul_epu32(_mm256_srli_epi64::<32>(self.0), _mm256_srli_epi64::<32>(other.0));
            Self(_mm256_blend_epi32::<0b1010_1010>(_mm256_srli_epi64::<32>(even), odd))
        }
        fn shift_words_left<const BITS: i32>(self) -> Self { Self(_mm256_slli_epi32::<BITS>(self.0)) }
        fn shift_words_right<const BITS: i32>(self) -> Self { Self(_mm256_srli_epi32::<BITS>(self.0)) }

        fn equals(self, other: Self) -> __m256i { _mm256_cmpeq_epi8(self.0, other.0) }
        fn replace(self, mask: __m256i, yes: Self) -> Self { Self(_mm256_blendv_epi8(self.0, yes.0, mask)) }
        fn clear(self, mask: __m256i) -> Self { Self(_mm256_andnot_si256(mask, self.0)) }
        fn keep(self, mask: __m256i) -> Self { Self(_mm256_and_si256(self.0, mask)) }
        fn increment(self, mask: __m256i) -> Self { Self(_mm256_sub_epi8(self.0, mask)) }

        fn either(a: __m256i, b: __m256i) -> __m256i { _mm256_or_si256(a, b) }
        fn except(a: __m256i, b: __m256i) -> __m256i { _mm256_andnot_si256(b, a) }
        fn bits(mask: __m256i) -> u64 { u64::from(_mm256_movemask_epi8(mask) as u32) }
    }
}
