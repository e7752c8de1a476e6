//! The game in a terminal: by typed lines, or on the full screen.

mod app;
mod autosave;
pub mod full_screen;
mod keys;
pub mod line;
mod rivals;
mod view;

pub use autosave::Autosave;
pub use keys::Keys;
