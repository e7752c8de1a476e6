//! Numbers all the ways to fill a mask's free cells with tiles of one sum, from 0 and without gaps.
//!
//! The free cells are split into a high and a low half, each small enough to list. Boards are ordered
//! by the sum of the high half, then by the high half, then by the low half. Sums are counted in twos,
//! and the boards of one sum make up a *layer*.

use std::ops::Add;

use crate::endgame::goal::Goal;
use crate::endgame::mask::Mask;

/// A board's two halves as one number. Each half is a number in the base of the goal's code, with a
/// digit for each cell. So the key of a board is the sum of the keys of its tiles.
pub type Key = u64;

/// The bits of each half of a [`Key`].
pub const HALF_BITS: u32 = 24;

/// The high and the low half of a key. Any bits above them are ignored.
#[inline(always)]
fn halves(key: Key) -> [usize; 2] {
    [(key >> HALF_BITS) as usize % (1 << HALF_BITS), key as usize % (1 << HALF_BITS)]
}

/// Half the value of a tile.
fn twos_in(code: usize) -> usize {
    (1 << code) / 2
}

/// How many ways there are to fill this many cells, for each sum.
pub fn fillings_by_sum(cells: usize, goal: Goal) -> Vec<u64> {
    let codes = usize::from(goal.code());
    (0..cells).fold(vec![1], |fewer, _| {
        let mut counts = vec![0; fewer.len() + twos_in(codes - 1)];
        for (sum, count) in fewer.into_iter().enumerate() {
            (0..codes).for_each(|code| counts[sum + twos_in(code)] += count);
        }
        counts
    })
}

/// Every way to fill one half.
struct Half {
    cells: usize,
    /// By the half's key.
    sums: Vec<u16>,
    /// By the half's key, its place among the fillings with the same sum.
    places: Vec<u16>,
    /// For each sum, how many fillings have it.
    counts: Vec<u32>,
}

impl Half {
    fn new(cells: usize, goal: Goal) -> Self {
        let codes = usize::from(goal.code());
        // For each key: the sum, and a bit for each cell that is empty.
        let with_another_cell = |fewer: Vec<(usize, usize)>| {
            let extend = |(sum, empty)| {
                (0..codes).map(move |code| (sum + twos_in(code), empty << 1 | usize::from(code == 0)))
            };
            fewer.into_iter().flat_map(extend).collect()
        };
        let by_key = (0..cells).fold(vec![(0, 0)], |fewer, _| with_another_cell(fewer));

        // Whether a push can leave a board depends mostly on its empty cells. In this order, the
        // boards that it can leave lie close together.
        let mut keys_by_empty_cells = vec![Vec::new(); 1 << cells];
        for (key, &(_, empty)) in by_key.iter().enumerate() {
            keys_by_empty_cells[empty].push(key);
        }
        let mut places = vec![0; by_key.len()];
        let mut counts = vec![0; cells * twos_in(codes - 1) + 1];
        for key in keys_by_empty_cells.into_iter().flatten() {
            let (sum, _) = by_key[key];
            // A layer would otherwise be too large, since it has about the square of this many boards.
            places[key] = counts[sum] as u16;
            counts[sum] += 1;
        }
        Self { cells, sums: by_key.into_iter().map(|(sum, _)| sum as u16).collect(), places, counts }
    }

    /// For each sum, its fillings of these cells in order, each as the sum of its cells' `contents`.
    fn by_sum<T: Part>(&self, cells: &[usize], goal: Goal, contents: impl Fn(usize, u8) -> T) -> Vec<Vec<T>> {
        let by_key = cells.iter().fold(vec![T::default()], |fewer, &cell| {
            let choices: Vec<T> = (0..goal.code()).map(|code| contents(cell, code)).collect();
            fewer.into_iter().flat_map(|part| choices.iter().map(move |&choice| part + choice)).collect()
        });
        let mut by_sum: Vec<_> =
            self.counts.iter().map(|&count| vec![T::default(); count as usize]).collect();
        for (key, part) in by_key.into_iter().enumerate() {
            by_sum[usize::from(self.sums[key])][usize::from(self.places[key])] = part;
        }
        by_sum
    }
}

/// What all the masks of a formation share.
pub struct Numbering {
    goal: Goal,
    high: Half,
    low: Half,
}

/// The order of the boards with one sum.
pub struct Layer {
    sum: usize,
    /// By the sum of the high half.
    groups: Vec<Group>,
    /// The number of boards.
    pub size: u32,
}

/// The boards of a layer whose high halves have one sum.
#[derive(Clone, Copy)]
struct Group {
    first: u32,
    low_halves: u32,
}

/// The numbers of one layer's boards, laid out for the solver, which asks for billions.
pub struct Numbers<'a> {
    /// By the key of the high half, the number of the first board that has it.
    firsts: Vec<u32>,
    places: &'a [u16],
}

