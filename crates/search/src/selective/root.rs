//! The root of the search: which moves may be the best, and how long to go on.

use std::sync::Arc;

use arena2048_core::{Bitboard, Board, Move, MoveSet, PackedBoard, Position, SpawnChances, Stop};

use crate::board::SearchBoard;
use crate::evaluator::{Evaluator, MoveValues};
use crate::large_tiles::{clamped, downgraded};
use crate::selective::calibration::Calibration;
use crate::selective::effort::Effort;
use crate::selective::graph::{Graph, NO_MOVE, Node, best, closeness, largest};

/// A move that trails by this many uncertainties is half as relevant as the best.
const HALF_RELEVANCE_GAP: f32 = 3.0;
/// Each pass gives the roots this many times the influence, and is steered by what the last one found.
const GROWTH: f32 = 4.0;
/// A pass with less growth than this would add too little.
const LEAST_GROWTH: f32 = 1.4;

/// One thread's search, for one game of up to 16 cells. What it remembers between moves changes no value.
pub struct Selective<E> {
    pub(super) graph: Graph<E>,
    pub(super) effort: Effort,
    stop: Stop,
    /// What each move from the current board earns.
    rewards: [f32; 4],
}

impl<E: Evaluator> Selective<E> {
    /// A search that is cut short once `stop` is requested.
    pub fn new(evaluator: E, calibration: Arc<Calibration>, effort: Effort, stop: &Stop) -> Self {
        Self {
            graph: Graph::new(evaluator, calibration, effort),
            effort,
            stop: stop.clone(),
            rewards: [0.0; 4],
        }
    }

    /// The move to play.
    pub fn choose(&mut self, board: &Position, chances: SpawnChances) -> Move {
        self.choose_among(board, chances, MoveSet::ALL)
    }

    /// The best of these moves, of which at least one is legal.
    pub fn choose_among(&mut self, board: &Position, chances: SpawnChances, moves: MoveSet) -> Move {
        let roots = self.start(board, chances, moves);
        self.search(roots);
        Move::ALL[best(roots, self.nodes(roots))]
    }

    /// The values by which it chooses among these moves, on the calibration's scale.
    pub fn values(&mut self, board: &Position, chances: SpawnChances, moves: MoveSet) -> MoveValues {
        let roots = self.start(board, chances, moves);
        self.search(roots);
        self.values_of(roots)
    }

    /// The afterstates that the last search met.
    pub fn searched(&self) -> &[Bitboard] {
        self.graph.boards()
    }

    /// Begins a search of these moves, and returns their nodes.
    #[inline]
    pub(super) fn start(&mut self, board: &Position, chances: SpawnChances, moves: MoveSet) -> [u32; 4] {
        let pushes = if let Some(board) = Bitboard::of(board) {
            legal_pushes(board, SearchBoard::nibbles)
        } else if let Some(board) = PackedBoard::with_room(board, 0) {
            legal_pushes(board, SearchBoard::nibbles)
        } else {
            legal_pushes(*board, shown)
        };
        let afterstates =
            Move::ALL.map(|direction| pushes[direction as usize].0.filter(|_| moves.contains(direction)));
        let roots = self.graph.start(board, afterstates, chances);
        self.rewards = pushes.map(|(_, points)| self.graph.reward(points));
        roots
    }

    /// Searches those of the roots that may be the best.
    pub(super) fn search(&mut self, roots: [u32; 4]) {
        // This is the influence at which a root is only just expanded.
        let mut influence = None;
        while !self.stop.is_requested() {
            let nodes = self.nodes(roots);
            let relevance = relevance(roots, nodes);
            let highest = largest(relevance);
            let wanted = highest * self.graph.share_of_effort(largest(nodes.map(|node| node.value)));
            let uncertainty =
                largest(std::array::from_fn(|index| relevance[index] * nodes[index].uncertainty)) / highest;
            let so_far = influence.unwrap_or(self.effort.threshold / uncertainty);
            if wanted == 0.0 || wanted < LEAST_GROWTH * so_far {
                break;
            }
            let next = wanted.min(GROWTH * so_far);
            self.graph
                .pass(roots, relevance.map(|share| share / highest * next), 0.0, |node| node.uncertainty);
            influence = Some(next);
        }
    }

    /// The roots, each with what its move earns added to its value.
    #[inline]
    pub(super) fn nodes(&self, roots: [u32; 4]) -> [Node; 4] {
        let mut nodes = roots.map(|root| self.graph.node(root));
        nodes.iter_mut().zip(self.rewards).for_each(|(node, reward)| node.value += reward);
        nodes
    }

    pub(super) fn values_of(&self, roots: [u32; 4]) -> MoveValues {
        let nodes = self.nodes(roots);
        std::array::from_fn(|index| (roots[index] != NO_MOVE).then(|| nodes[index].value.into()))
    }

    /// What a push with these points earns, on the scale of the last search's values.
    pub(super) fn reward(&self, points: u64) -> f64 {
        self.graph.reward(points).into()
    }

    pub(super) fn stop(&self) -> &Stop {
        &self.stop
    }
}

/// How much each move's value matters to the choice, from 0 to 1. The best matters as much as its closest rival.
fn relevance(roots: [u32; 4], nodes: [Node; 4]) -> [f32; 4] {
    let best = best(roots, nodes);
    let mut relevance = std::array::from_fn(|index| {
        let is_rival = roots[index] != NO_MOVE && roots[index] != roots[best];
        let uncertainty = (nodes[best].uncertainty + nodes[index].uncertainty) / 2.0;
        if is_rival {
            closeness(nodes[best].value - nodes[index].value, HALF_RELEVANCE_GAP * uncertainty)
        } else {
            0.0
        }
    });
    relevance[best] = largest(relevance);
    relevance
}

/// For each push, the nibbles of its afterstate if it is legal, and its points.
#[inline(always)]
fn legal_pushes<B: Board>(board: B, nibbles: impl Fn(&B) -> Bitboard) -> [(Option<Bitboard>, u64); 4] {
    board.pushes().map(|push| ((push.after != board).then(|| nibbles(&push.after)), push.points))
}

/// The nibbles of a board with huge tiles. The large tiles keep their order, so it plays alike.
fn shown(after: &Position) -> Bitboard {
    clamped(&downgraded(after, 65536))
}
