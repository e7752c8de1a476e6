use std::path::Path;

use arena2048_core::{Result, message, refuse, switch};
use arena2048_storage::shown;

use crate::entrants::entrant::Entrant;
use crate::folder::holds_run;
use crate::harness::Harness;
use crate::manifest::{AgentRecord, Manifest};
use crate::plan::Plan;
use crate::play::moves::KeptMoves;
use crate::play::record::GameLine;
use crate::play::regret::Oracle;
use crate::store::StoredRun;

pub type Lines = Box<dyn Iterator<Item = Result<GameLine>> + Send>;

/// One side of a comparison.
#[expect(clippy::large_enum_variant, reason = "a comparison has only two")]
pub enum Side {
    /// An agent that plays now.
    Live(Entrant),
    /// An agent of an earlier run.
    Stored(StoredSide),
}

pub struct StoredSide {
    run: StoredRun,
    /// The agent's index in that run.
    agent: usize,
    label: String,
    spec: String,
}

impl Side {
    /// Opens `stored:DIR[:LABEL]`. Any other text gives `None`.
    pub fn stored(label: &str, spec: &str) -> Result<Option<Side>> {
        let Some(text) = spec.strip_prefix("stored:") else { return Ok(None) };
        let (folder, agent) = folder_and_label(text);
        let run = StoredRun::open(Path::new(folder))?;
        let agent = run.agent(agent).map_err(|error| error.advise("write stored:DIR:LABEL"))?;
        Ok(Some(Side::Stored(StoredSide { run, agent, label: label.into(), spec: spec.into() })))
    }

    /// The agent with this index in a run.
    pub(crate) fn of_run(run: &StoredRun, agent: usize) -> Side {
        let AgentRecord { label, spec, .. } = run.manifest.agents[agent].clone();
        Side::Stored(StoredSide { run: run.clone(), agent, label, spec })
    }

    /// The games that the stored sides set, if there is one.
    pub fn plan_of<'a>(sides: impl Iterator<Item = &'a Side>) -> Option<Plan> {
        let plans = sides.filter_map(|side| Some(&side.as_stored()?.run.manifest.plan));
        let latest = plans.max_by_key(|plan| plan.first_game)?;
        Some(Plan { keep_moves: false, regret: false, metric: None, keep_going: false, ..latest.clone() })
    }

    pub(crate) fn as_stored(&self) -> Option<&StoredSide> {
        match self {
            Side::Live(_) => None,
            Side::Stored(stored) => Some(stored),
        }
    }

    pub(super) fn record(&self) -> AgentRecord {
        match self {
            Side::Live(entrant) => AgentRecord::of(entrant),
            Side::Stored(stored) => AgentRecord {
                label: stored.label.clone(),
                spec: stored.spec.clone(),
                ..stored.record().clone()
            },
        }
    }
}

/// A folder's name and a label may both hold colons, so this takes the first split that names a run.
fn folder_and_label(text: &str) -> (&str, Option<&str>) {
    let whole = (text, None);
    let splits: Vec<_> =
        text.match_indices(':').map(|(at, _)| (&text[..at], Some(&text[at + 1..]))).collect();
    let found = [&whole].into_iter().chain(&splits).find(|(folder, _)| holds_run(Path::new(folder)));
    *found.or(splits.first()).unwrap_or(&whole)
}

impl StoredSide {
    fn record(&self) -> &AgentRecord {
        &self.run.manifest.agents[self.agent]
    }

    /// Cuts a plan down to the games that this side has.
    pub(crate) fn narrow(&self, plan: &mut Plan) -> Result<()> {
        let folder = shown(&self.run.folder);
        let stored = &self.run.manifest.plan;
        let wanted = Plan {
            setup: plan.setup,
            max_moves: plan.max_moves,
            starts: plan.starts.clone(),
            stop_at: plan.stop_at,
            goal: plan.goal,
            ..stored.clone()
        };
        let wanted = Manifest { plan: wanted, ..Manifest::clone(&self.run.manifest) };
        if let Some(difference) = wanted.difference(&self.run.manifest) {
            refuse!("{folder} played other games: {difference} there; compare on its settings");
        }
        let games = stored.indexes();
        if !games.contains(&plan.first_game) {
            refuse!(
                "{folder} has games {} to {}, and not game {}; start within them",
                games.start,
                games.end - 1,
                plan.first_game
            );
        }
        plan.games = plan.games.min(games.end - plan.first_game);
        Ok(())
    }

    pub(crate) fn games_from(&self, first: u64) -> Result<Lines> {
        let is_before = move |line: &Result<GameLine>| line.as_ref().is_ok_and(|line| line.game < first);
        Ok(Box::new(self.run.games_of(self.agent, None)?.skip_while(is_before)))
    }

    /// The agent itself, if the plan needs moves that the run did not keep. It plays the same games again.
    pub(crate) fn entrant_if_moves_are_missing(
        &self,
        plan: &Plan,
        harness: &Harness,
    ) -> Result<Option<Entrant>> {
        let stored = &self.run.manifest.plan;
        let needed_for = match plan {
            Plan { keep_moves: true, .. } => switch("keep_moves"),
            Plan { regret: true, .. } if !stored.regret => switch("regret"),
            _ => return Ok(None),
        };
        // A baseline has no moves, and runs of formats 1 and 2 may lack any agent's.
        let mut games = self.games_from(plan.first_game)?.take(plan.games.try_into().unwrap_or(usize::MAX));
        if games.find(|line| !line.as_ref().is_ok_and(GameLine::has_moves)).transpose()?.is_none() {
            return Ok(None);
        }
        let place = message!("{} needs moves that {} did not keep", needed_for, shown(&self.run.folder));
        self.entrant(harness).map(Some).map_err(|error| error.at(place))
    }

    /// The agent itself, if this release still plays its games.
    pub(crate) fn entrant(&self, harness: &Harness) -> Result<Entrant> {
        Ok(Entrant::new(&self.label, &self.spec, self.run.recall(self.agent, harness)?))
    }

    /// A stored game as the comparison's own run would have it.
    pub(super) fn adapt(&self, line: GameLine, plan: &Plan, oracle: Option<&Oracle>) -> Result<GameLine> {
        let moves = line.moves_played()?;
        let stored_regret = line.regret.filter(|_| self.run.manifest.plan.regret);
        let regret = oracle.map(|oracle| {
            stored_regret.unwrap_or_else(|| oracle.regret(line.game, moves.iter().flatten().copied()))
        });
        let kept = KeptMoves::of(&self.record().identity, plan);
        Ok(GameLine { agent: self.label.clone(), regret, ..line }.with_moves(moves.as_deref(), kept))
    }
}