impl Numbers<'_> {
    /// A loop keeps the function's slices in registers.
    #[inline(always)]
    pub fn of(&self) -> impl Fn(Key) -> u32 {
        let (firsts, places) = (&self.firsts[..], self.places);
        #[inline(always)]
        move |key| {
            let [high, low] = halves(key);
            firsts[high] + u32::from(places[low])
        }
    }
}

impl Numbering {
    pub fn new(free_cells: usize, goal: Goal) -> Self {
        Self { goal, high: Half::new(free_cells / 2, goal), low: Half::new(free_cells.div_ceil(2), goal) }
    }

    /// One more than the greatest sum.
    pub fn layer_count(&self) -> usize {
        self.high.counts.len() + self.low.counts.len() - 1
    }

    pub fn layer(&self, sum: usize) -> Layer {
        let mut size = 0;
        let group = |(high_sum, &high_halves): (usize, &u32)| {
            let low_sum = sum.checked_sub(high_sum);
            let low_halves = low_sum.and_then(|sum| self.low.counts.get(sum).copied()).unwrap_or(0);
            let first = size;
            size += high_halves * low_halves;
            Group { first, low_halves }
        };
        let groups = self.high.counts.iter().enumerate().map(group).collect();
        Layer { sum, groups, size }
    }

    /// For each cell, the key of a 2 there. It is 0 under the mask.
    pub fn cell_keys(&self, mask: Mask) -> CellKeys {
        let cells = mask.free_cells();
        let (high, low) = cells.split_at(self.high.cells);
        let mut keys = [0; 16];
        for (half, unit) in [(high, 1 << HALF_BITS), (low, 1)] {
            for (&cell, digit) in half.iter().rev().zip(0..) {
                keys[cell] = unit * u64::from(self.goal.code()).pow(digit);
            }
        }
        CellKeys(keys)
    }

    /// The layer of a board.
    #[inline]
    pub fn sum(&self, key: Key) -> usize {
        let [high, low] = halves(key);
        usize::from(self.high.sums[high] + self.low.sums[low])
    }

    /// The number of a board in its layer.
    #[inline]
    pub fn number(&self, layer: &Layer, key: Key) -> u32 {
        let [high, low] = halves(key);
        self.first_with(layer, high) + u32::from(self.low.places[low])
    }

    pub fn numbers(&self, layer: &Layer) -> Numbers<'_> {
        let firsts = (0..self.high.sums.len()).map(|high| self.first_with(layer, high)).collect();
        Numbers { firsts, places: &self.low.places }
    }

    #[inline]
    fn first_with(&self, layer: &Layer, high: usize) -> u32 {
        let group = layer.groups[usize::from(self.high.sums[high])];
        group.first + u32::from(self.high.places[high]) * group.low_halves
    }

    /// The way back from numbers to the boards of one mask. A board is given as the sum of what
    /// `contents` says for each free cell and its code.
    pub fn decoder<T: Part>(&self, mask: Mask, contents: impl Fn(usize, u8) -> T) -> Decoder<T> {
        let cells = mask.free_cells();
        let (high, low) = cells.split_at(self.high.cells);
        Decoder {
            high: self.high.by_sum(high, self.goal, &contents),
            low: self.low.by_sum(low, self.goal, &contents),
        }
    }
}

/// See [`Numbering::cell_keys`].
pub struct CellKeys([Key; 16]);

impl CellKeys {
    /// The key of a board with four bits a cell. Whatever lies under the mask is ignored.
    #[inline]
    pub fn key(&self, tiles: u64) -> Key {
        self.0.iter().enumerate().map(|(cell, key)| key * (tiles >> (4 * cell) & 15)).sum()
    }
}

/// A form of a board that is the sum of its parts.
pub trait Part: Copy + Default + Add<Output = Self> {}

impl<T: Copy + Default + Add<Output = T>> Part for T {}

/// See [`Numbering::decoder`].
pub struct Decoder<T> {
    high: Vec<Vec<T>>,
    low: Vec<Vec<T>>,
}

impl<T: Part> Decoder<T> {
    /// Visits the boards with these numbers, which must rise.
    #[inline(always)]
    pub fn decode(&self, layer: &Layer, numbers: &[u32], mut visit: impl FnMut(T)) {
        // The boards with the current high half: their first number, and their low halves.
        let (mut first, mut high, mut lows) = (0, T::default(), &[][..]);
        for &number in numbers {
            if (number - first) as usize >= lows.len() {
                let high_sum = layer.groups.partition_point(|group| group.first <= number) - 1;
                let group = layer.groups[high_sum];
                let place = (number - group.first) / group.low_halves;
                first = group.first + place * group.low_halves;
                (high, lows) = (self.high[high_sum][place as usize], &self.low[layer.sum - high_sum][..]);
            }
            visit(high + lows[(number - first) as usize]);
        }
    }
}
