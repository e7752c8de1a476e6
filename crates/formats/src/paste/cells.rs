//! From the text of a row to its cells, and from rows to a board.

use arena2048_core::notation::Notation;
use arena2048_core::text::{Message, counted, quoted};
use arena2048_core::{Error, Position, Result, Rules, Size, WideBoard, message, refuse, setting};

use crate::paste::fields::{ColumnNumbers, fields, is_empty_mark, whole_number};
use crate::paste::packed::tell_large_tiles_apart;

/// A cell's code, or `None` for a field with nothing in it.
pub type Cell = Option<u8>;
pub type Rows = Vec<Vec<Cell>>;

#[derive(Clone, Copy, Debug)]
pub struct CellReader {
    pub notation: Notation,
    pub rules: Rules,
    /// The header of the current paragraph, if it numbers the columns.
    pub column_numbers: Option<ColumnNumbers>,
}

impl CellReader {
    /// Reads one row, or a whole board: rows split by `/`, or sixteen cells. Between bars there is no
    /// padding, so there an empty field is an empty cell.
    pub fn rows(self, text: &str, has_bars: bool) -> Result<Rows> {
        let mut rows = Rows::new();
        let mut number = 0;
        for row in text.strip_suffix('/').unwrap_or(text).split('/') {
            let fields = fields(row);
            let has_index =
                self.column_numbers.is_some_and(|header| header.has_index && fields.len() > header.columns);
            let mut cells = Vec::new();
            for field in &fields[usize::from(has_index)..] {
                number += 1;
                let cell = self.cell(field).map_err(|error| error.at(format!("cell {number}")))?;
                cells.push(cell.or(has_bars.then_some(0)));
            }
            rows.push(cells);
        }
        Ok(match &rows[..] {
            [row] if row.len() >= 16 && is_filled(row) && !is_filled(&row[16..]) => {
                row[..16].chunks(4).map(<[Cell]>::to_vec).collect()
            }
            _ => rows,
        })
    }

    /// A board written exactly as `2 0/0 4` is. Long lists are written so, and this reads them several
    /// times as fast. `None` for any other line.
    pub fn plain_board(self, line: &str) -> Option<Position> {
        if self.notation != Notation::Values || self.column_numbers.is_some() {
            return None;
        }
        let mut codes = Vec::with_capacity(16);
        let mut rows = 0;
        let mut columns = None;
        for row in line.as_bytes().split(|&byte| byte == b'/') {
            for field in row.split(|&byte| byte == b' ') {
                let add_digit = |tile: u64, &byte: &u8| {
                    tile.checked_mul(10)?.checked_add(char::from(byte).to_digit(10)?.into())
                };
                let tile = field.iter().try_fold(0, add_digit).filter(|_| !field.is_empty())?;
                codes.push(self.rules.code(tile).ok()?);
            }
            rows += 1;
            if codes.len() != rows * *columns.get_or_insert(codes.len()) {
                return None;
            }
        }
        self.of_codes(rows, columns?, codes).ok()
    }

    pub fn cell(self, field: &str) -> Result<Cell> {
        if field.is_empty() {
            return Ok(None);
        }
        if is_empty_mark(field) {
            return Ok(Some(0));
        }
        let number = whole_number(field);
        let code = match number {
            None => Err(Error::input(format!("{} is not a tile", quoted(field)))),
            Some(code) if self.notation != Notation::Values => {
                self.rules.code(self.rules.tile(code.try_into().unwrap_or(u8::MAX)))
            }
            Some(tile) => self.rules.code(tile),
        };
        code.map(Some).map_err(|error| error.advise(self.advice(number)))
    }

    fn advice(self, number: Option<u64>) -> Message {
        let exponents = setting("notation").to("exponents");
        if self.notation == Notation::Exponents {
            "write exponents, such as 1 for a 2 and 11 for 2048".into()
        } else if self.rules == Rules::Doubling
            && number.is_some_and(|tile| Rules::Tripling.code(tile).is_ok())
        {
            message!("correct it, or try {} or {}", setting("rules").to(Rules::Tripling), exponents)
        } else if matches!(number, Some(..=17)) {
            message!("correct it, or try {}", exponents)
        } else {
            "write tile values, with 0 for an empty cell".into()
        }
    }

    fn of_codes(self, rows: usize, columns: usize, mut codes: Vec<u8>) -> Result<Position> {
        let size = Size::new(rows, columns)?;
        if self.notation == Notation::Hex {
            tell_large_tiles_apart(&mut codes, size);
            codes.iter().try_for_each(|&code| self.rules.code(self.rules.tile(code)).map(drop))?;
        }
        Ok(WideBoard::new(self.rules, size, codes).into())
    }

    /// Joins rows into a board.
    pub fn board(self, mut rows: Rows) -> Result<Position> {
        remove_padding(&mut rows);
        let columns = rows.first().map_or(0, Vec::len);
        if let Some(odd) = rows.iter().position(|row| row.len() != columns) {
            let cells = counted(rows[odd].len(), "cell");
            refuse!("row {} has {cells} and row 1 has {columns}; write 0 for an empty cell", odd + 1);
        }
        if rows.len() == columns + 1 && spells_out_empties(&rows) && !rows.iter().all(|row| is_filled(row)) {
            refuse!("a row has only empty fields, and may be a gap or a row; remove it, or fill it with 0");
        }
        let codes = rows.iter().flatten().map(|cell| cell.unwrap_or(0)).collect();
        let board = self.of_codes(rows.len(), columns, codes);
        board.map_err(|error| error.advise("split rows with / or line ends, and boards with a blank line"))
    }
}

pub fn is_filled(row: &[Cell]) -> bool {
    row.iter().any(Option::is_some)
}

/// Whether empty cells are written out, so that a field with nothing in it is only padding.
pub fn spells_out_empties(rows: &[Vec<Cell>]) -> bool {
    rows.iter().flatten().any(|&cell| cell == Some(0))
}

/// Drops the empty fields that spreadsheets and trailing separators leave around a board.
pub fn remove_padding(rows: &mut Rows) {
    if !spells_out_empties(rows) {
        // An empty field is a cell here, except after the rows of a full square board.
        let side = rows.len();
        if rows.iter().all(|row| row.iter().take_while(|cell| cell.is_some()).count() == side) {
            rows.iter_mut().filter(|row| row.len() == side + 1).for_each(|row| row.truncate(side));
        }
        return;
    }
    rows.truncate(rows.iter().rposition(|row| is_filled(row)).map_or(0, |last| last + 1));
    rows.drain(..rows.iter().position(|row| is_filled(row)).unwrap_or(0));
    if rows.iter().any(|row| row.len() != rows.len()) {
        let first = rows.iter().filter_map(|row| row.iter().position(Option::is_some)).min().unwrap_or(0);
        let last = rows.iter().filter_map(|row| row.iter().rposition(Option::is_some)).max().unwrap_or(0);
        for row in rows {
            row.truncate(last + 1);
            row.drain(..first.min(row.len()));
        }
    }
}
