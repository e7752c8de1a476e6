//! One search, to one depth. `depth` counts the pushes still to come, and `budget` is what the
//! spawns still to come may cost before the cutoff ends the path.

use arena2048_core::Push;

use crate::board::SearchBoard;
use crate::evaluator::{Evaluator, mean_over_spawns};
use crate::expectimax::clock::Clock;
use crate::expectimax::cutoff::Cutoff;
use crate::expectimax::transpositions::TranspositionTable;
use crate::frontier::{Frontier, ValueIndex};

/// The most afterstates that follow from one: four pushes after two tiles on each of 64 cells.
const MAX_CHILDREN: usize = 4 * 2 * 64;

/// The memory that a search works in. No value in it outlives the search.
pub struct Workspace<B> {
    table: TranspositionTable<B>,
    /// The afterstates with one spawn and one push to come. Their values do not depend on the cutoff.
    frontier: Frontier<B>,
    /// For each spawn on one board, its four pushes.
    children: Vec<[Child; 4]>,
}

/// A push whose value is `reward` plus a value in the frontier.
#[derive(Clone, Copy)]
struct Child {
    reward: i64,
    rest: ValueIndex,
}

impl<B: SearchBoard> Workspace<B> {
    pub fn new(filler: B) -> Self {
        Self { table: TranspositionTable::new(), frontier: Frontier::new(filler), children: Vec::new() }
    }
}

pub struct Tree<'a, B, E> {
    pub evaluator: &'a mut E,
    pub cutoff: &'a Cutoff,
    pub clock: Clock<'a>,
    pub workspace: &'a mut Workspace<B>,
}

impl<B: SearchBoard, E: Evaluator> Tree<'_, B, E> {
    /// The value of each legal move, or `None` if the clock expired.
    pub fn search(mut self, root: &B, depth: u32) -> Option<[Option<i64>; 4]> {
        self.workspace.table.start_search(root, depth);
        self.workspace.frontier.clear();
        let pushes = root.pushes();
        if depth == 2 {
            // Listed first, the four afterstates are evaluated in one batch, which saves about 8%.
            for push in &pushes {
                self.workspace.frontier.add(push.after, push.after != *root);
            }
        }
        let budget = self.cutoff.budget;
        let values = pushes.map(|push| (push.after != *root).then(|| self.push_value(push, depth, budget)));
        (!self.clock.has_expired()).then_some(values)
    }

    /// The value of a board: that of its best push.
    #[inline(always)]
    fn max_node(&mut self, board: B, depth: u32, budget: i32) -> i64 {
        let mut best = self.evaluator.dead_value();
        if self.clock.has_expired() {
            return best;
        }
        for push in board.pushes() {
            if push.after != board {
                best = best.max(self.push_value(push, depth, budget));
            }
        }
        best
    }

    /// The reward of a push, plus the value of its afterstate. `depth` includes this push.
    #[inline(always)]
    fn push_value(&mut self, push: Push<B>, depth: u32, budget: i32) -> i64 {
        let rest = if depth == 1 || budget < 0 {
            self.evaluator.value(&push.after)
        } else {
            self.chance_node(push.after, depth - 1, budget)
        };
        self.evaluator.reward(push.points) + rest
    }

    /// The value of an afterstate: the mean over its spawns.
    #[inline(never)]
    fn chance_node(&mut self, after: B, depth: u32, budget: i32) -> i64 {
        // 1. Only one push is left at the depth limit, or if both spawns are under the cutoff.
        if depth == 1 {
            return self.last_spawn(after);
        }
        let [after_common, after_rare] = self.cutoff.after_spawn(budget, || after.empty_cells().len());
        if after_common < 0 && after_rare < 0 {
            return self.last_spawn(after);
        }

        // 2. Another path may have come to this board with the same depth and budget.
        let slot = self.workspace.table.slot(after, depth, budget);
        if let Some(value) = self.workspace.table.get(&slot) {
            return value;
        }

        // 3. Once the clock has expired, no value is used.
        if self.clock.check() {
            return 0;
        }

        // 4. Search on. The last two layers go in batches, unless the "rare" tile is the likelier one and
        // only the other is cut.
        let value = if depth == 2 && after_common >= 0 {
            self.last_two_spawns(after, after_rare < 0)
        } else {
            mean_over_spawns(&after, self.cutoff.chances, |board, code| {
                self.max_node(board, depth, if code == 1 { after_common } else { after_rare })
            })
        };
        self.workspace.table.set(slot, value);
        value
    }

    /// The value of `after`, averaged over its last spawn. The cutoff does not apply, since only one
    /// push is left.
    fn last_spawn(&mut self, after: B) -> i64 {
        self.workspace.frontier.make_room(1);
        let index = self.workspace.frontier.add(after, true);
        self.evaluate_frontier();
        self.workspace.frontier.value(index)
    }

    /// The value of `after` with two spawns to come. If `is_rare_cut`, a path through the rare tile
    /// is under the cutoff, and ends one push after it.
    #[inline(never)]
    fn last_two_spawns(&mut self, after: B, is_rare_cut: bool) -> i64 {
        // 1. List the afterstates that await the last spawn.
        let Workspace { frontier, children, .. } = &mut *self.workspace;
        frontier.make_room(MAX_CHILDREN);
        children.clear();
        let pushes_after = after.spawn_pushes();
        let end_code = if is_rare_cut { 2 } else { 3 };
        for cell in after.empty_cells() {
            for code in 1..end_code {
                let board = after.with_code(cell, code);
                let mut list = |push: Push<B>| Child {
                    reward: self.evaluator.reward(push.points),
                    rest: frontier.add(push.after, push.after != board),
                };
                let [up, right, down, left] = pushes_after(cell, code);
                children.push([list(up), list(right), list(down), list(left)]);
            }
        }

        // 2. Evaluate the new ones together.
        self.evaluate_frontier();

        // 3. Take each spawn's best push, in the order in which they were listed.
        let mut next_spawn = 0;
        mean_over_spawns(&after, self.cutoff.chances, |board, code| {
            if is_rare_cut && code == 2 {
                return self.max_node(board, 1, 0);
            }
            let Workspace { frontier, children, .. } = &*self.workspace;
            let values = children[next_spawn].iter().map(|child| child.reward + frontier.value(child.rest));
            next_spawn += 1;
            values.fold(self.evaluator.dead_value(), i64::max)
        })
    }

    #[inline(never)]
    fn evaluate_frontier(&mut self) {
        // One wide board can take as long as a thousand bitboards, so the clock is checked after each.
        let batch_size = if B::IS_WIDE { 1 } else { self.evaluator.batch_size().max(1) };
        while let Some((boards, values)) = self.workspace.frontier.next_batch(batch_size) {
            if !self.clock.check() {
                self.evaluator.look_ahead(boards, self.cutoff.chances, values);
            }
        }
    }
}
