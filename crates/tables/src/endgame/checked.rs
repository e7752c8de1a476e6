//! Bytes with a checksum for each page, so that a huge file can be checked as it is read.
//!
//! The content comes first, and then a CRC-32 for each of its pages.

use std::io::{self, Write};
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use arena2048_kernels::MappedFile;
use crc32fast::Hasher;

const PAGE: usize = 4096;
const CHECKSUM_BYTES: usize = 4;

/// The file is not what was written.
#[derive(Clone, Copy, Debug)]
pub struct Damaged;

/// The length of a file with this much content.
pub fn with_checksums(content: u64) -> u64 {
    content + content.div_ceil(PAGE as u64) * CHECKSUM_BYTES as u64
}

/// Works out the checksums of content that comes in parts.
#[derive(Clone, Default)]
pub struct PageChecksums {
    of_full_pages: Vec<u8>,
    of_last_page: Hasher,
    pub content_length: u64,
}

impl PageChecksums {
    /// The checksums, as they follow the content.
    pub fn to_bytes(&self) -> Vec<u8> {
        let last = self.of_last_page.clone().finalize().to_le_bytes();
        let is_page_begun = !self.content_length.is_multiple_of(PAGE as u64);
        [&self.of_full_pages[..], if is_page_begun { &last } else { &[] }].concat()
    }
}

impl Write for PageChecksums {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let room = PAGE - (self.content_length % PAGE as u64) as usize;
        let taken = room.min(bytes.len());
        self.of_last_page.update(&bytes[..taken]);
        self.content_length += taken as u64;
        if taken == room {
            self.of_full_pages.extend(std::mem::take(&mut self.of_last_page).finalize().to_le_bytes());
        }
        Ok(taken)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub struct CheckedFile {
    file: MappedFile,
    content_length: usize,
    /// A bit for each page that was found sound.
    sound_pages: Vec<AtomicU64>,
}

impl CheckedFile {
    /// In a file that was cut off, the checksums are out of place, and no page is sound.
    pub fn new(file: MappedFile) -> Self {
        let pages = file.len().div_ceil(PAGE + CHECKSUM_BYTES);
        Self {
            content_length: file.len().saturating_sub(pages * CHECKSUM_BYTES),
            sound_pages: (0..pages.div_ceil(64)).map(|_| AtomicU64::new(0)).collect(),
            file,
        }
    }

    pub fn content_length(&self) -> usize {
        self.content_length
    }

    /// A part of the content, if it is all there and sound.
    #[inline]
    pub fn get(&self, range: Range<usize>) -> Result<&[u8], Damaged> {
        let bytes = self.file[..self.content_length].get(range.clone()).ok_or(Damaged)?;
        for page in range.start / PAGE..range.end.div_ceil(PAGE) {
            if self.sound_pages[page / 64].load(Relaxed) >> (page % 64) & 1 == 0 {
                self.check(page)?;
            }
        }
        Ok(bytes)
    }

    /// As [`CheckedFile::get`], for a fixed number of bytes.
    #[inline]
    pub fn array<const N: usize>(&self, offset: usize) -> Result<[u8; N], Damaged> {
        self.get(offset..offset.saturating_add(N))?.try_into().map_err(|_| Damaged)
    }

    #[cold]
    fn check(&self, page: usize) -> Result<(), Damaged> {
        let (content, checksums) = self.file.split_at(self.content_length);
        let found = crc32fast::hash(content.chunks(PAGE).nth(page).ok_or(Damaged)?);
        if checksums.chunks(CHECKSUM_BYTES).nth(page) != Some(&found.to_le_bytes()) {
            return Err(Damaged);
        }
        self.sound_pages[page / 64].fetch_or(1 << (page % 64), Relaxed);
        Ok(())
    }
}
