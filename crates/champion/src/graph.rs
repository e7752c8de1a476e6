//! The afterstates of one search, and the passes that expand them.
//!
//! Each move adds 2 or 4 to the tile sum, so the afterstates fall into layers of equal sum. A pass goes down
//! the layers, and hands each node's *influence* on to its children: the chance that play comes there. Lines
//! that meet again add theirs up, so the likely ones are followed far. Then it goes back up with the values.
//!
//! The only operations on `f32` are those that every CPU rounds alike, in a fixed order.

use std::mem::take;
use std::sync::Arc;

use arena2048_core::{Bitboard, Board, SpawnChances, SpawnPushes};
use arena2048_kernels::Backend;
use arena2048_ntuple::WeightLookup;

use crate::calibration::Calibration;
use crate::effort::Effort;
use crate::known::{Entry, KnownBoards};
use crate::model::Model;

/// The node that an illegal move leads to. It is worth 0, and no other is worth less.
pub const NO_MOVE: u32 = 0;
/// No line is longer than this many moves.
const MAX_LAYERS: usize = 128;
/// Below this, the network's values are bent so that they stay above 0 and keep their order.
const LOW_VALUE: f32 = 20.0;
/// A move that trails by this many doubts gets half the influence of the best.
const HALF_INFLUENCE_GAP: f32 = 0.3;
/// The slots of this many boards fit the fastest cache.
const BATCH: usize = 64;

#[derive(Clone, Copy, Default)]
pub struct Node {
    /// The network's value, or once it is expanded, the mean over its spawns of the best child's.
    pub value: f32,
    /// About how far the network's value may be off.
    pub doubt: f32,
    /// What the current pass has brought it so far.
    influence: f32,
}

/// A node with children.
#[derive(Clone, Copy)]
struct Expanded {
    node: u32,
    /// Its range in [`Graph::cells`].
    first_cell: u32,
    cell_count: u32,
}

/// For an empty cell: for each of the two tiles that may spawn there, the node after each move.
type Cell = [[u32; 4]; 2];

#[derive(Default)]
struct Layer {
    leaves: Vec<u32>,
    expanded: Vec<Expanded>,
}

pub struct Graph {
    model: Arc<Model>,
    lookup: WeightLookup,
    effort: Effort,
    known: KnownBoards,
    /// The tile sum of the first layer.
    sum: u64,
    /// Of the common and the rare tile.
    chances: [f32; 2],
    /// By node.
    boards: Vec<Bitboard>,
    nodes: Vec<Node>,
    cells: Vec<Cell>,
    /// Only the first `depth` have nodes.
    layers: Vec<Layer>,
    depth: usize,
    /// The boards that wait for the network, and for each its node and its layer.
    waiting_boards: Vec<Bitboard>,
    waiting_nodes: Vec<(u32, usize)>,
}

impl Graph {
    pub fn new(model: Arc<Model>, backend: Backend, effort: Effort) -> Self {
        Self {
            lookup: WeightLookup::new(model.network.clone(), backend),
            model,
            effort,
            known: KnownBoards::new(effort.max_nodes),
            sum: 0,
            chances: [0.0; 2],
            boards: vec![Bitboard::default()],
            nodes: vec![Node { doubt: f32::MIN_POSITIVE, ..Node::default() }],
            cells: Vec::new(),
            layers: (0..MAX_LAYERS + 2).map(|_| Layer::default()).collect(),
            depth: 0,
            waiting_boards: Vec::new(),
            waiting_nodes: Vec::new(),
        }
    }

    /// Begins a search from the afterstates of a board with this tile sum, and returns their nodes.
    pub fn start(&mut self, afterstates: [Option<Bitboard>; 4], sum: u64, chances: SpawnChances) -> [u32; 4] {
        for layer in &mut self.layers[..self.depth] {
            layer.leaves.clear();
            layer.expanded.clear();
        }
        self.depth = 1;
        self.boards.truncate(1);
        self.nodes.truncate(1);
        self.cells.clear();
        self.sum = sum;
        self.chances = chances.probabilities().map(|chance| chance as f32);
        let roots = afterstates.map(|after| after.map_or(NO_MOVE, |after| self.node_for(after, 0)));
        self.evaluate_waiting();
        roots
    }

    #[inline]
    pub fn node(&self, node: u32) -> Node {
        self.nodes[node as usize]
    }

    /// The afterstates that the search has met.
    pub fn boards(&self) -> &[Bitboard] {
        &self.boards[1..]
    }

