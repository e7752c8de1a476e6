//! The agent that is tuned.

use std::collections::BTreeMap;

use arena2048_core::{Result, Setup};
use serde::{Deserialize, Serialize};

use crate::entrants::entrant::Entrant;
use crate::entrants::template::fill;
use crate::harness::Harness;

/// A value for each key.
pub type Values = BTreeMap<String, f64>;

/// An agent with numbers that are still to be chosen.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Subject {
    /// An agent's text, with a `{KEY}` for each of them.
    Agent(String),
    /// The name of a Python function, which takes them as keyword arguments.
    Function(String),
}

impl Subject {
    /// As its author gave it.
    pub fn name(&self) -> &str {
        let (Self::Agent(name) | Self::Function(name)) = self;
        name
    }

    /// The agent with these values, as its author would write it.
    pub fn with(&self, values: &Values) -> Result<String> {
        if let Self::Function(name) = self {
            let arguments: Vec<_> = values.iter().map(|(key, value)| format!("{key}={value}")).collect();
            return Ok(format!("{name}({})", arguments.join(", ")));
        }
        let (label, spec) = self.label_and_spec(values)?;
        Ok(if label == spec { spec } else { format!("{label}={spec}") })
    }

    /// The key of its results with these values.
    pub(super) fn label_with(&self, values: &Values) -> Result<String> {
        match self {
            Self::Agent(_) => Ok(self.label_and_spec(values)?.0),
            Self::Function(_) => self.with(values),
        }
    }

    /// The label and the text of an [`Agent`](Self::Agent) with these values.
    pub fn label_and_spec(&self, values: &Values) -> Result<(String, String)> {
        let values = values.iter().map(|(key, value)| (key.clone(), value.to_string())).collect();
        let (label, spec) = Entrant::split(self.name());
        Ok((fill(label, &values)?, fill(spec, &values)?))
    }

    pub(super) fn load(&self, values: &Values, setup: &Setup, harness: &Harness) -> Result<Entrant> {
        let (label, spec) = self.label_and_spec(values)?;
        Entrant::load_typed(&label, &spec, setup, harness)
    }
}
