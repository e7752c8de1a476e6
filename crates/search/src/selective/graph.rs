//! The afterstates of one search, and the passes that expand them.
//!
//! Each move adds 2 or 4 to the tiles' mass, so the afterstates fall into layers of equal mass. A pass goes down
//! the layers, and hands each node's *influence* on to its children: the chance that play comes there. Lines
//! that meet again add theirs up, so the likely ones are followed far. Then it goes back up with the values.
//!
//! The only operations on `f32` are those that every CPU rounds alike, in a fixed order.

use std::mem::take;
use std::sync::Arc;

use arena2048_core::{Bitboard, Board, PackedBoard, Position, SpawnChances};

use crate::board::SearchBoard;
use crate::evaluator::Evaluator;
use crate::selective::calibration::Calibration;
use crate::selective::effort::Effort;
use crate::selective::known::{Entry, KnownBoards};

/// The node that an illegal move leads to. It is worth 0, and no other is worth less.
pub const NO_MOVE: u32 = 0;
/// No line is longer than this many moves.
const MAX_LAYERS: usize = 128;
/// Below this, the evaluator's values are bent so that they stay above 0 and keep their order.
const LOW_VALUE: f32 = 20.0;
/// A move that trails by this many uncertainties gets half the influence of the best.
const HALF_INFLUENCE_GAP: f32 = 0.3;
/// The slots of this many boards fit the fastest cache.
const BATCH: usize = 64;

#[derive(Clone, Copy, Default)]
pub struct Node {
    /// The evaluator's value, or once it is expanded, the mean over its spawns of the best child's.
    pub value: f32,
    /// About how far the evaluator's value may be off.
    pub uncertainty: f32,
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

pub struct Graph<E> {
    evaluator: E,
    calibration: Arc<Calibration>,
    /// What one of the evaluator's integer steps is worth here.
    per_step: f32,
    effort: Effort,
    known: KnownBoards,
    /// A board of the game, unless that is the usual one. The nodes then keep only the nibbles of theirs.
    packed: Option<PackedBoard>,
    /// The mass of the first layer.
    sum: u64,
    /// Of the common and the rare tile.
    chances: [f32; 2],
    /// By node.
    boards: Vec<Bitboard>,
    nodes: Vec<Node>,
    cells: Vec<Cell>,
    /// For each of the cells, what each move earns. It stays empty unless the evaluator counts points.
    rewards: Vec<[[f32; 4]; 2]>,
    /// Only the first `depth` have nodes.
    layers: Vec<Layer>,
    depth: usize,
    /// The boards that wait for the evaluator, and for each its node and its layer.
    waiting_boards: Vec<Bitboard>,
    waiting_nodes: Vec<(u32, usize)>,
}

impl<E: Evaluator> Graph<E> {
    pub fn new(evaluator: E, calibration: Arc<Calibration>, effort: Effort) -> Self {
        Self {
            per_step: per_step(&evaluator, &calibration),
            evaluator,
            calibration,
            effort,
            known: KnownBoards::new(effort.max_nodes),
            packed: None,
            sum: 0,
            chances: [0.0; 2],
            boards: vec![Bitboard::default()],
            nodes: vec![Node { uncertainty: f32::MIN_POSITIVE, ..Node::default() }],
            cells: Vec::new(),
            rewards: Vec::new(),
            layers: (0..MAX_LAYERS + 2).map(|_| Layer::default()).collect(),
            depth: 0,
            waiting_boards: Vec::new(),
            waiting_nodes: Vec::new(),
        }
    }

    pub fn calibration(&self) -> &Calibration {
        &self.calibration
    }

    /// Whether merges earn a reward, so that the values are points.
    #[inline]
    pub fn counts_points(&self) -> bool {
        self.evaluator.reward(4) > 0
    }

    /// The share of the effort that the search deserves, by the value of its best root.
    #[inline]
    pub fn share_of_effort(&self, value: f32) -> f32 {
        self.calibration.share_of_effort(self.sum, value)
    }

    /// What a push with these points earns.
    #[inline]
    pub fn reward(&self, points: u64) -> f32 {
        self.evaluator.reward(points) as f32 * self.per_step
    }

