use std::collections::BTreeMap;

use arena2048_core::{Result, Setup};
use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Value, json};

use crate::plan::metric::Metric;
use crate::summary::{AgentSummary, Summary};
use crate::tune::settings::{Settings, by_key};
use crate::tune::store::Round;
use crate::tune::subject::{Subject, Values};

/// What a tuning found. It serializes as the JSON of `arena2048 tune`.
#[derive(Debug)]
pub struct Tuned {
    /// What was tuned.
    pub subject: Subject,
    /// The rules and the seed of the games.
    pub setup: Setup,
    /// What was maximized.
    pub metric: Metric,
    /// Where each key started.
    pub from: Values,
    /// How things stood after each round.
    pub path: Vec<Step>,
    /// The agent with the best values, unless no key made a difference.
    pub agent: Option<String>,
    /// The games of the search that the agent failed.
    pub failed: u64,
    /// The tournament of the start and then of the best, if there is one.
    pub held_out: Option<Summary>,
    /// What the best gained in it.
    pub gain: Option<Gain>,
    /// Whether the whole budget is spent, and that tournament played.
    pub is_finished: bool,
}

/// How things stand after a round.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// The games of all rounds so far.
    pub games_so_far: u64,
    /// The mean result of the round's candidates.
    pub mean: f64,
    /// In the order of the keys.
    pub keys: Vec<KeyResult>,
}

/// What is known of one key.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct KeyResult {
    /// Whether the games show that it makes a difference.
    pub effect: bool,
    /// Its best value, or without an effect its start.
    pub best: f64,
    /// The values between which its true best lies.
    pub interval: [f64; 2],
}

/// The best against the start, on the same held-out games.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Gain {
    /// The number of games.
    pub games: u64,
    /// The start's mean of the metric.
    pub baseline: f64,
    /// How much higher that of the best is.
    pub mean: f64,
    /// Student's 95% interval for that. One game has none.
    pub ci95: Option<[f64; 2]>,
}

impl Gain {
    /// Whether the games show that the best is better.
    pub fn is_clear(&self) -> bool {
        self.ci95.is_some_and(|[low, _]| low > 0.0)
    }
}

impl Tuned {
    /// The result of these rounds, before any held-out game.
    pub(super) fn of<'a>(
        settings: &Settings,
        rounds: impl Iterator<Item = &'a Round> + Clone,
    ) -> Result<Self> {
        let Settings { subject, ranges, run, .. } = settings;
        let mut tuned = Self {
            subject: subject.clone(),
            setup: run.plan.setup,
            metric: run.plan.metric(),
            from: by_key(ranges, ranges.iter().map(|range| range.start)),
            path: rounds.clone().map(|round| round.step.clone()).collect(),
            agent: None,
            failed: rounds.map(|round| round.failed).sum(),
            held_out: None,
            gain: None,
            is_finished: false,
        };
        tuned.agent = tuned.best().map(|best| subject.with(&best)).transpose()?;
        Ok(tuned)
    }

    /// The games of the rounds that were finished.
    pub fn games(&self) -> u64 {
        self.path.last().map_or(0, |step| step.games_so_far)
    }

    /// Each key, with what the last round left of it.
    pub fn keys(&self) -> impl Iterator<Item = (&String, &KeyResult)> {
        self.from.keys().zip(self.path.last().into_iter().flat_map(|step| &step.keys))
    }

    /// The best values, unless no key made a difference. Where every game failed, the results only tell how soon.
    pub fn best(&self) -> Option<Values> {
        let has_effect = self.keys().any(|(_, result)| result.effect) && self.failed < self.games();
        has_effect.then(|| self.keys().map(|(key, result)| (key.clone(), result.best)).collect())
    }
}

impl Serialize for Tuned {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // A whole number is written without a fraction, as it is in the agent's text.
        let number = |value: f64| if value.fract() == 0.0 { Value::from(value as i64) } else { value.into() };
        let numbers = |values: Values| -> Value {
            values.into_iter().map(|(key, value)| (key, number(value))).collect()
        };
        let of_keys = |field: &dyn Fn(&KeyResult) -> Value| -> BTreeMap<_, _> {
            self.keys().map(|(key, result)| (key, field(result))).collect()
        };
        let held_out = |agent: usize| self.held_out.as_ref().and_then(|summary| summary.agents.get(agent));
        // Each is as a run of its own would give it.
        let held_out =
            |agent: usize| held_out(agent).map(|summary| AgentSummary { rank: 1, ..summary.clone() });
        let json = json!({
            "best": self.best().map(numbers),
            "agent": self.agent,
            "from": numbers(self.from.clone()),
            "effects": of_keys(&|result| (result.effect && self.agent.is_some()).into()),
            "intervals": of_keys(&|result| result.interval.into_iter().map(number).collect()),
            "metric": self.metric,
            "games": self.games(),
            "failed": self.failed,
            "seed": self.setup.seed().to_string(),
            "baseline": held_out(0),
            "held_out": held_out(1),
            "gain": self.gain,
            "improved": self.gain.is_some_and(|gain| gain.is_clear()),
        });
        json.serialize(serializer)
    }
}
