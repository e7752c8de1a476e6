//! Titles, headers and prompts: lines that are dropped, unless they could be part of the board.

use arena2048_text::{Error, Result};

use crate::Rules;
use crate::cells::CellReader;
use crate::line::{between_bars, fields, has_digit, whole_number};

#[derive(Clone, Debug)]
pub struct Caption {
    /// Why it is no row, with its place.
    pub fault: Error,
    line: u64,
    pub has_bars: bool,
    is_delimited: bool,
    fields: Vec<String>,
    /// For each field, whether it would be a good cell.
    good_cells: Vec<bool>,
}

impl Caption {
    /// The caption on a line that did not read as a row, unless it is mostly numbers.
    pub fn read(text: &str, line: u64, fault: &Error, cells: CellReader<impl Rules>) -> Option<Self> {
        let inner = between_bars(text);
        let mut fields = fields(inner.as_deref().unwrap_or(text));
        fields.retain(|field| !field.is_empty());
        let is_word = |field: &&&str| field.starts_with(char::is_alphabetic) || !has_digit(field);
        let is_long = |word: &&str| word.chars().filter(|c| c.is_alphabetic()).count() > 2;
        let words = fields.iter().filter(is_word).count();
        let is_wordy = words == fields.len() || (2 * words >= fields.len() && fields.iter().any(is_long));
        let row_lengths: Vec<usize> = text.split('/').map(|row| row.split_whitespace().count()).collect();
        let is_slashed_board = row_lengths.len() > 1
            && row_lengths.iter().all(|&length| length > 1 && length == row_lengths[0])
            && (fields[0] == fields[fields.len() - 1] || cells.cell(fields[0]).is_ok());
        (is_wordy && !is_slashed_board).then(|| Self {
            fault: fault.clone(),
            line,
            has_bars: inner.is_some(),
            is_delimited: text.contains([',', ';', '\t', '|']),
            good_cells: fields.iter().map(|field| cells.cell(field).is_ok()).collect(),
            fields: fields.into_iter().map(String::from).collect(),
        })
    }

    /// Whether it has a delimited name for each of this many columns.
    pub fn is_header(&self, columns: usize) -> bool {
        self.is_delimited && self.fields.len() == columns
    }

    /// Whether it could head a Markdown table that goes on at this line.
    pub fn is_markdown_header(&self, next_line: u64) -> bool {
        self.is_delimited && self.line + 1 == next_line
    }

    /// Refuses to drop a line that could be a row beside `rows` rows of this many columns. A line
    /// that `is_set_apart`, by a border or as a table's header, is trusted further.
    pub fn check_is_no_row(&self, rows: usize, columns: usize, is_set_apart: bool) -> Result<()> {
        let has_labels = self.fields.iter().any(|field| field.ends_with([':', '=']));
        if self.fields.len() != columns || has_labels {
            return Ok(());
        }
        let repeats_one_mark = self.fields.iter().all(|field| *field == self.fields[0]);
        let has_cells_side_by_side = self.good_cells.windows(2).any(|pair| pair[0] && pair[1]);
        let has_a_cell = self.good_cells.contains(&true) && (self.has_bars || !is_set_apart);
        let completes_a_square = rows + 1 == columns && !is_set_apart;
        if repeats_one_mark || has_cells_side_by_side || (has_a_cell && rows != columns) || completes_a_square
        {
            return Err(self.fault.clone().advise("if the line is no part of the board, start it with #"));
        }
        Ok(())
    }

    /// Checks a caption above the board, which may be a header that names the columns.
    pub fn check_above(&self, rows: usize, columns: usize, is_set_apart: bool) -> Result<()> {
        match self.names_are_in_order().filter(|_| self.fields.len() == columns) {
            Some(true) => Ok(()),
            Some(false) if self.is_delimited => {
                let cause = "this header names the columns in another order than from left to right";
                let error = Error::input(cause).at(format!("line {}", self.line));
                Err(error.advise("put the columns in reading order, or remove the header if they are"))
            }
            _ => self.check_is_no_row(rows, columns, is_set_apart),
        }
    }

    /// Whether names that count, such as `a b c` or `r0c0 r0c1`, count up. `None` for any other names.
    fn names_are_in_order(&self) -> Option<bool> {
        let names: Vec<Vec<Part<'_>>> = self.fields.iter().map(|field| parts(field)).collect();
        let counts_like_first = |name: &Vec<Part<'_>>| {
            let is_alike = |pair: (&Part<'_>, &Part<'_>)| match pair {
                (Part::Word(a), Part::Word(b)) => a == b || a.len() + b.len() == 2,
                pair => matches!(pair, (Part::Number(_), Part::Number(_))),
            };
            name.len() == names[0].len() && name.iter().zip(&names[0]).all(is_alike)
        };
        if !names.iter().all(counts_like_first) || names.iter().all(|name| *name == names[0]) {
            return None;
        }
        // In `a1 b1` and in `x0y0 x1y0` the column comes first, so such names are compared from their end.
        let starts_with_column = matches!(names[0][..], [Part::Word("a" | "A" | "c" | "C" | "x" | "X"), ..]);
        let rises_from_the_end = names.is_sorted_by(|a, b| a.iter().rev().le(b.iter().rev()));
        Some(names.is_sorted() || (starts_with_column && rises_from_the_end))
    }
}

#[derive(PartialEq, PartialOrd)]
enum Part<'a> {
    Word(&'a str),
    Number(u64),
}

/// The numbers in a name, and the words between them.
fn parts(name: &str) -> Vec<Part<'_>> {
    let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let texts = runs.filter_map(|run| str::from_utf8(run).ok());
    texts.map(|text| whole_number(text).map_or(Part::Word(text), Part::Number)).collect()
}

/// The `0,1,2,3` that pandas writes over a table.
#[derive(Clone, Copy, Debug)]
pub struct ColumnNumbers {
    pub columns: usize,
    /// Whether the rows may be numbered too: under an empty corner, or in a printed table.
    pub has_index: bool,
}

impl ColumnNumbers {
    pub fn read(row: &str) -> Option<Self> {
        let fields = fields(row.trim_end_matches([',', ';', '\t']));
        let numbers = fields.strip_prefix(&[""]).unwrap_or(&fields);
        let counts_up = numbers.iter().zip(0..).all(|(field, number)| whole_number(field) == Some(number));
        let has_index = numbers.len() < fields.len() || !row.contains([',', ';', '\t', '|']);
        (counts_up && numbers.len() > 1).then_some(Self { columns: numbers.len(), has_index })
    }
}
