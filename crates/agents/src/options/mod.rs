//! Typed options. An agent declares each [`OptionDef`] once, and parsing, errors, the listing and the
//! manifest all follow from that.

mod types;

use std::collections::BTreeMap;

use arena2048_core::text::quoted;
use arena2048_core::{Result, refuse};
use serde::ser::{Serialize, SerializeStruct, Serializer};
pub use types::{FilePath, Number, OneOf, OptionType, Optional};

/// One option of an agent.
pub struct OptionDef<T: OptionType> {
    /// What users type before the `=`.
    pub key: &'static str,
    /// One line on what it does.
    pub about: &'static str,
    /// The values that it takes.
    pub values: T,
    /// Its value when it is left out.
    pub default: T::Value,
}

/// An [`OptionDef`] of any type, so that an agent's options can stand in one list.
pub trait AnyOption: Sync {
    /// What users type before the `=`.
    fn key(&self) -> &'static str;

    /// One line on what it does.
    fn about(&self) -> &'static str;

    /// Its default, as users would type it.
    fn default_text(&self) -> Option<String>;

    /// Whether its value is a file's path.
    fn is_path(&self) -> bool;

    /// Checks a value, and returns it in its standard spelling.
    fn normalize(&self, text: &str) -> Result<String>;
}

impl<T: OptionType> AnyOption for OptionDef<T> {
    fn key(&self) -> &'static str {
        self.key
    }

    fn about(&self) -> &'static str {
        self.about
    }

    fn default_text(&self) -> Option<String> {
        self.values.spell(&self.default)
    }

    fn is_path(&self) -> bool {
        T::IS_PATH
    }

    fn normalize(&self, text: &str) -> Result<String> {
        match self.values.parse(text).and_then(|value| self.values.spell(&value)) {
            Some(standard) => Ok(standard),
            None => refuse!("{} cannot be {}; use {}", self.key, quoted(text), self.values.expected()),
        }
    }
}

impl Serialize for dyn AnyOption {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Option", 3)?;
        fields.serialize_field("key", self.key())?;
        fields.serialize_field("default", &self.default_text())?;
        fields.serialize_field("about", self.about())?;
        fields.end()
    }
}

/// The options that an agent was given, all checked.
pub struct Options {
    declared: &'static [&'static dyn AnyOption],
    /// In their standard spellings.
    given: BTreeMap<&'static str, String>,
}

impl Options {
    pub(crate) fn new<'a>(
        declared: &'static [&'static dyn AnyOption],
        pairs: impl Iterator<Item = (&'a str, &'a str)>,
    ) -> Result<Self> {
        let mut options = Self { declared, given: BTreeMap::new() };
        for (key, value) in pairs {
            options.add(key.trim(), value.trim())?;
        }
        Ok(options)
    }

    fn add(&mut self, key: &str, value: &str) -> Result<()> {
        let Some(option) = self.declared.iter().find(|option| option.key() == key) else {
            let keys: Vec<_> = self.declared.iter().map(|option| option.key()).collect();
            let has_path =
                self.declared.iter().any(|option| option.is_path() && self.given.contains_key(option.key()));
            let hint = if has_path && value.is_empty() {
                "a path cannot hold a comma, and ".into()
            } else {
                suggestion(key, keys.iter().copied())
            };
            let known = if keys.is_empty() { "none".into() } else { keys.join(", ") };
            refuse!("there is no option {}; {hint}this agent takes {known}", quoted(key));
        };
        if value.is_empty() {
            refuse!(
                "{key} has no value; write {key}={}",
                option.default_text().as_deref().unwrap_or("VALUE")
            );
        }
        if self.given.insert(option.key(), option.normalize(value)?).is_some() {
            refuse!("{key} is given twice; keep one");
        }
        Ok(())
    }

    /// The value that was given, or else the default.
    pub fn get<T: OptionType>(&self, option: &OptionDef<T>) -> T::Value {
        let given = self.given.get(option.key).and_then(|text| option.values.parse(text));
        given.unwrap_or_else(|| option.default.clone())
    }

    /// Gives an option a default that depends on other options.
    pub fn default_to<T: OptionType>(&mut self, option: &OptionDef<T>, value: T::Value) {
        if let Some(text) = option.values.spell(&value) {
            self.given.entry(option.key).or_insert(text);
        }
    }

    /// Every option that has a value, as a manifest records it.
    pub(crate) fn resolved(mut self) -> BTreeMap<String, String> {
        let resolve = |option: &&dyn AnyOption| {
            let text = self.given.remove(option.key()).or_else(|| option.default_text())?;
            Some((option.key().to_string(), text))
        };
        self.declared.iter().filter_map(resolve).collect()
    }
}

/// ``did you mean `x`? ``, or nothing when no name is close.
pub(crate) fn suggestion<'a>(typed: &str, names: impl Iterator<Item = &'a str>) -> String {
    const LEAST_LIKENESS: f64 = 0.75;
    let typed: String = typed.to_lowercase().chars().take(40).collect();
    let by_likeness = names.map(|name| (strsim::jaro_winkler(&typed, name), name));
    match by_likeness.max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((likeness, name)) if likeness > LEAST_LIKENESS => format!("did you mean `{name}`? "),
        _ => String::new(),
    }
}
