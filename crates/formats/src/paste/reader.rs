//! Finds where boards start and end in a stream of lines.

use arena2048_core::notation::Notation;
use arena2048_core::text::quoted;
use arena2048_core::{Error, Position, Result, Rules, message, refuse, reword, setting};

use crate::paste::brackets::{Brackets, Item};
use crate::paste::cells::{CellReader, Rows, is_filled, spells_out_empties};
use crate::paste::fields::{ColumnNumbers, cleaned, is_border, is_wordy, opens_brackets};
use crate::paste::header::check_header;
use crate::paste::line::{Kind, Line};
use crate::paste::packed;
use crate::paste::paragraph::Paragraph;

/// The longest line that is read.
const MAX_LINE_BYTES: usize = 64 * 1024;
/// Room for eight rows, their borders and their padding.
const MAX_PARAGRAPH_LINES: usize = 64;
const EXAMPLE: &str = "\"2 2 0 0/4 0 2 2/2 2 0 0/0 2 0 4\"";

/// Reads every board in a text.
pub fn read_all(text: &str, notation: Notation, rules: Rules) -> Result<Vec<Position>> {
    let mut reader = Reader::new(notation, rules);
    reader.read_lines(text)?;
    reader.finish()?;
    Ok(reader.take_boards())
}

/// Reads a text that holds exactly one board.
pub fn read_one(text: &str, notation: Notation, rules: Rules) -> Result<Position> {
    match read_all(text, notation, rules)?[..] {
        [board] => Ok(board),
        ref boards => refuse!("there are {} boards here; give one", boards.len()),
    }
}

/// Reads one board of tile values, in any of the ways that people write one.
pub fn read_board(text: &str, rules: Rules) -> Result<Position> {
    // Where a board can only be tile values, there is no notation to advise.
    let reworded = |error| reword(error, "notation", |name| format!("converting it from {name}"));
    read_one(text, Notation::Values, rules).map_err(reworded)
}

/// Reads boards line by line, and has each one ready as soon as it is whole.
pub struct Reader {
    cells: CellReader,
    line: u64,
    paragraph: Paragraph,
    brackets: Brackets,
    boards: Vec<Position>,
    /// Whether the last board took several lines. Only such a board may have captions below it.
    last_was_drawn: Option<bool>,
    /// Whether the paragraph is a list of one-line boards, in which every line must be a board.
    is_listing: bool,
    /// The complaint about a caption, should it belong to no board.
    stray_caption: Option<Error>,
}

impl Reader {
    /// A reader at the start of its input.
    pub fn new(notation: Notation, rules: Rules) -> Self {
        // A grid and a game state are two more ways to lay out tile values.
        let notation = if matches!(notation, Notation::Grid | Notation::GameState) {
            Notation::Values
        } else {
            notation
        };
        Self {
            cells: CellReader { notation, rules, column_numbers: None },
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
    pub fn take_boards(&mut self) -> Vec<Position> {
        std::mem::take(&mut self.boards)
    }

    /// Reads whole lines, with any line ends.
    pub fn read_lines(&mut self, text: &str) -> Result<()> {
        text.lines()
            .flat_map(|line| line.trim_end_matches('\r').split('\r'))
            .try_for_each(|line| self.read_line(line))
    }

    fn read_line(&mut self, line: &str) -> Result<()> {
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
        let line = match self.cells.notation {
            // No tile is 1, so this is no row.
            Notation::Values if header.is_some() => {
                (self.stray_caption, self.cells.column_numbers) = (read(text).err(), header);
                return Ok(());
            }
            Notation::Values | Notation::Exponents => read(text),
            _ if is_border(text) || is_title => read(text),
            notation => read(&packed::as_exponents(text.trim(), notation).map_err(|error| self.here(error))?),
        };
        if !line.as_ref().is_ok_and(|line| line.rows.is_ok()) && packed::resembles(text.trim()) {
            let [hex, bitboard] = ["hex", "bitboard"].map(|name| setting("notation").to(name));
            let error = self.here(Error::input(format!("{} is not tile values", quoted(text))));
            refuse!(message!("{}; try {} if the top left comes first, or {} if last", error, hex, bitboard));
        }
        self.add(line?)
    }

    fn add_item(&mut self, item: &Item) -> Result<()> {
        let notation = if item.game_state().is_some() { Notation::Values } else { self.cells.notation };
        for text in item.texts(notation).map_err(|error| self.here(error))? {
            let line = Line::read(&text, self.line, CellReader { notation, ..self.cells })?;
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

    fn add_board(&mut self, board: Position, is_drawn: bool) {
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
