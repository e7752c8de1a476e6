//! Boards in brackets: Python and JSON lists, and printed NumPy arrays.

use arena2048_text::{Result, quoted, refuse};

use crate::Rules;
use crate::cells::{self, Cell, CellReader, Rows};
use crate::line::{fields, has_digit};

/// The most text that one list may hold.
const MAX_LIST_BYTES: usize = 64 * 1024;

/// What a closing bracket completed.
pub enum Closed {
    /// A list of cells with no list around it.
    Row(Vec<Cell>),
    /// A list of rows, or one of sixteen cells.
    Board(Rows),
}

/// The lists that are open, which may span lines.
#[derive(Debug, Default)]
pub struct Lists {
    depth: usize,
    /// Whether they are written with round brackets.
    are_tuples: bool,
    /// The text of the innermost list, until another opens in it or it closes.
    cells: Option<String>,
    rows: Rows,
}

impl Lists {
    pub fn is_open(&self) -> bool {
        self.depth > 0
    }

    /// Reads a line. Text outside the brackets, such as `array(` and `dtype=int64)`, means nothing.
    pub fn read(&mut self, line: &str, reader: CellReader<impl Rules>) -> Result<Vec<Closed>> {
        if !self.is_open() {
            self.are_tuples = !line.contains('[');
        }
        let line = if self.are_tuples { line.replace('(', "[").replace(')', "]") } else { line.into() };
        let mut closed = Vec::new();
        for character in line.chars().chain([' ']) {
            match (character, &mut self.cells) {
                ('[', _) => self.open()?,
                (']', _) => closed.extend(self.close(reader)?),
                (_, Some(text)) if text.len() > MAX_LIST_BYTES => {
                    refuse!("a list is never closed; add ]")
                }
                (_, Some(text)) => text.push(character),
                (_, None) if self.depth > 0 && character.is_alphanumeric() => {
                    refuse!("something stands between rows that is no row; write it as a list of cells")
                }
                _ => {}
            }
        }
        Ok(closed)
    }

    fn open(&mut self) -> Result<()> {
        if let Some(text) = self.cells.as_ref().filter(|text| has_digit(text)) {
            refuse!("the row {} is not closed; add ]", quoted(text.trim()));
        }
        self.depth += 1;
        self.cells = Some(String::new());
        Ok(())
    }

    fn close(&mut self, reader: CellReader<impl Rules>) -> Result<Option<Closed>> {
        let Some(depth) = self.depth.checked_sub(1) else { refuse!("a ] closes nothing; remove it") };
        self.depth = depth;
        let Some(text) = self.cells.take() else {
            return Ok((!self.rows.is_empty()).then(|| Closed::Board(std::mem::take(&mut self.rows))));
        };
        let text = text.trim();
        let text = text.strip_suffix(',').unwrap_or(text);
        if depth == 0 && text.contains('/') {
            return Ok(Some(Closed::Board(reader.slashed_rows(text)?)));
        }
        let row =
            reader.row(&fields(text), 1).map_err(|error| error.at(format!("row {}", self.rows.len() + 1)))?;
        Ok(match cells::sixteen(&row) {
            Some(rows) if self.rows.is_empty() => Some(Closed::Board(rows)),
            _ if depth == 0 => Some(Closed::Row(row)),
            _ if self.rows.len() == 8 => refuse!("a board has at most 8 rows; close its list with ]"),
            _ => {
                self.rows.push(row);
                None
            }
        })
    }
}
