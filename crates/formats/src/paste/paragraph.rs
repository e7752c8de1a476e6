//! A board that takes several lines, with its borders, its padding and its captions.

use arena2048_core::{Error, Position, Result, refuse};

use crate::paste::cells::{CellReader, Rows, is_filled, remove_padding};
use crate::paste::header::{check_column_numbers, check_header};
use crate::paste::line::{Kind, Line};

#[derive(Debug, Default)]
pub struct Paragraph(pub Vec<Line>);

impl Paragraph {
    pub fn has_cells(&self) -> bool {
        let lines = self.0.iter().filter(|line| matches!(line.kind, Kind::Tiles | Kind::Marks));
        lines.flat_map(|line| &line.rows).any(|rows| is_filled(&rows[0]))
    }

    pub fn ends_in(&self, kind: Kind) -> bool {
        self.0.last().is_some_and(|line| line.kind == kind)
    }

    /// The rows so far, if those with something in them make a square.
    pub fn square(&self) -> Option<Rows> {
        let mut rows = rows_in(&self.row_lines().ok()?);
        rows.retain(|row| is_filled(row));
        (rows.last()?.iter().flatten().count() == rows.len()).then_some(rows)
    }

    /// Whether it ends in a square with no border between its rows. Any line that is no row ends that.
    pub fn is_square_block(&self) -> bool {
        let side = self.square().map_or(0, |rows| rows.len());
        let block = &self.0[self.0.len() - side..];
        // Between bars, one line of tiles and some blank ones may be a single tall row.
        let is_full = |line: &&Line| line.kind == Kind::Tiles || !line.has_bars;
        block.iter().filter(is_full).count() > 1 && block.iter().all(|line| line.kind != Kind::Border)
    }

    /// Whether its rows stand apart with nothing drawn between them. A blank line does not end such a board.
    pub fn has_spaced_rows(&self) -> bool {
        let rows = self.parts().1;
        let are_apart = rows.is_sorted_by(|a, b| a.number + 1 < b.number);
        self.has_cells() && are_apart && rows.iter().all(|line| line.kind != Kind::Border)
    }

    /// The captions above, and the lines from the first row or border on.
    pub fn parts(&self) -> (&[Line], &[Line]) {
        let first_row = self.0.iter().position(|line| line.kind == Kind::Tiles).unwrap_or(self.0.len());
        let last_caption = self.0[..first_row].iter().rposition(|line| line.kind == Kind::Caption);
        self.0.split_at(last_caption.map_or(0, |last| last + 1))
    }

    pub fn board(&self, cells: CellReader) -> Result<Position> {
        let (above, body) = self.parts();
        let first = body.iter().find(|line| line.kind != Kind::Border).unwrap_or(&self.0[0]);
        let here = |error: Error| error.at(format!("the board at line {}", first.number));
        let lines = self.row_lines().map_err(here)?;
        let mut rows = rows_in(&lines);
        check_column_numbers(&rows, cells).map_err(here)?;
        remove_padding(&mut rows);

        let width = rows.first().map_or(0, Vec::len);
        let runs: Vec<usize> = lines.chunk_by(|a, b| b.number <= a.number + 1).map(<[_]>::len).collect();
        let is_ruled = runs.len() == lines.len() && !self.has_spaced_rows();
        if runs.len() > 1 && !is_ruled && (rows.len() != width || !runs.contains(&1)) {
            let advice = "put a blank line between boards, and nothing between the rows of one";
            return Err(here(Error::input("this may be one board or several").advise(advice)));
        }
        let is_fence = |line: &Line| line.kind == Kind::Border || (line.kind == Kind::Marks && line.has_bars);
        for caption in above.iter().filter(|line| line.kind == Kind::Caption) {
            check_header(caption, rows.len(), width, body.first().is_some_and(is_fence))?;
        }
        if let Some(below) = body.iter().position(|line| line.kind == Kind::Caption) {
            let is_set_apart = is_fence(&body[below - 1]) && !body[below].has_bars;
            body[below].check_is_no_row(rows.len(), width, is_set_apart)?;
        }
        cells.board(rows).map_err(here)
    }

    /// The lines of its rows, without those that only decorate them.
    fn row_lines(&self) -> Result<Vec<&Line>> {
        let (above, body) = self.parts();
        let tiles: Vec<&Line> = body.iter().filter(|line| line.kind == Kind::Tiles).collect();
        let width = tiles.iter().flat_map(|line| &line.rows).next().map_or(0, |rows| rows[0].len());
        let bands: Vec<&[Line]> =
            body.split(|line| !line.is_row_among(&tiles)).filter(|band| !band.is_empty()).collect();
        let mut lines: Vec<&Line> = bands.iter().copied().flatten().collect();

        // 1. Between borders that surround every row, the lines without tiles only make the cells taller.
        let is_tiles = |line: &&Line| line.kind == Kind::Tiles;
        let tile_lines = |band: &[Line]| band.iter().filter(is_tiles).count();
        if bands.len() > 1 && bands.iter().all(|band| band.len() == bands[0].len() && tile_lines(band) <= 1) {
            lines = bands.iter().map(|band| band.iter().find(is_tiles).unwrap_or(&band[0])).collect();
        }

        // 2. A Markdown table starts with a header and a rule. An empty header is a row only if a square
        // needs it, and under a row of tiles `|-|-|` is the rule only if it would be a row too many.
        let header = above.last().filter(|header| header.is_delimited());
        let has_one_rule = body.iter().skip(2).all(|line| line.kind != Kind::Border) && bands.len() <= 2;
        let head = header.or(body.first()).filter(|head| head.kind != Kind::Border);
        let rule_under = |head: &Line| body.iter().find(|line| line.number == head.number + 1);
        if let Some((head, rule)) = head.and_then(|head| Some((head, rule_under(head)?)))
            && rule.is_markdown_rule()
        {
            let is_empty_header = head.is_blank() && has_one_rule;
            if head.kind == Kind::Caption || is_empty_header || lines.len() == width + 1 {
                lines.retain(|line| line.number != rule.number);
            }
            if is_empty_header && lines.len() != width {
                lines.retain(|line| line.number != head.number);
            }
        }

        // 3. Inside a bare frame, only the board's shape tells a blank line from an empty row.
        let is_framed =
            bands.len() == 1 && body[0].kind == Kind::Border && !header.is_some_and(|it| it.has_bars);
        if is_framed && lines.len() != width && lines.iter().any(|line| line.is_blank()) {
            lines.retain(|line| !line.is_blank());
            if lines.len() != width {
                refuse!("a blank line may be a gap or an empty row; remove it, or fill it with 0");
            }
        }

        // 4. A table may give its columns' units under their names, with `-` for none.
        let may_be_units =
            |line: &&Line| line.kind == Kind::Marks && !line.text.contains('|') && !line.words().is_empty();
        let is_odd_row = lines.len() == width + 1 || tiles.iter().any(|line| line.words().contains(&"0"));
        if header.is_some_and(|header| header.words().len() == width)
            && lines.first().is_some_and(may_be_units)
            && is_odd_row
        {
            refuse!("its first line may be a row of units or an empty row; remove it, or fill it with 0");
        }
        Ok(lines)
    }
}

fn rows_in(lines: &[&Line]) -> Rows {
    lines.iter().flat_map(|line| &line.rows).map(|rows| rows[0].clone()).collect()
}
