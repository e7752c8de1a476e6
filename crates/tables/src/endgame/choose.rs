//! Finds a formation, a goal and its place for a board.

use arena2048_core::{Board, Move, Position, Result, SpawnChances, refuse};

use crate::endgame::formation::Formation;
use crate::endgame::game::Endgame;
use crate::endgame::goal::Goal;
use crate::endgame::masked::MaskedBoard;
use crate::endgame::place::Place;

/// A lower goal is so easy that it tells the moves apart no better than a search does.
const MIN_GOAL: u64 = 64;
const MAX_GOAL: u64 = 512;

/// What a user has chosen. The rest is chosen for each board.
#[derive(Clone, Debug, Default)]
pub struct Choice {
    /// The formation, unless it is to be read off the board.
    pub formation: Option<Formation>,
    /// The goal, unless it is to be the smallest large tile, or 512 if that is larger.
    pub goal: Option<Goal>,
    /// The goal's place. Without one, it is anywhere in a chosen formation, and where it is needed in any other.
    pub place: Option<Place>,
}

/// All that names a table, but for the chances.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "they are those of a `Choice`")]
pub struct Chosen {
    pub formation: Formation,
    pub goal: Goal,
    pub place: Place,
}

impl Chosen {
    /// The game that its table solves.
    pub fn endgame(&self, chances: SpawnChances) -> Result<Endgame> {
        Endgame::new(&self.formation, self.goal, self.place, chances)
    }
}

impl Choice {
    /// Refuses a place that no board can have.
    pub fn check(&self) -> Result<()> {
        match (&self.formation, self.place) {
            (None, Some(Place::Cells(_))) => refuse!("the cells of a place need a formation; name one"),
            (Some(formation), Some(Place::Merge)) => Place::only_mask(formation).map(drop),
            (Some(formation), Some(place)) => place.cells(formation).map(drop),
            _ => Ok(()),
        }
    }

    /// The table for a 4x4 board, if one fits.
    pub fn for_board(&self, board: &Position) -> Option<Chosen> {
        let tiles = falling_tiles(board);
        if let Some(formation) = &self.formation {
            let goal = self.goal_with(&tiles[..16 - formation.free_cells()])?;
            let place = || self.place.unwrap_or_default().on(board, formation, goal).ok();
            return Some(Chosen {
                place: formation.fits(board, goal).then(place)??,
                formation: formation.clone(),
                goal,
            });
        }
        // The fewest large tiles leave the most freedom, and so give the best advice. But the table of five is far
        // larger than the others, so it comes first only in a stage of five large tiles.
        let five = (tiles[4] >= MAX_GOAL).then_some(5);
        five.into_iter().chain(6..16).chain([5]).find_map(|large| self.read_off(board, &tiles[..large]))
    }

    /// As [`for_board`](Self::for_board), but says why no table fits.
    pub fn endgame_on(&self, board: &Position, chances: SpawnChances) -> Result<Endgame> {
        if let Some(chosen) = self.for_board(board) {
            return chosen.endgame(chances);
        }
        let Some(formation) = &self.formation else {
            refuse!(
                "no table fits {board}; that takes five or more large tiles, no two of them equal: five as five, six as \
                 block or row, or more pushed against one side. Unless a goal is given, they must be at least 64. Or else \
                 name a formation and a goal, as in endgame:formation=XXXX/X.../..../....,goal=128"
            )
        };
        let Some(goal) = self.goal_with(&falling_tiles(board)[..16 - formation.free_cells()]) else {
            refuse!("{board} does not fit {}: it has too few tiles of 16 or more", formation.name())
        };
        Endgame::new(formation, goal, Place::Anywhere, chances)?.check_fit(board)?;
        Endgame::new(formation, goal, self.place.unwrap_or_default().on(board, formation, goal)?, chances)
    }

    fn goal_with(&self, large: &[u64]) -> Option<Goal> {
        self.goal.or_else(|| Goal::new(*large.last()?.min(&MAX_GOAL)).ok())
    }

