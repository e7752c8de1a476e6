//! Seeded 2048 tournaments, with the same numbers on any machine.
//!
//! Implement [`Agent`], and enter it in a [`Tournament`] beside the built-in agents:
//!
//! ```
//! use arena2048::{Agent, Board, Move, Tournament, Turn};
//!
//! /// Leaves as many cells empty as it can.
//! struct Roomy;
//!
//! impl Agent for Roomy {
//!     fn choose(&mut self, turn: &mut Turn) -> Move {
//!         let room = |&direction: &Move| turn.board().pushed(direction).after.empty_cells().len();
//!         turn.legal().iter().max_by_key(room).expect("an agent is only asked when a move is legal")
//!     }
//! }
//!
//! let summary = Tournament::new().custom("roomy", || Roomy).agent("random").run()?;
//! assert_eq!(summary.agents[1].total_score, 1_082_936);
//! assert!(summary.agents[0].mean_score > summary.agents[1].mean_score);
//! # Ok::<(), arena2048::Error>(())
//! ```
//!
//! This crate is the stable interface; the `arena2048-*` crates behind it are not. Turn off its
//! default `cli` feature to leave out what only the program needs.

mod tournament;

pub use arena2048_agents::Agent;
pub use arena2048_core::{
    Board, Cells, Error, ErrorKind, Game, Move, MoveSet, Position, Push, Result, Rules, Setup, Size, Spawn,
    SpawnChances, Stream, Turn,
};
pub use arena2048_formats::paste::read_board;
pub use arena2048_runner::{AgentSummary, Reach, Regret, Stretch, Summary};
pub use arena2048_stats::Timing;
pub use tournament::Tournament;
