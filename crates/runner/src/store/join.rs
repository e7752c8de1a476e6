//! Which games of which runs make up a merged run.

use std::collections::HashMap;
use std::ops::Range;

use arena2048_core::text::quoted;
use arena2048_core::{Result, message, refuse, setting, switch};
use arena2048_storage::shown;

use super::run::StoredRun;
use crate::manifest::{AgentRecord, FORMAT, Manifest};
use crate::plan::Plan;

/// One agent's games in one of the runs.
#[derive(Clone, Copy)]
pub struct Piece {
    /// The index of the run.
    pub part: usize,
    /// The index of the agent in that run.
    pub agent: usize,
}

/// A merged run.
pub struct Joined {
    pub manifest: Manifest,
    /// For each of its agents, the pieces in the order of their games.
    pub pieces: Vec<Vec<Piece>>,
}

/// Joins runs, if each agent then has the same games, each once. With `replace`, an agent takes the
/// place of any that has its label and some of its games in an earlier run.
pub fn join(parts: &[StoredRun], replace: bool) -> Result<Joined> {
    let Some(first) = parts.iter().min_by_key(|part| part.manifest.plan.first_game) else {
        refuse!("there is nothing to merge; name the folders")
    };
    // The limits on bots matter only where a bot plays.
    let model = parts.iter().find(|part| part.manifest.has_bot()).unwrap_or(first);
    parts.iter().try_for_each(|part| check_same_settings(model, part))?;

    let mut pieces = by_label(parts, replace);
    let mut ranges = Vec::new();
    for own in &mut pieces {
        own.sort_by_key(|piece| games_in(parts, piece).start);
        own.windows(2).try_for_each(|pair| check_follows(parts, pair[0], pair[1]))?;
        ranges.push(games_in(parts, &own[0]).start..games_in(parts, &own[own.len() - 1]).end);
    }
    let joined_record = |own: &Vec<Piece>| AgentRecord {
        tables: own.iter().flat_map(|piece| record_of(parts, piece).tables.clone()).collect(),
        ..record_of(parts, &own[0]).clone()
    };
    let agents: Vec<AgentRecord> = pieces.iter().map(joined_record).collect();
    if let Some(other) = ranges.iter().position(|games| *games != ranges[0]) {
        let [a, b] = [0, other].map(|agent| {
            let folder = shown(&parts[pieces[agent][0].part].folder);
            format!(
                "{} in {folder} has games {} to {}",
                quoted(&agents[agent].label),
                ranges[agent].start,
                ranges[agent].end - 1
            )
        });
        refuse!("{a}, and {b}; every agent needs the same games");
    }

    let plan = Plan {
        first_game: ranges[0].start,
        games: ranges[0].end - ranges[0].start,
        keep_going: parts.iter().any(|part| part.manifest.plan.keep_going),
        metric: parts.iter().find_map(|part| part.manifest.plan.metric),
        ..model.manifest.plan.clone()
    };
    let version = first.manifest.version.clone();
    let manifest = Manifest {
        format: FORMAT,
        version,
        plan,
        agents,
        comparison: None,
        ..Manifest::clone(&model.manifest)
    };
    manifest.check()?;
    Ok(Joined { manifest, pieces })
}

fn games_in(parts: &[StoredRun], piece: &Piece) -> Range<u64> {
    parts[piece.part].manifest.plan.indexes()
}

fn record_of<'a>(parts: &'a [StoredRun], piece: &Piece) -> &'a AgentRecord {
    &parts[piece.part].manifest.agents[piece.agent]
}

/// Each label's pieces. The labels are in the order in which they first come.
fn by_label(parts: &[StoredRun], replace: bool) -> Vec<Vec<Piece>> {
    let mut places = HashMap::new();
    let mut pieces: Vec<Vec<Piece>> = Vec::new();
    for (part, run) in parts.iter().enumerate() {
        let games = run.manifest.plan.indexes();
        for (agent, record) in run.manifest.agents.iter().enumerate() {
            let place = *places.entry(&record.label).or_insert(pieces.len());
            if place == pieces.len() {
                pieces.push(Vec::new());
            }
            if replace {
                let is_apart = |earlier: Range<u64>| earlier.end <= games.start || games.end <= earlier.start;
                pieces[place].retain(|earlier| is_apart(games_in(parts, earlier)));
            }
            pieces[place].push(Piece { part, agent });
        }
    }
    pieces
}

fn check_same_settings(model: &StoredRun, part: &StoredRun) -> Result<()> {
    let settings = |run: &StoredRun| {
        let plan =
            Plan { first_game: 0, games: 1, metric: None, keep_going: false, ..run.manifest.plan.clone() };
        // The same agents on both sides leave only the settings to differ.
        Manifest {
            plan,
            agents: part.manifest.agents.clone(),
            comparison: None,
            ..Manifest::clone(&run.manifest)
        }
    };
    match settings(model).difference(&settings(part)) {
        None => Ok(()),
        Some(difference) => refuse!(
            "{} and {} do not match: {difference}; only the agents and the range of games may differ",
            shown(&model.folder),
            shown(&part.folder)
        ),
    }
}

/// Refuses two pieces of one label unless the second goes on where the first ends.
fn check_follows(parts: &[StoredRun], before: Piece, after: Piece) -> Result<()> {
    let names = format!("{} and {}", shown(&parts[before.part].folder), shown(&parts[after.part].folder));
    let label = quoted(&record_of(parts, &before).label);
    let earlier = games_in(parts, &before);
    let later = games_in(parts, &after);
    if later.start < earlier.end {
        let games = format!("games {} to {} of {label}", later.start, earlier.end.min(later.end) - 1);
        refuse!(message!(
            "{} overlap in {}; leave one out, or take the later with {}",
            names,
            games,
            switch("replace")
        ));
    }
    if let Some(difference) = record_of(parts, &before).difference(record_of(parts, &after)) {
        refuse!("{names} do not match in {label}: {difference}");
    }
    if later.start > earlier.end {
        refuse!(message!(
            "{} leave a gap of games {} to {} for {}; play {} {}",
            names,
            earlier.end,
            later.start - 1,
            label,
            setting("first_game").to(earlier.end),
            setting("games").to(later.start - earlier.end)
        ));
    }
    Ok(())
}
