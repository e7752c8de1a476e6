//! Deals the position that a drill starts from.

use arena2048_core::{Board, Position, Result, Rules, Size, Stream, refuse};

use super::trainer::Trainer;

/// A position is the best of this many, so that none is unlucky from the start.
const CANDIDATES: usize = 3;
const MAX_TRIES: usize = 300;
/// A table has every board whose small tiles are this many 2s.
const FIRST_TILES: usize = 5;
const LEAST_MOVES: u32 = 4;
/// Without a formation, these cells have the tiles that lead up to the goal.
const CORNER: &str = "XXX./..../..../....";

impl Trainer {
    /// A random position such as good play comes to, in the first third of the way to the goal.
    pub fn deal(&mut self, stream: &mut Stream) -> Result<Position> {
        let mut large_tiles = self.large_tiles();
        // The book for 1024 has only boards on which a 512 is made already.
        if let Some(cell) =
            large_tiles.empty_cells().next().filter(|_| self.is_by_book() && self.goal == 1024)
        {
            large_tiles = large_tiles.with_code(cell, 9);
        }
        let to_make = large_tiles.tiles().filter(|&tile| tile > 0).min().unwrap_or_default();
        let moves = LEAST_MOVES + stream.below((to_make / 8).clamp(1, 64) as u32);
        let mut candidates = Vec::new();
        for _ in 0..MAX_TRIES {
            candidates.extend(self.played_from(large_tiles, moves, stream)?);
            if candidates.len() == CANDIDATES {
                break;
            }
        }
        match candidates.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((_, board)) => Ok(board),
            None => refuse!("good play in this formation hardly ever makes {}; lower the goal", self.goal),
        }
    }

    /// Falling from the corner, so that the new tile merges them all.
    fn large_tiles(&self) -> Position {
        let masks = self.endgame.as_ref().map_or(CORNER.into(), |endgame| endgame.formation().to_string());
        let marks = masks.chars().filter(|&mark| mark != '/').take(16);
        let cells: Vec<usize> =
            (0..).zip(marks).filter(|&(_, mark)| mark == 'X').map(|(cell, _)| cell).collect();
        let goal = self.goal.max(2).ilog2() as u8;
        let smallest =
            if self.endgame.is_some() { goal } else { goal.saturating_sub(cells.len() as u8).max(3) };
        let empty = Position::empty(Rules::Doubling, Size::FOUR_BY_FOUR);
        cells.into_iter().rev().zip(smallest..).fold(empty, |board, (cell, code)| board.with_code(cell, code))
    }

    /// The board after some best moves, and its value, if the drill goes on from there with a choice to make.
    fn played_from(
        &mut self,
        mut board: Position,
        moves: u32,
        stream: &mut Stream,
    ) -> Result<Option<(f64, Position)>> {
        for _ in 0..FIRST_TILES.min(board.empty_cells().len().saturating_sub(1)) {
            let place = stream.below(board.empty_cells().len() as u32) as usize;
            board = board.empty_cells().nth(place).map_or(board, |cell| board.with_code(cell, 1));
        }
        for _ in 0..moves {
            let answer = self.answer(&board)?;
            let Some(best) = answer.analysis.best.filter(|_| !answer.is_lost) else { return Ok(None) };
            if self.ending(&board, best).is_some() {
                return Ok(None);
            }
            board = self.chances.spawned(&board.pushed(best).after, stream.word());
        }
        let answer = self.answer(&board)?;
        let is_known = answer.analysis.best.is_some_and(|best| !answer.searched.contains(&best));
        let is_sound = !answer.is_lost && is_known && board.legal_moves().len() > 1;
        Ok(answer.analysis.best_value().filter(|_| is_sound).map(|value| (value, board)))
    }
}
