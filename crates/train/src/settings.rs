//! All that decides what a network learns.

use arena2048_core::text::{as_text, quoted};
use arena2048_core::{Error, Result, Seed, message, refuse, setting};
use arena2048_ntuple::Patterns;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString};

/// An afterstate takes errors for as long as λ to the power of its age is over this.
const MIN_DECAY: f32 = 0.1;
const MAX_AGE: usize = 32;

/// How large a step each weight takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display, EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase", parse_err_ty = Error, parse_err_fn = unknown_method)]
pub enum Method {
    /// The same rate for all.
    Td,
    /// Temporal coherence: the rate shrinks as a weight's errors cancel out.
    Tc,
}

fn unknown_method(name: &str) -> Error {
    Error::input(format!("there is no method {}; use td or tc", quoted(name)))
}

impl Method {
    fn default_rate(self) -> f32 {
        match self {
            Method::Td => 0.1,
            Method::Tc => 1.0,
        }
    }

    /// The sums that it keeps beside each weight.
    pub(crate) fn sums_per_weight(self) -> usize {
        match self {
            Method::Td => 0,
            Method::Tc => 2,
        }
    }
}

/// How a network is trained.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    /// The network's shape.
    #[serde(with = "as_text")]
    pub net: Patterns,
    /// How large a step each weight takes.
    pub method: Method,
    /// How much of an error reaches each earlier afterstate.
    pub lambda: f32,
    /// The step, shared among all the weights of a board.
    pub rate: f32,
    /// The value of every board before training.
    pub init: f32,
    /// How often an episode goes back to the middle of its last attempt and plays on from there.
    pub restarts: u32,
    /// The seed of the training streams.
    #[serde(with = "as_text")]
    pub seed: u64,
}

impl Settings {
    pub(crate) fn check(&self) -> Result<()> {
        let check = |name: &'static str, value: f32, allows_zero: bool, max: f32| {
            if !(0.0..=max).contains(&value) || (value == 0.0 && !allows_zero) {
                let least = if allows_zero { "from 0" } else { "above 0" };
                refuse!(message!(
                    "{} cannot be {}; use a number {} up to {}",
                    setting(name),
                    format!("{value:?}"),
                    least,
                    max
                ));
            }
            Ok(())
        };
        check("lambda", self.lambda, true, 1.0)?;
        check("rate", self.rate, false, 1.0)?;
        check("init", self.init, true, 1e7)?;
        check("restarts", self.restarts as f32, true, 100.0)
    }

    /// The share of an error that an afterstate of each age takes.
    pub(crate) fn decays(&self) -> Vec<f32> {
        let powers = std::iter::successors(Some(1.0), |power| Some(power * self.lambda));
        powers.take_while(|&power| power > MIN_DECAY).take(MAX_AGE).collect()
    }
}

/// [`Settings`] as a user gives them. Any may be left out.
#[derive(Clone, Debug, Default)]
#[allow(missing_docs)]
pub struct SettingsRequest {
    pub net: Option<Patterns>,
    pub method: Option<Method>,
    pub lambda: Option<f32>,
    pub rate: Option<f32>,
    pub init: Option<f32>,
    pub restarts: Option<u32>,
    pub seed: Option<Seed>,
}

impl SettingsRequest {
    /// The settings, with those of a checkpoint in place of the defaults.
    pub fn resolve(&self, recorded: Option<&Settings>) -> Result<Settings> {
        let method = self.method.or(recorded.map(|settings| settings.method)).unwrap_or(Method::Tc);
        let seed = Seed::resolve(self.seed, recorded.map(|settings| settings.seed));
        let rate = method.default_rate();
        let defaults =
            Settings { net: "4x6".parse()?, method, lambda: 0.5, rate, init: 0.0, restarts: 0, seed };
        let base = recorded.unwrap_or(&defaults);
        Ok(Settings {
            net: self.net.as_ref().unwrap_or(&base.net).clone(),
            method,
            lambda: self.lambda.unwrap_or(base.lambda),
            rate: self.rate.unwrap_or(base.rate),
            init: self.init.unwrap_or(base.init),
            restarts: self.restarts.unwrap_or(base.restarts),
            seed,
        })
    }
}
