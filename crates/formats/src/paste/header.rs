//! Lines that name or number a table's columns.

use arena2048_core::notation::Notation;
use arena2048_core::{Result, message, refuse, setting};

use crate::paste::cells::{CellReader, Rows, is_filled, spells_out_empties};
use crate::paste::fields::whole_number;
use crate::paste::line::Line;

/// Checks a caption above a board of this size: as a header if it counts the columns, and else as a row.
pub fn check_header(caption: &Line, rows: usize, columns: usize, is_set_apart: bool) -> Result<()> {
    let names: Vec<Vec<Part<'_>>> = caption.words().into_iter().map(parts).collect();
    let is_alike = |pair: (&Part<'_>, &Part<'_>)| match pair {
        (Part::Word(a), Part::Word(b)) => a == b || a.len() + b.len() == 2,
        pair => matches!(pair, (Part::Number(_), Part::Number(_))),
    };
    let counts = |name: &Vec<Part<'_>>| {
        name.len() == names[0].len() && name.iter().zip(&names[0]).all(is_alike) && *name != names[0]
    };
    if names.len() == columns && columns > 1 && names[1..].iter().all(counts) {
        // In `a1 b1` and in `x0y0 x1y0` the column comes first, so such names are compared from their end.
        let starts_with_column = matches!(names[0][0], Part::Word([b'a' | b'A' | b'c' | b'C' | b'x' | b'X']));
        if names.is_sorted()
            || (starts_with_column && names.is_sorted_by(|a, b| a.iter().rev().le(b.iter().rev())))
        {
            return Ok(());
        } else if caption.is_delimited() {
            let advice = "put the columns in reading order, or remove the header if they are";
            refuse!("line {}: this header has the columns in another order; {advice}", caption.number);
        }
    }
    caption.check_is_no_row(rows, columns, is_set_apart)
}

#[derive(PartialEq, PartialOrd)]
enum Part<'a> {
    Word(&'a [u8]),
    Number(u64),
}

/// The numbers in a name, and the words between them.
fn parts(name: &str) -> Vec<Part<'_>> {
    let part = |run| str::from_utf8(run).ok().and_then(whole_number).map_or(Part::Word(run), Part::Number);
    name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).map(part).collect()
}

/// `0,1,2,3` is a header above tile values, and a row among exponents.
pub fn check_column_numbers(rows: &Rows, cells: CellReader) -> Result<()> {
    let height = rows.iter().skip_while(|row| spells_out_empties(rows) && !is_filled(row)).count();
    if cells.column_numbers.is_some_and(|header| header.columns != height) {
        let cause = "the line above it may be a header, or a row of exponents";
        refuse!(message!("{}; remove it, or add {}", cause, setting("notation").to("exponents")));
    }
    let counts_up = rows.len() > 1 && rows[0].iter().flatten().copied().eq(0..rows.len() as u8 - 1);
    if cells.notation == Notation::Exponents && counts_up {
        let advice = "remove the header, or split the rows with /";
        refuse!("its first line may be a row, or a header that numbers the columns; {advice}");
    }
    Ok(())
}
