use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use arena2048_core::text::quoted;
use arena2048_core::{Board, Error, PackedBoard, Result, Rules, Size, WideBoard, refuse};
use arena2048_kernels::View;

const PRESETS: [(&str, &str); 3] = [
    ("4x5", "01234 45678 01245 45689"),
    ("4x6", "012345 456789 012456 45689a"),
    ("8x6", "012456 456789 012345 234569 01259a 345678 134567 01489a"),
];

/// Every table is a multiple of this long, so that it fills whole words of a file's bitmap.
const TABLE_UNIT: u64 = 256;

/// Cells, numbered 0 to f in reading order, and how their tiles are seen.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Pattern {
    pub cells: Vec<u8>,
    /// Without one, every tile is seen as it is.
    pub view: Option<View>,
}

impl Pattern {
    fn table_length(&self) -> u64 {
        u64::from(self.view.map_or(16, View::symbols))
            .pow(self.cells.len() as u32)
            .next_multiple_of(TABLE_UNIT)
    }
}

/// The shape of a network. Either all its patterns have views, or none has.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Patterns(Vec<Pattern>);

/// Where on the board a pattern's table is read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Symmetries {
    /// At all the pattern's rotations and mirror images: eight on a square board, and else four.
    #[default]
    All,
    /// Only at the pattern itself.
    None,
}

impl Patterns {
    pub(crate) const MAX_COUNT: usize = 64;
    /// 8 GiB of weights, which a 32-bit slot can still number.
    pub(crate) const MAX_WEIGHTS: u64 = 1 << 31;

    /// Patterns without views, if they are within the limits.
    pub fn new(patterns: Vec<Vec<u8>>) -> Result<Self> {
        Self::checked(patterns.into_iter().map(|cells| Pattern { cells, view: None }).collect())
    }

    fn checked(patterns: Vec<Pattern>) -> Result<Self> {
        if !(1..=Self::MAX_COUNT).contains(&patterns.len()) {
            refuse!("a network has 1 to {} patterns, not {}", Self::MAX_COUNT, patterns.len());
        }
        for Pattern { cells, view } in &patterns {
            let limit = if view.is_some() { 8 } else { 7 };
            if !(1..=limit).contains(&cells.len()) {
                refuse!("a pattern of {} cells would not fit in memory; use 1 to {limit}", cells.len());
            }
            if (1..cells.len()).any(|i| cells[..i].contains(&cells[i])) {
                refuse!("the pattern {} has a cell twice; name each once", digits(cells));
            }
            if view.is_some() != patterns[0].view.is_some() {
                refuse!(
                    "only some of the patterns have a view; give each one, as in {}@128/4",
                    digits(cells)
                );
            }
        }
        if patterns.iter().map(Pattern::table_length).sum::<u64>() > Self::MAX_WEIGHTS {
            refuse!("these patterns would not fit in memory: the limit is 8 GiB; use fewer or shorter ones");
        }
        Ok(Self(patterns))
    }

    /// Refuses a board that has too many cells for any network, or too few for these patterns.
    pub fn check_on(&self, size: Size) -> Result<()> {
        Self::check_size(size)?;
        let last = size.cells() as u8 - 1;
        if let Some(pattern) = self.0.iter().find(|pattern| pattern.cells.iter().any(|&cell| cell > last)) {
            refuse!("the pattern {} is not on {size}, whose cells are 0 to {last:x}", digits(&pattern.cells));
        }
        Ok(())
    }

    /// Refuses a board that has too many cells for any network.
    pub fn check_size(size: Size) -> Result<()> {
        if size.cells() > PackedBoard::MAX_CELLS {
            refuse!(
                "networks play boards of up to {} cells, and {size} has {}",
                PackedBoard::MAX_CELLS,
                size.cells()
            );
        }
        Ok(())
    }

    /// Where they lie once a board of this size is transposed.
    pub fn transposed(&self, size: Size) -> Self {
        let (rows, columns) = (size.rows() as u8, size.columns() as u8);
        let transposed = |pattern: &Pattern| Pattern {
            cells: pattern.cells.iter().map(|cell| cell % columns * rows + cell / columns).collect(),
            ..*pattern
        };
        Self(self.0.iter().map(transposed).collect())
    }

    /// Whether a board often reads one weight several times: always if a pattern lies on an axis of symmetry,
    /// and on any other board than 4x4 if it is very short.
    pub fn repeat_weights_on(&self, size: Size) -> bool {
        self.0.iter().any(|Pattern { cells, .. }| {
            let is_on_an_axis = images(cells, size)[1..].contains(cells);
            is_on_an_axis || (cells.len() <= 3 && size != Size::FOUR_BY_FOUR)
        })
    }