    /// Begins a search from the [nibbles](SearchBoard::nibbles) of a board's afterstates, and returns their nodes.
    pub fn start(
        &mut self,
        board: &Position,
        afterstates: [Option<Bitboard>; 4],
        chances: SpawnChances,
    ) -> [u32; 4] {
        if E::DEPENDS_ON_ROOT {
            self.evaluator.set_root(board);
            self.per_step = per_step(&self.evaluator, &self.calibration);
        }
        for layer in &mut self.layers[..self.depth] {
            layer.leaves.clear();
            layer.expanded.clear();
        }
        self.depth = 1;
        self.boards.truncate(1);
        self.nodes.truncate(1);
        self.cells.clear();
        self.rewards.clear();
        self.sum = board.mass();
        if !Bitboard::suits(board.rules(), board.size()) {
            self.packed =
                self.packed.or_else(|| PackedBoard::of(&Position::empty(board.rules(), board.size())));
        }
        self.chances = chances.probabilities().map(|chance| chance as f32);
        let roots = afterstates.map(|after| after.map_or(NO_MOVE, |after| self.node_for(after, 0)));
        self.evaluate_waiting();
        roots
    }

    #[inline]
    pub fn node(&self, node: u32) -> Node {
        self.nodes[node as usize]
    }

    pub fn board(&self, node: u32) -> Bitboard {
        self.boards[node as usize]
    }

    /// The mean value of the roots that are played at this mass.
    pub fn typical_value(&self) -> f32 {
        self.calibration.at(self.sum).value.max(f32::MIN_POSITIVE)
    }

    /// The afterstates that the search has met.
    pub fn boards(&self) -> &[Bitboard] {
        &self.boards[1..]
    }

    /// Gives the roots these influences, expands every leaf whose influence times its `need` reaches the threshold,
    /// and updates the values. A node with `least_influence` or less hands on none.
    pub fn pass(
        &mut self,
        roots: [u32; 4],
        influences: [f32; 4],
        least_influence: f32,
        need: impl Fn(Node) -> f32,
    ) {
        for (root, influence) in roots.into_iter().zip(influences) {
            self.nodes[root as usize].influence += influence;
        }
        let mut layer = 0;
        while layer < self.depth {
            self.expand_layer(layer, least_influence, &need);
            self.hand_on_influence(layer, least_influence);
            layer += 1;
        }
        for layer in (0..self.depth).rev() {
            let reward = self.calibration.at(self.sum + 2 * layer as u64).reward;
            self.back_up(layer, reward);
        }
    }

    /// Plays the best moves from a root, and shows `visit` where the lines end: the chance, the last afterstate, and
    /// its value, unless the game ends there.
    pub fn follow_best_lines(&mut self, root: u32, mut visit: impl FnMut(f32, Bitboard, Option<f32>)) {
        self.nodes[root as usize].influence = 1.0;
        for layer in &self.layers[..self.depth] {
            for &leaf in &layer.leaves {
                let Node { value, influence: chance, .. } = self.nodes[leaf as usize];
                if chance > 0.0 {
                    self.nodes[leaf as usize].influence = 0.0;
                    visit(chance, self.boards[leaf as usize], Some(value));
                }
            }
            for parent in &layer.expanded {
                let per_cell =
                    take(&mut self.nodes[parent.node as usize].influence) / parent.cell_count as f32;
                if per_cell == 0.0 {
                    continue;
                }
                for (cell, index) in parent.cells(&self.cells).iter().zip(parent.first_cell as usize..) {
                    for (tile, (moves, chance)) in cell.iter().zip(self.chances).enumerate() {
                        match moves[best(*moves, self.with_rewards(moves, index, tile))] {
                            NO_MOVE => visit(per_cell * chance, self.boards[parent.node as usize], None),
                            child => self.nodes[child as usize].influence += per_cell * chance,
                        }
                    }
                }
            }
        }
    }

    fn expand_layer(&mut self, layer: usize, least_influence: f32, need: impl Fn(Node) -> f32) {
        let mut leaves = take(&mut self.layers[layer].leaves);
        leaves.retain(|&leaf| {
            let node = self.node(leaf);
            let has_room = layer < MAX_LAYERS && self.nodes.len() < self.effort.max_nodes;
            let stays_a_leaf = node.influence <= least_influence
                || node.influence * need(node) < self.effort.threshold
                || !has_room;
            let after = self.boards[leaf as usize];
            match self.packed {
                _ if stays_a_leaf => self.nodes[leaf as usize].influence = 0.0,
                None => self.expand(leaf, after, layer),
                Some(packed) => self.expand(leaf, packed.with_bits(after.to_bits()), layer),
            }
            stays_a_leaf
        });
        self.layers[layer].leaves = leaves;
        self.evaluate_waiting();
    }

