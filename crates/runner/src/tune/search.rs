//! Tunes the numbers in an agent's text, on games that no tournament plays.

use std::collections::BTreeMap;
use std::sync::Arc;

use arena2048_core::text::quoted;
use arena2048_core::{Error, Result, message, refuse, setting};
use arena2048_stats::{Trial, effects};

use crate::entrants::entrant::Entrant;
use crate::entrants::template::{fill, keys};
use crate::harness::{Event, Harness};
use crate::plan::Plan;
use crate::plan::metric::Metric;
use crate::summary::{AgentSummary, Summary};
use crate::tournament::run;
use crate::tune::optimizer::Optimizer;
use crate::tune::range::KeyRange;
use crate::tune::result::{Best, Tuned};

const MAX_KEYS: usize = 100;
const MAX_DEFAULT_HELD_OUT: u64 = 1000;
/// The candidates of a round, for every eight keys.
const POPULATION_STEP: u64 = 10;

/// What to tune, and on how many games.
pub struct Tuning<'a> {
    /// The agent's text, with a `{KEY}` for each range.
    pub agent: &'a str,
    /// The range of each key.
    pub ranges: &'a [KeyRange],
    /// The games, and the metric to maximize. Their number is that of all candidates together.
    pub plan: &'a Plan,
    /// The tournament games that the best agent then plays. By default as many as the plan's, up to 1000.
    pub held_out_games: Option<u64>,
}

