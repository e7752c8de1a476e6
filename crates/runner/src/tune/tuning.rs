//! Plays a tuning's rounds on games that no tournament plays, and then measures what they gained.

use std::path::Path;
use std::sync::Arc;

use arena2048_core::text::quoted;
use arena2048_core::{Error, Result, message, refuse, setting, switch};
use arena2048_stats::Moments;
use arena2048_storage::shown;

use crate::entrants::entrant::Entrant;
use crate::folder::holds_tuning;
use crate::harness::{Event, Harness};
use crate::outlook::Outlook;
use crate::plan::Plan;
use crate::play::schedule::MAX_FAILURES_IN_A_ROW;
use crate::store::StoredRun;
use crate::summary::Summary;
use crate::tournament::run;
use crate::tune::result::{Gain, KeyResult, Step, Tuned};
use crate::tune::search::Search;
use crate::tune::settings::{Settings, TuningRequest, by_key};
use crate::tune::store::{Round, StoredTuning, TuningWriter};
use crate::tune::subject::Values;
use crate::unfinished::Unfinished;

/// Plays a tournament of these candidates, and stores it in this new folder, whose parent is temporary.
pub type PlayElsewhere<'a> = &'a dyn Fn(&[Values], &Plan, &Path) -> Result<()>;

/// A tuning that is ready to start, or to go on.
pub struct Tuning {
    settings: Settings,
    harness: Harness,
    writer: Option<TuningWriter>,
    /// While these live, the candidates share their weights.
    _loaded: Vec<Entrant>,
}

impl Tuning {
    /// Checks the settings, and takes any folder.
    pub fn open(request: &TuningRequest, mut harness: Harness) -> Result<Self> {
        let folder = request.run.out.as_deref();
        let stored = match (folder.filter(|folder| holds_tuning(folder)), request.run.resume) {
            (Some(folder), true) => Some(StoredTuning::open(folder, &harness)?),
            (Some(folder), false) => refuse!(message!(
                "{} already holds a tuning; choose another {}, unless you mean to go on with it by {}",
                shown(folder),
                setting("out"),
                switch("resume")
            )),
            (None, true) if folder.is_none() => {
                refuse!(message!("there is no folder to resume; name it with {}", setting("out").to("DIR")))
            }
            (None, _) => None,
        };
        let (settings, _loaded) =
            request.resolve(stored.as_ref().map(|stored| &stored.settings), &mut harness)?;
        let writer = match (stored, folder) {
            (Some(stored), _) => Some(TuningWriter::resume(stored, &settings)?),
            (None, Some(folder)) => Some(TuningWriter::create(folder, &settings)?),
            (None, None) => None,
        };
        Ok(Self { settings, harness, writer, _loaded })
    }

    /// Its settings, with those that were left out.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Plays it, in this process unless it is to be played elsewhere.
    pub fn run(mut self, elsewhere: Option<PlayElsewhere<'_>>) -> Result<Tuned, Unfinished<Tuned>> {
        let contest = Contest { settings: &self.settings, harness: &self.harness, elsewhere };
        if let Some(writer) = &self.writer {
            contest.check_same_player(writer.round(0))?;
            writer.begin()?;
        }
        let mut rounds = Vec::new();
        let outcome = contest.search(self.writer.as_mut(), &mut rounds);
        let mut tuned = Tuned::of(&self.settings, rounds.iter())?;
        match outcome.and_then(|()| contest.play_held_out(&mut tuned)) {
            Ok(()) => self.writer.map_or(Ok(()), |writer| writer.finish(&tuned))?,
            Err(error) => {
                return Err(Unfinished { error, so_far: (!rounds.is_empty()).then(|| tuned.into()) });
            }
        }
        Ok(tuned)
    }
}

/// Where and how the candidates play.
struct Contest<'a> {
    settings: &'a Settings,
    harness: &'a Harness,
    elsewhere: Option<PlayElsewhere<'a>>,
}

