//! The copies of agents' assets that users keep in a run's folder.
//!
//! A copy is found by its hash, under any name. So two agents whose files have the same name can share a folder.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use arena2048_agents::{Asset, AssetSource, Identity};
use arena2048_core::Result;
use arena2048_storage::{hash_file, is_partial, unreadable, write_atomically};

use crate::folder::is_own_file;
use crate::manifest::Manifest;

/// The files in a folder that may be assets, by their hashes.
pub struct AssetCopies(BTreeMap<String, PathBuf>);

impl AssetCopies {
    /// Hashes the folder's files, unless no agent has an asset to look for.
    pub fn find(folder: &Path, manifest: &Manifest) -> Result<Self> {
        let mut copies = BTreeMap::new();
        if manifest.agents.iter().any(|agent| agent.identity.users_assets().next().is_some()) {
            for entry in fs::read_dir(folder).map_err(|error| unreadable(folder, error))?.flatten() {
                let name = entry.file_name();
                if entry.path().is_file() && !is_own_file(&name.to_string_lossy()) && !is_partial(&name) {
                    // A file that cannot be read is as good as absent.
                    copies.extend(hash_file(&entry.path()).ok().map(|hash| (hash, entry.path())));
                }
            }
        }
        Ok(Self(copies))
    }

    pub fn of(&self, asset: &Asset) -> Option<&Path> {
        self.0.get(&asset.hash).map(PathBuf::as_path)
    }

    /// The copies that there are of one agent's assets, by the paths that were typed for those.
    pub fn sources(&self, identity: &Identity) -> BTreeMap<String, AssetSource> {
        let source =
            |(asset, path): (&Asset, &str)| Some((path.into(), AssetSource::File(self.of(asset)?.into())));
        identity.users_assets().filter_map(source).collect()
    }

    /// Copies an asset into the folder.
    pub fn add(&mut self, folder: &Path, asset: &Asset, from: &Path) -> Result<()> {
        let to = place_for_copy(folder, asset, from);
        let mut original = File::open(from).map_err(|error| unreadable(from, error))?;
        write_atomically(&to, |output| io::copy(&mut original, output).map(drop))?;
        self.0.insert(asset.hash.clone(), to);
        Ok(())
    }
}

/// A free place for a copy: under the original's name, or if that is taken, with the start of its hash before it.
pub fn place_for_copy(folder: &Path, asset: &Asset, original: &Path) -> PathBuf {
    let name = original.file_name().unwrap_or_default().to_string_lossy();
    if folder.join(&*name).exists() || is_own_file(&name) {
        // The hash comes from a manifest, so only its digits go into a name.
        let start: String = asset.hash.chars().filter(char::is_ascii_hexdigit).take(8).collect();
        folder.join(format!("{start}-{name}"))
    } else {
        folder.join(&*name)
    }
}
