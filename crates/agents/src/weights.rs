//! The networks that agents play from.

use std::sync::Arc;

use arena2048_core::Result;
use arena2048_core::text::printable;
use arena2048_ntuple::{MAX_FILE_BYTES, Model, check_start};
use arena2048_storage::hash_bytes;
use once_cell::race::OnceBox;

use crate::built_in_files::built_in_network;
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

/// The one copy of the built-in network, and what a stored run records of that.
pub(crate) fn built_in_model(context: &LoadContext) -> Result<(Arc<Model>, Asset)> {
    static MODEL: SharedTables<(), Model> = SharedTables::new();
    static HASH: OnceBox<String> = OnceBox::new();
    let bytes = built_in_network(context)?;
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
