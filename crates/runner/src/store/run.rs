use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use arena2048_agents::SharedTables;
use arena2048_core::text::quoted;
use arena2048_core::{Error, Result, Rules, Setup, message, refuse, setting, switch};
use arena2048_formats::decode;
use arena2048_stats::Timing;
use arena2048_storage::{read_limited, shown, unreadable};
use serde_json::Value;

use super::games::{Block, Cursor, Games, Order};
use crate::folder::{
    GAMES, MANIFEST, PAIRS, STARTS, SUMMARY, check_is_text, damaged, holds_run, holds_tuning,
};
use crate::harness::Harness;
use crate::manifest::Manifest;
use crate::plan::Plan;
use crate::plan::starts::{StartBoards, Starts};
use crate::play::pool;
use crate::play::record::GameLine;
use crate::summary::Summary;
use crate::tally::{Tally, summarize};

const MAX_JSON_BYTES: u64 = 32 << 20;
/// About what the tallies of one block take.
const BYTES_PER_SCANNED_BLOCK: usize = 1 << 17;

/// A run in a folder. Reading never changes it.
#[derive(Clone, Debug)]
pub struct StoredRun {
    /// Its folder.
    pub folder: PathBuf,
    /// Its settings.
    pub manifest: Arc<Manifest>,
}

/// Where each agent's games start in a run's file, so that they can be read without those before them.
#[derive(Clone, Debug)]
pub struct RunIndex(Vec<Cursor>);

impl StoredRun {
    /// Reads the manifest.
    pub fn open(folder: &Path) -> Result<Self> {
        if holds_tuning(folder) {
            refuse!("{} holds a tuning, which only `tune` and `report` take", shown(folder));
        }
        if !holds_run(folder) {
            refuse!(message!(
                "{} holds no {}; name a folder that `run` made with {}",
                shown(folder),
                MANIFEST,
                setting("out")
            ));
        }
        let path = folder.join(MANIFEST);
        let mut manifest = Manifest::parse(&read_json(&path)?).map_err(|error| error.at(shown(&path)))?;
        let Plan { setup, starts, .. } = &mut manifest.plan;
        if let Some(starts) = starts {
            *starts = read_starts(&folder.join(STARTS), starts, setup)?;
        }
        Ok(Self { folder: folder.into(), manifest: manifest.into() })
    }

    /// The run in a folder, if there is a folder and it holds one.
    pub(crate) fn find(folder: Option<&Path>) -> Result<Option<Self>> {
        folder.filter(|folder| holds_run(folder)).map(Self::open).transpose()
    }

    /// All its games, ordered by agent and then by game. The run must be finished.
    pub fn games(&self) -> Result<Games> {
        self.games_from(Cursor::default())
    }

    /// The games that there are so far, each with the index of its agent.
    pub fn games_so_far(&self) -> Result<Games> {
        let (file, order) =
            if self.is_unfinished_comparison() { (PAIRS, Order::ByGame) } else { (GAMES, Order::ByAgent) };
        let mut games = Games::open(self.folder.join(file), self.manifest.clone(), order, Cursor::default())?;
        games.may_be_unfinished = true;
        Ok(games)
    }

    pub(crate) fn is_unfinished_comparison(&self) -> bool {
        self.manifest.comparison.is_some() && self.folder.join(PAIRS).exists()
    }

    fn games_from(&self, cursor: Cursor) -> Result<Games> {
        if self.is_unfinished_comparison() {
            let folder = shown(&self.folder);
            refuse!(message!(
                "the comparison in {} is not finished, and its games so far are in {}; finish it with `compare`, {} and {}",
                &folder,
                PAIRS,
                switch("resume"),
                setting("out").to(&folder)
            ));
        }
        Games::open(self.folder.join(GAMES), self.manifest.clone(), Order::ByAgent, cursor)
    }

    /// Its games, from the first of one agent's.
    pub(super) fn games_starting_with(&self, agent: usize, index: &RunIndex) -> Result<Games> {
        self.games_from(index.0[agent])
    }

    /// One agent's games. Without an index, the games of the agents before it are read too.
    pub fn games_of(
        &self,
        agent: usize,
        index: Option<&RunIndex>,
    ) -> Result<impl Iterator<Item = Result<GameLine>> + Send + use<>> {
        let games = self.games_from(index.map_or(Cursor::default(), |index| index.0[agent]))?;
        let own = games.filter_map(move |game| match game {
            Ok((player, line)) => (player == agent).then_some(Ok(line)),
            Err(error) => Some(Err(error)),
        });
        Ok(own.take(usize::try_from(self.manifest.plan.games).unwrap_or(usize::MAX)))
    }

