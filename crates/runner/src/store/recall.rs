//! Loads a stored run's agents again.

use arena2048_agents::{AgentFactory, LoadContext, catalog};
use arena2048_core::text::quoted;
use arena2048_core::{Error, Result, refuse};
use arena2048_storage::{expand_home, shown};

use super::assets::{AssetCopies, place_for_copy};
use super::run::StoredRun;
use crate::harness::Harness;
use crate::manifest::AgentRecord;

impl StoredRun {
    /// The built-in agent with this index, if this release and this machine still have it as it was.
    pub(crate) fn recall(&self, agent: usize, harness: &Harness) -> Result<AgentFactory> {
        self.recall_with(
            &self.manifest.agents[agent],
            &AssetCopies::find(&self.folder, &self.manifest)?,
            harness,
        )
    }

    /// As [`recall`](Self::recall), for a caller that loads many agents.
    pub(super) fn recall_with(
        &self,
        agent: &AgentRecord,
        copies: &AssetCopies,
        harness: &Harness,
    ) -> Result<AgentFactory> {
        let factory = self.load_unchanged(agent, copies, harness);
        factory.map_err(|error| error.at(format!("cannot play {} again", quoted(&agent.label))))
    }

    fn load_unchanged(
        &self,
        agent: &AgentRecord,
        copies: &AssetCopies,
        harness: &Harness,
    ) -> Result<AgentFactory> {
        let recorded = &agent.identity;
        for (asset, path) in recorded.users_assets() {
            if copies.of(asset).is_none() && !expand_home(path).is_file() {
                let copy = shown(&place_for_copy(&self.folder, asset, path.as_ref()));
                refuse!("its {} are not at {}; copy them to {copy}", asset.role, quoted(path));
            }
        }
        let setup = &self.manifest.plan.setup;
        let context = LoadContext { assets: copies.sources(recorded), ..harness.load_context(setup) };
        let factory = catalog::load_recorded(recorded, &context)?;

        let now = &factory.identity;
        if recorded.revision != now.revision {
            let cause = format!("it was revision {} and is now {}", recorded.revision, now.revision);
            return Err(
                Error::input(cause).advise(format!("use arena2048 {}", quoted(&self.manifest.version)))
            );
        }
        if let Some(asset) = now.assets.iter().find(|asset| !recorded.assets.contains(asset)) {
            refuse!(
                "its {} have changed; copy the file that it played with into {}",
                asset.role,
                shown(&self.folder)
            );
        }
        Ok(factory)
    }
}
