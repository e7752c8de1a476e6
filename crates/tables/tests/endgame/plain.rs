//! The plainest solver: a recursion over arrays of tiles, which shares no code with the real one.

use std::collections::HashMap;

use arena2048_core::{Board, Position, SpawnChances};

type Tiles = [u64; 16];
const LARGE: u64 = u64::MAX;

pub fn mask(board: &Position, goal_code: u8) -> String {
    mask_of(&masked(board, 1 << goal_code))
}

fn masked(board: &Position, goal: u64) -> Tiles {
    let tiles: Vec<u64> = board.tiles().map(|tile| if tile >= goal { LARGE } else { tile }).collect();
    tiles.try_into().unwrap()
}

fn mask_of(tiles: &Tiles) -> String {
    let row = |row: &[u64]| row.iter().map(|&tile| if tile == LARGE { 'X' } else { '.' }).collect::<String>();
    tiles.chunks(4).map(row).collect::<Vec<_>>().join("/")
}

/// Directions are up, right, down, left.
fn push(tiles: &Tiles, direction: usize) -> Option<Tiles> {
    let mut after = [0; 16];
    for line in 0..4 {
        let cells = [0, 1, 2, 3]
            .map(|i| [4 * i + line, 4 * line + 3 - i, 4 * (3 - i) + line, 4 * line + i][direction]);
        let mut moving = cells.iter().map(|&cell| tiles[cell]).filter(|&tile| tile != 0).peekable();
        for cell in cells {
            let Some(tile) = moving.next() else { break };
            after[cell] = if tile != LARGE && moving.next_if_eq(&tile).is_some() { 2 * tile } else { tile };
        }
    }
    (after != *tiles).then_some(after)
}

fn turned(tiles: &Tiles, symmetry: usize) -> Tiles {
    std::array::from_fn(|cell| {
        let cell = cell ^ [0, 3, 12, 15][symmetry % 4];
        tiles[if symmetry < 4 { cell } else { cell % 4 * 4 + cell / 4 }]
    })
}

struct Solver<'a> {
    masks: Vec<&'a str>,
    goal: u64,
    /// A bit for each cell in which the goal counts.
    place: u16,
    chances: [f64; 2],
    known: HashMap<Tiles, f64>,
}

impl Solver<'_> {
    fn value(&mut self, after: Tiles) -> f64 {
        if let Some(&value) = self.known.get(&after) {
            return value;
        }
        if !self.masks.contains(&&*mask_of(&after)) {
            return 0.0;
        }
        if after.contains(&self.goal) {
            return f64::from((0..16).all(|cell| after[cell] != self.goal || self.place >> cell & 1 == 1));
        }
        let empty: Vec<usize> = (0..16).filter(|&cell| after[cell] == 0).collect();
        let mut value = 0.0;
        for &cell in &empty {
            for (tile, chance) in [2, 4].into_iter().zip(self.chances) {
                let mut board = after;
                board[cell] = tile;
                let best = (0..4)
                    .filter_map(|direction| push(&board, direction))
                    .map(|next| self.value(next))
                    .fold(0.0, f64::max);
                value += best * chance / empty.len() as f64;
            }
        }
        self.known.insert(after, value);
        value
    }
}

pub fn move_values(
    masks: &str,
    goal: u64,
    place: u16,
    chances: SpawnChances,
    board: &Position,
) -> [Option<f64>; 4] {
    let mut solver = Solver {
        masks: masks.split('+').collect(),
        goal,
        place,
        chances: chances.probabilities(),
        known: HashMap::new(),
    };
    let tiles = masked(board, goal);
    let mut fitting: Vec<usize> =
        (0..8).filter(|&symmetry| solver.masks.contains(&&*mask_of(&turned(&tiles, symmetry)))).collect();
    let all: Tiles = board.tiles().collect::<Vec<_>>().try_into().unwrap();
    let twin = all.into_iter().filter(|&tile| tile >= goal).min().unwrap();
    let is_beside_twin = |&symmetry: &usize| {
        let twin = turned(&all, symmetry).iter().position(|&tile| tile == twin).unwrap();
        let is_beside = |cell: usize| (cell / 4).abs_diff(twin / 4) + (cell % 4).abs_diff(twin % 4) == 1;
        let is_ever_free =
            |cell: usize| solver.masks.iter().any(|mask| mask.replace('/', "").as_bytes()[cell] == b'.');
        (0..16).any(|cell| place >> cell & 1 == 1 && is_beside(cell) && is_ever_free(cell))
    };
    let is_anywhere = (0..16).all(|cell| {
        place >> cell & 1 == 1
            || solver.masks.iter().all(|mask| mask.replace('/', "").as_bytes()[cell] == b'X')
    });
    if !is_anywhere && fitting.iter().any(is_beside_twin) {
        fitting.retain(is_beside_twin);
    }
    [0, 1, 2, 3].map(|direction| {
        let after = push(&tiles, direction)?;
        fitting.iter().map(|&symmetry| solver.value(turned(&after, symmetry))).reduce(f64::max)
    })
}
