//! Boards picked from games: to start other games from, to analyze, or to learn from.

mod pick;

use std::ops::ControlFlow;

use arena2048_agents::{Advisor, AgentFactory};
use arena2048_core::text::quoted;
use arena2048_core::{Move, Result, message, refuse, setting};
use arena2048_formats::{letters, play_actions};

use crate::compare::{Side, StoredSide};
use crate::end::End;
use crate::entrants::entrant::Entrant;
use crate::harness::{Event, Harness};
use crate::plan::Plan;
use crate::play::pool;
use crate::play::record::{GameLine, Record};
use crate::play::schedule::{FailureStreak, Schedule, Stage};
pub use crate::positions::pick::{Pick, Row};

/// A game that has been played, on the thread that is to make something of it.
pub struct PlayedGame<'a> {
    /// Its index.
    pub index: u64,
    /// Its moves.
    pub moves: &'a [Move],
    plan: &'a Plan,
    advisor: Option<&'a mut (dyn Advisor + 'static)>,
}

impl PlayedGame<'_> {
    /// Shows `visit` the boards that are picked.
    pub fn visit(self, pick: Pick, visit: impl FnMut(Row)) -> Result<()> {
        pick.visit(self.plan.game(self.index), self.moves, self.advisor, visit)
    }

    /// The boards that are picked, each as `line` writes it, and the bytes that they take.
    pub fn lines(self, pick: Pick, line: impl Fn(&Row) -> String) -> Result<(String, usize)> {
        let mut text = String::new();
        self.visit(pick, |row| text += &line(&row))?;
        let bytes = text.len();
        Ok((text, bytes))
    }
}

/// The games of one agent, live or stored.
pub struct Positions<'a> {
    plan: Plan,
    side: &'a Side,
    /// The agent that adds its values to the rows, if any does.
    judge: Option<AgentFactory>,
    harness: &'a Harness,
}

impl<'a> Positions<'a> {
    /// The games of a plan. With `values`, each row has those of the agent that played.
    pub fn new(plan: &Plan, side: &'a Side, values: bool, harness: &'a Harness) -> Result<Self> {
        let mut plan = Plan { keep_moves: true, ..plan.clone() };
        plan.check()?;
        side.as_stored().map_or(Ok(()), |stored| stored.narrow(&mut plan))?;
        let judge = values.then(|| judge(side, harness)).transpose()?;
        Ok(Self { plan, side, judge, harness })
    }

    /// Gives each game to `render`, on any thread, and what that makes to `consume`, in the order of the games.
    /// `render` also says how many bytes that takes. Returns the number of games that the agent failed just now.
    pub fn for_each<T: Send>(
        &self,
        render: impl Fn(PlayedGame) -> Result<(T, usize)> + Sync,
        consume: impl FnMut(T) -> Result<()>,
    ) -> Result<u64> {
        match self.side {
            Side::Live(entrant) => self.by_playing(entrant, render, consume),
            Side::Stored(stored) => match stored.entrant_if_moves_are_missing(&self.plan, self.harness)? {
                Some(entrant) => self.by_playing(&entrant, render, consume),
                None => self.by_reading(stored, render, consume).map(|()| 0),
            },
        }
    }

    fn advisor(&self) -> Option<Box<dyn Advisor>> {
        self.judge.as_ref().map(|judge| judge.advisor(&self.harness.context))
    }

    fn report(&self, task: &str, done: u64) {
        self.harness.report(Event::Progress { task, done, total: Some(self.plan.games), detail: "" });
    }

    fn by_playing<T: Send>(
        &self,
        entrant: &Entrant,
        render: impl Fn(PlayedGame) -> Result<(T, usize)> + Sync,
        mut consume: impl FnMut(T) -> Result<()>,
    ) -> Result<u64> {
        let (plan, harness) = (&self.plan, self.harness);
        let condense = |_: &Entrant, records: &mut Vec<Record>| {
            records.sort_by_cached_key(|record| record.game);
            let mut advisor = self.advisor();
            let mut total_bytes = 0;
            let render = |record: &mut Record| {
                let moves = record.actions.as_deref().unwrap_or_default();
                let game = PlayedGame { index: record.game, moves, plan, advisor: advisor.as_deref_mut() };
                let (rendered, bytes) = render(game)?;
                total_bytes += bytes;
                Ok((rendered, record.failure.take().map(|failure| (record.game, failure))))
            };
            (records.iter_mut().map(render).collect::<Result<Vec<_>>>(), total_bytes)
        };
        let stages = [Stage { entrants: 0..1, games: plan.indexes() }];
        let entrants = std::slice::from_ref(entrant);
        let schedule = Schedule {
            plan,
            entrants,
            stages: &stages,
            harness,
            oracle: None,
            wants_moves: true,
            on_moves: &|_, _| (),
        };
        let mut streak = FailureStreak::default();
        let mut failed = 0;
        schedule.play(condense, |games, batch| {
            for played in batch {
                for (rendered, failure) in played.result? {
                    consume(rendered)?;
                    if let Some((game, failure)) = failure {
                        failed += 1;
                        streak.add(&entrant.label, game, &failure, harness)?;
                    }
                }
            }
            self.report(&entrant.label, games.end - plan.first_game);
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(failed)
    }

    fn by_reading<T: Send>(
        &self,
        stored: &StoredSide,
        render: impl Fn(PlayedGame) -> Result<(T, usize)> + Sync,
        mut consume: impl FnMut(T) -> Result<()>,
    ) -> Result<()> {
        let (plan, render) = (&self.plan, &render);
        let lines = stored.games_from(plan.first_game)?.take(plan.games.try_into().unwrap_or(usize::MAX));
        let lines = lines.filter(|line| !line.as_ref().is_ok_and(|line| line.end == End::Withdrawn));
        let make_worker = || {
            let mut advisor = self.advisor();
            move |line: Result<GameLine>| {
                let rendered = line.and_then(|line| {
                    let moves = &line.moves_played()?.unwrap_or_default();
                    // This refuses a line whose moves are no legal game.
                    play_actions(&plan.setup_of(line.game), line.game, &letters(moves), |_, _| ())
                        .map_err(|error| error.at(format!("game {}", line.game)))?;
                    render(PlayedGame { index: line.game, moves, plan, advisor: advisor.as_deref_mut() })
                });
                let bytes = rendered.as_ref().map_or(0, |&(_, bytes)| bytes);
                (rendered, bytes)
            }
        };
        let mut done = 0;
        pool::in_order(
            self.harness.threads,
            &self.harness.child_context().stop,
            lines,
            make_worker,
            |rendered| {
                consume(rendered?.0)?;
                done += 1;
                self.report("games", done);
                Ok(ControlFlow::Continue(()))
            },
        )
    }
}

/// The agent of a side, if it gives values.
fn judge(side: &Side, harness: &Harness) -> Result<AgentFactory> {
    let entrant = match side {
        Side::Live(entrant) => entrant.clone(),
        Side::Stored(stored) => stored.entrant(harness).map_err(|error| error.at(setting("values")))?,
    };
    if !entrant.factory.gives_values {
        refuse!(message!("{} gives no values; leave out {}", quoted(&entrant.label), setting("values")));
    }
    Ok(entrant.factory)
}
