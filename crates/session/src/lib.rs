//! One person's game with undo, drills, and reviews of anyone's games. It uses no file, thread or clock, so that the
//! terminal, the server and a browser can all call it.

pub mod drill;
pub mod review;
mod session;
mod slides;

pub use session::Session;
pub use slides::slides;
