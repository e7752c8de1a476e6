//! Text on its way in and out: decoding, lines, errors and messages. It knows nothing of 2048.

pub mod as_text;
mod decode;
mod display;
mod error;
pub mod lines;
mod message;

pub use decode::{decode, decode_assuming, trim};
pub use display::{bytes, counted, grouped, printable, quoted, roughly};
pub use error::{Error, ErrorKind, Result, message_of, reword};
pub use message::{CommandLine, Message, Setting, Wording, setting, switch};
