//! Large tables that threads share: in memory, on huge pages where the system has them, or in a file.

use std::fs::File;
use std::io;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use arena2048_core::{Error, Result};
use bytemuck::Zeroable;
use memmap2::{Mmap, MmapMut, MmapRaw};

/// Words that start as zero and take no memory until they are touched. A `Vec` cannot ask for huge pages.
#[derive(Debug)]
pub struct Mapped<W>(MmapRaw, PhantomData<W>);

impl<W: Zeroable> Mapped<W> {
    /// Maps this many words.
    pub fn zeroed(count: usize) -> Result<Self> {
        const { assert!(size_of::<W>() > 0 && align_of::<W>() <= 4096) };
        let bytes = count.saturating_mul(size_of::<W>());
        let map = MmapMut::map_anon(bytes).map_err(|error| {
            Error::failed(format!("cannot allocate {} MiB: {error}", bytes >> 20))
                .advise("free some memory, raise `ulimit -v`, or use a smaller network or table")
        })?;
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

/// The bytes of a file, which the system reads as they are needed, and shares among processes.
#[derive(Debug)]
pub struct MappedFile(Mmap);

impl MappedFile {
    /// Maps a file that is only ever replaced whole, and never changed in place.
    pub fn new(file: &File) -> io::Result<Self> {
        // SAFETY: the bytes must not change while they are mapped. Our files are written under another
        // name and then renamed, which leaves the mapped one as it was.
        unsafe { Mmap::map(file) }.map(Self)
    }

    /// The same for bytes that are in no file.
    pub fn holding(bytes: Vec<u8>) -> io::Result<Self> {
        let mut map = memmap2::MmapMut::map_anon(bytes.len())?;
        map.copy_from_slice(&bytes);
        map.make_read_only().map(Self)
    }
}

impl Deref for MappedFile {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        &self.0
    }
}
