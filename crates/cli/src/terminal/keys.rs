use std::str::FromStr;

use arena2048_core::text::quoted;
use arena2048_core::{Error, Move, Result, refuse};

/// The letters for up, right, down and left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Keys([char; 4]);

impl Keys {
    /// The move that a letter stands for, in either case.
    pub(crate) fn direction(self, key: char) -> Option<Move> {
        Move::ALL.into_iter().find(|&direction| self.letter(direction) == key.to_ascii_lowercase())
    }

    pub(crate) fn letter(self, direction: Move) -> char {
        self.0[direction as usize]
    }
}

impl FromStr for Keys {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text {
            "lrud" => Ok(Self(['u', 'r', 'd', 'l'])),
            "zqsd" => Ok(Self(['z', 'd', 's', 'q'])),
            "wasd" => Ok(Self(['w', 'd', 's', 'a'])),
            _ => refuse!("there are no keys named {}; use lrud, zqsd or wasd", quoted(text)),
        }
    }
}
