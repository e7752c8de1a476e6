//! Endgame tables: perfect play on 4x4 for as long as the large tiles keep a formation.
//!
//! An [`Endgame`] is the game to solve, and a [`Table`] holds its values. A [`book`] is a small part of one. `docs/tables.md` gives the
//! rules of that game, and `docs/formats.md` the layout of a table.

mod bitmap;
pub mod book;
mod build;
mod cached;
mod checked;
mod choose;
mod estimate;
mod file;
mod formation;
mod game;
mod goal;
mod in_memory;
mod mask;
mod masked;
mod numbering;
mod on_demand;
mod place;
mod probe;
mod progress;
mod solver;
mod symmetry;
mod table;
pub(crate) mod unfinished;
mod value;

pub use build::Solution;
pub use choose::{Choice, Chosen};
pub use estimate::Estimate;
pub use file::FORMAT;
pub use formation::Formation;
pub use game::Endgame;
pub use goal::Goal;
pub use on_demand::OnDemand;
pub use place::Place;
pub use probe::{Probe, ProbeEvaluator};
pub use table::Table;
