//! Small boards as integers, with their pushes and spawns. The *canonical* key of a board is the least
//! of its symmetric images, and stands for them all.

use arena2048_core::{Board, Position, Result, Rules, Size, SpawnChances, WideBoard, refuse};

const MAX_CELLS: usize = 9;
/// [`Permutations`] looks a key up in this many parts.
const PARTS: usize = 3;
const CELLS_PER_PART: usize = MAX_CELLS / PARTS;
/// Play from a board under this mass makes no tile too large for a key.
const MASS_LIMIT: usize = 1 << 14;
/// The mass of the heaviest board that a game can start with: two rare tiles.
pub const MAX_START_MASS: usize = 4;

/// A board: a few bits a cell in reading order, with no more rows than columns.
pub type Key = u64;

/// Rearranges a key's cells in `N` ways at once, by looking up three cells at a time.
struct Permutations<const N: usize> {
    /// At `part << part_bits | contents`: the keys that those three cells alone become.
    parts: Vec<[Key; N]>,
    part_bits: usize,
}

impl<const N: usize> Permutations<N> {
    /// `destination(permutation, cell)` says where a cell goes.
    fn new(cell_bits: usize, cells: usize, destination: impl Fn(usize, usize) -> usize) -> Self {
        let part_bits = CELLS_PER_PART * cell_bits;
        let mut parts = vec![[0; N]; PARTS << part_bits];
        for (index, images) in parts.iter_mut().enumerate() {
            let part = index >> part_bits;
            let contents = index as Key % (1 << part_bits);
            let key = contents << (part_bits * part);
            for (permutation, image) in images.iter_mut().enumerate() {
                for cell in 0..cells {
                    let code = key >> (cell_bits * cell) & ((1 << cell_bits) - 1);
                    *image += code << (cell_bits * destination(permutation, cell));
                }
            }
        }
        Self { parts, part_bits }
    }

    #[inline(always)]
    fn apply(&self, key: Key) -> [Key; N] {
        let images_of = |part: usize| {
            let contents = (key >> (part * self.part_bits)) as usize % (1 << self.part_bits);
            &self.parts[(part << self.part_bits) + contents]
        };
        let low = images_of(0);
        let middle = images_of(1);
        let high = images_of(2);
        std::array::from_fn(|i| low[i] | middle[i] | high[i])
    }
}

/// What the two pushes along a packed line do to it.
#[derive(Clone, Copy)]
struct LinePush {
    to_start: u32,
    to_end: u32,
    points: u32,
}

impl LinePush {
    fn new(rules: Rules, cell_bits: usize, length: usize, line: usize) -> Self {
        let code_at = |i: usize| ((line >> (cell_bits * i)) % (1 << cell_bits)) as u8;
        let mut forwards: Vec<u8> = (0..length).map(code_at).collect();
        let mut backwards: Vec<u8> = forwards.iter().rev().copied().collect();
        let points = rules.push_line(&mut forwards).max(rules.push_line(&mut backwards));
        let append = |line: u32, &code: &u8| line << cell_bits | u32::from(code) & ((1 << cell_bits) - 1);
        Self {
            to_start: forwards.iter().rev().fold(0, append),
            to_end: backwards.iter().fold(0, append),
            points: points as u32,
        }
    }
}

/// The board seen as rows, or transposed and seen as columns.
struct Lines {
    count: usize,
    line_bits: usize,
    /// Indexed by the packed line.
    pushes: Vec<LinePush>,
    /// From a key in this view to the board's symmetric images, which are not transposed.
    images: Permutations<8>,
}

impl Lines {
    fn new(rules: Rules, cell_bits: usize, size: Size, is_transposed: bool) -> Self {
        let rows = size.rows();
        let columns = size.columns();
        let (count, length) = if is_transposed { (columns, rows) } else { (rows, columns) };
        let line_bits = cell_bits * length;
        let pushes = (0..1 << line_bits).map(|line| LinePush::new(rules, cell_bits, length, line)).collect();
        // The three bits of a symmetry say whether to flip, to mirror and, on a square board, to transpose.
        let images = Permutations::new(cell_bits, size.cells(), |symmetry, cell| {
            let (row, column) =
                if is_transposed { (cell % rows, cell / rows) } else { (cell / columns, cell % columns) };
            let row = if symmetry & 1 == 0 { row } else { rows - 1 - row };
            let column = if symmetry & 2 == 0 { column } else { columns - 1 - column };
            if symmetry & 4 != 0 && rows == columns { column * columns + row } else { row * columns + column }
        });
        Self { count, line_bits, pushes, images }
    }

    #[inline(always)]
    fn canonical(&self, key: Key) -> Key {
        self.images.apply(key).into_iter().fold(Key::MAX, Key::min)
    }

    #[inline(always)]
    fn pushes(&self, key: Key, visit: &mut impl FnMut(Key, u32)) {
        let mut to_start = 0;
        let mut to_end = 0;
        let mut points = 0;
        for shift in (0..self.count).map(|line| line * self.line_bits) {
            let push = self.pushes[(key >> shift) as usize % (1 << self.line_bits)];
            to_start |= Key::from(push.to_start) << shift;
            to_end |= Key::from(push.to_end) << shift;
            points += push.points;
        }
        for after in [to_start, to_end] {
            if after != key {
                visit(self.canonical(after), points);
            }
        }
    }
}

