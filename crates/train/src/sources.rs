//! The files that a training may begin with: weights, and start boards.

use std::fs::File;
use std::path::Path;

use arena2048_core::{Board, PackedBoard, Result, Rules, Size, refuse};
use arena2048_formats::read_start_boards;
use arena2048_ntuple::{MAX_FILE_BYTES, Network, Patterns, check_start, decode, notes_of};
use arena2048_storage::{hash_bytes, read_limited, shown, unreadable};
use serde::Deserialize;

const MAX_STARTS: usize = 10_000_000;

/// A network to go on from.
#[derive(Debug)]
pub struct SourceWeights {
    pub(crate) network: Network,
    /// For survival: what a move earned when it was trained.
    pub(crate) reward_scale: f32,
    pub(crate) hash: String,
}

/// What is read of the notes that a training leaves in its files.
#[derive(Deserialize)]
struct SourceNotes {
    reward_scale: f32,
}

impl SourceWeights {
    /// Reads a weight file, a checkpoint, or a network of TDL2048+.
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = read_limited(path, MAX_FILE_BYTES, check_start)?;
        let reward_scale = notes_of::<SourceNotes>(&bytes).map_or(1.0, |notes| notes.reward_scale);
        Ok(Self {
            reward_scale,
            network: decode(&bytes).map_err(|error| error.at(shown(path)))?,
            hash: hash_bytes(&bytes),
        })
    }
}

/// The boards that episodes start from.
#[derive(Debug)]
pub struct TrainingStarts {
    pub(crate) size: Size,
    pub(crate) nibbles: Vec<u64>,
}

impl TrainingStarts {
    /// Reads a file of boards, and refuses any that a network cannot play on from.
    pub fn read(path: &Path, rules: Rules) -> Result<Self> {
        let file = File::open(path).map_err(|error| unreadable(path, error))?;
        let mut starts = Self { size: rules.default_size(), nibbles: Vec::new() };
        for (board, number) in read_start_boards(file, rules).zip(1..) {
            let board = board.map_err(|error| error.at(shown(path)))?;
            if number == 1 {
                starts.size = board.size();
                Patterns::check_size(starts.size).map_err(|error| error.at(shown(path)))?;
            }
            let largest = rules.tile(15);
            let fault = match PackedBoard::of(&board).filter(|board| !board.may_overflow()) {
                _ if number > MAX_STARTS => "is past the limit of ten million".into(),
                _ if board.size() != starts.size => format!("is not {}", starts.size),
                None => format!("has or can make a tile over {largest}, for which a network has no weights"),
                Some(_) if board.is_over() => "is dead: no move is legal".into(),
                Some(board) => {
                    starts.nibbles.push(board.to_bits());
                    continue;
                }
            };
            refuse!("{}: board {number}, {board}, {fault}; take it out", shown(path));
        }
        Ok(starts)
    }

    pub(crate) fn hash(&self) -> String {
        hash_bytes(&self.nibbles.iter().flat_map(|board| board.to_le_bytes()).collect::<Vec<_>>())
    }
}
