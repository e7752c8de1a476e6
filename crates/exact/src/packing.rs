//! Small boards as integers, each standing for all its symmetric images.

use arena2048_core::{Board, Position, Result, Rules, SPAWN_CHANCES, Size, WideBoard, refuse};

const MAX_CELLS: usize = 9;
const CELLS_PER_PART: usize = 3;

/// A board: a few bits a cell in reading order, with no more rows than columns.
pub type Key = u64;

/// Moves a key's cells about in `N` ways at once, by tables of three cells.
struct Shuffle<const N: usize> {
    parts: Vec<[Key; N]>,
    part_bits: usize,
}

impl<const N: usize> Shuffle<N> {
    /// `destination(way, cell)` says where a cell goes.
    fn new(bits: usize, cells: usize, destination: impl Fn(usize, usize) -> usize) -> Self {
        let part_bits = CELLS_PER_PART * bits;
        let entry = |entry: usize| {
            let key = (entry as Key % (1 << part_bits)) << (part_bits * (entry >> part_bits));
            let moved =
                |way, cell| (key >> (bits * cell) & ((1 << bits) - 1)) << (bits * destination(way, cell));
            std::array::from_fn(|way| (0..cells).map(|cell| moved(way, cell)).sum())
        };
        Self { parts: (0..3 << part_bits).map(entry).collect(), part_bits }
    }

    #[inline(always)]
    fn apply(&self, key: Key) -> [Key; N] {
        let part = |i: usize| {
            &self.parts
                [(i << self.part_bits) + (key as usize >> (i * self.part_bits)) % (1 << self.part_bits)]
        };
        let (a, b, c) = (part(0), part(1), part(2));
        std::array::from_fn(|way| a[way] | b[way] | c[way])
    }
}

/// The board seen as rows, or transposed and seen as columns.
struct Lines {
    count: usize,
    bits: usize,
    /// For each line: pushed to its start, pushed to its end, and the points.
    pushes: Vec<[u32; 3]>,
    images: Shuffle<8>,
}

impl Lines {
    fn new(rules: Rules, bits: usize, size: Size, is_transposed: bool) -> Self {
        let (rows, columns) = (size.rows(), size.columns());
        let (count, length) = if is_transposed { (columns, rows) } else { (rows, columns) };
        let push = |line: usize| {
            let mut start: Vec<u8> =
                (0..length).map(|i| ((line >> (bits * i)) % (1 << bits)) as u8).collect();
            let mut end: Vec<u8> = start.iter().rev().copied().collect();
            let points = rules.push_line(&mut start).max(rules.push_line(&mut end));
            let pack = |line: u32, &code: &u8| line << bits | u32::from(code) & ((1 << bits) - 1);
            [start.iter().rev().fold(0, pack), end.iter().fold(0, pack), points as u32]
        };
        let images = Shuffle::new(bits, size.cells(), |way, cell| {
            let (row, column) =
                if is_transposed { (cell % rows, cell / rows) } else { (cell / columns, cell % columns) };
            let row = if way & 1 == 0 { row } else { rows - 1 - row };
            let column = if way & 2 == 0 { column } else { columns - 1 - column };
            if way & 4 != 0 && rows == columns { column * columns + row } else { row * columns + column }
        });
        Self { count, bits: bits * length, pushes: (0..1 << (bits * length)).map(push).collect(), images }
    }

    #[inline(always)]
    fn canonical(&self, key: Key) -> Key {
        self.images.apply(key).into_iter().fold(Key::MAX, Key::min)
    }

    #[inline(always)]
    fn pushes(&self, key: Key, visit: &mut impl FnMut(Key, u32)) {
        let (mut start, mut end, mut points) = (0, 0, 0);
        for shift in (0..self.count).map(|line| line * self.bits) {
            let push = self.pushes[(key >> shift) as usize % (1 << self.bits)];
            (start, end, points) =
                (start | Key::from(push[0]) << shift, end | Key::from(push[1]) << shift, points + push[2]);
        }
        for after in [start, end] {
            if after != key {
                visit(self.canonical(after), points);
            }
        }
    }
}

/// The rules, for keys.
pub struct Packing {
    pub rules: Rules,
    pub size: Size,
    bits: usize,
    /// The lowest bit of each cell.
    lowest_bits: Key,
    rows: Lines,
    columns: Lines,
    transpose: Shuffle<1>,
}