    /// Gives the roots these influences, expands every leaf that gets enough, and updates the values.
    pub fn pass(&mut self, roots: [u32; 4], influences: [f32; 4]) {
        for (root, influence) in roots.into_iter().zip(influences) {
            self.nodes[root as usize].influence += influence;
        }
        let mut layer = 0;
        while layer < self.depth {
            self.expand_layer(layer);
            self.hand_on_influence(layer);
            layer += 1;
        }
        for layer in (0..self.depth).rev() {
            let reward = self.model.calibration.at(self.sum + 2 * layer as u64).reward;
            self.back_up(layer, reward, Calibration::DISCOUNT);
        }
    }

    /// Ends the search, and gives each root's best chance to outlive the lines that were searched.
    pub fn survival_chances(&mut self, roots: [u32; 4]) -> [f32; 4] {
        self.nodes[1..].iter_mut().for_each(|node| node.value = 1.0);
        (0..self.depth).rev().for_each(|layer| self.back_up(layer, 0.0, 1.0));
        roots.map(|root| self.node(root).value)
    }

    fn expand_layer(&mut self, layer: usize) {
        let mut leaves = take(&mut self.layers[layer].leaves);
        leaves.retain(|&leaf| {
            let Node { doubt, influence, .. } = self.node(leaf);
            let has_room = layer < MAX_LAYERS && self.nodes.len() < self.effort.max_nodes;
            let stays_a_leaf = influence * doubt < self.effort.threshold || !has_room;
            match stays_a_leaf {
                true => self.nodes[leaf as usize].influence = 0.0,
                false => self.expand(leaf, layer),
            }
            stays_a_leaf
        });
        self.layers[layer].leaves = leaves;
        self.evaluate_waiting();
    }

    fn expand(&mut self, node: u32, layer: usize) {
        let after = self.boards[node as usize];
        let pushes = SpawnPushes::new(after);
        let first_cell = self.cells.len() as u32;
        for cell in after.empty_cells() {
            let mut children = Cell::default();
            for (children, code) in children.iter_mut().zip([1, 2]) {
                let board = after.with_code(cell, code);
                for (child, push) in children.iter_mut().zip(pushes.with_code(cell, code)) {
                    if push.after != board {
                        *child = self.node_for(push.after, layer + usize::from(code));
                    }
                }
            }
            self.cells.push(children);
        }
        let cell_count = self.cells.len() as u32 - first_cell;
        self.layers[layer].expanded.push(Expanded { node, first_cell, cell_count });
        self.depth = self.depth.max(layer + 3);
    }

    /// The node of an afterstate. A new one may lack its value until [`Graph::evaluate_waiting`].
    #[inline(always)]
    fn node_for(&mut self, board: Bitboard, layer: usize) -> u32 {
        let entry = self.known.place_of(board);
        let is_known = entry.board == board;
        if is_known && self.boards.get(entry.node as usize) == Some(&board) {
            return entry.node;
        }
        let node = self.nodes.len() as u32;
        *entry = Entry { board, node, ..*entry };
        if is_known {
            self.nodes.push(leaf(&self.model.calibration, self.sum, layer, board, entry.value));
        } else {
            self.nodes.push(Node::default());
            self.waiting_boards.push(board);
            self.waiting_nodes.push((node, layer));
        }
        self.boards.push(board);
        self.layers[layer].leaves.push(node);
        node
    }

    fn evaluate_waiting(&mut self) {
        let per_unit = 1.0 / self.model.network.point() as f32;
        for (boards, nodes) in self.waiting_boards.chunks(BATCH).zip(self.waiting_nodes.chunks(BATCH)) {
            for ((&board, &(node, layer)), &value) in boards.iter().zip(nodes).zip(self.lookup.values(boards))
            {
                let value = kept_positive(value as f32 * per_unit);
                self.nodes[node as usize] = leaf(&self.model.calibration, self.sum, layer, board, value);
                // Of the boards that share a place, the last to take it is also the last to get here.
                self.known.place_of(board).value = value;
            }
        }
        self.waiting_boards.clear();
        self.waiting_nodes.clear();
    }

