//! What is tuned on which games: as a user asks for it, and as a folder keeps it.

use arena2048_agents::Identity;
use arena2048_core::text::{difference, quoted};
use arena2048_core::{Result, message, refuse, setting};
use serde::{Deserialize, Serialize};

use crate::entrants::entrant::Entrant;
use crate::entrants::template::keys;
use crate::harness::Harness;
use crate::manifest::{AgentRecord, Manifest};
use crate::plan::Plan;
use crate::request::Request;
use crate::tune::range::{KeyRange, KeyValue};
use crate::tune::search::Search;
use crate::tune::subject::{Subject, Values};

pub const FORMAT: u64 = 1;
const MAX_KEYS: usize = 100;
const MAX_GAMES: u64 = 1_000_000_000_000;
const MAX_DEFAULT_HELD_OUT: u64 = 1000;

/// The settings of a tuning. Those that are left out come from the one that is resumed.
pub struct TuningRequest {
    /// What to tune.
    pub subject: Option<Subject>,
    /// The range of each key.
    pub ranges: Vec<KeyRange>,
    /// Where some keys start.
    pub from: Vec<KeyValue>,
    /// The tournament games that the start and the best then play.
    pub held_out: Option<u64>,
    /// The games, whose number is that of all candidates together.
    pub run: Request,
}

/// Every setting of a tuning.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Settings {
    format: u64,
    /// What is tuned.
    #[serde(flatten)]
    pub subject: Subject,
    /// In the order of their keys.
    pub ranges: Vec<KeyRange>,
    held_out: Option<u64>,
    /// As for a run of the agent at its start, with the whole budget.
    pub run: Manifest,
}

impl TuningRequest {
    /// Fills in the harness too. The agents that it returns keep their weights loaded for all candidates.
    pub(super) fn resolve(
        &self,
        resumed: Option<&Settings>,
        harness: &mut Harness,
    ) -> Result<(Settings, Vec<Entrant>)> {
        let (plan, _) = self.run.resolve_after(resumed.map(|stored| &stored.run), harness, None)?;
        // The folder is the tuning's, and not that of any of its tournaments.
        (harness.out, harness.resume) = (None, false);
        let subject = match (&self.subject, resumed.map(|stored| &stored.subject)) {
            (Some(subject), _) | (None, Some(subject @ Subject::Agent(_))) => subject.clone(),
            (None, Some(Subject::Function(name))) => {
                refuse!("{} is a Python function; resume from Python, and pass it again", quoted(name))
            }
            (None, None) => refuse!(message!("{} holds no tuning to resume; name the agent", setting("out"))),
        };
        let ranges = self.ranges(resumed.map_or(&[], |stored| &stored.ranges))?;
        check_keys(&subject, &ranges)?;

        let mut loaded = Vec::new();
        let record = if let Subject::Agent(_) = subject {
            // An agent that refuses an end of a range says so now, and not in some later round.
            for place in [None, Some(0.0), Some(0.37), Some(1.0)] {
                let values =
                    ranges.iter().map(|range| place.map_or(range.start, |place| range.value_at(place)));
                loaded.push(subject.load(&by_key(&ranges, values), &plan.setup, harness)?);
            }
            AgentRecord::of(&loaded[0])
        } else {
            let identity = Identity { name: "python".into(), ..Identity::default() };
            let (params, tables) = Default::default();
            AgentRecord {
                label: subject.name().into(),
                spec: identity.name.clone(),
                params,
                tables,
                identity,
            }
        };
        let held_out = self.held_out.or(resumed.and_then(|stored| stored.held_out));
        let run = Manifest::new(&plan, vec![record], harness)?.0;
        let settings = Settings { format: FORMAT, subject, ranges, held_out, run };
        settings.check()?;
        Ok((settings, loaded))
    }

