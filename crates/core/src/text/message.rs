//! Messages that name settings.
//!
//! One setting is `--max-moves` on the command line and `max_moves` in Python. So a message keeps the
//! settings that it names apart from its other words, and each front end words them for its own users.

use std::fmt::Display;

/// A setting that a message names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setting {
    /// Its name in snake case, such as `max_moves`.
    pub name: &'static str,
    /// The value that the message gives it.
    pub value: Option<String>,
    /// Whether it takes no value, and is only turned on.
    pub is_switch: bool,
}

/// Names a setting in a [`message!`](crate::message!).
pub fn setting(name: &'static str) -> Setting {
    Setting { name, value: None, is_switch: false }
}

/// Names a setting that is turned on, such as `resume`.
pub fn switch(name: &'static str) -> Setting {
    Setting { is_switch: true, ..setting(name) }
}

impl Setting {
    /// The setting with this value.
    pub fn to(self, value: impl Display) -> Self {
        Self { value: Some(value.to_string()), ..self }
    }
}

/// How one front end writes settings.
pub trait Wording {
    /// A setting as this front end's users would give it.
    fn setting(&self, setting: &Setting) -> String;

    /// A message with its settings in this front end's words.
    fn word(&self, message: &Message) -> String {
        let word_part = |part: &Part| match part {
            Part::Text(text) => text.clone(),
            Part::Setting(setting) => self.setting(setting),
        };
        message.0.iter().map(word_part).collect()
    }
}

/// Writes settings as flags. An [`Error`](crate::Error) displays this way.
pub struct CommandLine;

impl Wording for CommandLine {
    fn setting(&self, setting: &Setting) -> String {
        let flag = format!("--{}", setting.name.replace('_', "-"));
        match &setting.value {
            Some(value) => format!("{flag} {value}"),
            None => flag,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Part {
    Text(String),
    Setting(Setting),
}

/// Words, and the settings among them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Message(Vec<Part>);

impl Message {
    /// Puts the arguments in place of each `{}`. Use it through [`message!`](crate::message!).
    pub fn fill<const N: usize>(template: &'static str, arguments: [Message; N]) -> Self {
        debug_assert_eq!(template.matches("{}").count(), N, "{template}");
        let mut arguments = arguments.into_iter();
        let mut message = Self::default();
        for words in template.split("{}") {
            message.append(words.into());
            message.append(arguments.next().unwrap_or_default());
        }
        message
    }

    pub(crate) fn reword(self, setting: &str, words: impl Fn(&str) -> String) -> Self {
        let reworded = |part| match part {
            Part::Setting(Setting { name, value: Some(value), .. }) if name == setting => {
                Part::Text(words(&value))
            }
            part => part,
        };
        Self(self.0.into_iter().map(reworded).collect())
    }

    /// Joins neighbouring texts, so that messages which read the same are equal.
    fn append(&mut self, other: Message) {
        for part in other.0 {
            match (self.0.last_mut(), part) {
                (Some(Part::Text(last)), Part::Text(text)) => last.push_str(&text),
                (_, part) => self.0.push(part),
            }
        }
    }
}

impl<T: Display> From<T> for Message {
    fn from(text: T) -> Self {
        Self(vec![Part::Text(text.to_string())])
    }
}

impl From<Setting> for Message {
    fn from(setting: Setting) -> Self {
        Self(vec![Part::Setting(setting)])
    }
}

/// Makes a [`Message`]. Each `{}` takes the next argument: a [`Setting`], or anything that displays.
///
/// ```
/// use arena2048_core::text::{Setting, Wording};
/// use arena2048_core::{Error, message, message_of, setting};
///
/// let error = Error::input(message!("{} is too few; try {}", 0, setting("max_moves").to(9)));
/// assert_eq!(error.to_string(), "0 is too few; try --max-moves 9");
///
/// struct Bare;
/// impl Wording for Bare {
///     fn setting(&self, setting: &Setting) -> String {
///         setting.name.into()
///     }
/// }
/// assert_eq!(Bare.word(&message_of(error.at("here"))), "here: 0 is too few; try max_moves");
/// ```
#[macro_export]
macro_rules! message {
    ($template:literal $(, $argument:expr)* $(,)?) => {
        $crate::text::Message::fill($template, [$($crate::text::Message::from($argument)),*])
    };
}
