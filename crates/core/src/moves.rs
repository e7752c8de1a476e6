use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::text::quoted;
use crate::{Error, Result};

/// A direction to push in. `as usize` gives its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Move {
    /// Move 0.
    Up,
    /// Move 1.
    Right,
    /// Move 2.
    Down,
    /// Move 3.
    Left,
}

impl Move {
    /// The four moves in the order of their numbers.
    pub const ALL: [Move; 4] = [Move::Up, Move::Right, Move::Down, Move::Left];

    /// `up`, `right`, `down` or `left`.
    pub fn name(self) -> &'static str {
        ["up", "right", "down", "left"][self as usize]
    }

    /// The first letter of the name.
    pub fn letter(self) -> char {
        ['u', 'r', 'd', 'l'][self as usize]
    }

    /// The move with this lower-case first letter.
    pub fn from_letter(letter: char) -> Option<Move> {
        Move::ALL.into_iter().find(|direction| direction.letter() == letter)
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Reads a name or its first letter, in any letter case.
impl FromStr for Move {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let is_spelled =
            |name: &str| text.eq_ignore_ascii_case(name) || text.eq_ignore_ascii_case(&name[..1]);
        Move::ALL.into_iter().find(|direction| is_spelled(direction.name())).ok_or_else(|| {
            Error::input(format!("{} is not a move (up, right, down, left, or a first letter)", quoted(text)))
        })
    }
}

/// A set of moves. It iterates in the order up, right, down, left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MoveSet(u8);

impl MoveSet {
    /// All four.
    pub const ALL: Self = Self(0b1111);

    /// The moves for which `belongs` holds.
    #[inline(always)]
    pub fn matching(mut belongs: impl FnMut(Move) -> bool) -> Self {
        let mut bits = 0;
        for direction in Move::ALL {
            bits |= u8::from(belongs(direction)) << direction as u8;
        }
        Self(bits)
    }

    /// Whether the move is in the set.
    #[inline]
    pub fn contains(self, direction: Move) -> bool {
        self.0 >> direction as u8 & 1 == 1
    }

    /// The number of moves.
    #[inline]
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Whether there is no move.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The moves in the order of their numbers.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = Move> {
        Move::ALL.into_iter().filter(move |&direction| self.contains(direction))
    }
}

impl fmt::Display for MoveSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.iter().map(Move::name).collect::<Vec<_>>().join(", "))
    }
}
