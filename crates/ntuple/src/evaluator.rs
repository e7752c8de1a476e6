use arena2048_core::{Bitboard, Board, Move, PackedBoard, Position, SpawnChances, WideBoard};
use arena2048_search::{Evaluator, MAX_CODE, MoveValues, SearchBoard, Unit, downgraded, plain_look_ahead};

use crate::afterstates::Afterstates;
use crate::layout::Reward;
use crate::leaves::Leaves;
use crate::lookup::WeightLookup;

/// The code of 16384.
const LOWEST_EXTRA_DOWNGRADE: u8 = 14;
/// The weights of more boards would push each other out of the fastest cache.
const FETCHED_AT_ONCE: usize = 4;

/// A network as an evaluator for the search, and as a player without one.
pub struct NetworkEvaluator {
    lookup: WeightLookup,
    /// A board is downgraded while it has a tile with this code or a higher one.
    downgrade_code: u8,
    is_root_too_large: bool,
    /// For the boards whose weights are being fetched.
    afterstates: [Afterstates; FETCHED_AT_ONCE],
    /// Of a batch that is not of bitboards.
    nibbles: Vec<Bitboard>,
    /// Made when a search first needs it.
    leaves: Option<Leaves>,
}

impl NetworkEvaluator {
    /// An evaluator that downgrades the boards that hold `downgrade_tile` or more.
    pub fn new(lookup: WeightLookup, downgrade_tile: u64) -> Self {
        Self {
            lookup,
            downgrade_code: downgrade_tile.ilog2() as u8,
            is_root_too_large: false,
            afterstates: Default::default(),
            nibbles: Vec::new(),
            leaves: None,
        }
    }

    /// The board that the network is shown.
    fn downgraded(&self, board: &Position) -> Position {
        // Past 32768 several huge tiles stand together, which the network has seen only one step
        // lower. That extra step stops at 16384: going further halves the score from there on.
        let has_extra_step = board.max_tile() > 32768 && self.downgrade_code > LOWEST_EXTRA_DOWNGRADE;
        downgraded(board, 1 << (self.downgrade_code - u8::from(has_extra_step)))
    }

    /// What each move is worth without a search.
    pub fn move_values(&mut self, board: &Position) -> MoveValues {
        let board = self.set_root(board);
        Move::ALL.map(|direction| {
            let push = board.push(direction)?;
            let value = self.reward(push.points) + self.value(&WideBoard::copy_of(&push.after));
            Some(self.to_unit(value))
        })
    }

    /// Adds each board's best move without a search, from one batch. It adds `None` for a board that is
    /// too large for four bits a cell even when downgraded, which needs [`move_values`](Self::move_values).
    #[inline]
    pub fn best_moves<'a>(
        &mut self,
        boards: impl ExactSizeIterator<Item = &'a Position>,
        moves: &mut Vec<Option<Move>>,
    ) {
        self.for_each(boards, |afterstates, lookup| {
            moves.push(afterstates.best(lookup).map(|best| best.direction))
        });
    }

    /// Adds each board's [`move_values`](Self::move_values), from one batch.
    pub fn all_move_values(&mut self, boards: &[Position], values: &mut Vec<MoveValues>) {
        let mut all = Vec::with_capacity(boards.len());
        self.for_each(boards.iter(), |afterstates, lookup| all.push(afterstates.values(lookup)));
        values.extend(all.into_iter().zip(boards).map(|(found, board)| match found {
            // It is dead, or too large for the batch.
            [None, None, None, None] => self.move_values(board),
            _ => found.map(|value| Some(self.to_unit(value?))),
        }));
    }

    /// Visits the afterstates of each board, while the weights of the next few are fetched.
    #[inline]
    fn for_each<'a>(
        &mut self,
        mut boards: impl ExactSizeIterator<Item = &'a Position>,
        mut visit: impl FnMut(&Afterstates, &WeightLookup),
    ) {
        for number in 0..boards.len() + FETCHED_AT_ONCE {
            let place = number % FETCHED_AT_ONCE;
            if number >= FETCHED_AT_ONCE {
                visit(&self.afterstates[place], &self.lookup);
            }
            let Some(board) = boards.next() else { continue };
            if let Some(board) = self.shown_bitboard(board) {
                self.afterstates[place].set(board, &self.lookup);
            } else if let Some(board) = PackedBoard::with_room(&self.downgraded(board), 0) {
                self.afterstates[place].set(board, &self.lookup);
            } else {
                // The empty board has no move, so it stands in for one that does not fit.
                self.afterstates[place].set(Bitboard::default(), &self.lookup);
            }
        }
    }

    /// The downgraded board as a bitboard. Most boards need no downgrading, which is quick to tell.
    #[inline]
    fn shown_bitboard(&self, board: &Position) -> Option<Bitboard> {
        let is_small =
            |board: &Bitboard| self.downgrade_code > MAX_CODE || board.max_tile() < 1 << self.downgrade_code;
        Bitboard::of(board).filter(is_small).or_else(|| Bitboard::of(&self.downgraded(board)))
    }
}

impl Evaluator for NetworkEvaluator {
    const DEPENDS_ON_ROOT: bool = false;

    fn unit(&self) -> Unit {
        // A root that is too large is halved, or where it has no gap to halve into, is one that the network hardly knows.
        let has_points = !self.is_root_too_large && self.lookup.network().layout().reward == Reward::Points;
        if has_points { Unit::Points } else { Unit::None }
    }

    fn value(&mut self, after: &impl SearchBoard) -> i64 {
        self.lookup.values(&[after.nibbles()])[0]
    }

    #[inline]
    fn values<B: SearchBoard>(&mut self, boards: &[B], values: &mut [i64]) {
        let nibbles = B::as_bitboards(boards).unwrap_or_else(|| {
            self.nibbles.clear();
            self.nibbles.extend(boards.iter().map(B::nibbles));
            &self.nibbles
        });
        values.copy_from_slice(self.lookup.values(nibbles));
    }

    #[inline]
    fn reward(&self, points: u64) -> i64 {
        points.min(1 << 32) as i64 * self.lookup.network().reward_per_point()
    }

    fn to_unit(&self, value: i64) -> f64 {
        value as f64 / self.lookup.network().point() as f64
    }

    fn set_root(&mut self, root: &Position) -> Position {
        let shown = self.downgraded(root);
        self.is_root_too_large = shown != *root || root.codes().any(|code| code >= self.downgrade_code);
        shown
    }

    fn batch_size(&self) -> usize {
        Leaves::BATCH
    }

    fn look_ahead<B: SearchBoard>(&mut self, boards: &[B], chances: SpawnChances, values: &mut [i64]) {
        // The points of a wide board's push may not fit a leaf.
        if B::IS_WIDE {
            return plain_look_ahead(self, boards, chances, values);
        }
        let leaves = self.leaves.get_or_insert_with(Leaves::new);
        for (boards, values) in boards.chunks(Leaves::BATCH).zip(values.chunks_mut(Leaves::BATCH)) {
            leaves.look_ahead(&mut self.lookup, boards, chances, values);
        }
    }
}
