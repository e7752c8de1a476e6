//! Boards in brackets, as JSON, Python and NumPy print them. A list of cells is a row, a list of rows is a
//! board, a call such as `np.int64(2)` is its first argument, and an object is the field that holds its board.

use arena2048_core::notation::Notation;
use arena2048_core::{Result, refuse};

use crate::paste::fields::{cleaned, fields};
use crate::paste::packed::{as_exponents, is_board};

const MAX_BYTES: usize = 16 << 20;
const MAX_DEPTH: usize = 32;

pub enum Item {
    Text(String),
    List(Vec<Item>),
    /// Each key ends in its colon, and its value follows it.
    Object(Vec<Item>),
}

/// The brackets that are open, which may span lines.
#[derive(Default)]
pub struct Brackets {
    /// For each: whether it is a call's, and its items so far.
    open: Vec<(bool, Vec<Item>)>,
    text: String,
    bytes: usize,
}

impl Brackets {
    pub fn is_open(&self) -> bool {
        !self.open.is_empty()
    }

    /// Reads a line, and returns the outermost items that it closes. Text outside them means nothing.
    pub fn read(&mut self, line: &str) -> Result<Vec<Item>> {
        self.bytes = line.len() + if self.is_open() { self.bytes } else { 0 };
        let is_tuple = !line.contains(['[', '{']);
        let (mut closed, mut quote, mut last) = (Vec::new(), None, ' ');
        for next in line.replace("\\n", "/").chars().filter(|&next| next != '\\').chain([' ']) {
            match next {
                _ if quote == Some(next) => quote = None,
                _ if quote.is_some() => self.text.push(next),
                '#' => break,
                '[' | '{' | '(' if next != '(' || is_tuple || self.is_open() => {
                    let is_call = next == '(' && self.text.trim_start().starts_with(char::is_alphabetic);
                    self.text.retain(|_| !is_call);
                    self.end_text("");
                    self.open.push((is_call, Vec::new()));
                }
                ']' if !self.is_open() => refuse!("a ] closes nothing; remove it"),
                _ if !self.is_open() => {}
                ']' | '}' | ')' => {
                    self.end_text("");
                    let (is_call, mut items) = self.open.pop().unwrap_or_default();
                    items.truncate(if is_call { 1 } else { items.len() });
                    let item = if next == '}' { Item::Object(items) } else { Item::List(items) };
                    self.open.last_mut().map_or(&mut closed, |(_, items)| items).push(item);
                }
                '"' | '\'' => quote = Some(next),
                // An empty field is an empty cell.
                ',' if ",[".contains(last) => self.end_text("0"),
                ',' | ';' => self.end_text(""),
                ':' => self.end_text(":"),
                _ => self.text.push(next),
            }
            if self.bytes > MAX_BYTES || self.open.len() > MAX_DEPTH {
                refuse!("a list is over the limit of 16 MiB or {MAX_DEPTH} levels; write one board a line");
            }
            last = if next.is_whitespace() { last } else { next };
        }
        Ok(closed)
    }

    fn end_text(&mut self, ending: &str) {
        let text = cleaned(std::mem::take(&mut self.text).trim()) + ending;
        if let Some((_, items)) = self.open.last_mut().filter(|_| !text.is_empty()) {
            items.push(Item::Text(text));
        }
    }
}

impl Item {
    fn field(&self, name: &str) -> Option<&Item> {
        let Item::Object(items) = self else { return None };
        let is_key = |item: &Item| matches!(item, Item::Text(key) if key.strip_suffix(':') == Some(name));
        items.get(items.iter().position(is_key)? + 1)
    }

    /// In the `gameState` of gabrielecirulli/2048: its tile values, listed by columns.
    pub fn game_state(&self) -> Option<&Item> {
        self.field("grid")?.field("cells")
    }

    /// The cell, the row or the boards that it stands for, written with spaces and slashes.
    pub fn texts(&self, notation: Notation) -> Result<Vec<String>> {
        let texts = |item: &Item| item.texts(notation);
        let board = ["board", "grid", "value"].into_iter().find_map(|name| self.field(name));
        let parts = match (self, self.game_state(), board) {
            (Item::Text(text), ..) if is_board(text, notation) => vec![as_exponents(text, notation)?],
            (Item::Text(text), ..) => vec![text.clone()],
            (Item::List(items), ..) => items.iter().map(texts).collect::<Result<Vec<_>>>()?.concat(),
            (_, Some(columns), _) => vec![transposed(&texts(columns)?.concat())],
            (_, _, Some(board)) => texts(board)?,
            _ => refuse!("this has no `board`, no `grid`, and no `grid.cells` of the web game"),
        };
        let cells = |part: &String| if part.contains('/') { usize::MAX } else { fields(part).len() };
        Ok(match (parts.iter().map(cells).min(), parts.iter().map(cells).max()) {
            (Some(16..), _) => parts,
            (_, None | Some(1)) => vec![parts.join(" ")],
            (Some(2..), Some(..16)) => vec![parts.join("/")],
            _ => refuse!("something stands between rows that is no row; write it as a list of cells"),
        })
    }
}

fn transposed(board: &str) -> String {
    let columns: Vec<Vec<&str>> = board.split('/').map(fields).collect();
    let row = |y| columns.iter().filter_map(|column| column.get(y).copied()).collect::<Vec<_>>().join(" ");
    (0..columns.iter().map(Vec::len).max().unwrap_or(0)).map(row).collect::<Vec<_>>().join("/")
}