    fn expand(&mut self, node: u32, after: impl SearchBoard, layer: usize) {
        let pushes = after.spawn_pushes();
        let first_cell = self.cells.len() as u32;
        for cell in after.empty_cells() {
            let mut children = Cell::default();
            for (children, code) in children.iter_mut().zip([1, 2]) {
                let board = after.with_code(cell, code);
                for (child, push) in children.iter_mut().zip(pushes(cell, code)) {
                    if push.after != board {
                        *child = self.node_for(push.after.nibbles(), layer + usize::from(code));
                    }
                }
            }
            self.cells.push(children);
        }
        if self.counts_points() {
            for cell in after.empty_cells() {
                self.rewards.push([1, 2].map(|code| pushes(cell, code).map(|push| self.reward(push.points))));
            }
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
        if is_known && !E::DEPENDS_ON_ROOT {
            let value = entry.value;
            self.nodes.push(self.leaf(layer, board, value));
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
        let dead = self.evaluator.dead_value();
        let mut values = [0; BATCH];
        for (boards, nodes) in self.waiting_boards.chunks(BATCH).zip(self.waiting_nodes.chunks(BATCH)) {
            let values = &mut values[..boards.len()];
            match self.packed {
                None => self.evaluator.values(boards, values),
                Some(packed) => {
                    let mut all = [packed; BATCH];
                    all.iter_mut()
                        .zip(boards)
                        .for_each(|(full, board)| *full = packed.with_bits(board.to_bits()));
                    self.evaluator.values(&all[..boards.len()], values);
                }
            }
            for ((&board, &(node, layer)), &value) in boards.iter().zip(nodes).zip(&*values) {
                let correction = self.calibration.corrections.of_board(board);
                let value = kept_positive((value - dead) as f32 * self.per_step * correction);
                self.nodes[node as usize] = self.leaf(layer, board, value);
                // Of the boards that share a place, the last to take it is also the last to get here.
                self.known.place_of(board).value = value;
            }
        }
        self.waiting_boards.clear();
        self.waiting_nodes.clear();
    }

    #[inline(always)]
    fn leaf(&self, layer: usize, board: Bitboard, value: f32) -> Node {
        let empty_cells = match self.packed {
            None => board.empty_cells(),
            Some(packed) => packed.with_bits(board.to_bits()).empty_cells(),
        };
        let bucket = self.calibration.at(self.sum + 2 * layer as u64);
        Node { value, uncertainty: bucket.uncertainty(value, empty_cells.len() as u32), influence: 0.0 }
    }

    /// Shares each node's influence among its spawns by their chances, and among their moves by closeness.
    fn hand_on_influence(&mut self, layer: usize, least_influence: f32) {
        for parent in &self.layers[layer].expanded {
            let per_cell = take(&mut self.nodes[parent.node as usize].influence) / parent.cell_count as f32;
            if per_cell <= least_influence {
                continue;
            }
            for (cell, index) in parent.cells(&self.cells).iter().zip(parent.first_cell as usize..) {
                for (tile, (moves, chance)) in cell.iter().zip(self.chances).enumerate() {
                    let children = self.with_rewards(moves, index, tile);
                    let best = largest(children.map(|child| child.value));
                    let shares = children
                        .map(|child| closeness(best - child.value, HALF_INFLUENCE_GAP * child.uncertainty));
                    let per_share = per_cell * chance / ((shares[0] + shares[1]) + (shares[2] + shares[3]));
                    for (&child, share) in moves.iter().zip(shares) {
                        self.nodes[child as usize].influence += per_share * share;
                    }
                }
            }
        }
    }

    /// The nodes after one spawn, each with what its move earns added to its value.
    #[inline(always)]
    fn with_rewards(&self, moves: &[u32; 4], cell: usize, tile: usize) -> [Node; 4] {
        let mut children = moves.map(|child| self.nodes[child as usize]);
        if let Some(rewards) = self.rewards.get(cell) {
            children.iter_mut().zip(rewards[tile]).for_each(|(child, reward)| child.value += reward);
        }
        children
    }

    fn back_up(&mut self, layer: usize, reward: f32) {
        for parent in &self.layers[layer].expanded {
            let mut total = 0.0;
            for (cell, index) in parent.cells(&self.cells).iter().zip(parent.first_cell as usize..) {
                for (tile, (moves, chance)) in cell.iter().zip(self.chances).enumerate() {
                    total += chance * largest(self.with_rewards(moves, index, tile).map(|child| child.value));
                }
            }
            self.nodes[parent.node as usize].value =
                reward + Calibration::DISCOUNT * total / parent.cell_count as f32;
        }
    }
}

impl Expanded {
    #[inline]
    fn cells<'a>(&self, all: &'a [Cell]) -> &'a [Cell] {
        &all[self.first_cell as usize..][..self.cell_count as usize]
    }
}

/// An evaluator's unit grows evenly with its integers, so any two of those give the slope.
fn per_step(evaluator: &impl Evaluator, calibration: &Calibration) -> f32 {
    const SPAN: i64 = 1 << 40;
    let dead = evaluator.dead_value();
    ((evaluator.to_unit(dead + SPAN) - evaluator.to_unit(dead)) / SPAN as f64) as f32 * calibration.scale
}

#[inline]
fn kept_positive(value: f32) -> f32 {
    if value >= LOW_VALUE { value } else { LOW_VALUE * LOW_VALUE / (2.0 * LOW_VALUE - value) }
}

/// The place of the legal move with the highest value, which may be 0 in a lost game. Ties go to the first.
pub fn best(moves: [u32; 4], nodes: [Node; 4]) -> usize {
    (1..4).fold(0, |best, index| {
        if moves[best] == NO_MOVE || nodes[index].value > nodes[best].value { index } else { best }
    })
}

/// No value is NaN, so this needs none of the care that makes `f32::max` slow.
#[inline(always)]
pub fn largest([a, b, c, d]: [f32; 4]) -> f32 {
    let larger = |a: f32, b: f32| if a > b { a } else { b };
    larger(larger(a, b), larger(c, d))
}

/// How nearly a move that trails by `gap` is the best: 1 without a gap, and about a half at `scale`. It falls
/// slowly at first, since a search now and then finds the evaluator far off.
#[inline(always)]
pub fn closeness(gap: f32, scale: f32) -> f32 {
    let squared = (gap / scale) * (gap / scale);
    1.0 / (1.0 + squared * (1.0 + 0.05 * squared))
}

#[cfg(test)]
mod tests {
    use arena2048_core::{Move, SPAWN_CHANCES};