impl Contest<'_> {
    /// Adds rounds until the budget is spent. The last one is cut short to fit.
    fn search(&self, mut writer: Option<&mut TuningWriter>, rounds: &mut Vec<Round>) -> Result<()> {
        let mut search = self.settings.search();
        let population = search.population() as u64;
        let mut games_left = 0..self.settings.run.plan.games / population;
        while !games_left.is_empty() {
            let (candidates, games) =
                (search.candidates(), search.games_each().min(games_left.end - games_left.start));
            let stored = writer.as_ref().and_then(|writer| writer.round(rounds.len()));
            let (results, failed) =
                match stored.filter(|round| round.games == games && round.candidates == candidates) {
                    Some(round) => (round.results.clone(), round.failed),
                    None => self.play_round(&candidates, games_left.start, games)?,
                };
            games_left.start += games;
            search.learn(&results, games);
            let step = step_of(&search, population * games_left.start, &results);
            let round = Round { round: rounds.len(), games, candidates, results, failed, step };
            writer.as_mut().map_or(Ok(()), |writer| writer.put(&round))?;
            if self.elsewhere.is_some() {
                let total = Some(population * games_left.end);
                self.harness.report(Event::Progress {
                    task: "tuning",
                    done: round.step.games_so_far,
                    total,
                    detail: "",
                });
            }
            rounds.push(round);
            self.harness.context.stop.check()?;
            // An agent may fail with some of its values, but with none that work it is broken.
            if games >= MAX_FAILURES_IN_A_ROW && failed == population * games {
                return Err(Error::failed("every game of a round failed, so the tuning stops"));
            }
        }
        Ok(())
    }

    /// Each candidate's result on the same training games, and the number of games that they failed.
    fn play_round(&self, candidates: &[Vec<f64>], first_game: u64, games: u64) -> Result<(Vec<f64>, u64)> {
        let Settings { ranges, run, .. } = self.settings;
        let population = candidates.len() as u64;
        let plan = Plan { first_game, games, is_training: true, keep_going: true, ..run.plan.clone() };
        let candidates: Vec<Values> =
            candidates.iter().map(|values| by_key(ranges, values.clone())).collect();
        let harness =
            self.harness_for("tuning", population * first_game, run.plan.games / population * population);
        let summary = match self.elsewhere {
            Some(_) => self.play_and_read(&candidates, &plan, &harness, |run| run.summary(&harness))?,
            None => run_here(self.settings, &candidates, &plan, &harness)?,
        };
        let results = summary.agents.iter().map(|agent| agent.mean_of(plan.metric())).collect();
        Ok((results, summary.agents.iter().map(|agent| agent.failed).sum()))
    }

    /// Plays the start, and the best if there is one, on tournament games.
    fn play_held_out(&self, tuned: &mut Tuned) -> Result<()> {
        if tuned.failed < tuned.games() {
            let plan = self.settings.held_out_plan();
            let sides: Vec<Values> = [tuned.from.clone()].into_iter().chain(tuned.best()).collect();
            let harness =
                self.harness_for("held-out games", 0, plan.games.saturating_mul(sides.len() as u64));
            let read = |run: &StoredRun| {
                Ok((run.summary(&harness)?, (sides.len() == 2).then(|| gain_in(run)).transpose()?))
            };
            let (mut summary, gain) = self.play_and_read(&sides, &plan, &harness, read)?;
            for (agent, values) in summary.agents.iter_mut().zip(&sides) {
                agent.agent = tuned.subject.label_with(values)?;
            }
            (tuned.held_out, tuned.gain) = (Some(summary), gain);
        }
        tuned.is_finished = true;
        Ok(())
    }

    /// Plays a tournament into a temporary folder, and reads something from there.
    fn play_and_read<T>(
        &self,
        candidates: &[Values],
        plan: &Plan,
        harness: &Harness,
        read: impl FnOnce(&StoredRun) -> Result<T>,
    ) -> Result<T> {
        let scratch =
            tempfile::tempdir().map_err(|error| Error::failed(error).at("cannot make a temporary folder"))?;
        let folder = scratch.path().join("run");
        match self.elsewhere {
            Some(play) => play(candidates, plan, &folder)?,
            None => {
                _ = run_here(
                    self.settings,
                    candidates,
                    plan,
                    &Harness { out: Some(folder.clone()), ..harness.clone() },
                )?
            }
        }
        read(&StoredRun::open(&folder)?)
    }

    /// No hash covers all that a bot or a function depends on, so the first round is played again. One that
    /// has randomness of its own differs from that too, but then also from itself.
    fn check_same_player(&self, first: Option<&Round>) -> Result<()> {
        let Some(round) = first.filter(|_| !self.settings.run.agents[0].identity.repeatable) else {
            return Ok(());
        };
        let again = || self.play_round(&round.candidates, 0, round.games).map(|(results, _)| results);
        let results = again()?;
        if results != round.results && results == again()? {
            refuse!(message!(
                "cannot resume: {} no longer plays as in the stored rounds; undo the change, or use a new {}",
                quoted(self.settings.subject.name()),
                setting("out")
            ));
        }
        Ok(())
    }

    /// A harness for a tournament of candidates, which tells of it as a part of a larger task.
    fn harness_for(&self, task: &'static str, done_before: u64, total: u64) -> Harness {
        let (observer, name) = (self.harness.observer.clone(), self.settings.subject.name().to_string());
        let retell = move |event: Event<'_>| match event {
            Event::Failed { game, failure, .. } => observer(Event::Failed { agent: &name, game, failure }),
            Event::Playing { agent, outlook } => {
                let done = done_before + agent.parse().unwrap_or(0) * outlook.total + outlook.done;
                observer(Event::Playing { agent: task, outlook: Outlook { done, total, ..outlook } });
            }
            _ => {}
        };
        Harness { observer: Arc::new(retell), ..self.harness.clone() }
    }
}

/// Plays a tournament in this process. Two candidates may be the same, so each is labelled by its index.
fn run_here(settings: &Settings, candidates: &[Values], plan: &Plan, harness: &Harness) -> Result<Summary> {
    // A bot's stderr is passed through, since any folder is only a temporary one.
    let loading = Harness { out: None, ..harness.clone() };
    let entrant = |(index, values): (usize, &Values)| {
        Ok(Entrant { label: index.to_string(), ..settings.subject.load(values, &plan.setup, &loading)? })
    };
    let entrants: Vec<Entrant> = candidates.iter().enumerate().map(entrant).collect::<Result<_>>()?;
    Ok(run(plan, &entrants, harness)?)
}

fn step_of(search: &Search<'_>, games_so_far: u64, results: &[f64]) -> Step {
    let key = |(key, best): (usize, f64)| KeyResult {
        effect: search.effects()[key],
        best,
        interval: search.interval(key),
    };
    let mean = results.iter().sum::<f64>() / results.len() as f64;
    Step { games_so_far, mean, keys: search.best().into_iter().enumerate().map(key).collect() }
}

/// What a run's second agent gains on its first, game by game.
fn gain_in(run: &StoredRun) -> Result<Gain> {
    let metric = run.manifest.metric();
    let [mut baseline, mut differences] = [Moments::default(); 2];
    for pair in run.pairs()? {
        let [start, best] = pair?.map(|line| line.measure(metric));
        baseline.add(start);
        differences.add(best - start);
    }
    Ok(Gain {
        games: baseline.count(),
        baseline: baseline.mean(),
        mean: differences.mean(),
        ci95: differences.interval(),
    })
}