    /// The table in which exactly these tiles are large, if they lie as in one that is worth building.
    fn read_off(&self, board: &Position, large: &[u64]) -> Option<Chosen> {
        let goal = self.goal_with(large).filter(|goal| self.goal.is_some() || goal.tile() >= MIN_GOAL)?;
        let mask = MaskedBoard::new(board, goal).mask();
        // Equal tiles are about to merge, which a table knows nothing of.
        if mask.large_tiles() != large.len() || !large.is_sorted_by(|a, b| a > b) {
            return None;
        }
        let formation = Formation::of(mask).standard();
        let is_against_a_side =
            || Move::ALL.into_iter().any(|side| MaskedBoard::with_large(0, mask).push(side).is_none());
        let needed = match large.len() {
            5 => formation.known_name().map(|_| Place::Block)?,
            6 => formation.known_name().map(|_| Place::Anywhere)?,
            _ if !is_against_a_side() => return None,
            // With so little room, a tile that is made far from its twin never comes to it.
            _ if large.last() == Some(&goal.tile()) => {
                Place::Merge.on(board, &formation, goal).unwrap_or_default()
            }
            _ => Place::Anywhere,
        };
        let chosen = |place: Place| {
            place.on(board, &formation, goal).ok().filter(|place| place.cells(&formation).is_ok())
        };
        Some(Chosen { place: self.place.map_or(Some(needed), chosen)?, formation, goal })
    }
}

fn falling_tiles(board: &Position) -> Vec<u64> {
    let mut tiles: Vec<u64> = board.tiles().collect();
    tiles.sort_unstable_by(|a, b| b.cmp(a));
    tiles
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chosen(formation: Option<&str>, goal: Option<u64>, board: &str) -> Option<String> {
        let choice = Choice {
            formation: formation.map(|text| text.parse().unwrap()),
            goal: goal.map(|tile| Goal::new(tile).unwrap()),
            place: None,
        };
        let chosen = choice.for_board(&board.parse().unwrap())?;
        Some(format!("{} {} {}", chosen.formation.name(), chosen.goal, chosen.place))
    }

    #[test]
    fn the_fewest_large_tiles_are_chosen_in_any_orientation() {
        for (board, expected) in [
            ("32768 16384 8192 0/4096 2048 1024 0/0 0 0 0/0 0 2 2", Some("block 512 anywhere")),
            ("2 0 0 256/4 0 0 512/0 0 128 1024/0 64 4096 2048", Some("row 128 anywhere")),
            (
                "32768 16384 8192 0/4096 2048 1024 0/512 256 4 2/2 2 2 2",
                Some("XXX./XXX./X.../.... 512 ..../..../.X../X..."),
            ),
            (
                "32768 16384 8192 8/4096 2048 1024 512/32 16 4 2/0 2 4 0",
                Some("XXX./XXXX/..../.... 512 ...X/..../...X/...."),
            ),
            ("2 0 0 0/4 0 0 0/0 128 512 1024/0 4096 2048 8192", Some("five 512 block")),
            ("4096 2048 1024 0/512 256 128 0/16 8 4 2/2 0 0 2", Some("block 128 anywhere")),
            ("4096 2048 1024 0/512 256 16 0/128 8 4 2/2 0 0 2", Some("five 256 block")),
            ("16384 8192 4096 0/2048 512 512 0/0 0 0 0/0 0 2 2", None),
            ("16384 8192 4096 0/2048 1024 0 0/0 0 512 0/0 0 2 2", None),
            ("512 256 128 0/32 16 8 0/0 0 0 0/0 0 2 2", None),
        ] {
            assert_eq!(chosen(None, None, board).as_deref(), expected, "{board}");
        }
    }

    #[test]
    fn what_the_user_chose_is_kept() {
        let board = "32768 16384 8192 0/4096 2048 1024 0/512 256 4 2/2 2 2 2";
        assert_eq!(chosen(None, Some(32), board).unwrap(), "XXX./XXX./XX../.... 32 anywhere");
        assert_eq!(
            chosen(Some("XXX./XXX./XX../...."), None, board).unwrap(),
            "XXX./XXX./XX../.... 256 anywhere"
        );
    }
}
