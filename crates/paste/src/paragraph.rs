//! A board that takes several lines, with its borders, its padding and its captions.

use arena2048_text::{Error, Result, message, refuse, setting};

use crate::caption::{Caption, ColumnNumbers};
use crate::cells::{Cell, CellReader, Rows, is_filled, remove_padding, spells_out_empties};
use crate::line::{has_digit, is_border};
use crate::{Rules, Spelling};

#[derive(Clone, Debug)]
pub struct Row {
    pub cells: Vec<Cell>,
    /// What lies inside any outer bars.
    pub text: String,
    pub has_bars: bool,
}

impl Row {
    /// A row that was not drawn: a list, or hexadecimal digits.
    pub fn of_cells(cells: Vec<Cell>) -> Self {
        Self { cells, text: String::new(), has_bars: false }
    }

    fn has_tiles(&self) -> bool {
        self.text.is_empty() || has_digit(&self.text)
    }

    /// Whether a row of marks, such as `|---|---|` or `__ __`, is a border in a board with these rows.
    fn is_border_among(&self, others: &[&Row]) -> bool {
        let mark =
            self.text.split([' ', '\t', ',', ';', '|']).find(|mark| !mark.is_empty()).unwrap_or_default();
        let is_underscores = mark.starts_with('_');
        let is_in_use = others.iter().any(|row| row.text.contains(if is_underscores { "_" } else { mark }));
        let is_drawn = self.text.contains('|') || others.iter().any(|row| row.has_bars);
        is_border(&self.text) && !is_in_use && (is_drawn || (mark.len() > 2 && !is_underscores))
    }
}

#[derive(Debug, Default)]
pub struct Paragraph {
    pub above: Vec<Caption>,
    pub column_numbers: Option<ColumnNumbers>,
    /// `None` is a border.
    pub lines: Vec<Option<Row>>,
    pub first_line: u64,
    pub below: Option<Caption>,
}

impl Paragraph {
    pub fn has_cells(&self) -> bool {
        self.lines.iter().flatten().any(|row| is_filled(&row.cells))
    }

    pub fn has_header(&self, columns: usize) -> bool {
        self.column_numbers.is_some() || self.above.iter().any(|caption| caption.is_header(columns))
    }

    pub fn ends_in_border(&self) -> bool {
        matches!(self.lines.last(), Some(None))
    }

    /// Whether the lines so far are a square board that writes its empty cells out, or a drawn one.
    pub fn is_square(&self) -> bool {
        let rows = self.rows().unwrap_or_default();
        let filled: Vec<_> = rows.iter().filter(|row| is_filled(row)).collect();
        filled.last().is_some_and(|row| row.iter().flatten().count() == filled.len())
    }

    pub fn spells_out_empties(&self) -> bool {
        self.lines.iter().flatten().any(|row| row.cells.contains(&Some(0)))
    }

    pub fn board<R: Rules>(&self, cells: CellReader<R>) -> Result<R::Board> {
        let here = |error: Error| error.at(format!("the board at line {}", self.first_line));
        let rows = self.rows().map_err(here)?;
        self.check_column_numbers(&rows, cells.spelling).map_err(here)?;

        let mut unpadded = rows.clone();
        remove_padding(&mut unpadded);
        let height = unpadded.len();
        let width = unpadded.first().map_or(0, Vec::len);
        let is_fenced = self.lines[0].as_ref().is_none_or(|row| row.has_bars && !row.has_tiles());
        for caption in &self.above {
            caption.check_above(height, width, is_fenced)?;
        }
        if let Some(caption) = &self.below {
            caption.check_is_no_row(height, width, self.ends_in_border() && !caption.has_bars)?;
        }
        cells.board(rows).map_err(here)
    }