    /// In the order of their keys, so that the order in which they are given changes nothing.
    fn ranges(&self, stored: &[KeyRange]) -> Result<Vec<KeyRange>> {
        let mut ranges = if self.ranges.is_empty() { stored.to_vec() } else { self.ranges.clone() };
        ranges.sort_by(|a, b| a.key.cmp(&b.key));
        for (index, KeyValue(key, _)) in self.from.iter().enumerate() {
            if self.from[..index].iter().any(|earlier| earlier.0 == *key) {
                refuse!(message!("{} gives {} twice; give it once", setting("from"), quoted(key)));
            }
            if ranges.iter().all(|range| range.key != *key) {
                refuse!(message!("{} gives {}, which has no range", setting("from"), quoted(key)));
            }
        }
        let start = |range: &KeyRange| {
            let given = self.from.iter().find(|from| from.0 == range.key).map(|from| from.1);
            let recorded = stored.iter().find(|stored| stored.key == range.key).map(|stored| stored.start);
            range.starting_at(given.or(recorded).unwrap_or(range.start))
        };
        ranges.iter().map(start).collect()
    }
}

fn check_keys(subject: &Subject, ranges: &[KeyRange]) -> Result<()> {
    if let Subject::Agent(text) = subject {
        let (_, spec) = Entrant::split(text);
        if let Some(key) = keys(spec).find(|&key| ranges.iter().all(|range| range.key != key)) {
            let advice = setting("range").to(format!("{key}=LOW..HIGH"));
            refuse!(message!("{} has no range for {}; add {}", quoted(spec), format!("{{{key}}}"), advice));
        }
        if let Some(KeyRange { key, .. }) =
            ranges.iter().find(|range| keys(spec).all(|used| used != range.key))
        {
            refuse!("there is a range for {{{key}}}, which {} does not have", quoted(spec));
        }
    }
    if !(1..=MAX_KEYS).contains(&ranges.len()) {
        refuse!("there are {} ranges; give 1 to {MAX_KEYS}", ranges.len());
    }
    if let Some(pair) = ranges.windows(2).find(|pair| pair[0].key == pair[1].key) {
        refuse!("there are two ranges for {{{}}}; give one", pair[0].key);
    }
    ranges.iter().try_for_each(KeyRange::check)
}

/// Names values that are in the order of the ranges.
pub fn by_key(ranges: &[KeyRange], values: impl IntoIterator<Item = f64>) -> Values {
    ranges.iter().map(|range| range.key.clone()).zip(values).collect()
}

impl Settings {
    pub(super) fn check(&self) -> Result<()> {
        check_keys(&self.subject, &self.ranges)?;
        self.run.check()?;
        self.held_out_plan().check().map_err(|error| error.at(setting("held_out")))?;
        let population = self.search().population();
        if self.run.plan.games < population as u64 {
            refuse!(message!(
                "a round has {} candidates, and each needs a game; raise {}",
                population,
                setting("games")
            ));
        }
        if self.run.plan.games > MAX_GAMES {
            refuse!(message!("a tuning may have {} games; lower {}", MAX_GAMES, setting("games")));
        }
        Ok(())
    }

    pub(super) fn search(&self) -> Search<'_> {
        Search::new(&self.ranges, self.run.plan.setup.seed())
    }

    pub(super) fn held_out_plan(&self) -> Plan {
        let plan = &self.run.plan;
        Plan {
            games: self.held_out.unwrap_or(plan.games.min(MAX_DEFAULT_HELD_OUT)),
            keep_going: true,
            ..plan.clone()
        }
    }

    /// The first thing that would change a round and differs. The numbers of games change none.
    pub(super) fn difference(&self, stored: &Self) -> Option<String> {
        let what_is_tuned =
            |settings: &Self| serde_json::json!({ "tuned": settings.subject, "ranges": settings.ranges });
        let mut run = self.run.clone();
        run.plan.games = stored.run.plan.games;
        difference(&what_is_tuned(self), &what_is_tuned(stored))
            .or_else(|| run.difference(&stored.run))
            .or_else(|| stored.run.agents[0].changed_program(&run.agents[0]))
    }
}
