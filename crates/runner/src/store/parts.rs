//! Games that were played out of turn, as on a cluster. Each range of them waits in a file of its own
//! until `games.jsonl` has come that far.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use arena2048_core::Result;
use arena2048_storage::{shown, unreadable};

use super::games::{Cursor, Games, Order};
use crate::folder::{PART_PREFIX, damaged};
use crate::manifest::Manifest;
use crate::plan::Plan;
use crate::play::record::GameLine;

/// A range of one agent's games. Parts sort as their games do in a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Part {
    /// The index of the agent.
    pub agent: usize,
    /// The index of the first game.
    pub first: u64,
    /// The number of games.
    pub games: u64,
}

impl Part {
    pub(crate) fn of(agent: usize, indexes: Range<u64>) -> Self {
        Self { agent, first: indexes.start, games: indexes.end.saturating_sub(indexes.start) }
    }

    pub(crate) fn end(self) -> u64 {
        self.first.saturating_add(self.games)
    }

    pub(crate) fn path(self, folder: &Path) -> PathBuf {
        folder.join(format!("{PART_PREFIX}{}-{}-{}.jsonl", self.agent, self.first, self.games))
    }

    fn of_file(name: &str) -> Option<Self> {
        let numbers: Vec<_> = name.strip_prefix(PART_PREFIX)?.strip_suffix(".jsonl")?.split('-').collect();
        let [agent, first, games] = numbers[..] else { return None };
        Some(Self { agent: agent.parse().ok()?, first: first.parse().ok()?, games: games.parse().ok()? })
    }

    /// The parts in a run's folder.
    pub(crate) fn all_in(folder: &Path, manifest: &Manifest) -> Result<Vec<Self>> {
        let entries = fs::read_dir(folder).map_err(|error| unreadable(folder, error))?;
        let parts: Vec<Self> =
            entries.flatten().filter_map(|entry| Self::of_file(entry.file_name().to_str()?)).collect();
        let indexes = manifest.plan.indexes();
        let is_foreign = |part: &&Self| {
            part.agent >= manifest.agents.len() || !indexes.contains(&part.first) || part.end() > indexes.end
        };
        match parts.iter().find(is_foreign) {
            Some(part) => Err(damaged("the run has no such games").at(shown(&part.path(folder)))),
            None => Ok(parts),
        }
    }

    /// Its games, checked as those of a whole run are.
    pub(crate) fn read(self, folder: &Path, run: &Manifest) -> Result<Vec<GameLine>> {
        let plan = Plan { first_game: self.first, games: self.games, ..run.plan.clone() };
        let manifest = Manifest { plan, agents: vec![run.agents[self.agent].clone()], ..run.clone() };
        let mut games = Games::open(self.path(folder), manifest.into(), Order::ByAgent, Cursor::default())?;
        games.may_be_unfinished = true;
        let lines = games.map(|game| Ok(game?.1)).collect::<Result<Vec<_>>>();
        lines.map_err(|error| error.advise("or delete the file, and its games are played again"))
    }
}
