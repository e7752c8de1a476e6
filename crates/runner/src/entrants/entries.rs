//! The agents of a tournament as they are written: on the command line, in a roster, and as a sweep.

use std::collections::{BTreeMap, HashSet};
use std::str::FromStr;

use arena2048_core::text::quoted;
use arena2048_core::{Error, ErrorKind, Result, message, refuse, setting};

use crate::entrants::entrant::Entrant;
use crate::entrants::limits::{MAX_AGENTS, check_agent_count, check_label};
use crate::entrants::template::{fill, fill_text, is_key, keys};
use crate::harness::Harness;
use crate::plan::Plan;

/// An agent that is not loaded yet.
#[derive(Clone, Debug)]
pub struct Entry {
    label: String,
    spec: String,
    /// The file and line that it came from.
    place: Option<String>,
    params: BTreeMap<String, String>,
}

/// The values that a sweep puts in for a key. It reads from `KEY=V1,V2,...`.
#[derive(Clone, Debug)]
pub struct Param {
    key: String,
    values: Vec<String>,
}

impl FromStr for Param {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let Some((key, list)) = text.split_once('=').filter(|(key, _)| is_key(key.trim())) else {
            refuse!("{} is no parameter; write KEY=V1,V2 with a key of letters, digits and _", quoted(text))
        };
        let values: Vec<String> = list.split(',').map(|value| value.trim().into()).collect();
        if values.iter().any(String::is_empty) {
            refuse!("{} has an empty value; write KEY=V1,V2", quoted(text));
        }
        Self::new(key.trim(), values)
    }
}

impl Param {
    /// A key of letters, digits and `_`, and at least one value.
    pub fn new(key: &str, values: Vec<String>) -> Result<Self> {
        if !is_key(key) || values.is_empty() {
            refuse!("the parameter {} needs a name of letters, digits and _, and some values", quoted(key));
        }
        Ok(Self { key: key.into(), values })
    }
}

impl Entry {
    /// An agent under a label of any text.
    pub fn new(label: &str, spec: &str) -> Self {
        Self { label: label.into(), spec: spec.into(), place: None, params: BTreeMap::new() }
    }

    /// An agent as it is typed.
    pub fn typed(text: &str) -> Self {
        let (label, spec) = Entrant::split(text);
        Self::new(label, spec)
    }

    /// Its label, and its text without that.
    pub fn label_and_spec(&self) -> (&str, &str) {
        (&self.label, &self.spec)
    }

    /// The same agent, as one that comes from this file and line.
    pub(crate) fn at(self, place: String) -> Self {
        Self { place: Some(place), ..self }
    }

    fn here(&self, error: Error) -> Error {
        self.place.iter().fold(error, |error, place| error.at(place))
    }

    fn keys(&self) -> impl Iterator<Item = &str> {
        keys(&self.label).chain(keys(&self.spec))
    }

    fn lacks_values(&self, key: &str) -> Error {
        let advice = setting("param").to(format!("{key}=V1,V2"));
        self.here(Error::input(message!(
            "{} has no values for {}; add {}",
            quoted(&self.spec),
            format!("{{{key}}}"),
            advice
        )))
    }

    /// This entry with a value for each of its keys. A label that lacks a key is given its value, so
    /// that the labels of a sweep differ.
    fn filled(&self, params: BTreeMap<String, String>) -> Result<Self> {
        let spec = fill(&self.spec, &params)?;
        let unnamed = params.iter().filter(|(key, _)| keys(&self.label).all(|named| named != *key));
        let unnamed: Vec<String> = unnamed.map(|(key, value)| format!("{key} {value}")).collect();
        let label = match &unnamed[..] {
            _ if self.label == self.spec => spec.clone(),
            [] => fill_text(&self.label, &params),
            _ => format!("{} ({})", fill_text(&self.label, &params), unnamed.join(", ")),
        };
        Ok(Self { label, spec, params, place: self.place.clone() })
    }

    /// Loads the agent. If the plan is to keep going, one that cannot start is entered all the same.
    pub fn load(&self, plan: &Plan, harness: &Harness) -> Result<Entrant> {
        let entrant = match Entrant::load_typed(&self.label, &self.spec, &plan.setup, harness) {
            Ok(entrant) => entrant,
            Err(error) if error.kind() != ErrorKind::Input => return Err(error),
            Err(error) => match self.keys().next().filter(|_| self.params.is_empty()) {
                Some(key) if !self.spec.starts_with("exec:") => return Err(self.lacks_values(key)),
                _ if plan.keep_going => Entrant::unloaded(&self.label, &self.spec, self.here(error)),
                _ => return Err(self.here(error)),
            },
        };
        Ok(Entrant { params: self.params.clone(), ..entrant })
    }
}

/// Each entry once for each combination of the values of its keys. The first parameter varies slowest.
/// Too many agents, and bad labels, are refused here, before any agent is loaded.
pub fn sweep(entries: Vec<Entry>, params: &[Param]) -> Result<Vec<Entry>> {
    check_agent_count(entries.len())?;
    // Without parameters the entries stay as they are, since a bot's command may have braces of its own.
    let entries = if params.is_empty() { entries } else { filled(&entries, params)? };
    check_agent_count(entries.len())?;
    let mut labels = HashSet::new();
    for entry in &entries {
        check_label(&entry.label, &mut labels).map_err(|error| entry.here(error))?;
    }
    Ok(entries)
}

fn filled(entries: &[Entry], params: &[Param]) -> Result<Vec<Entry>> {
    for (index, Param { key, .. }) in params.iter().enumerate() {
        if params[..index].iter().any(|earlier| earlier.key == *key) {
            refuse!(message!("{} gives {} twice; list its values once", setting("param"), quoted(key)));
        }
        if entries.iter().flat_map(|entry| keys(&entry.spec)).all(|used| used != key) {
            refuse!(message!(
                "{} gives values for {}, which no agent's text has",
                setting("param"),
                format!("{{{key}}}")
            ));
        }
    }
    let mut swept = Vec::new();
    for entry in entries {
        if let Some(key) = entry.keys().find(|&key| params.iter().all(|param| param.key != key)) {
            return Err(entry.lacks_values(key));
        }
        let mut grid = vec![BTreeMap::new()];
        for Param { key, values } in params.iter().filter(|param| entry.keys().any(|key| key == param.key)) {
            if swept.len() + grid.len() * values.len() > MAX_AGENTS {
                refuse!(
                    "the sweep of {} passes the limit of {MAX_AGENTS} agents; give fewer values",
                    quoted(&entry.spec)
                );
            }
            let with = |point: &BTreeMap<String, String>, value: &String| {
                point.clone().into_iter().chain([(key.clone(), value.clone())]).collect()
            };
            grid = grid.iter().flat_map(|point| values.iter().map(move |value| with(point, value))).collect();
        }
        for point in grid {
            swept.push(entry.filled(point)?);
        }
    }
    Ok(swept)
}