/// A size with no more rows than columns, if it can be solved at all.
pub fn solvable(size: Size) -> Result<Size> {
    if size.cells() > MAX_CELLS {
        refuse!("{size} has over 10^12 boards, too many to solve; the limit is {MAX_CELLS} cells");
    }
    Ok(size.min(size.transposed()))
}

impl Packing {
    pub fn new(rules: Rules, size: Size) -> Result<Self> {
        let (size, bits) = (solvable(size)?, if rules == Rules::Doubling { 4 } else { 5 });
        let [rows, columns] = [false, true].map(|is_transposed| Lines::new(rules, bits, size, is_transposed));
        let transpose = Shuffle::new(bits, size.cells(), |_, cell| {
            cell % size.columns() * size.rows() + cell / size.columns()
        });
        let lowest_bits = (0..size.cells()).map(|cell| 1 << (bits * cell)).sum();
        Ok(Self { rules, size, bits, lowest_bits, rows, columns, transpose })
    }

    /// A board's canonical key, if no tile that it can come to is too large for one.
    pub fn key(&self, board: &Position) -> Option<Key> {
        let board = if board.size() == self.size {
            WideBoard::copy_of(board)
        } else {
            WideBoard::copy_of(board).transposed()
        };
        let fits = board.codes().map(|code| self.mass_of(code)).fold(0, usize::saturating_add) < 1 << 14;
        let key = board.as_codes().iter().rev().fold(0, |key, &code| key << self.bits | Key::from(code));
        fits.then(|| self.canonical(key))
    }

    #[inline(always)]
    pub fn canonical(&self, key: Key) -> Key {
        self.rows.canonical(key)
    }

    #[inline]
    fn codes(&self, key: Key) -> impl Iterator<Item = u8> {
        (0..self.size.cells()).map(move |cell| ((key >> (self.bits * cell)) % (1 << self.bits)) as u8)
    }

    #[inline]
    pub fn largest_code(&self, key: Key) -> u8 {
        self.codes(key).fold(0, u8::max)
    }

    /// A common spawn weighs 1, a rare one 2, and a merged tile as much as its parts.
    fn mass_of(&self, code: u8) -> usize {
        let Some(rank) = code.checked_sub(1) else { return 0 };
        1usize << if self.rules == Rules::Doubling { rank } else { rank.div_ceil(2) }.min(30)
    }

    pub fn mass(&self, key: Key) -> usize {
        self.codes(key).map(|code| self.mass_of(code)).sum()
    }

    /// The lowest bit of each empty cell: times a code, that is a spawn.
    #[inline(always)]
    pub fn empty_cells(&self, key: Key) -> impl Iterator<Item = Key> + use<> {
        let filled = key | key >> 1 | key >> 2 | key >> 3 | if self.bits == 5 { key >> 4 } else { 0 };
        let mut empty = !filled & self.lowest_bits;
        std::iter::from_fn(move || {
            let cell = empty & empty.wrapping_neg();
            empty ^= cell;
            (cell != 0).then_some(cell)
        })
    }

    /// Shows `visit` the canonical board and the points of each legal push.
    #[inline(always)]
    pub fn pushes(&self, key: Key, mut visit: impl FnMut(Key, u32)) {
        self.rows.pushes(key, &mut visit);
        self.columns.pushes(self.transpose.apply(key)[0], &mut visit);
    }

    /// Each board that a game can start with, and its probability.
    pub fn starts(&self) -> Vec<(Key, f64)> {
        let spawns = |(key, probability): (Key, f64)| {
            let cells = self.empty_cells(key).count() as f64;
            self.empty_cells(key).flat_map(move |cell| {
                SPAWNS.map(|(code, share)| (key | (cell * code), probability * share / cells))
            })
        };
        spawns((0, 1.0))
            .flat_map(spawns)
            .map(|(key, probability)| (self.canonical(key), probability))
            .collect()
    }
}

/// Each spawn's code, which is also its mass, and its share.
pub const SPAWNS: [(Key, f64); 2] = {
    let [common, rare] = SPAWN_CHANCES.probabilities();
    [(1, common), (2, rare)]
};
