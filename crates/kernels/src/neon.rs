//! The NEON back end of 64-bit ARM, with 16 lanes.

use std::arch::aarch64::*;

use bytemuck::{Pod, Zeroable, cast};

use crate::kernel::Kernel;
use crate::vector::{Vector, intrinsics};

pub fn is_supported() -> bool {
    std::arch::is_aarch64_feature_detected!("neon")
}

#[target_feature(enable = "neon")]
pub fn run<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<Neon>()
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
struct Neon(uint8x16_t);

impl Vector for Neon {
    /// A true byte is all ones, which is -1, so subtracting a mask increments.
    type Mask = uint8x16_t;

    intrinsics! {
        fn splat_words(word: u32) -> Self { cast(vdupq_n_u32(word)) }
        fn table(bytes: [u8; 16]) -> Self { cast(bytes) }

        fn and(self, other: Self) -> Self { Self(vandq_u8(self.0, other.0)) }
        fn or(self, other: Self) -> Self { Self(vorrq_u8(self.0, other.0)) }
        fn xor(self, other: Self) -> Self { Self(veorq_u8(self.0, other.0)) }

        fn add(self, other: Self) -> Self { Self(vaddq_u8(self.0, other.0)) }
        fn saturating_sub(self, other: Self) -> Self { Self(vqsubq_u8(self.0, other.0)) }
        fn min(self, other: Self) -> Self { Self(vminq_u8(self.0, other.0)) }
        fn look_up(self, indexes: Self) -> Self { Self(vqtbl1q_u8(self.0, indexes.0)) }

        fn interleave(self, other: Self) -> [Self; 2] {
            [Self(vzip1q_u8(self.0, other.0)), Self(vzip2q_u8(self.0, other.0))]
        }

        fn add_words(self, other: Self) -> Self { cast(vaddq_u32(cast(self), cast(other))) }
        fn mul_low_words(self, other: Self) -> Self { cast(vmulq_u32(cast(self), cast(other))) }
        fn mul_high_words(self, other: Self) -> Self {
            let first = vmull_u32(vget_low_u32(cast(self)), vget_low_u32(cast(other)));
            let second = vmull_high_u32(cast(self), cast(other));
            cast(vuzp2q_u32(cast(first), cast(second)))
        }
        fn shift_words_left<const BITS: i32>(self) -> Self { cast(vshlq_n_u32::<BITS>(cast(self))) }
        fn shift_words_right<const BITS: i32>(self) -> Self { cast(vshrq_n_u32::<BITS>(cast(self))) }

        fn equals(self, other: Self) -> uint8x16_t { vceqq_u8(self.0, other.0) }
        fn replace(self, mask: uint8x16_t, yes: Self) -> Self { Self(vbslq_u8(mask, yes.0, self.0)) }
        fn clear(self, mask: uint8x16_t) -> Self { Self(vbicq_u8(self.0, mask)) }
        fn keep(self, mask: uint8x16_t) -> Self { Self(vandq_u8(self.0, mask)) }
        fn increment(self, mask: uint8x16_t) -> Self { Self(vsubq_u8(self.0, mask)) }

        fn either(a: uint8x16_t, b: uint8x16_t) -> uint8x16_t { vorrq_u8(a, b) }
        fn except(a: uint8x16_t, b: uint8x16_t) -> uint8x16_t { vbicq_u8(a, b) }
        fn bits(mask: uint8x16_t) -> u64 {
            // Each byte keeps the bit of its place, and then each half is added up.
            let bits = vandq_u8(mask, cast([0x8040_2010_0804_0201_u64; 2]));
            u64::from(vaddv_u8(vget_low_u8(bits))) | u64::from(vaddv_u8(vget_high_u8(bits))) << 8
        }
    }
}
