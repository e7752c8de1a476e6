//! A hint to the CPU. Where there is no instruction for it, it does nothing.

/// Asks the CPU to fetch a word that will be needed soon.
#[inline(always)]
pub fn prefetch<W>(words: &[W], index: usize) {
    hint(words.as_ptr().wrapping_add(index).cast());
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn hint(address: *const i8) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    // SAFETY: SSE is part of x86-64, and a prefetch reads nothing and cannot fault at any address.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(address) }
}

#[cfg(target_arch = "aarch64")]
#[inline(always)]
fn hint(address: *const i8) {
    // SAFETY: every 64-bit ARM has this instruction, which changes nothing and cannot fault at any address.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags))
    }
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
#[inline(always)]
fn hint(_: *const i8) {}
