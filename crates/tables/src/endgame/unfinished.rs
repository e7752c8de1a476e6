//! The folder of a build that is under way, from which a killed one goes on.
//!
//! Nothing here waits for the disk. Each record has a checksum instead, and what fails its check is solved again.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use crate::endgame::bitmap::{Bitmap, Shape};
use crate::endgame::checked::PageChecksums;
use crate::endgame::file::FORMAT;
use crate::endgame::game::Endgame;
use crate::endgame::solver::SolvedLayer;
use crate::endgame::value::Value;

/// The ending of the folder's name.
pub const EXTENSION: &str = "unfinished";
/// What the first pass found: a record that names the game, and then one for each layer. Its builder locks it.
const SETS: &str = "sets";
/// The table so far, without its checksums.
const TABLE: &str = "table";
/// The second pass needs the exact values of two layers, and may be killed while it writes a third.
const VALUE_FILES: usize = 3;

/// Whether a build is working in this folder.
pub fn is_in_use(folder: &Path) -> bool {
    File::open(folder.join(SETS)).is_ok_and(|sets| sets.try_lock_shared().is_err())
}

/// The size of the files in such a folder.
pub fn bytes_in(folder: &Path) -> u64 {
    let files = fs::read_dir(folder).into_iter().flatten().flatten();
    files.filter_map(|file| file.metadata().ok()).map(|file| file.len()).sum()
}

pub struct Unfinished {
    folder: PathBuf,
    masks: usize,
    sets: File,
    /// Where each layer's record starts, and where the next will.
    starts: Vec<u64>,
    /// By layer, and then by mask.
    pub shapes: Vec<Vec<Shape>>,
    table: File,
    checksums: PageChecksums,
}

