//! Finds where boards start and end in a stream of lines.

use arena2048_text::{Error, Result, message, quoted, refuse, setting, trim};

use crate::caption::{Caption, ColumnNumbers};
use crate::cells::{self, CellReader};
use crate::json::{self, Found};
use crate::line::{between_bars, cleaned, fields, has_digit, is_border, opens_list};
use crate::lists::{Closed, Lists};
use crate::paragraph::{Paragraph, Row};
use crate::{Rules, Spelling, packed};

/// The longest line, and the longest game state, that is read.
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
    lists: Lists,
    json: String,
    boards: Vec<R::Board>,
    has_found_a_board: bool,
    /// Whether the last board took several lines. Only such a board may have captions below it.
    last_was_drawn: bool,
    /// Whether the paragraph is a list of one-line boards, in which every line must be a board.
    is_listing: bool,
    /// The complaint about a caption, should it belong to no board.
    stray_caption: Option<Error>,
}

impl<R: Rules> Reader<R> {
    /// A reader at the start of its input.
    pub fn new(spelling: Spelling, rules: R) -> Self {
        Self {
            cells: CellReader { spelling, rules },
            line: 0,
            paragraph: Paragraph::default(),
            lists: Lists::default(),
            json: String::new(),
            boards: Vec::new(),
            has_found_a_board: false,
            last_was_drawn: false,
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
        if line.len() + self.json.len() > MAX_LINE_BYTES {
            let limit = format!("this is over the limit of {MAX_LINE_BYTES} bytes; write one board a line");
            return Err(self.here(Error::input(limit)));
        }
        let text = cleaned(line);
        if !self.json.is_empty() || text.trim_start().starts_with('{') {
            self.read_json(line)
        } else if self.lists.is_open() || opens_list(&text) {
            self.read_lists(&text)
        } else if text.trim().is_empty() && line.contains('#') {
            Ok(())
        } else if text.is_empty() || text == "\t" {
            self.end_paragraph()
        } else {
            self.read_text(&text)
        }
    }

    /// Ends the input, which completes the last board.
    pub fn finish(&mut self) -> Result<()> {
        if self.lists.is_open() || !self.json.is_empty() {
            return Err(self.here(Error::input("the input ends before the closing bracket; add it")));
        }
        self.end_paragraph()?;
        match self.stray_caption.take() {
            Some(error) => Err(error),
            None if self.has_found_a_board => Ok(()),
            None => refuse!("there is no board; write one such as {EXAMPLE}"),
        }
    }

    fn here(&self, error: Error) -> Error {
        error.at(format!("line {}", self.line))
    }

    fn read_text(&mut self, text: &str) -> Result<()> {
        let is_first =
            !self.paragraph.has_cells() && !self.is_listing && self.paragraph.column_numbers.is_none();
        if is_first
            && self.cells.spelling == Spelling::Values
            && let Some(header) = ColumnNumbers::read(text)
        {
            // No tile is 1, so this is no row.
            self.paragraph.column_numbers = Some(header);
            self.stray_caption = self.cells.row(&fields(text), 1).err().map(|error| self.here(error));
            return Ok(());
        }
        let is_packed = matches!(self.cells.spelling, Spelling::Hex | Spelling::Bitboard);
        let read = if is_packed { self.read_packed(text.trim()) } else { self.read_cells(text) };
        match read.map_err(|error| self.here(error)) {
            Ok(Content::Row(row)) if row.cells.len() == 1 && is_border(text) => self.add_line(None),
            Ok(Content::Row(row)) => self.add_row(row),
            Ok(Content::Board(board)) => self.add_whole(Ok(board)),
            Err(_) if is_border(text) => self.add_line(None),
            Err(fault) if is_packed && packed::is_digits(text.trim()) => Err(fault),
            Err(_) if packed::resembles(text.trim()) => Err(self.here(Error::input(message!(
                "{} is not tile values; add {} if the top left comes first, or {} if last",
                quoted(text),
                setting("notation").to("hex"),
                setting("notation").to("bitboard")
            )))),
            Err(fault) => self.add_caption(text, fault),
        }
    }

    fn read_packed(&self, text: &str) -> Result<Content<R::Board>> {
        let may_be_caption = !self.paragraph.has_cells() && !self.is_listing && !packed::is_digits(text);
        let not_digits = Error::input(format!("{} is not digits of this notation", quoted(text)));
        if may_be_caption && Caption::read(text, self.line, &not_digits, self.cells).is_some() {
            return Err(not_digits);
        }
        if self.cells.spelling == Spelling::Bitboard {
            return packed::read_bitboard(text, self.cells.rules).map(Content::Board);
        }
        match packed::read_hex_row(text).transpose()? {
            Some(codes) => Ok(Content::Row(Row::of_cells(codes.into_iter().map(Some).collect()))),
            None => packed::read_hex(text, self.cells.rules).map(Content::Board),
        }
    }

    fn read_cells(&self, text: &str) -> Result<Content<R::Board>> {
        if text.contains('/') {
            return self.cells.board(self.cells.slashed_rows(text)?).map(Content::Board);
        }
        let inner = between_bars(text);
        let has_bars = inner.is_some();
        let text = inner.unwrap_or_else(|| text.into());
        let fields = fields(&text);
        let header = self.paragraph.column_numbers;
        let has_index = header.is_some_and(|header| header.has_index && fields.len() > header.columns);
        let mut cells = self.cells.row(&fields[usize::from(has_index)..], 1)?;
        if has_bars {
            // Between bars there is no padding, so an empty field is an empty cell.
            cells.iter_mut().for_each(|cell| *cell = cell.or(Some(0)));
        }
        Ok(Content::Row(Row { cells, text, has_bars }))
    }

    fn read_json(&mut self, line: &str) -> Result<()> {
        let line = trim(trim(line).trim_matches(['\'', '`']));
        // A browser's console shows the state as a JSON string.
        let unquoted = serde_json::from_str::<String>(line).ok().filter(|_| self.json.is_empty());
        self.json += unquoted.as_deref().unwrap_or(line);
        if !line.contains('}') {
            return Ok(());
        }
        let board = match json::read(&self.json, self.cells.rules).map_err(|error| self.here(error))? {
            None => return Ok(()),
            Some(Found::GameState(board)) => Ok(board),
            Some(Found::Text(text)) => self.read_field(&text),
        };
        self.json.clear();
        let was_listing = self.is_listing;
        self.add_whole(board)?;
        self.is_listing = was_listing;
        Ok(())
    }

    /// Reads the board in a JSON field. An error is placed by the object's line alone.
    fn read_field(&self, text: &str) -> Result<R::Board> {
        let mut boards =
            read_all(text, Spelling::Values, self.cells.rules).map_err(|error| error.at("`board`"))?;
        match (boards.pop(), boards.len()) {
            (Some(board), 0) => Ok(board),
            (_, others) => refuse!("`board` holds {} boards; give one", others + 1),
        }
    }

    fn read_lists(&mut self, text: &str) -> Result<()> {
        for closed in self.lists.read(text, self.cells).map_err(|error| self.here(error))? {
            match closed {
                Closed::Row(cells) => self.add_line(Some(Row::of_cells(cells)))?,
                Closed::Board(rows) => self.add_whole(self.cells.board(rows))?,
            }
        }
        Ok(())
    }

    fn add_row(&mut self, row: Row) -> Result<()> {
        if let Some(rows) = cells::sixteen(&row.cells) {
            self.paragraph.above.iter().try_for_each(|caption| caption.check_above(1, 16, true))?;
            if !has_digit(&row.text) && self.paragraph.has_header(16) {
                let cause = "this may be a row of units or an empty board; remove it, or fill it with 0";
                return Err(self.here(Error::input(cause)));
            }
            return self.add_whole(self.cells.board(rows));
        }
        // Only after a square board is a row of empty fields surely a spreadsheet's blank line.
        let ends_square = self.paragraph.spells_out_empties() && self.paragraph.is_square();
        if !cells::is_filled(&row.cells) && (ends_square || row.cells.len() > 8) {
            return self.end_paragraph();
        }
        self.add_line(Some(row))
    }

    /// Adds a row, or with `None` a border.
    fn add_line(&mut self, line: Option<Row>) -> Result<()> {
        if let Some(caption) = self.paragraph.below.as_ref().filter(|_| line.is_some()) {
            return Err(caption.fault.clone());
        }
        if line.is_none() && self.paragraph.ends_in_border() && self.paragraph.has_cells() {
            self.end_board()?;
        }
        if self.paragraph.lines.iter().all(Option::is_none) {
            self.paragraph.first_line = self.line;
        }
        self.paragraph.lines.push(line);
        if self.paragraph.lines.len() > MAX_PARAGRAPH_LINES {
            return Err(
                self.here(Error::input("a board has at most 8 rows; put a blank line between boards"))
            );
        }
        Ok(())
    }

    fn add_caption(&mut self, text: &str, fault: Error) -> Result<()> {
        let caption = Caption::read(text, self.line, &fault, self.cells).filter(|_| !self.is_listing);
        let Some(caption) = caption else { return Err(fault) };
        if self.paragraph.has_cells() {
            self.paragraph.below.get_or_insert(caption.clone());
            // Any other board may be only half there, and more rows would show the caption to be a bad row.
            if !self.paragraph.is_square() && !self.paragraph.ends_in_border() {
                return Ok(());
            }
            self.end_board()?;
        }
        if !self.last_was_drawn {
            let cause = format!("{} is not a board; write tile values, such as {EXAMPLE}", quoted(text));
            self.stray_caption = Some(self.here(Error::input(cause)));
        }
        if self.paragraph.above.len() == MAX_PARAGRAPH_LINES {
            self.paragraph.above.remove(0);
        }
        self.paragraph.above.push(caption);
        Ok(())
    }

    /// Adds a board that was written on one line, or in brackets.
    fn add_whole(&mut self, board: Result<R::Board>) -> Result<()> {
        self.end_board()?;
        self.add_board(board.map_err(|error| self.here(error))?, false);
        Ok(())
    }

    fn add_board(&mut self, board: R::Board, is_drawn: bool) {
        self.boards.push(board);
        self.has_found_a_board = true;
        self.stray_caption = None;
        self.last_was_drawn = is_drawn;
        self.is_listing = !is_drawn;
    }

    fn end_board(&mut self) -> Result<()> {
        let next = Paragraph { column_numbers: self.paragraph.column_numbers, ..Paragraph::default() };
        let paragraph = std::mem::replace(&mut self.paragraph, next);
        if paragraph.has_cells() {
            self.add_board(paragraph.board(self.cells)?, true);
        }
        Ok(())
    }

    fn end_paragraph(&mut self) -> Result<()> {
        self.end_board()?;
        self.paragraph.column_numbers = None;
        self.is_listing = false;
        Ok(())
    }
}

/// What a line of cells holds.
enum Content<B> {
    Row(Row),
    Board(B),
}
