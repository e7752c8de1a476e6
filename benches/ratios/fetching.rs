//! The limit on a network's speed: a loop that only asks memory for the weights that real games read.

use std::sync::Arc;

use arena2048_core::{Bitboard, Board, Game, Setup};
use arena2048_kernels::{Backend, Mapped, prefetch};
use arena2048_ntuple::{Afterstates, Network, WeightLookup};

/// The slots that some moves read, one game after another.
pub struct Reads {
    slots: Vec<u32>,
    moves: u64,
}

impl Reads {
    pub fn of_games(network: &Arc<Network>, games: u64) -> Self {
        let mut lookup = WeightLookup::new(network.clone(), Backend::fastest());
        let mut afterstates = Afterstates::default();
        let mut reads = Self { slots: Vec::new(), moves: 0 };
        for mut game in (0..games).map(|index| Game::new(&Setup::default(), index)) {
            while let Some(board) = Bitboard::of(game.turn().board()).filter(Board::can_move) {
                for direction in board.legal_moves().iter() {
                    lookup.values(&[board.pushed(direction).after]);
                    reads.slots.extend(lookup.slots(0));
                }
                afterstates.set(board, &lookup);
                game.play(afterstates.best(&lookup).expect("it can move").direction);
                reads.moves += 1;
            }
        }
        reads
    }

    /// A table of this many bytes for each weight. Its pages are written, or they would all be one page of zeros.
    pub fn table<const BYTES: usize>(&self, network: &Network) -> Mapped<[u8; BYTES]> {
        let mut table = Mapped::zeroed(network.layout().weight_count()).expect("room for a table");
        self.slots.iter().for_each(|&slot| table[slot as usize] = [1; BYTES]);
        table
    }

    /// Returns the number of moves.
    pub fn fetch<W>(&self, table: &[W]) -> u64 {
        self.slots.iter().for_each(|&slot| prefetch(table, slot as usize));
        self.moves
    }
}
