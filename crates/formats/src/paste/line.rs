//! What one line is. The rule for decoration: a line without a digit is a border or a caption, unless
//! it is a row of empty cells.

use arena2048_core::{Error, Result};

use crate::paste::cells::{CellReader, Rows};
use crate::paste::fields::{between_bars, fields, has_digit, is_border, is_cell, is_wordy};

/// Words that make a line a caption, however much it looks like a row.
const CAPTION_WORDS: [&str; 8] = ["score", "points", "best", "move", "moves", "turn", "game", "board"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// Cells with numbers among them.
    Tiles,
    /// Only marks of empty cells, which may also be padding or a border.
    Marks,
    Border,
    Caption,
}

#[derive(Clone, Debug)]
pub struct Line {
    pub number: u64,
    pub kind: Kind,
    /// What lies inside any outer bars.
    pub text: String,
    pub has_bars: bool,
    /// One row or a whole board, or else why it is neither.
    pub rows: Result<Rows>,
}

impl Line {
    /// A line that is mostly numbers and has a bad cell is an error, and no caption.
    pub fn read(whole: &str, number: u64, cells: CellReader) -> Result<Self> {
        let inner = between_bars(whole);
        let has_bars = inner.is_some();
        let text = inner.unwrap_or_else(|| whole.into());
        let rows = cells.rows(&text, has_bars).map_err(|error| error.at(format!("line {number}")));
        let kind = match &rows {
            // One number in a frame is a title, such as `** 2048 **`.
            _ if has_bars && has_digit(&text) && fields(&text).len() == 1 => Kind::Caption,
            Ok(_) if has_digit(&text) => Kind::Tiles,
            Ok(rows) if rows.len() > 1 || rows[0].len() > 1 => Kind::Marks,
            _ if is_border(whole) => Kind::Border,
            Err(_) if is_wordy(&text) => Kind::Caption,
            Err(error) => return Err(error.clone()),
            Ok(_) => Kind::Marks,
        };
        Ok(Self { number, kind, text, has_bars, rows })
    }

    pub fn words(&self) -> Vec<&str> {
        fields(&self.text).into_iter().filter(|field| !field.is_empty()).collect()
    }

    /// Whether its fields are split as a table's are.
    pub fn is_delimited(&self) -> bool {
        self.text.contains([',', ';', '\t', '|'])
    }

    /// Whether it has only spaces between its bars.
    pub fn is_blank(&self) -> bool {
        self.has_bars && self.words().is_empty()
    }

    /// Whether it is the `|---|:-:|` under the header of a Markdown table.
    pub fn is_markdown_rule(&self) -> bool {
        let is_dashes = |field: &str| field.contains('-') && field.chars().all(|c| " :-".contains(c));
        self.text.contains('|') && self.text.split('|').all(is_dashes)
    }

    /// Whether it is a row of a board whose other rows are these. `|---|---|` and `|____|____|` are
    /// rows only where other rows have such cells too.
    pub fn is_row_among(&self, others: &[&Line]) -> bool {
        let mark = self.words().first().copied().unwrap_or_default();
        let stroke = if mark.starts_with('_') { "_" } else { mark };
        let is_in_use = others.iter().any(|row| row.text.contains(stroke));
        let has_no_bars = !self.text.contains('|') && others.iter().all(|row| !row.has_bars);
        let is_loose = has_no_bars && (stroke.len() <= 2 || stroke.starts_with('.'));
        self.kind == Kind::Tiles
            || (self.kind == Kind::Marks && (!is_border(&self.text) || is_in_use || is_loose))
    }

    /// Refuses to drop a caption that could be one more row of a board of this size. One that
    /// `is_set_apart`, by a border or as a table's header, is trusted further.
    pub fn check_is_no_row(&self, rows: usize, columns: usize, is_set_apart: bool) -> Result<()> {
        let words = self.words();
        let is_label = |word: &&str| {
            word.ends_with([':', '=']) || CAPTION_WORDS.iter().any(|known| word.eq_ignore_ascii_case(known))
        };
        if words.len() != columns || words.iter().any(is_label) {
            return Ok(());
        }
        let has_a_cell = words.iter().any(|word| is_cell(word)) && (self.has_bars || !is_set_apart);
        let looks_like_one = words.windows(2).any(|pair| is_cell(pair[0]) && is_cell(pair[1]))
            || words.iter().all(|word| *word == words[0]);
        let has_room = (has_a_cell && rows != columns) || (rows + 1 == columns && !is_set_apart);
        if looks_like_one || has_room {
            let advice = |fault: Error| fault.advise("if the line is no part of the board, start it with #");
            self.rows.clone().map_err(advice)?;
        }
        Ok(())
    }
}
