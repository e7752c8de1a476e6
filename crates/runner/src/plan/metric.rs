use arena2048_core::Error;
use arena2048_core::text::quoted;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString};

/// What agents are ranked, compared and tuned by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display, EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase", parse_err_ty = Error, parse_err_fn = unknown_metric)]
pub enum Metric {
    /// The score.
    Score,
    /// 1 for a game that reaches the goal, and else 0.
    Wins,
    /// 1 for a game that makes the tile to stop at, and else 0.
    Reached,
}

impl Metric {
    /// A game that stops at a tile scores more the later it makes it, so there the score is no measure.
    pub(crate) fn default_for(stop_at: Option<u64>) -> Self {
        if stop_at.is_some() { Metric::Reached } else { Metric::Score }
    }
}

fn unknown_metric(name: &str) -> Error {
    Error::input(format!("there is no metric {}; use score, wins or reached", quoted(name)))
}
