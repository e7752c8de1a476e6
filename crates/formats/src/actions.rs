//! A game's moves as their first letters, such as `lurd`.

use arena2048_core::text::quoted;
use arena2048_core::{Game, Move, Result, Setup, refuse};

/// The first letters of these moves.
pub fn letters(moves: &[Move]) -> String {
    moves.iter().map(|direction| direction.letter()).collect()
}

/// Plays the first letters of moves, and shows `visit` each move and the game after it.
pub fn play_actions(
    setup: &Setup,
    index: u64,
    actions: &str,
    mut visit: impl FnMut(Move, &Game),
) -> Result<Game> {
    let mut game = Game::new(setup, index);
    for (letter, number) in actions.chars().zip(1u64..) {
        let Some(direction) = Move::from_letter(letter) else {
            refuse!("move {number} is {}, and not one of u, r, d, l", quoted(&letter.to_string()))
        };
        if game.play(direction).is_none() {
            refuse!("move {number}, {direction}, is illegal on {}", game.turn().board());
        }
        visit(direction, &game);
    }
    Ok(game)
}
