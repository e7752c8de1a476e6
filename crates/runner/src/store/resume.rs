//! Whether a stored run can go on, and what it goes on with.

use std::collections::BTreeMap;

use arena2048_agents::AssetSource;
use arena2048_core::text::{Message, quoted};
use arena2048_core::{Error, Result, message, refuse, setting};
use arena2048_stats::Stopwatch;
use arena2048_storage::shown;

use super::assets::AssetCopies;
use super::run::{StoredRun, stored_timings};
use crate::folder::{GAMES, PAIRS};
use crate::harness::Harness;
use crate::manifest::{AgentRecord, Manifest};

/// A stopwatch for each agent, going on from any timings in the harness's folder.
pub fn resumed_stopwatches(harness: &Harness, agents: usize) -> Vec<Stopwatch> {
    let mut stopwatches = vec![Stopwatch::default(); agents];
    if let Some(folder) = &harness.out {
        for (stopwatch, timing) in stopwatches.iter_mut().zip(stored_timings(folder, agents)) {
            stopwatch.add_earlier(timing);
        }
    }
    stopwatches
}

impl StoredRun {
    /// The label and the text of each agent.
    pub(crate) fn agents_to_resume(&self) -> Result<Vec<(String, String)>> {
        if let Some(AgentRecord { label, spec, .. }) =
            self.manifest.agents.iter().find(|agent| agent.is_custom())
        {
            let agent = format!("{} in {}", quoted(label), shown(&self.folder));
            refuse!("{agent} came from a {spec} program; resume from that, and pass the agents again");
        }
        Ok(self.manifest.agents.iter().map(|agent| (agent.label.clone(), agent.spec.clone())).collect())
    }

    /// The copies in the folder of the assets of the agents that will play on.
    pub(crate) fn assets_to_resume(&self) -> Result<BTreeMap<String, AssetSource>> {
        let copies = AssetCopies::find(&self.folder, &self.manifest)?;
        let playing = self.manifest.agents.iter().filter(|agent| !agent.spec.starts_with("stored:"));
        Ok(playing.flat_map(|agent| copies.sources(&agent.identity)).collect())
    }

    /// Refuses to go on with other settings.
    pub(crate) fn check_resumable(&self, wanted: &Manifest) -> Result<()> {
        let folder = shown(&self.folder);
        let mut stored = Manifest::clone(&self.manifest);
        if stored.command() != wanted.command() {
            refuse!("{folder} was made by `{}`; resume it with that", stored.command());
        }
        if let (Some(stored_config), Some(wanted_config)) = (&mut stored.comparison, wanted.comparison) {
            // A comparison's limit may change, and its number of games is only known at its end.
            stored_config.max_games = wanted_config.max_games;
            stored.plan.games = wanted.plan.games;
        }
        if let Some(difference) = wanted.difference(&stored) {
            let error = Error::input(format!("cannot resume {folder}: {difference} in its manifest"));
            return Err(error.advise(self.advice_on_resuming(wanted)));
        }
        for (then, now) in stored.agents.iter().zip(&wanted.agents) {
            if let Some(change) = then.changed_program(now) {
                return Err(self.other_player(&then.label, &change));
            }
        }
        Ok(())
    }

    /// The refusal to let a changed agent finish the games of its earlier self.
    pub(crate) fn other_player(&self, label: &str, change: &str) -> Error {
        Error::input(message!(
            "cannot resume {}: {} is not the player of its stored games, since {}; undo the change, or use a new {}",
            shown(&self.folder),
            quoted(label),
            change,
            setting("out")
        ))
    }

    fn advice_on_resuming(&self, wanted: &Manifest) -> Message {
        let same_agents =
            self.manifest.agents.iter().zip(&wanted.agents).filter(|(then, now)| then.spec == now.spec);
        let mut assets =
            same_agents.flat_map(|(then, now)| then.identity.assets.iter().zip(&now.identity.assets));
        let mut agents = self.manifest.agents.iter().zip(&wanted.agents);
        if agents.any(|(then, now)| then.spec == now.spec && then.identity.revision != now.identity.revision)
        {
            message!(
                "finish it with arena2048 {}, or use a new {}",
                quoted(&self.manifest.version),
                setting("out")
            )
        } else if let Some((changed, _)) = assets.find(|(then, now)| then != now) {
            message!("copy the {} that it played with into its folder", &changed.role)
        } else if wanted.comparison.is_some() {
            message!("use its settings, of which only {} may change", setting("max_games"))
        } else {
            message!(
                "use its settings, or for more games play {} into another {} and merge",
                setting("first_game"),
                setting("out")
            )
        }
    }

    /// Whether this is a comparison that has come to its verdict, or run out of games.
    pub(crate) fn is_finished_comparison(&self) -> bool {
        let has_games = self.folder.join(GAMES).metadata().is_ok_and(|games| games.len() > 0);
        self.manifest.comparison.is_some() && has_games && !self.folder.join(PAIRS).exists()
    }
}
