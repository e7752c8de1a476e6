//! The networks that agents play from. A browser fetches the built-in one only when it is needed, so that the page starts quickly.

use std::sync::Arc;

use arena2048_core::text::printable;
use arena2048_core::{Error, Result};
use arena2048_ntuple::{BUILT_IN, MAX_FILE_BYTES, Model, check_start};
use arena2048_storage::hash_bytes;
use once_cell::race::OnceBox;

use crate::identity::Asset;
use crate::load::{AssetSource, IN_BROWSER, LoadContext};
use crate::options::{FilePath, OptionDef, Optional};
use crate::shared::SharedTables;

/// In a browser, the key of its bytes in [`LoadContext::assets`].
pub const BUILT_IN_WEIGHTS: &str = "champion.weights";

pub(crate) const WEIGHTS: OptionDef<Optional<FilePath>> = OptionDef {
    key: "weights",
    about: "a file from `train` or TDL2048+; else the built-in network",
    values: Optional(FilePath),
    default: None,
};

/// Whether the agent with this text plays with it, unless its options name another network.
pub fn uses_built_in_weights(agent: &str) -> bool {
    matches!(agent.split(':').next(), Some("champion" | "endgame" | "ntuple"))
}

/// The one copy of the built-in network, and what a stored run records of that.
pub(crate) fn built_in_model(context: &LoadContext) -> Result<(Arc<Model>, Asset)> {
    static MODEL: SharedTables<(), Model> = SharedTables::new();
    static HASH: OnceBox<String> = OnceBox::new();
    let bytes = match context.assets.get(BUILT_IN_WEIGHTS) {
        _ if !IN_BROWSER => BUILT_IN,
        Some(AssetSource::Bytes(bytes)) => bytes,
        _ => return Err(Error::failed(format!("{BUILT_IN_WEIGHTS} has not been fetched"))),
    };
    let hash = HASH.get_or_init(|| hash_bytes(bytes).into()).clone();
    Ok((
        MODEL.get_or_load((), || Model::decode(bytes, &context.work.stop))?,
        Asset { role: WEIGHTS.key.into(), hash },
    ))
}

/// What `decode` makes of a user's weight file, and what a stored run records of that. Agents with the same
/// weights share one copy.
pub(crate) fn users_weights<T>(
    path: &str,
    context: &LoadContext,
    shared: &SharedTables<String, T>,
    decode: impl FnOnce(&[u8]) -> Result<T>,
) -> Result<(Arc<T>, Asset)> {
    let bytes = context.read_asset(path, MAX_FILE_BYTES, check_start)?;
    let hash = hash_bytes(&bytes);
    let decoded =
        shared.get_or_load(hash.clone(), || decode(&bytes)).map_err(|error| error.at(printable(path)))?;
    Ok((decoded, Asset { role: WEIGHTS.key.into(), hash }))
}
