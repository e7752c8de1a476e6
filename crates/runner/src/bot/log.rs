//! A bot's stderr: always read, so that the bot never blocks on it, and kept within a limit.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use arena2048_core::text::printable;
use arena2048_formats::lines::{Ending, read_line};
use arena2048_storage::hash_bytes;
use parking_lot::Mutex;

use crate::folder::LOG_PREFIX;

const MAX_LOG_BYTES: usize = 16 << 20;
/// A longer line is broken up.
const MAX_LINE_BYTES: usize = 1000;
const LAST_LINES: usize = 10;

/// The stderr of all processes of one bot.
pub struct Log {
    /// `None` passes it on to our own stderr.
    path: Option<PathBuf>,
    bytes_written: Mutex<usize>,
}

impl Log {
    pub fn new(label: &str, folder: Option<&Path>) -> Self {
        // The label is any text, so the name takes its plain letters and a hash of the whole.
        let plain: String =
            label.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).take(40).collect();
        let name = format!("{LOG_PREFIX}{plain}-{}.log", &hash_bytes(label.as_bytes())[..8]);
        Self { path: folder.map(|folder| folder.join(name)), bytes_written: Mutex::new(0) }
    }

    /// Losing a line of the log is no reason to fail a game, so errors are dropped. The file is open only
    /// while a process has it in `file`: a run may have a thousand bots, and far fewer open files.
    fn write(&self, line: &[u8], file: &mut Option<File>) {
        let mut bytes_written = self.bytes_written.lock();
        if *bytes_written > MAX_LOG_BYTES {
            return;
        }
        let mut text = as_text(line) + "\n";
        *bytes_written += text.len();
        if *bytes_written > MAX_LOG_BYTES {
            text += "(the bot's stderr is over 16 MiB, and the rest is dropped)\n";
        }
        let Some(path) = &self.path else {
            let _ = io::stderr().write_all(text.as_bytes());
            return;
        };
        if file.is_none() {
            *file = File::options().append(true).create(true).open(path).ok();
        }
        if let Some(file) = file {
            let _ = file.write_all(text.as_bytes());
        }
    }
}

fn as_text(line: &[u8]) -> String {
    printable(&String::from_utf8_lossy(line.trim_ascii_end()).replace('\t', "    "))
}

/// The thread that reads one process's stderr into the log.
pub struct StderrReader(mpsc::Receiver<Vec<String>>);

impl StderrReader {
    pub fn start(pipe: impl Read + Send + 'static, log: Arc<Log>) -> io::Result<Self> {
        let (sender, receiver) = mpsc::channel();
        std::thread::Builder::new().spawn(move || sender.send(copy_to_log(pipe, &log)))?;
        Ok(Self(receiver))
    }

    /// The last lines of a process that has ended.
    pub fn last_lines(self) -> Vec<String> {
        self.0.recv_timeout(Duration::from_millis(300)).unwrap_or_default()
    }
}

/// Copies until the pipe closes, and returns the last lines.
fn copy_to_log(pipe: impl Read, log: &Log) -> Vec<String> {
    let mut pipe = BufReader::new(pipe);
    let mut file = None;
    let mut line = Vec::new();
    let mut last_lines = VecDeque::new();
    while let Ok(ending) = read_line(&mut pipe, &mut line, MAX_LINE_BYTES) {
        if ending == Ending::EndOfInput && line.is_empty() {
            break;
        }
        log.write(&line, &mut file);
        if last_lines.len() == LAST_LINES {
            last_lines.pop_front();
        }
        last_lines.push_back(line.clone());
    }
    last_lines.iter().map(|line| as_text(line)).collect()
}
