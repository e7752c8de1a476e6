//! One person's game, with undo and reviews. It uses no file, thread or clock, so that the terminal, the
//! server and a browser can all call it.

mod judgement;
mod review;
mod session;
mod slides;

pub use judgement::Judgement;
pub use review::{Accuracy, Mistake, Review, Stretch};
pub use session::Session;
pub use slides::slides;
