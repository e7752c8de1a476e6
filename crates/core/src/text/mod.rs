//! Text for people: messages, numbers, and users' own words made safe to show.

mod difference;
mod display;
mod message;

pub use difference::difference;
pub use display::{bytes, counted, grouped, printable, quoted, roughly};
pub use message::{CommandLine, Message, Setting, Wording, setting, switch};

/// Stores a field as the text that it prints as: `#[serde(with = "AsText")]`.
pub type AsText = serde_with::As<serde_with::DisplayFromStr>;
