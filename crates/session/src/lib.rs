//! One person's game, with undo, hints and review. It uses no file, thread or clock, so that the
//! terminal, the server and a browser can all call it.

mod analysis;
mod autoplay;
mod review;
mod session;
mod slides;
mod verdict;

pub use analysis::{Advisors, Analysis, Analyzer, Candidate};
pub use arena2048_search::Unit;
pub use autoplay::{autoplay_agents, builds_tables, default_autoplay_agent, rival_agents};
pub use review::{Accuracy, Mistake, Review, Stretch};
pub use session::Session;
pub use slides::slides;
pub use verdict::Verdict;
