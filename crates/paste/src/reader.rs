//! Finds where boards start and end in a stream of lines.

use arena2048_text::{Error, Result, message, quoted, refuse, setting};

use crate::brackets::{Brackets, Item};
use crate::cells::{CellReader, Rows, is_filled, spells_out_empties};
use crate::fields::{ColumnNumbers, cleaned, is_border, is_wordy, opens_brackets};
use crate::header::check_header;
use crate::line::{Kind, Line};
use crate::paragraph::Paragraph;
use crate::{Rules, Spelling, packed};

/// The longest line that is read.
pub const MAX_LINE_BYTES: usize = 64 * 1024;
/// Room for eight rows, their borders and their padding.
const MAX_PARAGRAPH_LINES: usize = 64;
const EXAMPLE: &str = "\"2 2 0 0/4 0 2 2/2 2 0 0/0 2 0 4\"";

/// Reads every board in a text.
pub fn read_all<R: Rules>(text: &str, spelling: Spelling, rules: R) -> Result<Vec<R::Board>> {
    let mut reader = Reader::new(spelling, rules);
    for line in text.lines().flat_map(|line| line.strip_suffix('\r').unwrap_or(line).split('\r')) {
        reader.read_line(line)?;
    }
    reader.finish()?;
    Ok(reader.take_boards())
}

/// Reads boards line by line, and has each one ready as soon as it is whole.
pub struct Reader<R: Rules> {
    cells: CellReader<R>,
    line: u64,
    paragraph: Paragraph,
    brackets: Brackets,
    boards: Vec<R::Board>,
    /// Whether the last board took several lines. Only such a board may have captions below it.
    last_was_drawn: Option<bool>,
    /// Whether the paragraph is a list of one-line boards, in which every line must be a board.
    is_listing: bool,
    /// The complaint about a caption, should it belong to no board.
    stray_caption: Option<Error>,
}

impl<R: Rules> Reader<R> {
    /// A reader at the start of its input.
    pub fn new(spelling: Spelling, rules: R) -> Self {
        Self {
            cells: CellReader { spelling, rules, column_numbers: None },
            line: 0,
            paragraph: Paragraph::default(),
            brackets: Brackets::default(),
            boards: Vec::new(),
            last_was_drawn: None,
            is_listing: false,
            stray_caption: None,
        }
    }

    /// The boards that have been completed since the last call.
    pub fn take_boards(&mut self) -> Vec<R::Board> {
        std::mem::take(&mut self.boards)
    }

    /// Reads a line, without its line end.
    pub fn read_line(&mut self, line: &str) -> Result<()> {
        self.line += 1;
        if line.len() > MAX_LINE_BYTES {
            let limit = format!("this is over the limit of {MAX_LINE_BYTES} bytes; write one board a line");
            return Err(self.here(Error::input(limit)));
        }
        let awaits_only_boards = self.is_listing && self.paragraph.0.is_empty() && !self.brackets.is_open();
        if let Some(board) = awaits_only_boards.then(|| self.cells.plain_board(line)).flatten() {
            self.boards.push(board);
            return Ok(());
        }
        // Text from a terminal may still have its colour codes.
        let line = anstream::adapter::strip_str(line).to_string();
        let text = cleaned(&line);
        let is_comment = line.contains('#') && text.trim().is_empty();
        if self.brackets.is_open() || opens_brackets(&text) {
            let items = self.brackets.read(&line).map_err(|error| self.here(error))?;
            items.iter().try_for_each(|item| self.add_item(item))
        } else if !is_comment && !text.is_empty() && text != "\t" {
            self.read_text(&text)
        } else if (is_comment || self.paragraph.has_spaced_rows()) && !self.paragraph.is_square_block() {
            Ok(())
        } else {
            self.end_paragraph()
        }
    }

    /// Ends the input, which completes the last board.
    pub fn finish(&mut self) -> Result<()> {
        if self.brackets.is_open() {
            return Err(self.here(Error::input("the input ends before the closing bracket; add it")));
        }
        self.end_paragraph()?;
        match self.stray_caption.take() {
            Some(error) => Err(error),
            None if self.last_was_drawn.is_some() => Ok(()),
            None => refuse!("there is no board; write one such as {EXAMPLE}"),
        }
    }

    fn here(&self, error: Error) -> Error {
        error.at(format!("line {}", self.line))
    }

