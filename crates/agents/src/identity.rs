use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// All that decides an agent's games, as a stored run records it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Identity {
    /// The name of its definition.
    pub name: String,
    /// Its options, with the defaults filled in.
    pub options: BTreeMap<String, String>,
    /// Goes up whenever its games change.
    pub revision: u32,
    /// The chance of the rare tile that it was trained or tuned on, if its games have another.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub trained_on: Option<String>,
    /// The files that it plays from.
    #[serde(flatten, with = "as_hash_fields")]
    pub assets: Vec<Asset>,
    /// For an outside bot: the BLAKE3 hash of each program or script that its command names, by its path.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub programs: BTreeMap<String, String>,
    /// Whether its games can be played again from the seed alone.
    pub repeatable: bool,
}

/// A file that an agent plays from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Asset {
    /// What the file holds, as a plural noun. The option that gives its path has the same name.
    pub role: String,
    /// Its BLAKE3 hash.
    pub hash: String,
}

impl Identity {
    /// The assets that the user gave, each with its path as typed. The others are built in.
    pub fn users_assets(&self) -> impl Iterator<Item = (&Asset, &str)> {
        self.assets.iter().filter_map(|asset| Some((asset, self.options.get(&asset.role)?.as_str())))
    }

    /// Whether it plays against the clock.
    pub fn has_time_budget(&self) -> bool {
        self.options.contains_key("time")
    }
}

/// A manifest writes each asset as a field `ROLE_hash`.
mod as_hash_fields {
    use std::collections::BTreeMap;

    use serde::{Deserialize, Deserializer, Serializer};
    use serde_json::Value;

    use super::Asset;

    const SUFFIX: &str = "_hash";

    pub fn serialize<S: Serializer>(assets: &[Asset], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(assets.iter().map(|asset| (format!("{}{SUFFIX}", asset.role), &asset.hash)))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Asset>, D::Error> {
        let asset = |(key, hash): (String, Value)| {
            Some(Asset { role: key.strip_suffix(SUFFIX)?.into(), hash: hash.as_str()?.into() })
        };
        Ok(BTreeMap::<String, Value>::deserialize(deserializer)?.into_iter().filter_map(asset).collect())
    }
}
