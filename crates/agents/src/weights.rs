//! The networks that agents play from.

use std::sync::Arc;

use arena2048_core::text::printable;
use arena2048_core::{Result, Rules, Size};
use arena2048_ntuple::{MAX_FILE_BYTES, Model, Network, check_start, decode};
use arena2048_storage::hash_bytes;

use crate::built_in_files::NetworkFile;
use crate::factory::AgentFactory;
use crate::identity::Asset;
use crate::load::LoadContext;
use crate::options::{FilePath, OptionDef, Optional};
use crate::shared::SharedTables;

pub(crate) const WEIGHTS: OptionDef<Optional<FilePath>> = OptionDef {
    key: "weights",
    about: "a file from `train` or TDL2048+; else the built-in network",
    values: Optional(FilePath),
    default: None,
};

/// What a weight file was read as, and what a stored run records of that file.
pub(crate) struct Weights<T> {
    /// Agents with the same weights share one copy.
    pub shared: Arc<T>,
    hash: String,
    trained_on: Option<String>,
}

impl<T> Weights<T> {
    fn new(shared: Arc<T>, hash: String, network: fn(&T) -> &Network, context: &LoadContext) -> Self {
        let chances = network(&shared).layout().variant.chances;
        Self { shared, hash, trained_on: (chances != context.chances).then(|| chances.to_string()) }
    }

    /// The same agent, known to play from these weights.
    pub fn recorded_in(self, mut factory: AgentFactory) -> AgentFactory {
        factory.identity.assets.push(Asset { role: WEIGHTS.key.into(), hash: self.hash });
        factory.identity.trained_on = self.trained_on;
        factory
    }
}

/// A built-in network, which is turned on its side for a board that is.
pub(crate) fn built_in_model(file: &NetworkFile, context: &LoadContext) -> Result<Weights<Model>> {
    static MODELS: SharedTables<(&str, Size), Model> = SharedTables::new();
    let bytes = file.read(context)?;
    let model = MODELS.get_or_load((file.name, context.size), || {
        let network = decode(bytes)?;
        let is_turned = network.layout().variant.size != context.size;
        Model::of_file(if is_turned { network.transposed() } else { network }, bytes, &context.work.stop)
    })?;
    Ok(Weights::new(model, hash_bytes(bytes), |model| &model.network, context))
}

/// A file's hash, and the game that it was found to suit.
type Key = (String, Rules, Size);

/// The network in a user's file.
pub(crate) fn users_network(path: &str, context: &LoadContext) -> Result<Weights<Network>> {
    static NETWORKS: SharedTables<Key, Network> = SharedTables::new();
    users_weights(path, context, &NETWORKS, |network, _| Ok(network), |network| network)
}

/// The same with its calibration.
pub(crate) fn users_model(path: &str, context: &LoadContext) -> Result<Weights<Model>> {
    static MODELS: SharedTables<Key, Model> = SharedTables::new();
    let finish = |network, bytes: &[u8]| Model::of_file(network, bytes, &context.work.stop);
    users_weights(path, context, &MODELS, finish, |model| &model.network)
}

fn users_weights<T>(
    path: &str,
    context: &LoadContext,
    tables: &SharedTables<Key, T>,
    finish: impl FnOnce(Network, &[u8]) -> Result<T>,
    network: fn(&T) -> &Network,
) -> Result<Weights<T>> {
    let bytes = context.read_asset(path, MAX_FILE_BYTES, check_start)?;
    let hash = hash_bytes(&bytes);
    let shared = tables.get_or_load((hash.clone(), context.rules, context.size), || {
        let network = decode(&bytes)?;
        network.check_plays(context.variant())?;
        finish(network, &bytes)
    });
    Ok(Weights::new(shared.map_err(|error| error.at(printable(path)))?, hash, network, context))
}
