//! The networks that agents play from.

use std::sync::Arc;

use arena2048_core::Result;
use arena2048_core::text::printable;
use arena2048_ntuple::{MAX_FILE_BYTES, Model, check_start};
use arena2048_storage::hash_bytes;

use crate::built_in_files::NetworkFile;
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

/// The one copy of a built-in network, and what a stored run records of that.
pub(crate) fn built_in_model(file: &NetworkFile, context: &LoadContext) -> Result<(Arc<Model>, Asset)> {
    static MODELS: SharedTables<&str, Model> = SharedTables::new();
    let bytes = file.read(context)?;
    let model = MODELS.get_or_load(file.name, || Model::decode(bytes, &context.work.stop))?;
    Ok((model, Asset { role: WEIGHTS.key.into(), hash: hash_bytes(bytes) }))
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
