//! The built-in network. A browser fetches it only when it is needed, so that the page starts quickly.

use std::sync::Arc;

use arena2048_champion::Model;
use arena2048_core::{Error, Result};
use arena2048_storage::hash_bytes;
use once_cell::race::OnceBox;

use crate::identity::Asset;
use crate::load::{AssetSource, IN_BROWSER, LoadContext};
use crate::shared::SharedTables;

/// In a browser, the key of its bytes in [`LoadContext::assets`].
pub const BUILT_IN_WEIGHTS: &str = "champion.weights";

/// Whether the agent with this text plays with it, unless its options name another network.
pub fn uses_built_in_weights(agent: &str) -> bool {
    matches!(agent.split(':').next(), Some("champion" | "endgame" | "ntuple"))
}

/// The one copy of it, and what a stored run records of that.
pub(crate) fn built_in_model(context: &LoadContext) -> Result<(Arc<Model>, Asset)> {
    static MODEL: SharedTables<(), Model> = SharedTables::new();
    static HASH: OnceBox<String> = OnceBox::new();
    let bytes = match context.assets.get(BUILT_IN_WEIGHTS) {
        _ if !IN_BROWSER => arena2048_champion::BUILT_IN,
        Some(AssetSource::Bytes(bytes)) => bytes,
        _ => return Err(Error::failed(format!("{BUILT_IN_WEIGHTS} has not been fetched"))),
    };
    let hash = HASH.get_or_init(|| hash_bytes(bytes).into()).clone();
    Ok((MODEL.get_or_load((), || Model::decode(bytes))?, Asset { role: "weights".into(), hash }))
}
