use std::path::PathBuf;

use arena2048_agents::{Agent, AgentFactory};
use arena2048_core::{Result, Setup};
use arena2048_runner::{Entrant, Harness, Plan, Summary};

#[derive(Clone)]
enum Entry {
    Written(String),
    Custom(Box<Entrant>),
}

/// Agents that all play the same seeded games. The defaults are those of `arena2048 run`.
#[derive(Clone, Default)]
#[must_use]
pub struct Tournament {
    plan: Plan,
    entries: Vec<Entry>,
    threads: Option<usize>,
    out: Option<PathBuf>,
}

impl Tournament {
    /// 1,000 games of 4x4 with seed 42, on all cores, with no agent yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Enters a built-in agent or an outside bot, written as on the command line:
    /// `greedy`, `deep=expectimax:depth=4`, `exec:python3 bot.py`.
    pub fn agent(mut self, agent: &str) -> Self {
        self.entries.push(Entry::Written(agent.into()));
        self
    }

    /// Enters an agent of your own. Each thread calls `make` once.
    pub fn custom<A: Agent + 'static>(
        mut self,
        label: &str,
        make: impl Fn() -> A + Send + Sync + 'static,
    ) -> Self {
        let entrant = Entrant::custom(label, "rust", AgentFactory::of_agent(move |_| make()));
        self.entries.push(Entry::Custom(Box::new(entrant)));
        self
    }

    /// Sets the rules, size, start board and seed.
    pub fn setup(self, setup: Setup) -> Self {
        Self { plan: Plan { setup, ..self.plan }, ..self }
    }

    /// Sets the number of games for each agent.
    pub fn games(self, games: u64) -> Self {
        Self { plan: Plan { games, ..self.plan }, ..self }
    }

    /// Sets the index of the first game.
    pub fn first_game(self, first_game: u64) -> Self {
        Self { plan: Plan { first_game, ..self.plan }, ..self }
    }

    /// Ends each game after this many moves. Boards over 25 cells need it.
    pub fn max_moves(self, moves: u64) -> Self {
        Self { plan: Plan { max_moves: Some(moves), ..self.plan }, ..self }
    }

    /// Measures each agent against perfect play, on boards of up to nine cells.
    pub fn regret(self) -> Self {
        Self { plan: Plan { regret: true, ..self.plan }, ..self }
    }

    /// Sets the number of threads, which changes no result.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Stores the run in a new folder, for `arena2048 report`, `verify` and `compare`.
    pub fn out(self, folder: impl Into<PathBuf>) -> Self {
        Self { out: Some(folder.into()), ..self }
    }

    /// Plays all the games.
    pub fn run(&self) -> Result<Summary> {
        let harness = Harness { out: self.out.clone(), ..Harness::new(self.threads)? };
        let entrant = |entry: &Entry| match entry {
            Entry::Written(text) => Entrant::parse(text, &self.plan.setup, &harness),
            Entry::Custom(entrant) => Ok(Entrant::clone(entrant)),
        };
        let entrants: Vec<Entrant> = self.entries.iter().map(entrant).collect::<Result<_>>()?;
        Ok(arena2048_runner::run(&self.plan, &entrants, &harness)?)
    }
}
