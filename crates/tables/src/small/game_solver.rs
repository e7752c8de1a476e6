//! The exact values of one game's boards, in a tenth of the memory that a table takes, as a browser needs.
//!
//! On the way forward it keeps only the two layers before each stretch. On the way back it finds a stretch's
//! layers from those again, values them, and keeps what the game needs.

use arena2048_core::{Board, Position, Result, refuse};
use rustc_hash::FxHashMap;

use crate::small::objective::Objective;
use crate::small::packing::{Key, Packing};
use crate::small::problem::Problem;
use crate::small::sets::ValueMap;
use crate::small::solver::{Boards, next_layer, value_layer};

const LAYERS_PER_STRETCH: usize = 32;

/// The afterstates of the layer before a stretch, and of the one before that.
type Parents = [Vec<Key>; 2];

/// It works in steps of under a second.
pub struct GameSolver {
    packing: Packing,
    /// The game's boards, by mass. Those that they lead to are all that is solved.
    boards: FxHashMap<usize, Key>,
    /// For each stretch that has been reached, and is not valued yet.
    stretches: Vec<Parents>,
    /// The number of all stretches, once the last is found.
    total: Option<usize>,
    heavier: [ValueMap; 2],
    /// Of the afterstates of the game's boards.
    values: FxHashMap<Key, f64>,
}

impl GameSolver {
    /// For the expected score from each board of a game.
    pub fn new(problem: Problem, game: &[Position]) -> Result<Self> {
        let packing = Packing::new(problem.rules, problem.size, problem.chances)?;
        let mut boards = FxHashMap::default();
        for board in game {
            let Some(key) = packing.key(board) else {
                refuse!("the tiles of {board} are too large to solve")
            };
            boards.insert(packing.mass(key), key);
        }
        let heavier = [ValueMap::new(&[], &[], 1), ValueMap::new(&[], &[], 1)];
        Ok(Self {
            packing,
            boards,
            stretches: vec![Parents::default()],
            total: None,
            heavier,
            values: FxHashMap::default(),
        })
    }

    /// About how much of the work is done, from 0 to 1. It is 1 only at the end.
    pub fn progress(&self) -> f64 {
        /// The way back takes twice as long.
        const WAY_FORWARD: f64 = 1.0 / 3.0;
        let left = self.stretches.len() as f64;
        match self.total {
            None => WAY_FORWARD * left / (left + LAYERS_PER_STRETCH as f64 / 4.0),
            Some(total) => 1.0 - (1.0 - WAY_FORWARD) * left / total as f64,
        }
    }

    /// Does the next part of the work, if any is left.
    pub fn step(&mut self) {
        let Some(last) = self.stretches.len().checked_sub(1) else { return };
        let first_mass = last * LAYERS_PER_STRETCH;
        let layers = self.layers_from(first_mass, self.stretches[last].clone());
        if self.total.is_none() {
            let parents = [1, 2].map(|back| layers[LAYERS_PER_STRETCH - back].afterstates.clone());
            let has_later_board = self.boards.keys().any(|&mass| mass >= first_mass + LAYERS_PER_STRETCH);
            if has_later_board || parents.iter().any(|layer| !layer.is_empty()) {
                return self.stretches.push(parents);
            }
            self.total = Some(self.stretches.len());
        }
        self.stretches.pop();
        for (offset, layer) in layers.into_iter().enumerate().rev() {
            let (_, values) = value_layer(&self.packing, &[Objective::Score], &layer, &mut self.heavier);
            if let Some(&board) = self.boards.get(&(first_mass + offset)) {
                self.packing
                    .pushes(board, |after, _| _ = self.values.insert(after, values.rows(&[after])[0]));
            }
        }
    }

    fn layers_from(&self, first_mass: usize, mut parents: Parents) -> Vec<Boards> {
        let layer_of = |mass: usize| {
            let starts = self.boards.get(&mass).map_or(&[][..], std::slice::from_ref);
            let layer = next_layer(&self.packing, starts, [&parents[0], &parents[1]]);
            parents.swap(0, 1);
            parents[0].clone_from(&layer.afterstates);
            layer
        };
        (first_mass..first_mass + LAYERS_PER_STRETCH).map(layer_of).collect()
    }

    /// What each legal move on one of the game's boards is worth, once the work is done.
    pub fn values(&self, board: &Position) -> [Option<f64>; 4] {
        board.pushes().map(|push| {
            let value = self.values.get(&self.packing.key(&push.after)?).filter(|_| push.after != *board)?;
            Some(push.points as f64 + value)
        })
    }
}
