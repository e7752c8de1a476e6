//! A game's moves as text: as their first letters, such as `lurd`, or packed.

use arena2048_core::text::quoted;
use arena2048_core::{Game, Move, Result, Setup, refuse};
use base64::prelude::{BASE64_STANDARD, Engine};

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

/// Moves at two bits each, as base64. A byte holds the numbers of four moves, the first in its lowest bits.
pub fn pack_moves(moves: &[Move]) -> String {
    let byte = |four: &[Move]| four.iter().rfold(0, |byte, &direction| byte << 2 | direction as u8);
    BASE64_STANDARD.encode(moves.chunks(4).map(byte).collect::<Vec<u8>>())
}

/// The moves that [`pack_moves`] has packed. `None` unless the text holds `count` of them.
pub fn unpack_moves(text: &str, count: u64) -> Option<Vec<Move>> {
    let bytes = BASE64_STANDARD.decode(text).ok().filter(|bytes| bytes.len() as u64 == count.div_ceil(4))?;
    let four = |byte: u8| [0, 2, 4, 6].map(|shift| Move::ALL[usize::from(byte >> shift & 3)]);
    Some(bytes.into_iter().flat_map(four).take(count as usize).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn packed_moves_are_as_the_manual_says() {
        let moves = [Move::Left, Move::Up, Move::Right, Move::Down, Move::Right];
        assert_eq!(pack_moves(&moves), BASE64_STANDARD.encode([0b10_01_00_11, 0b01]));
        assert_eq!(unpack_moves(&pack_moves(&moves), 5).unwrap(), moves);
        assert_eq!([unpack_moves(&pack_moves(&moves), 9), unpack_moves("?", 1)], [None, None]);
    }
}
