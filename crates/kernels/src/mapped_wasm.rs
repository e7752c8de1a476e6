//! WebAssembly has no mapped memory, so there a large table is an ordinary allocation.

use std::fs::File;
use std::io::{self, Read};
use std::ops::{Deref, DerefMut};

use arena2048_core::{Error, Result};
use bytemuck::Zeroable;

/// Words that start as zero.
#[derive(Debug)]
pub struct Mapped<W>(Box<[W]>);

impl<W: Zeroable> Mapped<W> {
    /// Allocates this many words.
    pub fn zeroed(count: usize) -> Result<Self> {
        let mebibytes = count.saturating_mul(size_of::<W>()) >> 20;
        let words = bytemuck::try_zeroed_slice_box(count);
        words.map(Self).map_err(|()| Error::failed(format!("cannot allocate {mebibytes} MiB")))
    }
}

impl<W> Deref for Mapped<W> {
    type Target = [W];

    #[inline]
    fn deref(&self) -> &[W] {
        &self.0
    }
}

impl<W> DerefMut for Mapped<W> {
    fn deref_mut(&mut self) -> &mut [W] {
        &mut self.0
    }
}

/// The bytes of a file.
#[derive(Debug)]
pub struct MappedFile(Vec<u8>);

impl MappedFile {
    /// Reads a file.
    pub fn new(mut file: &File) -> io::Result<Self> {
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).map(|_| Self(bytes))
    }

    /// The same for bytes that are in no file.
    pub fn holding(bytes: Vec<u8>) -> io::Result<Self> {
        Ok(Self(bytes))
    }
}

impl Deref for MappedFile {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}
