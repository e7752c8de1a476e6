//! One person's game, with undo, hints and review. It uses no file, thread or clock, so that the
//! terminal, the server and a browser can all call it.

mod analysis;
mod autoplay;
mod review;
mod session;
mod slides;

pub use analysis::{Advisors, Analysis, Analyzer, Candidate};
pub use autoplay::{autoplay_agents, rival_agents};
pub use review::{Mistake, Review};
pub use session::Session;
pub use slides::slides;
