//! The AVX-512 back end, with 64 lanes.

use std::arch::x86_64::*;

use bytemuck::{Pod, Zeroable};

use crate::kernel::Kernel;
use crate::vector::{Vector, intrinsics};

pub fn is_supported() -> bool {
    crate::avx2::is_supported() && is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512bw")
}

#[target_feature(enable = "avx2,bmi1,popcnt,avx512f,avx512bw")]
pub fn run<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<Avx512>()
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
struct Avx512(__m512i);

impl Vector for Avx512 {
    type Mask = __mmask64;

    intrinsics! {
        fn splat_words(word: u32) -> Self { Self(_mm512_set1_epi32(word as i32)) }
        fn table(bytes: [u8; 16]) -> Self { Self(_mm512_broadcast_i32x4(bytemuck::cast(bytes))) }

        fn and(self, other: Self) -> Self { Self(_mm512_and_si512(self.0, other.0)) }
        fn or(self, other: Self) -> Self { Self(_mm512_or_si512(self.0, other.0)) }
        fn xor(self, other: Self) -> Self { Self(_mm512_xor_si512(self.0, other.0)) }
        fn replace_bits(self, mask: Self, yes: Self) -> Self {
            // The constant is the truth table of `mask ? yes : self`.
            Self(_mm512_ternarylogic_epi32::<0xca>(mask.0, yes.0, self.0))
        }

        fn add(self, other: Self) -> Self { Self(_mm512_add_epi8(self.0, other.0)) }
        fn saturating_sub(self, other: Self) -> Self { Self(_mm512_subs_epu8(self.0, other.0)) }
        fn min(self, other: Self) -> Self { Self(_mm512_min_epu8(self.0, other.0)) }
        fn look_up(self, indexes: Self) -> Self { Self(_mm512_shuffle_epi8(self.0, indexes.0)) }

        fn interleave(self, other: Self) -> [Self; 2] {
            [Self(_mm512_unpacklo_epi8(self.0, other.0)), Self(_mm512_unpackhi_epi8(self.0, other.0))]
        }

        fn add_words(self, other: Self) -> Self { Self(_mm512_add_epi32(self.0, other.0)) }
        fn mul_low_words(self, other: Self) -> Self { Self(_mm512_mullo_epi32(self.0, other.0)) }
        fn mul_high_words(self, other: Self) -> Self {
            let even = _mm512_mul_epu32(self.0, other.0);
            let odd = _mm512_mul_epu32(_mm512_srli_epi64::<32>(self.0), _mm512_srli_epi64::<32>(other.0));
            Self(_mm512_mask_shuffle_epi32::<_MM_PERM_DDBB>(odd, 0x5555, even))
        }
        fn shift_words_left<const BITS: i32>(self) -> Self {
            Self(_mm512_sllv_epi32(self.0, _mm512_set1_epi32(BITS)))
        }
        fn shift_words_right<const BITS: i32>(self) -> Self {
            Self(_mm512_srlv_epi32(self.0, _mm512_set1_epi32(BITS)))
        }
        fn rotate_words<const LEFT: i32, const RIGHT: i32>(self) -> Self { Self(_mm512_rol_epi32::<LEFT>(self.0)) }

        fn equals(self, other: Self) -> __mmask64 { _mm512_cmpeq_epi8_mask(self.0, other.0) }
        fn replace(self, mask: __mmask64, yes: Self) -> Self { Self(_mm512_mask_mov_epi8(self.0, mask, yes.0)) }
        fn clear(self, mask: __mmask64) -> Self { Self(_mm512_maskz_mov_epi8(!mask, self.0)) }
        fn keep(self, mask: __mmask64) -> Self { Self(_mm512_maskz_mov_epi8(mask, self.0)) }
        fn increment(self, mask: __mmask64) -> Self {
            Self(_mm512_mask_add_epi8(self.0, mask, self.0, _mm512_set1_epi8(1)))
        }

        fn either(a: __mmask64, b: __mmask64) -> __mmask64 { _kor_mask64(a, b) }
        fn except(a: __mmask64, b: __mmask64) -> __mmask64 { _kandn_mask64(b, a) }
        fn bits(mask: __mmask64) -> u64 { _cvtmask64_u64(mask) }
    }
}
