use arena2048_core::Result;
use serde::Serialize;

use crate::factory::AgentFactory;
use crate::load::LoadContext;
use crate::options::{AnyOption, Options};

/// A named agent, before its options are given. It serializes as an entry of `arena2048 agents`.
#[derive(Clone, Copy, Serialize)]
pub struct AgentDef {
    /// What users type.
    pub name: &'static str,
    /// One line on how it plays.
    pub about: &'static str,
    /// Starts at 1, and goes up whenever its games change.
    pub revision: u32,
    /// Its options.
    pub options: &'static [&'static dyn AnyOption],
    /// Checks that it can play this game, and loads what its threads will share.
    #[serde(skip)]
    pub build: fn(&mut Options, &LoadContext) -> Result<AgentFactory>,
}

impl AgentDef {
    /// Loads the agent with options written `KEY=VALUE,...`.
    pub fn load(&self, options: &str, context: &LoadContext) -> Result<AgentFactory> {
        let parts = options.split(',').filter(|part| !part.trim().is_empty());
        self.load_with(parts.map(|part| part.split_once('=').unwrap_or((part, ""))), context)
    }

    /// Loads the agent with these keys and values.
    pub(crate) fn load_with<'a>(
        &self,
        options: impl Iterator<Item = (&'a str, &'a str)>,
        context: &LoadContext,
    ) -> Result<AgentFactory> {
        let mut options = Options::new(self.options, options).map_err(|error| error.at(self.name))?;
        let mut factory = (self.build)(&mut options, context).map_err(|error| error.at(self.name))?;
        let identity = &mut factory.identity;
        identity.name = self.name.into();
        identity.options = options.resolved();
        // `build` sets an earlier revision where the later ones have not changed these games.
        if identity.revision == 0 {
            identity.revision = self.revision;
        }
        identity.repeatable &= !identity.has_time_budget();
        Ok(factory)
    }
}