    /// Whether they see large tiles by their order.
    pub fn have_views(&self) -> bool {
        self.0[0].view.is_some()
    }

    /// The same cells under these views, which they take in turn.
    pub fn with_views(&self, views: &[View]) -> Result<Self> {
        let per_view = self.0.len().div_ceil(views.len());
        let with_view = |(index, pattern): (usize, &Pattern)| Pattern {
            view: Some(views[index / per_view]),
            ..pattern.clone()
        };
        Self::checked(self.0.iter().enumerate().map(with_view).collect())
    }

    /// Whether they have the cells of `other`, and its views too unless they name none.
    pub fn describe(&self, other: &Self) -> bool {
        let same_cells =
            self.0.iter().map(|pattern| &pattern.cells).eq(other.0.iter().map(|pattern| &pattern.cells));
        self == other || (same_cells && !self.have_views())
    }

    /// Each pattern with the slots of its table. The tables follow each other.
    pub(crate) fn tables(&self) -> Vec<(&Pattern, Range<usize>)> {
        let mut end = 0;
        let next_table = |pattern| {
            let start = end;
            end += Pattern::table_length(pattern) as usize;
            (pattern, start..end)
        };
        self.0.iter().map(next_table).collect()
    }

    /// The number of weights in all tables.
    pub fn weight_count(&self) -> usize {
        self.0.iter().map(Pattern::table_length).sum::<u64>() as usize
    }
}

/// A pattern under each symmetry of a board, itself first.
pub(crate) fn images(cells: &[u8], size: Size) -> Vec<Vec<u8>> {
    // Each cell of this board holds its own number. Mirroring and transposing by turns visits every symmetry
    // of a square. Half of those turn any other board on its side.
    let mut numbers = WideBoard::new(Rules::Doubling, size, 0..=u8::MAX);
    let mut images = Vec::new();
    for turn in 0..8 {
        if numbers.size() == size {
            images.push(cells.iter().map(|&cell| numbers.code(cell.into())).collect());
        }
        numbers = if turn % 2 == 0 { numbers.mirrored() } else { numbers.transposed() };
    }
    images
}

pub(crate) fn digits(cells: &[u8]) -> String {
    cells.iter().map(|cell| format!("{cell:x}")).collect()
}

impl fmt::Display for Patterns {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let word = |Pattern { cells, view }: &Pattern| match view {
            Some(View { exact, ranks }) => format!("{}@{}/{ranks}", digits(cells), 1 << exact),
            None => digits(cells),
        };
        f.write_str(&self.0.iter().map(word).collect::<Vec<_>>().join(" "))
    }
}

/// Reads presets and patterns, split by spaces or commas. Each may end in a view, as `@TILE/RANKS`.
impl FromStr for Patterns {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut patterns = Vec::new();
        for word in text.trim().split([' ', ',']).filter(|word| !word.is_empty()) {
            let (name, view) = match word.split_once('@') {
                Some((name, view)) => (name, Some(parse_view(view)?)),
                None => (word, None),
            };
            let preset = PRESETS.iter().find(|(preset, _)| *preset == name);
            for cells in preset.map_or(name, |(_, patterns)| patterns).split(' ') {
                let Some(cells) = cells.chars().map(|digit| Some(digit.to_digit(16)? as u8)).collect() else {
                    refuse!(
                        "{} is no network; use 4x5, 4x6, 8x6, or cells 0 to f as in \"0123 4567\"",
                        quoted(text)
                    )
                };
                patterns.push(Pattern { cells, view });
            }
        }
        Self::checked(patterns)
    }
}

fn parse_view(text: &str) -> Result<View> {
    let read = || {
        let (tile, ranks) = text.split_once('/')?;
        let tile = tile.parse::<u16>().ok().filter(|tile| tile.is_power_of_two() && *tile >= 8)?;
        Some(View { exact: tile.ilog2() as u8, ranks: ranks.parse().ok()? })
    };
    match read().filter(|view| view.ranks > 0 && view.symbols() <= 16) {
        Some(view) => Ok(view),
        None => refuse!(
            "{} is no view; write @TILE/RANKS, as in @128/4, with a tile from 8 up, and no more ranks than \
             there are larger tiles up to 32768",
            quoted(text)
        ),
    }
}
