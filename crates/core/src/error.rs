use std::fmt;

use crate::message;
use crate::text::{CommandLine, Message, Wording};

/// A result whose error is an [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Whose fault an [`Error`] is. The command line turns it into the exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input was wrong.
    Input,
    /// The input was right, and the work failed.
    Failed,
    /// The work was asked to stop.
    Interrupted,
}

/// A message that names the cause, the place and the way out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: Message,
}

impl Error {
    /// The input was wrong.
    pub fn input(message: impl Into<Message>) -> Self {
        Self { kind: ErrorKind::Input, message: message.into() }
    }

    /// The work failed.
    pub fn failed(message: impl Into<Message>) -> Self {
        Self { kind: ErrorKind::Failed, message: message.into() }
    }

    /// The work was asked to stop.
    pub fn interrupted() -> Self {
        Self { kind: ErrorKind::Interrupted, message: "interrupted".into() }
    }

    /// Whose fault it is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Puts the place before the message.
    pub fn at(self, place: impl Into<Message>) -> Self {
        Self { message: message!("{}: {}", place.into(), self.message), ..self }
    }

    /// Puts the way out after the message.
    pub fn advise(self, advice: impl Into<Message>) -> Self {
        Self { message: message!("{}; {}", self.message, advice.into()), ..self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&CommandLine.word(&self.message))
    }
}

impl std::error::Error for Error {}

/// An error's message, for a front end to word. It is no method, since those are the library's to keep.
pub fn message_of(error: Error) -> Message {
    error.message
}

/// The error with other words in place of a setting, made from the value that it gives that setting.
pub fn reword(error: Error, setting: &str, words: impl Fn(&str) -> String) -> Error {
    Error { message: error.message.reword(setting, words), ..error }
}

/// Returns early with an [`ErrorKind::Input`] error. It takes the arguments of `format!`, or a
/// [`message!`](crate::message!).
#[macro_export]
macro_rules! refuse {
    ($template:literal $($arguments:tt)*) => {
        return Err($crate::Error::input(format_args!($template $($arguments)*)))
    };
    ($message:expr) => {
        return Err($crate::Error::input($message))
    };
}
