//! Each file wires the crates below into named agents, which `catalog.rs` lists.

pub mod baselines;
pub mod book;
pub mod champion;
pub mod endgame;
pub mod expectimax;
pub mod montecarlo;
pub mod ntuple;
pub mod optimal;