    /// A finished comparison's games, both sides' together.
    pub(crate) fn pairs(&self) -> Result<impl Iterator<Item = Result<[GameLine; 2]>> + use<>> {
        Ok(self.games_of(0, None)?.zip(self.games_of(1, None)?).map(|(a, b)| Ok([a?, b?])))
    }

    /// The index of the agent with this label. A run of one agent needs no label.
    pub fn agent(&self, label: Option<&str>) -> Result<usize> {
        let agents = &self.manifest.agents;
        let (found, problem) = match label {
            Some(label) => (
                agents.iter().position(|agent| agent.label == label),
                format!("has no agent {}", quoted(label)),
            ),
            None => ((agents.len() == 1).then_some(0), "has several agents".into()),
        };
        found.ok_or_else(|| {
            let labels: Vec<_> = agents.iter().map(|agent| quoted(&agent.label)).collect();
            Error::input(format!("{} {problem}; name one of {}", shown(&self.folder), labels.join(", ")))
        })
    }

    /// Reads all its games, to count them by agent and to index them.
    pub fn scan(&self, harness: &Harness) -> Result<(Vec<Tally>, RunIndex)> {
        self.scan_games(self.games()?, harness)
    }

    /// As [`scan`](Self::scan), for a run that may be unfinished. The index serves only if it is finished.
    pub fn scan_so_far(&self, harness: &Harness) -> Result<(Vec<Tally>, RunIndex)> {
        self.scan_games(self.games_so_far()?, harness)
    }

    fn scan_games(&self, games: Games, harness: &Harness) -> Result<(Vec<Tally>, RunIndex)> {
        let mut tallies = vec![Tally::default(); self.manifest.agents.len()];
        let mut starts = Vec::new();
        let blocks = Games::blocks(games, u64::MAX, u64::MAX);
        let make_worker = || |block: Result<Block>| (block.and_then(scan_block), BYTES_PER_SCANNED_BLOCK);
        pool::in_order(harness.threads, &harness.context.stop.child(), blocks, make_worker, |by_agent| {
            for (agent, (start, tally)) in by_agent? {
                if agent == starts.len() {
                    starts.push(start);
                }
                tallies[agent].merge(&tally);
            }
            Ok(ControlFlow::Continue(()))
        })?;
        Ok((tallies, RunIndex(starts)))
    }

    /// Its summary, recomputed from its games, as far as it got.
    pub fn summary(&self, harness: &Harness) -> Result<Summary> {
        Ok(self.summary_of(&self.scan_so_far(harness)?.0))
    }

    /// The summary of these tallies, with the timings that were stored.
    pub fn summary_of(&self, tallies: &[Tally]) -> Summary {
        summarize(&self.manifest, tallies, stored_timings(&self.folder, tallies.len()))
    }
}

/// For each agent in a block: where its games there start, and their tally.
fn scan_block(block: Block) -> Result<BTreeMap<usize, (Cursor, Tally)>> {
    let mut games = block.games();
    let mut by_agent = BTreeMap::new();
    loop {
        let cursor = games.cursor();
        let Some((agent, line)) = games.next().transpose()? else { return Ok(by_agent) };
        let (_, tally) = by_agent.entry(agent).or_insert_with(|| (cursor, Tally::default()));
        tally.add(line.outcome());
    }
}

/// Reads the start boards that a manifest promises. The parts of a merge share one copy.
pub fn read_starts(path: &Path, recorded: &Starts, setup: &Setup) -> Result<Starts> {
    static BOARDS: SharedTables<(String, Rules), StartBoards> = SharedTables::new();
    let boards = BOARDS.get_or_load((recorded.hash().into(), setup.rules()), || {
        let file = File::open(path).map_err(|error| unreadable(path, error))?;
        StartBoards::read(file, setup.rules()).map_err(|error| error.at(shown(path)))
    })?;
    let starts = Starts::of(boards);
    if starts != *recorded || starts.boards().size() != setup.size() {
        return Err(damaged("these are not the boards that the run started from").at(shown(path)));
    }
    Ok(starts)
}

/// The timings in a folder's summary. They cannot be recomputed, so any that are lost are zero.
pub fn stored_timings(folder: &Path, agents: usize) -> Vec<Timing> {
    let json = read_json(&folder.join(SUMMARY)).unwrap_or_default();
    let summary: Value = serde_json::from_slice(&json).unwrap_or_default();
    let timing = |agent: usize| serde_json::from_value(summary["agents"][agent]["timing"].clone());
    (0..agents).map(|agent| timing(agent).unwrap_or_default()).collect()
}

/// A JSON file as UTF-8.
pub fn read_json(path: &Path) -> Result<Vec<u8>> {
    let bytes = read_limited(path, MAX_JSON_BYTES, check_is_text)?;
    let mut json = Vec::new();
    decode(&bytes[..]).read_to_end(&mut json).map_err(|error| unreadable(path, error))?;
    Ok(json)
}
