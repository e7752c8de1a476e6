//! Rows of text, and the three ways to lay them out. Every cell stays text in each.

use arena2048_core::text::printable;
use maud::{Markup, html};
use unicode_width::UnicodeWidthStr;

/// A table whose first columns are words and whose others are figures.
pub struct TextTable {
    header: Vec<String>,
    rows: Vec<Vec<String>>,
    word_columns: usize,
}

impl TextTable {
    /// A table with this header, of which the first `word_columns` are aligned to the left.
    pub fn new(word_columns: usize, header: impl IntoIterator<Item = impl ToString>) -> Self {
        Self {
            header: header.into_iter().map(|cell| cell.to_string()).collect(),
            rows: Vec::new(),
            word_columns,
        }
    }

    /// Adds a row.
    pub fn add(&mut self, row: impl IntoIterator<Item = String>) {
        self.rows.push(row.into_iter().map(|cell| printable(&cell)).collect());
    }

    /// For a terminal.
    pub fn text(&self) -> String {
        // Laid out by hand: `analyze` prints a table for each board, and a library takes as long as the search.
        let rows = || [&self.header].into_iter().chain(&self.rows);
        let width = |column: usize| {
            rows().filter_map(|row| row.get(column)).map(|cell| width_of(cell)).fold(0, usize::max)
        };
        let widths: Vec<usize> = (0..self.header.len()).map(width).collect();
        let mut text = String::new();
        for row in rows() {
            for (column, (cell, width)) in row.iter().zip(&widths).enumerate() {
                let room = width - width_of(cell);
                let before = if column < self.word_columns { 0 } else { room };
                text.extend(std::iter::repeat_n(' ', before));
                text += cell;
                text.extend(std::iter::repeat_n(' ', room - before + 2));
            }
            text.truncate(text.trim_end_matches(' ').len());
            text.push('\n');
        }
        text
    }

    pub(crate) fn markdown(&self) -> String {
        let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
        let rule = (0..self.header.len())
            .map(|column| if column < self.word_columns { "---" } else { "--:" }.into());
        let escaped = |row: &Vec<String>| line(row.iter().map(|cell| escape_markdown(cell)).collect());
        line(self.header.clone()) + &line(rule.collect()) + &self.rows.iter().map(escaped).collect::<String>()
    }

    pub(crate) fn html(&self) -> Markup {
        html! {
            div.scroll { table {
                thead { tr { @for (column, cell) in self.header.iter().enumerate() { th.word[column < self.word_columns] { (cell) } } } }
                tbody { @for row in &self.rows {
                    tr { @for (column, cell) in row.iter().enumerate() { td.word[column < self.word_columns] data-title=[self.header.get(column)] { (with_interval_below(cell)) } } }
                } }
            } }
        }
    }
}

/// A share's interval goes on a line of its own, so that a table of them is half as wide.
fn with_interval_below(cell: &str) -> Markup {
    match cell.split_once("% (") {
        Some((share, interval)) => html! { (share) "% " small { "(" (interval) } },
        None => html! { (cell) },
    }
}

/// The columns that a printable text takes in a terminal.
fn width_of(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.width() }
}

pub fn escape_markdown(text: &str) -> String {
    let escape = |character: char| match character {
        '<' => "&lt;".into(),
        '>' => "&gt;".into(),
        '&' => "&amp;".into(),
        '\\' | '|' | '`' | '*' | '_' | '[' | ']' | '~' | '$' | '!' | '#' | '@' => format!("\\{character}"),
        _ => character.to_string(),
    };
    text.chars().map(escape).collect()
}
