//! The champion: a network that has learned to survive, under a search that goes deep only where it matters.
//!
//! A [`Model`] holds the network and its [`Calibration`]. A [`Champion`] values a board's moves from it, with
//! some [`Effort`]. `docs/champion.md` explains the search.

mod calibration;
mod champion;
mod effort;
mod graph;
mod known;
mod model;

pub use calibration::{Calibration, Step};
pub use champion::{Advice, Champion};
pub use effort::Effort;
pub use model::Model;

/// The file of the built-in model. It is made by the commands in `results/champion.md`.
pub static BUILT_IN: &[u8] = include_bytes!("champion.weights");