impl Tuning<'_> {
    /// Searches, and then plays the held-out games. An error means that not even one round was finished.
    pub fn run(&self, harness: &Harness) -> Result<Tuned> {
        // These stay loaded, so that the candidates share their weights.
        let _loaded = self.check(harness)?;
        let keys = self.ranges.len() as u64;
        let population = POPULATION_STEP * keys.div_ceil(8);
        let games_each = self.plan.games / population;
        if games_each == 0 {
            refuse!(message!(
                "a round has {} candidates, and each needs a game; raise {}",
                population,
                setting("games")
            ));
        }
        // More games buy both more rounds and less noise in each.
        let rounds = games_each.isqrt().min(20 + 10 * keys);
        let games_before =
            |round: u64| (u128::from(games_each) * u128::from(round) / u128::from(rounds)) as u64;

        let quiet = without_progress(harness);
        let mut trials = vec![Vec::new(); rounds as usize];
        let mut failed = 0;
        let score = |round, candidate: &[f64]| {
            let first_game = games_before(round);
            let plan = Plan {
                first_game,
                games: games_before(round + 1) - first_game,
                is_training: true,
                ..self.plan.clone()
            };
            let agent = &self.play(candidate, &plan, &quiet)?.agents[0];
            let inputs =
                self.ranges.iter().zip(candidate).map(|(range, &place)| range.value_at(place)).collect();
            trials[round as usize].push(Trial { inputs, result: agent.mean_of(plan.metric()) });
            failed += agent.failed;
            Ok(self.score_of(agent))
        };
        let mut best = None;
        let after_round = |done, centre: &[f64]| {
            let games = population * games_before(done);
            let values: Vec<_> =
                self.values(centre).iter().map(|(key, value)| format!("{key}={value}")).collect();
            let total = Some(population * games_each);
            harness.report(Event::Progress { task: "tuning", done: games, total, detail: &values.join(" ") });
            best = Some((centre.to_vec(), games));
        };
        let start = vec![0.5; self.ranges.len()];
        let optimizer = Optimizer {
            start,
            spread: 0.25,
            population: population as usize,
            rounds,
            seed: self.plan.setup.seed(),
        };
        let outcome = optimizer.maximize(score, after_round);

        let Some((best, games)) = best else {
            return Err(outcome
                .err()
                .unwrap_or_else(Error::interrupted)
                .advise("no round was finished, so there is no best yet"));
        };
        trials.retain(|round| round.len() as u64 == population);
        // Where every game failed, the scores only tell how soon.
        let effects = effects(if failed < games { &trials } else { &[] }, self.ranges.len());
        let best = effects.contains(&true).then_some(best);
        let plan = self.held_out_plan();
        Ok(Tuned {
            held_out: outcome
                .and_then(|()| best.as_ref().map(|best| self.play(best, &plan, harness)).transpose()),
            best: best.map(|best| self.best_at(&best)).transpose()?,
            effects: self.ranges.iter().map(|range| range.key.clone()).zip(effects).collect(),
            metric: self.plan.metric(),
            seed: self.plan.setup.seed(),
            games,
            failed,
        })
    }

    fn held_out_plan(&self) -> Plan {
        Plan {
            games: self.held_out_games.unwrap_or(self.plan.games.min(MAX_DEFAULT_HELD_OUT)),
            ..self.plan.clone()
        }
    }

    fn best_at(&self, places: &[f64]) -> Result<Best> {
        let (label, spec) = self.filled(places)?;
        let agent = if label == spec { spec } else { format!("{label}={spec}") };
        Ok(Best { values: self.values(places), agent })
    }

    /// Refuses what cannot be tuned, and returns the candidates that it tried to load.
    fn check(&self, harness: &Harness) -> Result<Vec<Entrant>> {
        self.plan.check()?;
        self.held_out_plan().check().map_err(|error| error.at(setting("held_out")))?;
        let (_, spec) = Entrant::split(self.agent);
        if let Some(key) = keys(spec).find(|&key| self.ranges.iter().all(|range| range.key != key)) {
            let advice = setting("range").to(format!("{key}=LOW..HIGH"));
            refuse!(message!("{} has no range for {}; add {}", quoted(spec), format!("{{{key}}}"), advice));
        }
        if !(1..=MAX_KEYS).contains(&self.ranges.len()) {
            refuse!("there are {} ranges; give 1 to {MAX_KEYS}", self.ranges.len());
        }
        for (index, KeyRange { key, .. }) in self.ranges.iter().enumerate() {
            if keys(spec).all(|used| used != key) {
                refuse!("there is a range for {{{key}}}, which {} does not have", quoted(spec));
            }
            if self.ranges[..index].iter().any(|earlier| earlier.key == *key) {
                refuse!("there are two ranges for {{{key}}}; give one");
            }
        }
        // An agent that refuses an end of a range says so now, and not in some later round.
        [0.0, 0.37, 1.0]
            .into_iter()
            .map(|place| self.load(&vec![place; self.ranges.len()], &without_progress(harness)))
            .collect()
    }

    fn values(&self, places: &[f64]) -> BTreeMap<String, f64> {
        self.ranges
            .iter()
            .zip(places)
            .map(|(range, &place)| (range.key.clone(), range.value_at(place)))
            .collect()
    }

    /// A candidate's label and text.
    fn filled(&self, places: &[f64]) -> Result<(String, String)> {
        let values = self.values(places).into_iter().map(|(key, value)| (key, value.to_string())).collect();
        let (label, spec) = Entrant::split(self.agent);
        Ok((fill(label, &values)?, fill(spec, &values)?))
    }

    fn load(&self, places: &[f64], harness: &Harness) -> Result<Entrant> {
        let (label, spec) = self.filled(places)?;
        Entrant::load_typed(&label, &spec, &self.plan.setup, harness)
    }

    fn play(&self, places: &[f64], plan: &Plan, harness: &Harness) -> Result<Summary> {
        run(plan, &[self.load(places, harness)?], harness)
    }

    /// Among equal rates, the mean score decides. It counts for less than one game does.
    fn score_of(&self, agent: &AgentSummary) -> f64 {
        let tiebreak = agent.mean_score / (agent.mean_score + 1e6);
        match self.plan.metric() {
            Metric::Score => agent.mean_score,
            Metric::Wins => agent.wins as f64 + tiebreak,
            Metric::Reached => agent.reached.unwrap_or(0) as f64 + tiebreak,
        }
    }
}

/// A harness that tells only of failed games, for the many small tournaments of the candidates.
fn without_progress(harness: &Harness) -> Harness {
    let observer = harness.observer.clone();
    let filter = move |event: Event<'_>| {
        if matches!(event, Event::Failed { .. }) {
            observer(event);
        }
    };
    Harness { observer: Arc::new(filter), ..harness.clone() }
}
