//! Boards in brackets: Python and JSON lists, and printed NumPy arrays.

use arena2048_text::{Result, quoted, refuse};

use crate::Rules;
use crate::cells::{CellReader, Rows};
use crate::fields::has_digit;

/// The most text that one list may hold.
const MAX_LIST_BYTES: usize = 64 * 1024;

/// The lists that are open, which may span lines.
#[derive(Debug, Default)]
pub struct Lists {
    depth: usize,
    /// Square ones, or round ones for tuples.
    brackets: [char; 2],
    /// The text of the innermost list, until another opens in it or it closes.
    cells: Option<String>,
    rows: Rows,
}

impl Lists {
    pub fn is_open(&self) -> bool {
        self.depth > 0
    }

    /// Reads a line, and returns each board that it closes, and each row that stands in no list. Text
    /// outside the brackets, such as `array(` and `dtype=int64)`, means nothing.
    pub fn read(&mut self, line: &str, reader: CellReader<impl Rules>) -> Result<Vec<Rows>> {
        if !self.is_open() {
            self.brackets =
                if line.starts_with('(') && !line.contains('[') { ['(', ')'] } else { ['[', ']'] };
        }
        let mut closed = Vec::new();
        for character in line.chars().chain([' ']) {
            match &mut self.cells {
                Some(text) if character == self.brackets[0] && has_digit(text) => {
                    refuse!("the row {} is not closed; add ]", quoted(text.trim()))
                }
                _ if character == self.brackets[0] => {
                    self.depth += 1;
                    self.cells = Some(String::new());
                }
                _ if character == self.brackets[1] => closed.extend(self.close(reader)?),
                Some(text) if text.len() > MAX_LIST_BYTES => refuse!("a list is never closed; add ]"),
                Some(text) => text.push(character),
                None if self.depth > 0 && character.is_alphanumeric() => {
                    refuse!("something stands between rows that is no row; write it as a list of cells")
                }
                None => {}
            }
        }
        Ok(closed)
    }

    fn close(&mut self, reader: CellReader<impl Rules>) -> Result<Option<Rows>> {
        let Some(depth) = self.depth.checked_sub(1) else { refuse!("a ] closes nothing; remove it") };
        self.depth = depth;
        let Some(text) = self.cells.take() else {
            return Ok(Some(std::mem::take(&mut self.rows)).filter(|rows| !rows.is_empty()));
        };
        let rows = reader.rows(text.trim().strip_suffix(',').unwrap_or(&text), false);
        let rows = rows.map_err(|error| error.at(format!("row {}", self.rows.len() + 1)))?;
        if depth == 0 || (rows.len() > 1 && self.rows.is_empty()) {
            return Ok(Some(rows));
        } else if self.rows.len() >= 8 {
            refuse!("a board has at most 8 rows; close its list with ]");
        }
        self.rows.extend(rows);
        Ok(None)
    }
}