    /// The rows, without the lines that only decorate them.
    fn rows(&self) -> Result<Rows> {
        let with_tiles: Vec<&Row> = self.lines.iter().flatten().filter(|row| row.has_tiles()).collect();
        let is_row = |row: &&Row| row.has_tiles() || !row.is_border_among(&with_tiles);
        let mut lines: Vec<Option<&Row>> =
            self.lines.iter().map(|line| line.as_ref().filter(is_row)).collect();
        self.drop_markdown_head(&mut lines);

        // In a picture with a border between all its rows, blank lines only make the cells taller.
        let bands: Vec<_> = lines.split(Option::is_none).filter(|band| !band.is_empty()).collect();
        let is_one_row = |band: &&[Option<&Row>]| {
            band.len() == bands[0].len() && band.iter().flatten().filter(|row| row.has_tiles()).count() <= 1
        };
        let mut rows: Vec<&Row> = if bands.len() > 1 && bands.iter().all(is_one_row) {
            bands
                .iter()
                .filter_map(|band| band.iter().flatten().max_by_key(|row| row.has_tiles()))
                .copied()
                .collect()
        } else {
            lines.iter().flatten().copied().collect()
        };

        // Inside a bare frame, only the board's shape tells a blank line from an empty row.
        let width = with_tiles.first().map_or(0, |row| row.cells.len());
        let is_gap = |row: &&Row| row.has_bars && row.text.chars().all(|c| matches!(c, ' ' | '|'));
        let is_framed =
            self.above.iter().all(|caption| !caption.has_bars) && lines.first().is_some_and(Option::is_none);
        if is_framed && bands.len() == 1 && rows.len() != width && rows.iter().any(is_gap) {
            rows.retain(|row| !is_gap(row));
            if rows.len() != width {
                refuse!("a blank line may be a gap or an empty row; remove it, or fill it with 0");
            }
        }

        // A table may give its columns' units under their names, with `-` for none.
        let may_be_units = |row: &&Row| !row.has_tiles() && !row.text.contains('|') && is_filled(&row.cells);
        let writes_zeros =
            with_tiles.iter().any(|row| row.text.split(|c: char| !c.is_ascii_digit()).any(|n| n == "0"));
        if self.has_header(width)
            && rows.first().is_some_and(may_be_units)
            && (writes_zeros || rows.len() == width + 1)
        {
            refuse!("its first line may be a row of units or an empty row; remove it, or fill it with 0");
        }
        Ok(rows.into_iter().map(|row| row.cells.clone()).collect())
    }

    /// A Markdown table starts with a header, which may be empty, and a rule, which may be `|-|-|`.
    fn drop_markdown_head(&self, lines: &mut Vec<Option<&Row>>) {
        let is_short_rule =
            |row: &Row| row.text.contains('|') && row.text.split('|').all(|field| field.trim() == "-");
        let is_empty = |row: &Row| row.cells.iter().all(|cell| cell.unwrap_or(0) == 0);
        let is_under_header =
            self.above.last().is_some_and(|caption| caption.is_markdown_header(self.first_line));
        let has_spare_row = |row: &Row| lines.iter().flatten().count() == row.cells.len() + 1;
        match lines[..] {
            [Some(rule), ..] if is_under_header && is_short_rule(rule) => _ = lines.remove(0),
            [Some(_), Some(rule), ..] if is_short_rule(rule) && has_spare_row(rule) => _ = lines.remove(1),
            [Some(header), None, ..] if header.has_bars && is_empty(header) && has_spare_row(header) => {
                lines.drain(..2);
            }
            _ => {}
        }
    }

    /// `0,1,2,3` is a header above tile values, and a row among exponents.
    fn check_column_numbers(&self, rows: &Rows, spelling: Spelling) -> Result<()> {
        let is_padding = |row: &&Vec<Cell>| spells_out_empties(rows) && !is_filled(row);
        let height = rows.iter().skip_while(is_padding).count();
        if self.column_numbers.is_some_and(|header| header.columns != height) {
            refuse!(message!(
                "the line above it may be a header, or a row of exponents; remove it, or add {}",
                setting("notation").to("exponents")
            ));
        }
        let counts_up = rows.len() > 1 && rows[0].iter().flatten().copied().eq(0..rows.len() as u8 - 1);
        if spelling == Spelling::Exponents && counts_up {
            refuse!(
                "its first line may be a row, or a header that numbers the columns; \
                 remove the header, or split the rows with /"
            );
        }
        Ok(())
    }
}
