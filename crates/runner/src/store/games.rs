//! Streams the lines of a games file, and checks that they are the ones that the manifest promises.

use std::borrow::BorrowMut;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use arena2048_core::text::quoted;
use arena2048_core::{Error, Result, message, switch};
use arena2048_formats::decode;
use arena2048_formats::lines::{Ending, read_line};
use arena2048_storage::{shown, unreadable};
use serde::de::IgnoredAny;

use crate::folder::{check_is_text, damaged};
use crate::manifest::Manifest;
use crate::play::plain_line;
use crate::play::record::GameLine;

/// Room for the moves of a game far longer than any record on 5x5.
const MAX_LINE_BYTES: usize = 256 << 20;

/// A [`Block`] ends with the line that brings it to this size. A usual line then still fits a power of two.
const BLOCK_BYTES: usize = (1 << 19) - 1024;

/// How the games of a file are sorted.
#[derive(Clone, Copy)]
pub enum Order {
    ByAgent,
    ByGame,
}

/// A place between two games of a file.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cursor {
    /// The bytes before it, once they are decoded.
    pub bytes: u64,
    lines: u64,
    games: u128,
}

/// Each game of a stored run, with the index of its agent.
pub struct Games {
    path: PathBuf,
    input: Box<dyn BufRead + Send>,
    manifest: Arc<Manifest>,
    order: Order,
    cursor: Cursor,
    line: Vec<u8>,
    is_line_plain: bool,
    lacks_line_end: bool,
    has_ended: bool,
    /// Whether the file may end before the last game.
    pub(super) may_be_unfinished: bool,
}

/// Some lines of a games file that are not yet parsed, so that another thread can do that.
pub struct Block {
    /// As they are in the file, once it is decoded.
    pub text: Vec<u8>,
    /// The number of its lines that are not blank.
    count: u64,
    /// Whether the file ends with it. That may be too early, which only its games tell.
    pub is_last: bool,
    /// Stands at its start, and has no input yet.
    games: Games,
}

impl Block {
    /// The games that it should have, if it lies within one agent's.
    pub fn games_due(&self) -> Range<u64> {
        let (_, first) = self.games.due();
        first..first + self.count
    }

    /// Its games, with the errors that the whole file would give for them.
    pub fn games(self) -> Games {
        Games { input: Box::new(io::Cursor::new(self.text)), ..self.games }
    }

    /// Its games as we write them. An editor may have changed how a line is spelt.
    pub fn rewritten(self) -> Result<Vec<u8>> {
        let mut text = Vec::with_capacity(self.text.len());
        let mut games = self.games();
        while let Some((_, line)) = games.next().transpose()? {
            if games.is_line_plain { text.extend(&games.line) } else { line.write(&mut text) }
        }
        Ok(text)
    }
}

/// Whether a file is as we write it, so that decoding changes none of its bytes. One that an editor has
/// saved again may start with a byte-order mark.
pub fn is_as_written(path: &Path) -> io::Result<bool> {
    let mut first = [0];
    Ok(File::open(path)?.read(&mut first)? == 0 || first[0].is_ascii())
}

fn open_at(path: &Path, offset: u64) -> io::Result<impl Read + use<>> {
    let mut file = File::open(path)?;
    let can_seek = is_as_written(path)?;
    if can_seek {
        file.seek(SeekFrom::Start(offset))?;
    }
    let mut text = decode(file);
    if !can_seek {
        io::copy(&mut text.by_ref().take(offset), &mut io::sink())?;
    }
    Ok(text)
}

impl Games {
    pub(super) fn open(path: PathBuf, manifest: Arc<Manifest>, order: Order, cursor: Cursor) -> Result<Self> {
        let text = open_at(&path, cursor.bytes).map_err(|error| unreadable(&path, error))?;
        let input = Box::new(BufReader::with_capacity(1 << 16, text));
        Ok(Self {
            path,
            input,
            manifest,
            order,
            cursor,
            line: Vec::new(),
            is_line_plain: false,
            lacks_line_end: false,
            has_ended: false,
            may_be_unfinished: false,
        })
    }

    /// The place after the last whole line that was read.
    pub(super) fn cursor(&self) -> Cursor {
        self.cursor
    }

    /// Whether the last game that was read ends the file without a line end.
    pub(super) fn lacks_line_end(&self) -> bool {
        self.lacks_line_end
    }

    /// The next game, unless the file ends before it or in the middle of its line.
    pub(super) fn next_whole(&mut self) -> Result<Option<(usize, GameLine)>> {
        let ending = self.read_line()?;
        check_is_text(&self.line).map_err(|error| self.here(error))?;
        if ending == Ending::EndOfInput {
            // A crash can leave zeros where the last write was going.
            let written = self.line.iter().position(|&byte| byte == 0).unwrap_or(self.line.len());
            self.line.truncate(written);
            if serde_json::from_slice::<IgnoredAny>(&self.line).is_err_and(|error| error.is_eof()) {
                return Ok(None);
            }
            self.cursor.bytes += written as u64;
            self.lacks_line_end = true;
        }
        let game = self.parse().map_err(|cause| self.here(damaged(cause)))?;
        self.cursor.games += 1;
        Ok(Some(game))
    }

