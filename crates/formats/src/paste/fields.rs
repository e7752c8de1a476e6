//! The looks of one line, and its fields.

/// A line without its comment and its quotes, and with `|` for every kind of bar.
pub fn cleaned(line: &str) -> String {
    const SPREADSHEET_ERRORS: [&str; 7] = ["REF!", "N/A", "VALUE!", "DIV/0!", "NAME?", "NUM!", "NULL!"];
    let content = match line.split_once('#') {
        Some((content, rest)) if !SPREADSHEET_ERRORS.iter().any(|error| rest.starts_with(error)) => content,
        _ => line,
    };
    let plain = |character| match character {
        '"' | '\'' | '`' | '“' | '”' | '‘' | '’' | '\u{feff}' | '\u{200b}' | '\u{1a}' => None,
        '│' | '┃' | '║' | '┆' | '┊' | '¦' => Some('|'),
        other => Some(other),
    };
    let text: String = content.chars().filter_map(plain).collect();
    // Tabs stay, since they may hold empty fields.
    text.trim_matches(|c: char| c.is_whitespace() && c != '\t').into()
}

pub fn has_digit(text: &str) -> bool {
    text.bytes().any(|byte| byte.is_ascii_digit())
}

/// Whether a field stands for an empty cell: `.`, `__`, `None` and the like.
pub fn is_empty_mark(field: &str) -> bool {
    matches!(field, "null" | "None") || ".·-_–—".chars().any(|mark| field.chars().all(|c| c == mark))
}

pub fn is_cell(field: &str) -> bool {
    whole_number(field).is_some() || is_empty_mark(field)
}

/// Whether a line is drawn and not written: `o----o----o`, `├───┼───┤` or `:-|-:`.
pub fn is_border(text: &str) -> bool {
    let is_written = |c: char| c.is_alphanumeric() && c != 'o';
    let strokes = || text.split([' ', '\t', ',', ';', '|', '/']);
    let is_stroke = |part: &str| part.chars().count() > 1 && !part.chars().all(char::is_alphabetic);
    !text.contains(is_written) && strokes().any(is_stroke)
}

/// Whether a line is mostly words, and has not the shape of a board with slashes.
pub fn is_wordy(text: &str) -> bool {
    let fields: Vec<&str> = fields(text).into_iter().filter(|field| !field.is_empty()).collect();
    let words =
        fields.iter().filter(|field| field.starts_with(char::is_alphabetic) || !has_digit(field)).count();
    let has_long_word = fields.iter().any(|field| field.chars().filter(|c| c.is_alphabetic()).count() > 2);
    let rows: Vec<Vec<&str>> = text.split('/').map(|row| row.split_whitespace().collect()).collect();
    let is_slashed_board = rows.len() > 1
        && rows.iter().all(|row| row.len() > 1 && row.len() == rows[0].len())
        && !has_long_word;
    (words == fields.len() || (2 * words >= fields.len() && has_long_word)) && !is_slashed_board
}

/// Whether a line opens an object or a list. Brackets around one number, or around words, open none.
pub fn opens_brackets(text: &str) -> bool {
    let inner = text.strip_prefix('(').or_else(|| Some(text.split_once('[')?.1));
    let is_list = |inner: &str| {
        let first = inner.split([']', ')']).next().unwrap_or_default();
        let cells = fields(first);
        let starts_with_cell = cells.first().is_none_or(|cell| has_digit(cell) || is_empty_mark(cell));
        first.contains(['[', '(', '{']) || (starts_with_cell && (first == inner || cells.len() > 1))
    };
    text.trim_start().starts_with('{') || inner.is_some_and(is_list)
}

/// What lies inside the frame of a drawn row: `| 2 | 4 |`, `* 2 4 *`, or `[ 2][ 4]`.
pub fn between_bars(text: &str) -> Option<String> {
    let inside = |first: char, last: char| text.trim().strip_prefix(first)?.strip_suffix(last);
    let bracketed = || Some(inside('[', ']')?.replace("] [", "|").replace("][", "|"));
    let starred = || Some(inside('*', '*')?.trim_matches('*'));
    inside('|', '|').or_else(starred).map(String::from).or_else(bracketed)
}

/// Splits a row. Only a separator other than the space can leave a field empty.
pub fn fields(row: &str) -> Vec<&str> {
    let separators: &[char] = match (row.contains(','), row.contains(';')) {
        // `2,0;4,0` has decimal commas, unless it is sixteen cells with `;` between their rows.
        (true, true) if row.split(';').all(|field| field.matches(',').count() <= 1) => &[';'],
        (true, false) if row.contains('\t') && row.split('\t').all(is_one_number) => &['\t'],
        (false, false) => &['|', '\t'],
        _ => &[',', ';'],
    };
    if !row.contains(separators) {
        return row.split_whitespace().map(unmarked).collect();
    }
    let mut fields = Vec::new();
    for part in row.split(separators) {
        let mut words = unmarked(part).split_whitespace().map(unmarked);
        fields.push(words.next().unwrap_or_default());
        fields.extend(words);
    }
    fields
}

/// A number without the padding and the marks that games put around it: `__64`, `..64`, `> 2 <`, `*2*`.
fn unmarked(field: &str) -> &str {
    let number = field.trim_matches(|c: char| c.is_whitespace() || "._*<>()[]{}!^~".contains(c));
    // In `2 4 __`, the last mark is an empty cell.
    if has_digit(number) && !number.contains(' ') { number } else { field }
}

/// Whether a field's comma, if it has one, is a decimal comma.
fn is_one_number(field: &str) -> bool {
    let is_decimal =
        |(whole, fraction): (&str, &str)| !whole.is_empty() && fraction.trim().parse::<u64>().is_ok();
    field.split_once(',').is_none_or(is_decimal)
}

/// Digits, also as a float whose fraction is zero: `4.`, `4.0`, `4,0`, `2.048e+03`.
pub fn whole_number(field: &str) -> Option<u64> {
    if !field.starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    if field.bytes().all(|byte| byte.is_ascii_digit()) {
        return Some(field.parse().unwrap_or(u64::MAX));
    }
    let number: f64 = field.replace(',', ".").parse().ok()?;
    (number.fract() == 0.0).then_some(number as u64)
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
