//! What every move is worth. A search for play leaves a move as soon as it trails, and an evaluator thinks too
//! little of boards that it never plays into. So advice takes a closer look at those.

use arena2048_core::{Board, Move, MoveSet, PackedBoard, Position, SpawnChances};

use crate::evaluator::{Evaluator, MoveValues, Unit};
use crate::selective::calibration::Calibration;
use crate::selective::effort::Effort;
use crate::selective::graph::{NO_MOVE, Node, best, largest};
use crate::selective::prospect::{Prospect, Worths};
use crate::selective::root::Selective;

/// The closer look may add this share of `max_nodes`.
const SHARE_OF_NODES: f32 = 1.0 / 8.0;
/// Each of its passes expands the leaves whose chance times their need is this or more.
const LEAST_NEEDS: [f32; 4] = [0.1, 0.025, 0.006, 0.0015];
/// With a share of the effort, it leaves out the passes that would then be finer than this.
const FINEST_NEED: f32 = 0.001;
/// A move with this share of the best one's points is its rival.
const CLOSE_SHARE: f32 = 0.9;

impl<E: Evaluator> Selective<E> {
    /// What each move is worth: points still to come where the evaluator counts them, and else only a ranking.
    pub fn advise(&mut self, board: &Position, chances: SpawnChances) -> (MoveValues, Unit) {
        let roots = self.start(board, chances, MoveSet::ALL);
        self.search(roots);
        if !self.graph.counts_points() || PackedBoard::with_room(board, 0).is_none() {
            return (self.values_of(roots), Unit::None);
        }
        // Close rivals have been searched already.
        let first_values = self.nodes(roots).map(|node| node.value);
        let is_close = first_values.map(|value| value > CLOSE_SHARE * largest(first_values));
        let has_rivals = is_close.iter().filter(|&&is_close| is_close).count() > 1;
        let left =
            std::array::from_fn(|index| if has_rivals && is_close[index] { NO_MOVE } else { roots[index] });
        self.look_closer(left, &Worths::as_valued(), 1.0);
        let values = self.values_of(roots);
        let scale = f64::from(self.graph.calibration().scale);
        // A search adds a little for each move, which a game that ends does not get.
        let points = Move::ALL.map(|direction| {
            let value = values[direction as usize]?;
            let mut survives = false;
            self.graph
                .follow_best_lines(roots[direction as usize], |_, _, value| survives |= value.is_some());
            Some(if survives { value / scale } else { board.pushed(direction).points as f64 })
        });
        (points, Unit::Points)
    }

    /// Searches the `contenders` as it does to choose among them, and gives their prospects and those of the `others`.
    pub fn prospects(
        &mut self,
        board: &Position,
        chances: SpawnChances,
        contenders: MoveSet,
        others: MoveSet,
        worths: &Worths,
    ) -> [Option<Prospect>; 4] {
        let all = MoveSet::matching(|direction| contenders.contains(direction) || others.contains(direction));
        let roots = self.start(board, chances, all);
        let contenders = Move::ALL.map(|direction| match contenders.contains(direction) {
            true => roots[direction as usize],
            false => NO_MOVE,
        });
        self.search(contenders);
        self.look_closer(roots, worths, 1.0);
        roots.map(|root| (root != NO_MOVE).then(|| self.prospect(root)))
    }

    /// The prospect of a board's best move, with this share of the closer look, and no other search.
    pub fn glance(
        &mut self,
        board: &Position,
        chances: SpawnChances,
        worths: &Worths,
        share: f32,
    ) -> Prospect {
        let roots = self.start(board, chances, MoveSet::ALL);
        let best_root = |search: &Self| roots[best(roots, search.nodes(roots))];
        self.look_closer([best_root(self), NO_MOVE, NO_MOVE, NO_MOVE], worths, share);
        self.prospect(best_root(self))
    }

    /// Follows those lines further that are likely and end on a poor board. The worse that is, the less the
    /// evaluator knows of it, so what it lacks to a typical one counts squared.
    fn look_closer(&mut self, roots: [u32; 4], worths: &Worths, share_of_effort: f32) {
        let Effort { threshold, max_nodes } = self.effort;
        let more_nodes = (share_of_effort * SHARE_OF_NODES * max_nodes as f32) as usize;
        let enough = (self.searched().len() + more_nodes).min(max_nodes - 1);
        let typical = self.graph.typical_value();
        let need = |node: Node| {
            let lack = (1.0 - worths.at(node.value / typical)).max(0.0);
            lack * lack
        };
        for least_need in LEAST_NEEDS.into_iter().filter(|&need| need * share_of_effort >= FINEST_NEED) {
            if self.searched().len() >= enough || self.stop().is_requested() {
                break;
            }
            // No need is over 1, so a line with less influence than the threshold cannot grow.
            self.graph.pass(roots, [threshold / least_need; 4], threshold, need);
        }
    }

    fn prospect(&mut self, root: u32) -> Prospect {
        let (typical, merged) =
            (self.graph.typical_value(), Calibration::merged_points(&self.graph.board(root)));
        let (mut prospect, mut ends) = (Prospect::default(), Vec::new());
        self.graph.follow_best_lines(root, |chance, board, value| {
            prospect.points += chance * Calibration::merged_points(&board).saturating_sub(merged) as f32;
            match value {
                Some(value) => ends.push((chance, value)),
                None => prospect.death += chance,
            }
        });
        // The search adds a little for each move on the way, so that lines of different lengths compare.
        let on_the_way =
            self.graph.node(root).value - ends.iter().map(|(chance, value)| chance * value).sum::<f32>();
        ends.into_iter()
            .for_each(|(chance, value)| prospect.add(chance, (value + on_the_way).max(0.0) / typical));
        prospect
    }
}
