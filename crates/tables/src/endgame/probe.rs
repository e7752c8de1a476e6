//! What tables and books have in common, and how a search uses either.

use std::borrow::Cow;
use std::sync::Arc;

use arena2048_core::{Board, Position};
use arena2048_search::{Evaluator, SearchBoard, Unit};

use crate::endgame::game::{Afterstate, Endgame};
use crate::endgame::goal::Goal;
use crate::endgame::value::{Value, WON, probability};

/// Knows the values of some afterstates of an endgame.
pub trait Probe: Send + Sync {
    /// The game that it is for.
    fn endgame(&self) -> &Endgame;

    /// The value of an afterstate in the orientation of the formation.
    #[doc(hidden)]
    fn get(&self, after: Afterstate) -> Option<Value>;

    /// The chance of making the goal from a 4x4 afterstate, in the best orientation that it has a value for.
    /// `None` if there is none.
    #[inline]
    fn probe(&self, after: &impl SearchBoard) -> Option<f64> {
        self.endgame().orientations(after).filter_map(|after| self.get(after)).max().map(probability)
    }

    /// The game that it can play on a board: its own, or with a smaller goal if the smallest of the formation's
    /// tiles is smaller. `None` if the board fits neither.
    fn endgame_on(&self, board: &Position) -> Option<Cow<'_, Endgame>> {
        let endgame = self.endgame();
        let mut codes: Vec<u8> = board.codes().collect();
        let (_, &mut smallest_large, _) = codes.select_nth_unstable(endgame.formation().free_cells());
        let goal = Goal::new(1 << smallest_large.min(endgame.goal().code())).ok()?;
        endgame.formation().fits(board, goal).then(|| {
            if goal == endgame.goal() { Cow::Borrowed(endgame) } else { Cow::Owned(endgame.with_goal(goal)) }
        })
    }
}

/// A table or a book as an [`Evaluator`], for either search. An afterstate without a value counts as lost.
pub struct ProbeEvaluator<P> {
    values: Arc<P>,
    /// The game on the root.
    endgame: Endgame,
}

impl<P: Probe> ProbeEvaluator<P> {
    /// Evaluates by this table or book.
    pub fn new(values: Arc<P>) -> Self {
        Self { endgame: values.endgame().clone(), values }
    }
}

impl<P: Probe> Evaluator for ProbeEvaluator<P> {
    fn unit(&self) -> Unit {
        // For a smaller goal, the values are still the chances of the larger one.
        if self.endgame.goal() == self.values.endgame().goal() { Unit::Probability } else { Unit::None }
    }

    fn value(&mut self, after: &impl SearchBoard) -> i64 {
        let known = self.endgame.orientations(after).filter_map(|after| self.values.get(after)).max();
        known.or_else(|| self.endgame.is_won(after).then_some(WON)).unwrap_or(0).into()
    }

    fn to_unit(&self, value: i64) -> f64 {
        value as f64 / f64::from(WON)
    }

    fn set_root(&mut self, root: &Position) -> Position {
        self.endgame =
            self.values.endgame_on(root).map_or_else(|| self.values.endgame().clone(), Cow::into_owned);
        *root
    }
}
