use std::collections::BTreeMap;

use arena2048_core::Result;
use serde::{Serialize, Serializer};
use serde_json::{Map, Value, json};

use crate::plan::metric::Metric;
use crate::summary::Summary;

/// What a search found. It serializes as the JSON of `arena2048 tune`.
pub struct Tuned {
    /// `None` if no key made a difference.
    pub best: Option<Best>,
    /// For each key, whether the games show that it makes a difference.
    pub effects: BTreeMap<String, bool>,
    /// What was maximized.
    pub metric: Metric,
    /// The seed of the games.
    pub seed: u64,
    /// The games of the rounds that were finished.
    pub games: u64,
    /// The games of the search that the agent failed.
    pub failed: u64,
    /// The best agent's tournament, if there is such an agent, or else what ended the work early.
    pub held_out: Result<Option<Summary>>,
}

/// The best that was found.
pub struct Best {
    /// The value of each key.
    pub values: BTreeMap<String, f64>,
    /// The agent's text with those.
    pub agent: String,
}

impl Serialize for Tuned {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // A whole number is written without a fraction, as it is in the agent's text.
        let number = |value: f64| if value.fract() == 0.0 { Value::from(value as i64) } else { value.into() };
        let values = |best: &Best| {
            best.values.iter().map(|(key, &value)| (key.clone(), number(value))).collect::<Map<_, _>>()
        };
        let json = json!({
            "best": self.best.as_ref().map(values),
            "agent": self.best.as_ref().map(|best| &best.agent),
            "effects": self.effects,
            "metric": self.metric,
            "games": self.games,
            "failed": self.failed,
            "seed": self.seed.to_string(),
            "held_out": self.held_out.iter().flatten().next().map(|summary| &summary.agents[0]),
        });
        json.serialize(serializer)
    }
}
