//! The baseline agents, in every lane at once.

use arena2048_core::{Board, Move, MoveSet, Stream};

use crate::boards::{Boards, HORIZONTAL_MOVES, NO_MOVE, VERTICAL_MOVES};
use crate::points::{DIGITS, quarter_points};
use crate::vector::{ByteTable, Vector, Words};

/// A way to choose moves that the lanes can follow. An order holds each move once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Policy {
    /// Any legal move.
    Random,
    /// The most points now, with ties going by the order.
    Greedy([Move; 4]),
    /// The first legal move in the order.
    Priority([Move; 4]),
    /// The next legal move in the order, after the move last played.
    Cycle([Move; 4]),
}

const ALL_MOVES: u8 = HORIZONTAL_MOVES | VERTICAL_MOVES;
/// The number of moves in each set.
const SET_SIZES: ByteTable = ByteTable([0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4]);

/// A policy as tables, each from a set of legal moves to a move.
pub struct PolicyTables {
    policy: Policy,
    tables: [ByteTable; 4],
}

impl PolicyTables {
    pub fn new(policy: Policy) -> Self {
        let tables = std::array::from_fn(|i| match policy {
            // Table `i` serves a random draw of `i`.
            Policy::Random => nth_legal_move(Move::ALL, i),
            Policy::Greedy(order) | Policy::Priority(order) => nth_legal_move(order, 0),
            // Table `i` serves the turn after move `i`.
            Policy::Cycle(mut order) => {
                let played = order.iter().position(|&direction| direction as usize == i);
                order.rotate_left(played.map_or(0, |place| place + 1));
                nth_legal_move(order, 0)
            }
        });
        Self { policy, tables }
    }

    /// The move that a new game counts as its last, so that a cycle starts at the head of its order.
    pub fn move_before_start(&self) -> u8 {
        if let Policy::Cycle(order) = self.policy { order[3] as u8 } else { 0 }
    }

    /// The legal moves that it chooses among. Only the greedy policy leaves any out.
    #[inline(always)]
    pub fn candidates<V: Vector>(&self, boards: &Boards<V>, legal: V) -> V {
        if let Policy::Greedy(_) = self.policy { legal.and(highest_scoring_moves(boards)) } else { legal }
    }

    /// A move for each lane, or [`NO_MOVE`] where it has no candidate.
    #[inline(always)]
    pub fn choose<V: Vector>(&self, candidates: V, last_moves: V, words: &Words<V>) -> V {
        match self.policy {
            Policy::Random => self.look_up(words.below(SET_SIZES.look_up(candidates)), candidates),
            Policy::Greedy(_) | Policy::Priority(_) => self.tables[0].look_up(candidates),
            Policy::Cycle(_) => self.look_up(last_moves, candidates),
        }
    }

    /// [`choose`](Self::choose) for one board, which has a legal move.
    #[inline(always)]
    pub fn choose_one(&self, board: &impl Board, legal: MoveSet, last_move: u8, stream: &mut Stream) -> u8 {
        let legal = Move::ALL
            .iter()
            .fold(0, |set, &direction| set | u8::from(legal.contains(direction)) << direction as u8);
        let (table, candidates) = match self.policy {
            Policy::Random => (stream.below(SET_SIZES.0[usize::from(legal)].into()) as u8, legal),
            Policy::Greedy(_) => {
                let [vertical, horizontal] =
                    [Move::Up, Move::Left].map(|direction| board.pushed(direction).points);
                let if_best = |is_best: bool, moves: u8| u8::from(is_best) * moves;
                let best = if_best(horizontal >= vertical, HORIZONTAL_MOVES)
                    | if_best(vertical >= horizontal, VERTICAL_MOVES);
                (0, legal & best)
            }
            Policy::Priority(_) => (0, legal),
            Policy::Cycle(_) => (last_move, legal),
        };
        self.tables[usize::from(table)].0[usize::from(candidates)]
    }

    /// Looks up each lane's legal moves in the table that `table_indexes` names for that lane.
    #[inline(always)]
    fn look_up<V: Vector>(&self, table_indexes: V, legal: V) -> V {
        let mut moves = self.tables[0].look_up(legal);
        for i in 1..4 {
            moves = moves.replace(table_indexes.equals(V::splat(i as u8)), self.tables[i].look_up(legal));
        }
        moves
    }
}

/// For each set of legal moves, its `n`th move in `order`, or [`NO_MOVE`] if it has too few.
fn nth_legal_move(order: [Move; 4], n: usize) -> ByteTable {
    ByteTable(std::array::from_fn(|set| {
        let mut legal = order.iter().filter(|&&direction| set >> direction as u8 & 1 == 1);
        legal.nth(n).map_or(NO_MOVE, |&direction| direction as u8)
    }))
}

/// The set of moves that score the most. Opposite pushes score the same, and are legal if they score.
#[inline(always)]
fn highest_scoring_moves<V: Vector>(boards: &Boards<V>) -> V {
    let horizontal = quarter_points([boards.row(0), boards.row(1), boards.row(2), boards.row(3)]);
    let vertical = quarter_points([boards.column(0), boards.column(1), boards.column(2), boards.column(3)]);
    // The highest digit that differs comes last, and so decides.
    let mut moves = V::splat(ALL_MOVES);
    for i in 0..DIGITS {
        let horizontal_is_no_more = horizontal[i].saturating_sub(vertical[i]).is_zero();
        let better = V::splat(HORIZONTAL_MOVES).replace(horizontal_is_no_more, V::splat(VERTICAL_MOVES));
        moves = better.replace(horizontal[i].equals(vertical[i]), moves);
    }
    moves
}
