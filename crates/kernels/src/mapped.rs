//! Large tables that threads share, on huge pages where the system has them.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use arena2048_core::{Error, Result};
use bytemuck::Zeroable;
use memmap2::{MmapMut, MmapRaw};

/// Words that start as zero and take no memory until they are touched. A `Vec` cannot ask for huge pages.
#[derive(Debug)]
pub struct Mapped<W>(MmapRaw, PhantomData<W>);

impl<W: Zeroable> Mapped<W> {
    /// Maps this many words.
    pub fn zeroed(count: usize) -> Result<Self> {
        const { assert!(size_of::<W>() > 0 && align_of::<W>() <= 4096) };
        let bytes = count.saturating_mul(size_of::<W>());
        let map = MmapMut::map_anon(bytes)
            .map_err(|error| Error::failed(format!("cannot allocate {} MiB: {error}", bytes >> 20)))?;
        // A failure is ignored: without huge pages the table still works, only more slowly.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Ok(Self(map.into(), PhantomData))
    }
}

impl<W> Deref for Mapped<W> {
    type Target = [W];

    #[inline]
    fn deref(&self) -> &[W] {
        // SAFETY: the mapping is private, writable and page-aligned, starts as zeros, which are valid
        // words, lives as long as `self`, and is reached only through borrows of `self`.
        unsafe { std::slice::from_raw_parts(self.0.as_mut_ptr().cast(), self.0.len() / size_of::<W>()) }
    }
}

impl<W> DerefMut for Mapped<W> {
    fn deref_mut(&mut self) -> &mut [W] {
        // SAFETY: as for `deref`, and this borrow is the only one.
        unsafe { std::slice::from_raw_parts_mut(self.0.as_mut_ptr().cast(), self.0.len() / size_of::<W>()) }
    }
}
