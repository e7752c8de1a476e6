//! The types of option that several agents use.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

/// The values that an option takes.
pub trait OptionType: Sync {
    /// What the agent gets.
    type Value: Clone + Sync;

    /// Whether the value is a file's path.
    const IS_PATH: bool = false;

    /// `None` if the text is no such value.
    fn parse(&self, text: &str) -> Option<Self::Value>;

    /// The standard spelling of a value, which [`parse`](Self::parse) reads back. `None` stands for no value.
    fn spell(&self, value: &Self::Value) -> Option<String>;

    /// What to write instead of a wrong value. It follows the word "use".
    fn expected(&self) -> String;
}

/// A number in a range.
pub struct Number<N> {
    /// What it is, such as `a whole number` or `milliseconds`.
    pub what: &'static str,
    /// Its limits.
    pub range: RangeInclusive<N>,
}

impl<N: Copy + Sync + PartialOrd + FromStr + Display> OptionType for Number<N> {
    type Value = N;

    fn parse(&self, text: &str) -> Option<N> {
        text.parse().ok().filter(|number| self.range.contains(number))
    }

    fn spell(&self, number: &N) -> Option<String> {
        Some(number.to_string())
    }

    fn expected(&self) -> String {
        format!("{} from {} to {}", self.what, self.range.start(), self.range.end())
    }
}

/// One of some names, each of which stands for a value.
pub struct OneOf<V: 'static>(pub &'static [(&'static str, V)]);

impl<V: Copy + Sync + PartialEq> OptionType for OneOf<V> {
    type Value = V;

    fn parse(&self, text: &str) -> Option<V> {
        self.0.iter().find(|(name, _)| *name == text).map(|&(_, value)| value)
    }

    fn spell(&self, value: &V) -> Option<String> {
        self.0.iter().find(|(_, known)| known == value).map(|&(name, _)| name.into())
    }

    fn expected(&self) -> String {
        self.0.iter().map(|&(name, _)| name).collect::<Vec<_>>().join(" or ")
    }
}

/// The path of an asset. The option's key is the asset's role.
pub struct FilePath;

impl OptionType for FilePath {
    type Value = String;

    const IS_PATH: bool = true;

    fn parse(&self, text: &str) -> Option<String> {
        Some(text.into())
    }

    fn spell(&self, path: &String) -> Option<String> {
        Some(path.clone())
    }

    fn expected(&self) -> String {
        "a file's path".into()
    }
}

/// An option that may have no value at all.
pub struct Optional<T>(pub T);

impl<T: OptionType> OptionType for Optional<T> {
    type Value = Option<T::Value>;

    const IS_PATH: bool = T::IS_PATH;

    fn parse(&self, text: &str) -> Option<Self::Value> {
        self.0.parse(text).map(Some)
    }

    fn spell(&self, value: &Self::Value) -> Option<String> {
        self.0.spell(value.as_ref()?)
    }

    fn expected(&self) -> String {
        self.0.expected()
    }
}