    fn read_text(&mut self, text: &str) -> Result<()> {
        let is_first = !self.paragraph.has_cells() && !self.is_listing;
        let header = ColumnNumbers::read(text).filter(|_| is_first && self.cells.column_numbers.is_none());
        let read = |text: &str| Line::read(text, self.line, self.cells);
        let is_title = is_first && is_wordy(text) && !packed::is_digits(text.trim());
        let line = match self.cells.spelling {
            // No tile is 1, so this is no row.
            Spelling::Values if header.is_some() => {
                (self.stray_caption, self.cells.column_numbers) = (read(text).err(), header);
                return Ok(());
            }
            Spelling::Values | Spelling::Exponents => read(text),
            _ if is_border(text) || is_title => read(text),
            spelling => read(&packed::as_exponents(text.trim(), spelling).map_err(|error| self.here(error))?),
        };
        if !line.as_ref().is_ok_and(|line| line.rows.is_ok()) && packed::resembles(text.trim()) {
            let [hex, bitboard] = ["hex", "bitboard"].map(|name| setting("notation").to(name));
            let error = self.here(Error::input(format!("{} is not tile values", quoted(text))));
            refuse!(message!("{}; try {} if the top left comes first, or {} if last", error, hex, bitboard));
        }
        self.add(line?)
    }

    fn add_item(&mut self, item: &Item) -> Result<()> {
        let spelling = if item.game_state().is_some() { Spelling::Values } else { self.cells.spelling };
        for text in item.texts(spelling).map_err(|error| self.here(error))? {
            let line = Line::read(&text, self.line, CellReader { spelling, ..self.cells })?;
            line.rows.clone().and_then(|_| self.add(line))?;
        }
        Ok(())
    }

    fn add(&mut self, line: Line) -> Result<()> {
        let has_cells = self.paragraph.has_cells();
        match (line.kind, &line.rows) {
            (Kind::Caption, Err(fault)) if self.is_listing => return Err(fault.clone()),
            (Kind::Caption, _) => return self.add_caption(line),
            (Kind::Tiles | Kind::Marks, Ok(rows)) if rows.len() > 1 => {
                return self.add_whole(line.kind, rows.clone());
            }
            // Only after a square board is a row of empty fields surely a spreadsheet's blank line.
            (Kind::Marks, Ok(rows))
                if !is_filled(&rows[0])
                    && (rows[0].len() > 8
                        || self.paragraph.square().is_some_and(|rows| spells_out_empties(&rows))) =>
            {
                return self.end_paragraph();
            }
            (Kind::Border, _) if self.paragraph.is_square_block() => return self.end_paragraph(),
            (Kind::Border, _) if has_cells && self.paragraph.ends_in(Kind::Border) => self.end_board()?,
            // The board goes on, so what seemed a caption below it is a bad row.
            (Kind::Tiles | Kind::Marks, _) if has_cells => {
                let mut captions = self.paragraph.parts().1.iter().filter(|line| line.kind == Kind::Caption);
                captions.try_for_each(|line| line.rows.clone().map(drop))?;
            }
            _ => {}
        }
        self.paragraph.0.push(line);
        if self.paragraph.parts().1.len() > MAX_PARAGRAPH_LINES {
            refuse!("line {}: a board has at most 8 rows; put a blank line between boards", self.line);
        }
        Ok(())
    }

    fn add_caption(&mut self, caption: Line) -> Result<()> {
        // A board that is neither square nor closed by a border may be only half there.
        let is_whole = self.paragraph.square().is_some() || self.paragraph.ends_in(Kind::Border);
        if self.paragraph.has_cells() && is_whole {
            self.paragraph.0.push(caption.clone());
            self.end_board()?;
        }
        if self.last_was_drawn != Some(true) {
            let cause =
                format!("{} is not a board; write tile values, such as {EXAMPLE}", quoted(&caption.text));
            self.stray_caption = Some(self.here(Error::input(cause)));
        }
        if self.paragraph.0.len() < 2 * MAX_PARAGRAPH_LINES {
            self.paragraph.0.push(caption);
        }
        Ok(())
    }

    /// Adds a board that was written on one line, or in brackets.
    fn add_whole(&mut self, kind: Kind, rows: Rows) -> Result<()> {
        let cells = rows.iter().map(Vec::len).sum();
        for caption in self.paragraph.parts().0.iter().filter(|line| line.kind == Kind::Caption) {
            check_header(caption, 1, cells, true)?;
            if kind == Kind::Marks && caption.words().len() == cells {
                let cause = "this may be a row of units or an empty board";
                refuse!("line {}: {cause}; remove it, or fill it with 0", self.line);
            }
        }
        self.end_board()?;
        self.add_board(self.cells.board(rows).map_err(|error| self.here(error))?, false);
        self.is_listing = true;
        Ok(())
    }

    fn add_board(&mut self, board: R::Board, is_drawn: bool) {
        self.boards.push(board);
        self.last_was_drawn = Some(is_drawn);
        self.is_listing = false;
        self.stray_caption = None;
    }

    fn end_board(&mut self) -> Result<()> {
        let paragraph = std::mem::take(&mut self.paragraph);
        if paragraph.has_cells() {
            self.add_board(paragraph.board(self.cells)?, true);
        }
        Ok(())
    }

    fn end_paragraph(&mut self) -> Result<()> {
        self.end_board()?;
        self.cells.column_numbers = None;
        self.is_listing = false;
        Ok(())
    }
}
