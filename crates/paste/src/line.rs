//! What one line is. The rule for decoration: a line without a digit is a border or a caption, unless
//! it is a row of empty cells.

use arena2048_text::{Error, Result};

use crate::Rules;
use crate::cells::{CellReader, Rows};
use crate::fields::{between_bars, fields, has_digit, is_border, is_wordy};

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
    /// For each field of a caption, whether it would be a good cell.
    good_cells: Vec<bool>,
}

impl Line {
    /// A line that is mostly numbers and has a bad cell is an error, and no caption.
    pub fn read(whole: &str, number: u64, cells: CellReader<impl Rules>) -> Result<Self> {
        let inner = between_bars(whole);
        let has_bars = inner.is_some();
        let text = inner.unwrap_or_else(|| whole.into());
        let rows = cells.rows(&text, has_bars).map_err(|error| error.at(format!("line {number}")));
        let kind = match &rows {
            Ok(_) if has_digit(&text) => Kind::Tiles,
            Ok(rows) if rows.len() > 1 || rows[0].len() > 1 => Kind::Marks,
            _ if is_border(whole) => Kind::Border,
            Err(_) if is_wordy(&text) => Kind::Caption,
            Err(error) => return Err(error.clone()),
            Ok(_) => Kind::Marks,
        };
        let mut line = Self { number, kind, text, has_bars, rows, good_cells: Vec::new() };
        if kind == Kind::Caption {
            line.good_cells = line.words().iter().map(|field| cells.cell(field).is_ok()).collect();
        }
        Ok(line)
    }

    /// A row or a board that was written in brackets.
    pub fn of_list(rows: Rows, number: u64) -> Self {
        Self {
            number,
            kind: Kind::Tiles,
            text: String::new(),
            has_bars: false,
            rows: Ok(rows),
            good_cells: Vec::new(),
        }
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
        let repeats_one_mark = words.iter().all(|word| *word == words[0]);
        let has_cells_side_by_side = self.good_cells.windows(2).any(|pair| pair[0] && pair[1]);
        let has_a_cell =
            self.good_cells.contains(&true) && rows != columns && (self.has_bars || !is_set_apart);
        let completes_a_square = rows + 1 == columns && !is_set_apart;
        if repeats_one_mark || has_cells_side_by_side || has_a_cell || completes_a_square {
            let advice = |fault: Error| fault.advise("if the line is no part of the board, start it with #");
            self.rows.clone().map_err(advice)?;
        }
        Ok(())
    }
}