/// The rules of one game, applied to keys.
pub struct Packing {
    pub rules: Rules,
    pub size: Size,
    pub chances: SpawnChances,
    cell_bits: usize,
    /// The lowest bit of each cell.
    lowest_bits: Key,
    rows: Lines,
    columns: Lines,
    transpose: Permutations<1>,
}

/// This size or its transpose, whichever has no more rows than columns. Refuses one that is too large.
pub fn solvable_size(size: Size) -> Result<Size> {
    if size.cells() > MAX_CELLS {
        refuse!("{size} has over 10^12 boards, too many to solve; the limit is {MAX_CELLS} cells");
    }
    Ok(size.min(size.transposed()))
}

impl Packing {
    pub fn new(rules: Rules, size: Size, chances: SpawnChances) -> Result<Self> {
        let size = solvable_size(size)?;
        let cell_bits = if rules == Rules::Doubling { 4 } else { 5 };
        let rows = Lines::new(rules, cell_bits, size, false);
        let columns = Lines::new(rules, cell_bits, size, true);
        let transpose = Permutations::new(cell_bits, size.cells(), |_, cell| {
            cell % size.columns() * size.rows() + cell / size.columns()
        });
        let lowest_bits = (0..size.cells()).map(|cell| 1 << (cell_bits * cell)).sum();
        Ok(Self { rules, size, chances, cell_bits, lowest_bits, rows, columns, transpose })
    }

    /// Each spawn's code, which is also its mass, and its probability.
    #[inline]
    pub fn spawn_chances(&self) -> [(Key, f64); 2] {
        let [common, rare] = self.chances.probabilities();
        [(1, common), (2, rare)]
    }

    /// The spawns that can happen. A chance of 0 or 1 leaves only one.
    #[inline]
    pub fn possible_spawns(&self) -> impl Iterator<Item = (Key, f64)> + use<> {
        self.spawn_chances().into_iter().filter(|&(_, chance)| chance > 0.0)
    }

    /// A board's canonical key, or `None` if play from it could make a tile too large for a key.
    pub fn key(&self, board: &Position) -> Option<Key> {
        let board = if board.size() == self.size {
            WideBoard::copy_of(board)
        } else {
            WideBoard::copy_of(board).transposed()
        };
        let mass = board.codes().map(|code| self.mass_of(code)).fold(0, usize::saturating_add);
        let key = board.as_codes().iter().rev().fold(0, |key, &code| key << self.cell_bits | Key::from(code));
        (mass < MASS_LIMIT).then(|| self.canonical(key))
    }

    #[inline(always)]
    pub fn canonical(&self, key: Key) -> Key {
        self.rows.canonical(key)
    }

    #[inline]
    fn codes(&self, key: Key) -> impl Iterator<Item = u8> {
        (0..self.size.cells())
            .map(move |cell| ((key >> (self.cell_bits * cell)) % (1 << self.cell_bits)) as u8)
    }

    #[inline]
    pub fn largest_code(&self, key: Key) -> u8 {
        self.codes(key).fold(0, u8::max)
    }

    /// A common spawn weighs 1, a rare one 2, and a merged tile as much as its parts.
    fn mass_of(&self, code: u8) -> usize {
        let Some(rank) = code.checked_sub(1) else { return 0 };
        let exponent = if self.rules == Rules::Doubling { rank } else { rank.div_ceil(2) };
        // The cap keeps the shift within a 32-bit `usize`. Such a tile is far over `MASS_LIMIT` anyway.
        1usize << exponent.min(30)
    }

    pub fn mass(&self, key: Key) -> usize {
        self.codes(key).map(|code| self.mass_of(code)).sum()
    }

    /// The lowest bit of each empty cell. `key | (cell * code)` is the board with a spawn there.
    #[inline(always)]
    pub fn empty_cells(&self, key: Key) -> impl Iterator<Item = Key> + use<> {
        let filled = key | key >> 1 | key >> 2 | key >> 3 | if self.cell_bits == 5 { key >> 4 } else { 0 };
        let mut empty = !filled & self.lowest_bits;
        std::iter::from_fn(move || {
            let cell = empty & empty.wrapping_neg();
            empty ^= cell;
            (cell != 0).then_some(cell)
        })
    }

    /// Calls `visit` with the canonical afterstate and the points of each legal push.
    #[inline(always)]
    pub fn pushes(&self, key: Key, mut visit: impl FnMut(Key, u32)) {
        self.rows.pushes(key, &mut visit);
        self.columns.pushes(self.transpose.apply(key)[0], &mut visit);
    }

    /// Each board that a game can start with, and its probability.
    pub fn starts(&self) -> Vec<(Key, f64)> {
        let mut starts = Vec::new();
        for (first, probability) in self.spawns(0, 1.0) {
            for (second, probability) in self.spawns(first, probability) {
                starts.push((self.canonical(second), probability));
            }
        }
        starts
    }

    /// The boards that one spawn makes of `key`, each with its part of `probability`.
    fn spawns(&self, key: Key, probability: f64) -> impl Iterator<Item = (Key, f64)> {
        let empty_count = self.empty_cells(key).count() as f64;
        self.empty_cells(key).flat_map(move |cell| {
            self.possible_spawns()
                .map(move |(code, chance)| (key | (cell * code), probability * chance / empty_count))
        })
    }
}
