//! The root of the search: which moves are in contest, and how long to go on.

use std::sync::Arc;

use arena2048_core::{Bitboard, Board, Move, Position, SpawnChances, Stop};
use arena2048_kernels::Backend;
use arena2048_ntuple::{clamped, downgraded};
use arena2048_search::{MoveValues, Unit};

use crate::effort::Effort;
use crate::graph::{Graph, NO_MOVE, Node, closeness, largest};
use crate::model::Model;

/// A move that trails by this many doubts is half in contest.
const HALF_CONTEST_GAP: f32 = 3.0;
/// Each pass gives the roots this many times the influence, and is steered by what the last one found.
const GROWTH: f32 = 4.0;
/// A pass with less growth than this would add too little.
const LEAST_GROWTH: f32 = 1.4;
/// Advice searches on for about `max_nodes` divided by this.
const SHARE_FOR_ADVICE: usize = 16;
/// On a board that is nearly lost, the lines end before that many nodes.
const MAX_PASSES_FOR_ADVICE: usize = 20;

/// A move, and the values that a person is shown with it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Advice {
    /// No other move has a higher value.
    pub choice: Move,
    /// What each move is worth.
    pub values: MoveValues,
    /// Points still to come, where the calibration knows them.
    pub unit: Unit,
}

/// One thread's player. What it remembers between moves changes no value.
pub struct Champion {
    model: Arc<Model>,
    graph: Graph,
    effort: Effort,
    stop: Stop,
}

impl Champion {
    /// A player that cuts its search short once `stop` is requested.
    pub fn new(model: Arc<Model>, backend: Backend, effort: Effort, stop: &Stop) -> Self {
        let graph = Graph::new(model.clone(), backend, effort);
        Self { model, graph, effort, stop: stop.clone() }
    }

    /// The move to play on a 4x4 board.
    pub fn choose(&mut self, board: &Position, chances: SpawnChances) -> Move {
        let roots = self.search(board, chances);
        Move::ALL[best(roots, roots.map(|root| self.graph.node(root)))]
    }

    /// The move that it would choose, and what each move is worth.
    pub fn advise(&mut self, board: &Position, chances: SpawnChances) -> Advice {
        let roots = self.search(board, chances);
        let choice = best(roots, roots.map(|root| self.graph.node(root)));
        self.search_all_moves(roots);

        let mut values = self.values_of(roots);
        let mut unit = Unit::None;
        if let Some(scale) = self.model.calibration.point_scale(board) {
            for (value, chance) in values.iter_mut().zip(self.graph.survival_chances(roots)) {
                *value = value.map(|value| scale.points(value, chance.into()));
            }
            unit = Unit::Points;
        }
        // The further search may put a close rival ahead, but a hint must agree with play.
        values[choice] = values.into_iter().flatten().reduce(f64::max);
        Advice { choice: Move::ALL[choice], values, unit }
    }

    /// The values by which it chooses, on the network's scale.
    pub fn survival_values(&mut self, board: &Position, chances: SpawnChances) -> MoveValues {
        let roots = self.search(board, chances);
        self.values_of(roots)
    }

    /// The afterstates that the last search met.
    pub fn searched(&self) -> &[Bitboard] {
        self.graph.boards()
    }

    /// Searches the moves that are in contest, and returns the nodes of all.
    fn search(&mut self, board: &Position, chances: SpawnChances) -> [u32; 4] {
        let afterstates = match Bitboard::of(board) {
            Some(board) => board.pushes().map(|push| (push.after != board).then_some(push.after)),
            None => board.pushes().map(|push| (push.after != *board).then(|| shown(&push.after))),
        };
        let roots = self.graph.start(afterstates, board.tiles().sum(), chances);

        // This is the influence at which a root is only just expanded.
        let mut influence = None;
        while !self.stop.is_requested() {
            let nodes = roots.map(|root| self.graph.node(root));
            let contest = contest(roots, nodes);
            let wanted = largest(contest);
            let doubt = largest(std::array::from_fn(|index| contest[index] * nodes[index].doubt)) / wanted;
            let so_far = influence.unwrap_or(self.effort.threshold / doubt);
            if wanted == 0.0 || wanted < LEAST_GROWTH * so_far {
                break;
            }
            let next = wanted.min(GROWTH * so_far);
            self.graph.pass(roots, contest.map(|share| share / wanted * next));
            influence = Some(next);
        }
        roots
    }

    /// The network thinks too little of boards that it never plays into. A search from them finds the way back.
    fn search_all_moves(&mut self, roots: [u32; 4]) {
        let Effort { threshold, max_nodes } = self.effort;
        let enough = (self.searched().len() + max_nodes / SHARE_FOR_ADVICE).min(max_nodes - 1);
        let mut influence = threshold / largest(roots.map(|root| self.graph.node(root).doubt));
        for _ in 0..MAX_PASSES_FOR_ADVICE {
            if self.searched().len() >= enough || influence.is_infinite() || self.stop.is_requested() {
                break;
            }
            influence *= 2.0;
            self.graph.pass(roots, [influence; 4]);
        }
    }

    fn values_of(&self, roots: [u32; 4]) -> MoveValues {
        roots.map(|root| (root != NO_MOVE).then(|| self.graph.node(root).value.into()))
    }
}

/// The place of the legal move with the highest value, which may be 0 in a lost game. Ties go to the first.
fn best(roots: [u32; 4], nodes: [Node; 4]) -> usize {
    (1..4).fold(0, |best, index| {
        if roots[best] == NO_MOVE || nodes[index].value > nodes[best].value { index } else { best }
    })
}

/// How much each move's value matters to the choice, from 0 to 1. The best matters as much as its closest rival.
fn contest(roots: [u32; 4], nodes: [Node; 4]) -> [f32; 4] {
    let best = best(roots, nodes);
    let mut contest = std::array::from_fn(|index| {
        let is_rival = roots[index] != NO_MOVE && roots[index] != roots[best];
        let doubt = (nodes[best].doubt + nodes[index].doubt) / 2.0;
        if is_rival {
            closeness(nodes[best].value - nodes[index].value, HALF_CONTEST_GAP * doubt)
        } else {
            0.0
        }
    });
    contest[best] = largest(contest);
    contest
}

/// A board with huge tiles as a bitboard. The network sees large tiles only by their order, so it plays alike.
fn shown(after: &Position) -> Bitboard {
    clamped(&downgraded(after, 65536))
}
