//! The game in a terminal: by typed lines, or on the full screen.

mod app;
mod autosave;
mod coach;
pub mod full_screen;
mod keys;
pub mod line;
mod rivals;
mod view;

pub use autosave::Autosave;
pub use coach::Coach;
pub use keys::Keys;
