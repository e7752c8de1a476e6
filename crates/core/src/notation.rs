//! The ways to write a board. Reading what people paste is the job of the `formats` crate.

use std::fmt;
use std::str::FromStr;

use serde_json::{Value, json};

use crate::text::quoted;
use crate::{Bitboard, Board, Error, Position, Result, Size, refuse};

/// The code of `f`. In players' hex codes, that digit stands for any large tile.
pub const LARGE: u8 = 15;
/// No real game comes to this many tiles of 32768.
pub const FEWEST_LARGE_TILES: usize = 3;

/// A way to write a board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Notation {
    /// Tile values. As input it also takes a grid and a game state.
    #[default]
    Values,
    /// Codes: 1 for a 2, 2 for a 4, and so on.
    Exponents,
    /// One digit a cell, top left first; `g` is 65536. Three or more `f`s are large tiles that all differ.
    Hex,
    /// A hexadecimal `u64` with the top left cell in its lowest four bits.
    Bitboard,
    /// The `o----o` picture.
    Grid,
    /// The JSON that the original web game saves.
    GameState,
}

impl Notation {
    /// Every notation.
    pub const ALL: [Notation; 6] =
        [Self::Values, Self::Exponents, Self::Hex, Self::Bitboard, Self::Grid, Self::GameState];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        ["values", "exponents", "hex", "bitboard", "grid", "game-state"][self as usize]
    }

    /// Writes a board, if this notation can hold it.
    pub fn write(self, board: &Position) -> Result<String> {
        match self {
            Self::Values => Ok(board.to_string()),
            Self::Exponents => Ok(rows(board.codes().map(u64::from), board.size())),
            Self::Hex => hex(board),
            Self::Bitboard => bitboard(board),
            Self::Grid => Ok(grid(board)),
            Self::GameState => game_state(board),
        }
    }
}

impl fmt::Display for Notation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Notation {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::ALL.into_iter().find(|notation| notation.name() == text).ok_or_else(|| {
            let names = Self::ALL.map(Self::name).join(", ");
            Error::input(format!("there is no notation {}; use one of {names}", quoted(text)))
        })
    }
}

/// Numbers split by spaces, and rows by slashes.
pub(crate) fn rows(numbers: impl Iterator<Item = u64>, size: Size) -> String {
    let mut text = String::with_capacity(4 * size.cells());
    let mut digits = itoa::Buffer::new();
    for (number, column) in numbers.zip((1..=size.columns()).cycle()) {
        text.push_str(digits.format(number));
        text.push(if column == size.columns() { '/' } else { ' ' });
    }
    text.pop();
    text
}

pub(crate) fn grid(board: &Position) -> String {
    let columns = board.size().columns();
    let width = board.max_tile().to_string().len().max(4);
    let border = format!("o{}", format!("{}o", "-".repeat(width)).repeat(columns));
    let padding = format!("|{}", format!("{:width$}|", "").repeat(columns));
    let cell = |tile: &u64| match tile.to_string() {
        _ if *tile == 0 => format!("{:width$}|", ""),
        digits if digits.len() == width => format!("{digits}|"),
        digits => format!("{:>width$}|", digits + " "),
    };
    let tiles: Vec<u64> = board.tiles().collect();
    tiles.chunks(columns).fold(border.clone(), |picture, row| {
        let cells: String = row.iter().map(cell).collect();
        format!("{picture}\n{padding}\n|{cells}\n{padding}\n{border}")
    })
}

fn hex(board: &Position) -> Result<String> {
    let digits: Option<Vec<char>> = board.codes().map(|code| char::from_digit(code.into(), 36)).collect();
    let Some(digits) = digits else { refuse!("hex has no digit for a tile this large; use exponents") };
    if board.codes().filter(|&code| code == LARGE).count() >= FEWEST_LARGE_TILES {
        refuse!("in hex, three or more `f`s stand for tiles that differ; use exponents");
    }
    let size = board.size();
    let rows: Vec<String> = digits.chunks(size.columns()).map(String::from_iter).collect();
    let needs_slashes = size.rows() != size.columns() || size.rows() == 2;
    Ok(rows.join(if needs_slashes { "/" } else { "" }))
}

fn bitboard(board: &Position) -> Result<String> {
    let codes = (board.size() == Size::FOUR_BY_FOUR).then(|| std::array::from_fn(|cell| board.code(cell)));
    match codes.and_then(Bitboard::from_codes) {
        Some(board) => Ok(format!("0x{:016x}", board.to_bits())),
        None => refuse!("a bitboard holds only 4x4 boards with exponents up to 15 (32768); use hex"),
    }
}

/// The `gameState` that gabrielecirulli/2048 keeps in a browser. It lists columns, not rows.
fn game_state(board: &Position) -> Result<String> {
    let side = board.size().rows();
    if side != board.size().columns() {
        refuse!(
            "the web game has only square boards, and this one is {}; use another notation",
            board.size()
        );
    }
    let cell = |x: usize, y: usize| match board.rules().tile(board.code(y * side + x)) {
        0 => Value::Null,
        tile => json!({ "position": { "x": x, "y": y }, "value": tile }),
    };
    let cells: Vec<Vec<Value>> = (0..side).map(|x| (0..side).map(|y| cell(x, y)).collect()).collect();
    let won = board.goal_tiles() > 0;
    let grid = json!({ "size": side, "cells": cells });
    Ok(json!({ "grid": grid, "score": 0, "over": board.is_over(), "won": won, "keepPlaying": won })
        .to_string())
}