    /// Splits off the next `games` games, in blocks of at most `per_block`.
    pub(super) fn blocks(
        mut source: impl BorrowMut<Self>,
        mut games: u64,
        per_block: u64,
    ) -> impl Iterator<Item = Result<Block>> {
        std::iter::from_fn(move || {
            let source = source.borrow_mut();
            if games == 0 || source.has_ended {
                return None;
            }
            let block = source.next_block(games.min(per_block));
            match &block {
                Ok(block) => games -= block.count,
                Err(_) => source.has_ended = true,
            }
            Some(block)
        })
    }

    fn next_block(&mut self, max_games: u64) -> Result<Block> {
        let games = Self {
            path: self.path.clone(),
            input: Box::new(io::empty()),
            manifest: self.manifest.clone(),
            line: Vec::new(),
            may_be_unfinished: true,
            ..*self
        };
        let mut block = Block { text: Vec::new(), count: 0, is_last: false, games };
        while block.count < max_games && block.text.len() < BLOCK_BYTES {
            let ending = self.read_any_line()?;
            block.text.extend(&self.line);
            block.count += u64::from(!self.line.trim_ascii().is_empty());
            if ending == Ending::EndOfInput {
                block.is_last = true;
                block.games.may_be_unfinished = self.may_be_unfinished;
                self.has_ended = true;
                break;
            }
        }
        self.cursor.games += u128::from(block.count);
        Ok(block)
    }

    /// Reads the next line that is not blank.
    fn read_line(&mut self) -> Result<Ending> {
        loop {
            let ending = self.read_any_line()?;
            if ending == Ending::EndOfInput || !self.line.trim_ascii().is_empty() {
                return Ok(ending);
            }
        }
    }

    fn read_any_line(&mut self) -> Result<Ending> {
        self.cursor.lines += 1;
        let ending = read_line(&mut self.input, &mut self.line, MAX_LINE_BYTES);
        match ending.map_err(|error| unreadable(&self.path, error))? {
            Ending::TooLong => Err(self.here(damaged("the line is over the limit of 256 MiB"))),
            Ending::EndOfInput => Ok(Ending::EndOfInput),
            Ending::LineEnd => {
                self.cursor.bytes += self.line.len() as u64;
                Ok(Ending::LineEnd)
            }
        }
    }

    fn here(&self, error: Error) -> Error {
        error.at(format!("{}, line {}", shown(&self.path), self.cursor.lines))
    }

    fn promised_games(&self) -> u128 {
        u128::from(self.manifest.plan.games) * self.manifest.agents.len() as u128
    }

    /// The agent and the game whose line comes next.
    fn due(&self) -> (usize, u64) {
        let read = self.cursor.games;
        let games = u128::from(self.manifest.plan.games);
        let agents = self.manifest.agents.len() as u128;
        let (agent, game) = match self.order {
            Order::ByAgent => (read / games, read % games),
            Order::ByGame => (read % agents, read / agents),
        };
        (agent as usize, self.manifest.plan.first_game + game as u64)
    }

    /// An error is what is wrong with the line.
    fn parse(&mut self) -> Result<(usize, GameLine), String> {
        let text = str::from_utf8(&self.line).map_err(|_| "this is not UTF-8")?;
        let plain = plain_line::read(text);
        self.is_line_plain = plain.is_some();
        // The JSON parser sees one line at a time, so its own line number is always 1.
        let line = plain
            .map_or_else(|| serde_json::from_str(text), Ok)
            .map_err(|error| error.to_string().replace(" at line 1 column ", " at column "))?;
        if self.cursor.games >= self.promised_games() {
            return Err("there are more games than the manifest has".into());
        }
        let (agent, game) = self.due();
        let label = &self.manifest.agents[agent].label;
        if line.agent != *label || line.game != game {
            let found = format!("game {} of {}", line.game, quoted(&line.agent));
            return Err(format!("this is {found}, where game {game} of {} is due", quoted(label)));
        }
        if !line.fits_its_board(&self.manifest.plan) {
            return Err("`board`, `max_tile` and `goal_tiles` do not fit each other".into());
        }
        Ok((agent, line))
    }

    fn next_of_finished_run(&mut self) -> Result<Option<(usize, GameLine)>> {
        let game = self.next_whole()?;
        if game.is_none() && !self.may_be_unfinished && self.cursor.games < self.promised_games() {
            let cause =
                format!("the run ends here, after {} of {} games", self.cursor.games, self.promised_games());
            let advice = message!("finish it with `{}` and {}", self.manifest.command(), switch("resume"));
            let error = self.here(Error::input(cause)).advise(advice);
            return Err(error.advise("if `merge` was writing it, run that again"));
        }
        Ok(game)
    }
}

impl Iterator for Games {
    type Item = Result<(usize, GameLine)>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.has_ended {
            return None;
        }
        let game = self.next_of_finished_run().transpose();
        self.has_ended = !matches!(game, Some(Ok(_)));
        game
    }
}
