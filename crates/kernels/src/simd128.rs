//! WebAssembly's back end, with 16 lanes. A module cannot ask what its engine has, so this is chosen
//! when it is compiled.

use std::arch::wasm32::*;

use bytemuck::{Pod, Zeroable};

use crate::kernel::Kernel;
use crate::vector::{Vector, intrinsics};

pub fn run<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<Simd128>()
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
struct Simd128(v128);

impl Vector for Simd128 {
    /// A true byte is all ones, which is -1, so subtracting a mask increments.
    type Mask = v128;

    intrinsics! {
        fn splat_words(word: u32) -> Self { Self(u32x4_splat(word)) }
        fn table(bytes: [u8; 16]) -> Self { bytemuck::cast(bytes) }

        fn and(self, other: Self) -> Self { Self(v128_and(self.0, other.0)) }
        fn or(self, other: Self) -> Self { Self(v128_or(self.0, other.0)) }
        fn xor(self, other: Self) -> Self { Self(v128_xor(self.0, other.0)) }

        fn add(self, other: Self) -> Self { Self(u8x16_add(self.0, other.0)) }
        fn saturating_sub(self, other: Self) -> Self { Self(u8x16_sub_sat(self.0, other.0)) }
        fn min(self, other: Self) -> Self { Self(u8x16_min(self.0, other.0)) }
        fn look_up(self, indexes: Self) -> Self { Self(u8x16_swizzle(self.0, indexes.0)) }

        fn interleave(self, other: Self) -> [Self; 2] {
            [
                Self(u8x16_shuffle::<0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23>(self.0, other.0)),
                Self(u8x16_shuffle::<8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31>(self.0, other.0)),
            ]
        }

        fn add_words(self, other: Self) -> Self { Self(u32x4_add(self.0, other.0)) }
        fn mul_low_words(self, other: Self) -> Self { Self(u32x4_mul(self.0, other.0)) }
        fn mul_high_words(self, other: Self) -> Self {
            let first = u64x2_extmul_low_u32x4(self.0, other.0);
            let second = u64x2_extmul_high_u32x4(self.0, other.0);
            Self(u32x4_shuffle::<1, 3, 5, 7>(first, second))
        }
        fn shift_words_left<const BITS: i32>(self) -> Self { Self(u32x4_shl(self.0, BITS as u32)) }
        fn shift_words_right<const BITS: i32>(self) -> Self { Self(u32x4_shr(self.0, BITS as u32)) }

        fn equals(self, other: Self) -> v128 { u8x16_eq(self.0, other.0) }
        fn replace(self, mask: v128, yes: Self) -> Self { Self(v128_bitselect(yes.0, self.0, mask)) }
        fn clear(self, mask: v128) -> Self { Self(v128_andnot(self.0, mask)) }
        fn keep(self, mask: v128) -> Self { Self(v128_and(self.0, mask)) }
        fn increment(self, mask: v128) -> Self { Self(u8x16_sub(self.0, mask)) }

        fn either(a: v128, b: v128) -> v128 { v128_or(a, b) }
        fn except(a: v128, b: v128) -> v128 { v128_andnot(a, b) }
        fn bits(mask: v128) -> u64 { u8x16_bitmask(mask).into() }
    }
}
