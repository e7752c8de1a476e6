//! Finds a formation and a goal for a board.

use arena2048_core::{Board, Move, Position};

use crate::endgame::formation::Formation;
use crate::endgame::goal::Goal;
use crate::endgame::masked::MaskedBoard;

/// With fewer, a table takes many minutes and gigabytes.
const MIN_LARGE_TILES: usize = 6;
/// A lower goal is so easy that it tells the moves apart no better than a search does.
const MIN_GOAL: u64 = 64;
const MAX_GOAL: u64 = 512;

/// What a user has chosen. The rest is chosen for each board.
#[derive(Clone, Debug)]
pub struct Choice {
    /// The formation, unless it is to be read off the board.
    pub formation: Option<Formation>,
    /// The goal, unless it is to be the smallest large tile, or 512 if that is larger.
    pub goal: Option<Goal>,
}

impl Choice {
    /// What it takes for [`Choice::for_board`] to find a formation.
    pub const RULE: &str = "six or more large tiles, no two of them equal: six as block or row, or more pushed against one side. \
         Unless a goal is given, they must be at least 64";

    /// The formation and the goal for a 4x4 board. A chosen formation may still not fit it.
    pub fn for_board(&self, board: &Position) -> Option<(Formation, Goal)> {
        let mut tiles: Vec<u64> = board.tiles().collect();
        tiles.sort_unstable_by(|a, b| b.cmp(a));
        let goal_with = |large: usize| self.goal.or_else(|| Goal::new(tiles[large - 1].min(MAX_GOAL)).ok());
        if let Some(formation) = &self.formation {
            return Some((formation.clone(), goal_with(16 - formation.free_cells())?));
        }

        // The fewest large tiles leave the most freedom, and so give the best advice.
        (MIN_LARGE_TILES..16).find_map(|large| {
            let goal = goal_with(large).filter(|goal| self.goal.is_some() || goal.tile() >= MIN_GOAL)?;
            let mask = MaskedBoard::new(board, goal).mask();
            // Equal tiles are about to merge, which a table knows nothing of.
            let are_different = tiles[..large].is_sorted_by(|a, b| a > b);
            if mask.large_tiles() != large || !are_different {
                return None;
            }
            let formation = Formation::of(mask).standard();
            let is_against_a_side =
                Move::ALL.into_iter().any(|side| MaskedBoard::with_large(0, mask).push(side).is_none());
            let is_worth_a_table =
                if large == MIN_LARGE_TILES { formation.has_name() } else { is_against_a_side };
            is_worth_a_table.then_some((formation, goal))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chosen(formation: Option<&str>, goal: Option<u64>, board: &str) -> Option<String> {
        let choice = Choice {
            formation: formation.map(|text| text.parse().unwrap()),
            goal: goal.map(|tile| Goal::new(tile).unwrap()),
        };
        choice
            .for_board(&board.parse().unwrap())
            .map(|(formation, goal)| format!("{} {goal}", formation.name()))
    }

    #[test]
    fn the_fewest_large_tiles_are_chosen_in_any_orientation() {
        for (board, expected) in [
            ("32768 16384 8192 0/4096 2048 1024 0/0 0 0 0/0 0 2 2", Some("block 512")),
            ("2 0 0 256/4 0 0 512/0 0 128 1024/0 64 4096 2048", Some("row 128")),
            ("32768 16384 8192 0/4096 2048 1024 0/512 256 4 2/2 2 2 2", Some("XXX./XXX./X.../.... 512")),
            ("32768 16384 8192 8/4096 2048 1024 512/32 16 4 2/0 2 4 0", Some("XXX./XXXX/..../.... 512")),
            ("16384 8192 4096 0/2048 512 512 0/0 0 0 0/0 0 2 2", None),
            ("16384 8192 4096 0/2048 1024 0 0/0 0 512 0/0 0 2 2", None),
            ("512 256 128 0/64 32 16 0/0 0 0 0/0 0 2 2", None),
        ] {
            assert_eq!(chosen(None, None, board).as_deref(), expected, "{board}");
        }
    }

    #[test]
    fn what_the_user_chose_is_kept() {
        let board = "32768 16384 8192 0/4096 2048 1024 0/512 256 4 2/2 2 2 2";
        assert_eq!(chosen(None, Some(32), board).unwrap(), "XXX./XXX./XX../.... 32");
        assert_eq!(chosen(Some("XXX./XXX./XX../...."), None, board).unwrap(), "XXX./XXX./XX../.... 256");
    }
}
