//! One person's game, with undo, hints and review. It uses no file, thread or clock, so that the
//! terminal, the server and a browser can all call it.

mod analysis;
mod autoplay;
mod review;
mod session;
mod slides;

pub use analysis::{Advisors, Analysis, Analyzer, Candidate};
pub use arena2048_search::Unit;
pub use autoplay::{autoplay_agents, rival_agents};
pub use review::{Accuracy, Mistake, Review, Stretch};
pub use session::Session;
pub use slides::slides;
