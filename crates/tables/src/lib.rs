//! Exact values: for whole games on [`small`] boards, and for [`endgame`]s on 4x4. Their tables share one [`Cache`].

mod cache;
mod context;
pub mod endgame;
mod listing;
pub mod small;
mod solve;

pub use cache::{Cache, Cached, OpenError};
pub use context::BuildContext;
pub use listing::{CachedFile, list};
pub use solve::{Answer, FormationSolved, SmallBoardSolved, SolveRequest, Solved};
