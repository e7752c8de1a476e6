use std::sync::Arc;

use arena2048_core::Position;
use arena2048_search::{Evaluator, SearchBoard, Unit};

use crate::table::Table;

/// An evaluator for 4x4 that ends the search at every afterstate which a table has.
///
/// The table must see the real tiles, so `inner` must search the root as it is. After a search, see
/// whether the table [is damaged](Table::is_damaged).
pub struct WithTable<E> {
    /// Judges all other boards.
    pub inner: E,
    /// The table.
    pub table: Arc<Table>,
    /// What making the goal is worth, among the values of `inner`. Failing is worth its dead value.
    pub won: i64,
}

impl<E: Evaluator> Evaluator for WithTable<E> {
    fn unit(&self) -> Unit {
        self.inner.unit()
    }

    fn value(&mut self, after: &impl SearchBoard) -> i64 {
        self.inner.value(after)
    }

    fn reward(&self, points: u64) -> i64 {
        self.inner.reward(points)
    }

    fn dead_value(&self) -> i64 {
        self.inner.dead_value()
    }

    fn to_unit(&self, value: i64) -> f64 {
        self.inner.to_unit(value)
    }

    fn set_root(&mut self, root: &Position) -> Position {
        self.inner.set_root(root)
    }

    #[inline]
    fn exact_value(&mut self, after: &impl SearchBoard) -> Option<i64> {
        let lost = self.dead_value();
        let of_table =
            self.table.probe(after).map(|chance| lost + (chance * (self.won - lost) as f64) as i64);
        of_table.or_else(|| self.inner.exact_value(after))
    }
}
