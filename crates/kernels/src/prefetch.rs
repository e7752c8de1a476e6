//! Hints to the CPU. Where there is no instruction for them, they do nothing.

/// Asks the CPU to fetch a word that will be needed soon into its fastest cache.
#[inline(always)]
pub fn prefetch<W>(words: &[W], index: usize) {
    hint::<true>(words.as_ptr().wrapping_add(index).cast());
}

/// As [`prefetch`], into the second cache. More such fetches can be under way at once.
#[inline(always)]
pub fn prefetch_far<W>(words: &[W], index: usize) {
    hint::<false>(words.as_ptr().wrapping_add(index).cast());
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn hint<const IS_NEAR: bool>(address: *const i8) {
    use std::arch::x86_64::{_MM_HINT_T0, _MM_HINT_T1, _mm_prefetch};
    // SAFETY: SSE is part of x86-64, and a prefetch reads nothing and cannot fault at any address.
    unsafe {
        if IS_NEAR { _mm_prefetch::<_MM_HINT_T0>(address) } else { _mm_prefetch::<_MM_HINT_T1>(address) }
    }
}

#[cfg(target_arch = "aarch64")]
#[inline(always)]
fn hint<const IS_NEAR: bool>(address: *const i8) {
    use std::arch::asm;
    // SAFETY: every 64-bit ARM has this instruction, which changes nothing and cannot fault at any address.
    unsafe {
        if IS_NEAR {
            asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
        } else {
            asm!("prfm pldl2keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
        }
    }
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
#[inline(always)]
fn hint<const IS_NEAR: bool>(_: *const i8) {}
