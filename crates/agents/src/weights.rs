//! The built-in networks. A browser fetches one only when it is needed, so that the page starts quickly.

use arena2048_core::{Error, Result};

use crate::load::{AssetSource, IN_BROWSER, LoadContext};

/// Made by the commands in `results/training.md`.
static NTUPLE: &[u8] = include_bytes!("built_in/ntuple.weights");

/// A weight file that comes with the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BuiltInWeights {
    /// That of `champion`.
    Champion,
    /// That of `ntuple`.
    Ntuple,
}

impl BuiltInWeights {
    /// The file that an agent plays with, unless its options name another.
    pub fn of_agent(text: &str) -> Option<Self> {
        match text.split(':').next()? {
            "champion" => Some(Self::Champion),
            "ntuple" => Some(Self::Ntuple),
            _ => None,
        }
    }

    /// In a browser, the key of its bytes in [`LoadContext::assets`].
    pub fn file_name(self) -> &'static str {
        match self {
            Self::Champion => "champion.weights",
            Self::Ntuple => "ntuple.weights",
        }
    }

    pub(crate) fn read(self, context: &LoadContext) -> Result<&[u8]> {
        if !IN_BROWSER {
            return Ok(match self {
                Self::Champion => arena2048_champion::BUILT_IN,
                Self::Ntuple => NTUPLE,
            });
        }
        match context.assets.get(self.file_name()) {
            Some(AssetSource::Bytes(bytes)) => Ok(bytes),
            _ => Err(Error::failed(format!("{} has not been fetched", self.file_name()))),
        }
    }
}
