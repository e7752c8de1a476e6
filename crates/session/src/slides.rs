//! Where each tile goes in a push, so that the page can animate it without knowing the rules.

use arena2048_core::{Board, Move, Position};

/// `[from, to]` for each tile. It is read off the boards before and after: a tile that arrives
/// changed is two that merged.
pub fn slides(before: &Position, direction: Move) -> Vec<[usize; 2]> {
    let after = before.pushed(direction).after;
    let columns = before.size().columns();
    // The cells line by line, each line from the wall that the tiles move to.
    let mut cells: Vec<usize> = (0..before.size().cells()).collect();
    if matches!(direction, Move::Up | Move::Down) {
        cells.sort_by_key(|cell| cell % columns);
    }
    if matches!(direction, Move::Right | Move::Down) {
        cells.reverse();
    }
    let mut sources = cells.iter().copied().filter(|&cell| before.code(cell) != 0).peekable();
    let mut slides = Vec::new();
    for &to in cells.iter().filter(|&&cell| after.code(cell) != 0) {
        let has_merged = sources.peek().is_some_and(|&from| before.code(from) != after.code(to));
        slides.extend(sources.by_ref().take(1 + usize::from(has_merged)).map(|from| [from, to]));
    }
    slides
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn merged_tiles_go_to_the_same_cell() {
        let board = "2 2 4/0 2 4".parse().unwrap();
        assert_eq!(slides(&board, Move::Left), [[0, 0], [1, 0], [2, 1], [4, 3], [5, 4]]);
        assert_eq!(slides(&board, Move::Down), [[5, 5], [2, 5], [4, 4], [1, 4], [0, 3]]);
    }
}