    use super::*;
    use crate::ScoreEvaluator;
    use crate::selective::Bucket;

    #[test]
    fn every_expanded_node_is_worth_the_mean_over_its_spawns_of_the_best_move() {
        let bucket = Bucket { value: 5000.0, reward: 2.0, error: 30.0 };
        let calibration = Arc::new(Calibration { buckets: vec![bucket], scale: 2.0, ..Calibration::blank() });
        let mut graph = Graph::new(ScoreEvaluator::default(), calibration, Effort::LEVELS[3]);
        let board = "16384 8192 4096 2048/128 256 512 1024/32 16 4 0/4 2 0 2".parse().unwrap();
        let board = Bitboard::of(&board).unwrap();
        let afterstates = Move::ALL.map(|direction| Some(board.push(direction)?.after));
        let roots = graph.start(&board.into(), afterstates, SPAWN_CHANCES);
        [0.1, 1.0]
            .into_iter()
            .for_each(|influence| graph.pass(roots, [influence; 4], 0.0, |node| node.uncertainty));
        assert!(graph.depth > 8);

        for parent in graph.layers.iter().flat_map(|layer| &layer.expanded) {
            let after = graph.boards[parent.node as usize];
            let mut mean = 0.0;
            for (cell, children) in after.empty_cells().zip(parent.cells(&graph.cells)) {
                for (moves, (code, chance)) in children.iter().zip([(1, 0.9), (2, 0.1)]) {
                    let pushes = Move::ALL.map(|direction| after.with_code(cell, code).push(direction));
                    let expected = pushes.map(|push| push.map_or(Bitboard::default(), |push| push.after));
                    assert_eq!(moves.map(|child| graph.boards[child as usize]), expected);
                    let points = pushes.map(|push| push.map_or(0.0, |push| push.points as f32));
                    let best = largest(
                        [0, 1, 2, 3].map(|index| 2.0 * points[index] + graph.node(moves[index]).value),
                    );
                    mean += chance * best / after.empty_cells().len() as f32;
                }
            }
            let expected = bucket.reward + Calibration::DISCOUNT * mean;
            assert!((graph.node(parent.node).value - expected).abs() < 0.01, "{after:?}");
        }
    }
}