    /// Shares each node's influence among its spawns by their chances, and among their moves by closeness.
    fn hand_on_influence(&mut self, layer: usize) {
        for parent in &self.layers[layer].expanded {
            let per_cell = take(&mut self.nodes[parent.node as usize].influence) / parent.cell_count as f32;
            for cell in parent.cells(&self.cells) {
                for (moves, chance) in cell.iter().zip(self.chances) {
                    let children = moves.map(|child| self.nodes[child as usize]);
                    let best = largest(children.map(|child| child.value));
                    let shares =
                        children.map(|child| closeness(best - child.value, HALF_INFLUENCE_GAP * child.doubt));
                    let per_share = per_cell * chance / ((shares[0] + shares[1]) + (shares[2] + shares[3]));
                    for (&child, share) in moves.iter().zip(shares) {
                        self.nodes[child as usize].influence += per_share * share;
                    }
                }
            }
        }
    }

    fn back_up(&mut self, layer: usize, reward: f32, discount: f32) {
        for parent in &self.layers[layer].expanded {
            let mut total = 0.0;
            for cell in parent.cells(&self.cells) {
                for (moves, chance) in cell.iter().zip(self.chances) {
                    total += chance * largest(moves.map(|child| self.nodes[child as usize].value));
                }
            }
            self.nodes[parent.node as usize].value = reward + discount * total / parent.cell_count as f32;
        }
    }
}

impl Expanded {
    #[inline]
    fn cells<'a>(&self, all: &'a [Cell]) -> &'a [Cell] {
        &all[self.first_cell as usize..][..self.cell_count as usize]
    }
}

#[inline(always)]
fn leaf(calibration: &Calibration, root_sum: u64, layer: usize, board: Bitboard, value: f32) -> Node {
    let step = calibration.at(root_sum + 2 * layer as u64);
    Node { value, doubt: step.doubt(value, board.empty_nibbles().count_ones()), influence: 0.0 }
}

#[inline]
fn kept_positive(value: f32) -> f32 {
    if value >= LOW_VALUE { value } else { LOW_VALUE * LOW_VALUE / (2.0 * LOW_VALUE - value) }
}

/// No value is NaN, so this needs none of the care that makes `f32::max` slow.
#[inline(always)]
pub fn largest([a, b, c, d]: [f32; 4]) -> f32 {
    let larger = |a: f32, b: f32| if a > b { a } else { b };
    larger(larger(a, b), larger(c, d))
}

/// How nearly a move that trails by `gap` is the best: 1 without a gap, and about a half at `scale`. It falls
/// slowly at first, since a search now and then finds the network far off.
#[inline(always)]
pub fn closeness(gap: f32, scale: f32) -> f32 {
    let squared = (gap / scale) * (gap / scale);
    1.0 / (1.0 + squared * (1.0 + 0.05 * squared))
}

#[cfg(test)]
mod tests {
    use arena2048_core::{Move, SPAWN_CHANCES};

    use super::*;

    #[test]
    fn every_expanded_node_is_worth_the_mean_over_its_spawns_of_the_best_move() {
        let model = Arc::new(Model::decode(crate::BUILT_IN).unwrap());
        let mut graph = Graph::new(model.clone(), Backend::fastest(), Effort::LEVELS[2]);
        let board = "16384 8192 4096 2048/128 256 512 1024/32 16 4 0/4 2 0 2".parse().unwrap();
        let board = Bitboard::of(&board).unwrap();
        let afterstates = Move::ALL.map(|direction| Some(board.push(direction)?.after));
        let roots = graph.start(afterstates, board.tiles().sum(), SPAWN_CHANCES);
        [0.1, 1.0].into_iter().for_each(|influence| graph.pass(roots, [influence; 4]));
        assert!(graph.depth > 8);

        for parent in graph.layers.iter().flat_map(|layer| &layer.expanded) {
            let after = graph.boards[parent.node as usize];
            let mut mean = 0.0;
            for (cell, children) in after.empty_cells().zip(parent.cells(&graph.cells)) {
                for (moves, (code, chance)) in children.iter().zip([(1, 0.9), (2, 0.1)]) {
                    let pushes = Move::ALL.map(|direction| after.with_code(cell, code).push(direction));
                    let expected = pushes.map(|push| push.map_or(Bitboard::default(), |push| push.after));
                    assert_eq!(moves.map(|child| graph.boards[child as usize]), expected);
                    let best = moves.iter().map(|&child| graph.node(child).value).fold(0.0, f32::max);
                    mean += chance * best / after.empty_cells().len() as f32;
                }
            }
            let expected = model.calibration.at(after.tiles().sum()).reward + Calibration::DISCOUNT * mean;
            assert!((graph.node(parent.node).value - expected).abs() < 0.01, "{after:?}");
        }
    }
}