impl Unfinished {
    /// Opens or makes the folder, and keeps the sound layers of the first pass that it has for this game.
    pub fn open(folder: &Path, endgame: &Endgame) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        let mut sets = open_to_update(&folder.join(SETS))?;
        // A file system without locks costs only the protection from `cache clear`.
        let _ = sets.lock();
        let masks = endgame.formation().masks().len();
        let title = format!("{FORMAT} {}", endgame.description());
        if read_record(&mut sets)?.is_none_or(|found| found != title.as_bytes()) {
            sets.set_len(0)?;
            sets.rewind()?;
            write_record(&mut sets, &[title.as_bytes()])?;
            (0..VALUE_FILES).for_each(|sum| _ = fs::remove_file(values_path(folder, sum)));
        }
        let (mut starts, mut shapes) = (vec![sets.stream_position()?], Vec::new());
        while let Some(record) = read_record(&mut sets)? {
            starts.push(sets.stream_position()?);
            shapes.push(record.as_chunks().0.iter().take(masks).copied().map(Shape::from_bytes).collect());
        }
        sets.set_len(starts[shapes.len()])?;
        let table = open_to_update(&folder.join(TABLE))?;
        Ok(Self {
            folder: folder.into(),
            masks,
            sets,
            starts,
            shapes,
            table,
            checksums: PageChecksums::default(),
        })
    }

    /// Keeps the next layer of the first pass.
    pub fn add_sets(&mut self, sets: &[Bitmap]) -> io::Result<()> {
        let shapes: Vec<Shape> = sets.iter().map(Bitmap::shape).collect();
        let mut parts = vec![shapes.iter().copied().flat_map(Shape::to_bytes).collect()];
        parts.extend(sets.iter().map(Bitmap::to_bytes));
        self.sets.seek(SeekFrom::Start(self.starts[self.shapes.len()]))?;
        write_record(&mut self.sets, &parts.iter().map(Vec::as_slice).collect::<Vec<_>>())?;
        self.starts.push(self.sets.stream_position()?);
        self.shapes.push(shapes);
        Ok(())
    }

    pub fn sets(&mut self, sum: usize) -> io::Result<Vec<Bitmap>> {
        self.sets.seek(SeekFrom::Start(self.starts[sum]))?;
        let record =
            read_record(&mut self.sets)?.ok_or_else(|| io::Error::other("a layer did not read back"))?;
        let mut rest = &record[self.masks * Shape::BYTES..];
        let set = |&shape: &Shape| {
            Bitmap::from_bytes(shape, rest.split_off(..shape.index_bytes() as usize).unwrap_or_default())
        };
        Ok(self.shapes[sum].iter().map(set).collect())
    }

    /// Adds to the end of the table.
    pub fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.checksums.write_all(bytes)?;
        self.table.write_all(bytes)
    }

    /// Records that the table is written down to this layer, which has these exact values.
    pub fn add_values(&mut self, sum: usize, values: &[Value]) -> io::Result<()> {
        let progress = [sum as u64, self.checksums.content_length, self.table_checksum()];
        let parts = [bytemuck::cast_slice(&progress), bytemuck::cast_slice(values)];
        write_record(&mut open_to_update(&values_path(&self.folder, sum))?, &parts)
    }

    /// The layer that the second pass had come to, if it can go on from there. It and the next then end `window`.
    pub fn resume(&mut self, window: &mut [SolvedLayer; 3]) -> io::Result<Option<usize>> {
        let mut saved = Vec::new();
        for file in 0..VALUE_FILES {
            let record = read_record(&mut open_to_update(&values_path(&self.folder, file))?)?;
            saved.extend(record.and_then(|record| {
                Some((bytemuck::cast::<[u8; 24], [u64; 3]>(*record.first_chunk()?), record))
            }));
        }
        saved.sort_by_key(|&([sum, ..], _)| sum);
        for pair in saved.windows(2) {
            let [([sum, length, checksum], _), ([next, ..], _)] = pair else { continue };
            if sum + 1 == *next && *next < self.shapes.len() as u64 && self.cut_table(*length)? == *checksum {
                for (layer, ([sum, ..], record)) in window[1..].iter_mut().zip(pair) {
                    let values = layer.replace(self.sets(*sum as usize)?);
                    (&record[24..]).read_exact(bytemuck::cast_slice_mut(values))?;
                }
                return Ok(Some(*sum as usize));
            }
        }
        self.cut_table(0).map(|_| None)
    }

    /// Keeps the start of the table, and returns its checksum.
    fn cut_table(&mut self, length: u64) -> io::Result<u64> {
        self.checksums = PageChecksums::default();
        self.table.set_len(length)?;
        self.table.rewind()?;
        io::copy(&mut io::BufReader::with_capacity(1 << 20, &self.table), &mut self.checksums)?;
        Ok(self.table_checksum())
    }

    fn table_checksum(&self) -> u64 {
        crc32fast::hash(&self.checksums.to_bytes()).into()
    }

    /// Moves the whole table to its place, and removes the folder.
    pub fn finish(mut self, path: &Path) -> io::Result<()> {
        self.table.write_all(&self.checksums.to_bytes())?;
        self.table.sync_all()?;
        fs::rename(self.folder.join(TABLE), path)?;
        drop((self.sets, self.table));
        fs::remove_dir_all(&self.folder)
    }
}

fn values_path(folder: &Path, sum: usize) -> PathBuf {
    folder.join(format!("values-{}", sum % VALUE_FILES))
}

fn open_to_update(path: &Path) -> io::Result<File> {
    File::options().read(true).write(true).create(true).truncate(false).open(path)
}

/// A record is its length, its content and the checksum of that. All is in this CPU's byte order.
fn write_record(file: &mut File, parts: &[&[u8]]) -> io::Result<()> {
    file.write_all(&parts.iter().map(|part| part.len() as u64).sum::<u64>().to_ne_bytes())?;
    let mut checksum = crc32fast::Hasher::new();
    for part in parts {
        checksum.update(part);
        file.write_all(part)?;
    }
    file.write_all(&checksum.finalize().to_ne_bytes())
}

/// `None` if it is missing, cut off or damaged.
fn read_record(file: &mut File) -> io::Result<Option<Vec<u8>>> {
    let left = file.metadata()?.len().saturating_sub(file.stream_position()?);
    let (mut length, mut checksum) = ([0; 8], [0; 4]);
    let Some(room) = left.checked_sub((length.len() + checksum.len()) as u64) else { return Ok(None) };
    file.read_exact(&mut length)?;
    // A power cut can leave zeros, which would read as a sound record with no content.
    let Some(length) = Some(u64::from_ne_bytes(length)).filter(|length| (1..=room).contains(length)) else {
        return Ok(None);
    };
    let mut content = vec![0; length as usize];
    file.read_exact(&mut content)?;
    file.read_exact(&mut checksum)?;
    Ok((crc32fast::hash(&content) == u32::from_ne_bytes(checksum)).then_some(content))
}
