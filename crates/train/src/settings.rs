//! All that decides what a network learns.

use arena2048_core::text::{AsText, quoted};
use arena2048_core::{Error, Result, Rules, Variant, message, refuse, setting};
use arena2048_ntuple::{Patterns, Reward, Stages, is_default};
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString};

use crate::style::Style;

/// An afterstate takes errors for as long as λ to the power of its age is over this.
const MIN_DECAY: f32 = 0.1;
const MAX_AGE: usize = 32;
/// The share of the budget that is spent at the full rate.
const ANNEAL_FROM: f32 = 0.1;
/// Several times the longest game, and low enough that a weight keeps within 32 bits.
const MAX_HORIZON: f32 = 100_000.0;

/// Where episodes start, and how long they last.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Display, EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase", parse_err_ty = Error, parse_err_fn = unknown_recipe)]
pub enum Recipe {
    /// Whole games.
    #[default]
    Classic,
    /// Short episodes from the learner's own boards of every stage.
    Curriculum,
}

fn unknown_recipe(name: &str) -> Error {
    Error::input(format!("there is no recipe {}; use classic or curriculum", quoted(name)))
}

/// How large a step each weight takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display, EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase", parse_err_ty = Error, parse_err_fn = unknown_method)]
pub enum Method {
    /// The same rate for all.
    Td,
    /// Temporal coherence: the rate shrinks as a weight's errors cancel out.
    Tc,
    /// Normalized temporal coherence: the weights that have settled leave their share of a step to the others.
    Ntc,
}

fn unknown_method(name: &str) -> Error {
    Error::input(format!("there is no method {}; use td, tc or ntc", quoted(name)))
}

impl Method {
    pub(crate) fn default_rate(self) -> f32 {
        match self {
            Method::Td => 0.1,
            Method::Tc | Method::Ntc => 1.0,
        }
    }

    /// The sums that it keeps beside each weight.
    pub(crate) fn sums_per_weight(self) -> usize {
        match self {
            Method::Td => 0,
            Method::Tc | Method::Ntc => 2,
        }
    }
}

/// How a network is trained.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    /// The game.
    #[serde(flatten)]
    pub variant: Variant,
    /// The network's shape.
    #[serde(with = "AsText")]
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
    #[serde(with = "AsText")]
    pub seed: u64,
    /// Where episodes start, and how long they last.
    #[serde(default, skip_serializing_if = "is_default")]
    pub recipe: Recipe,
    /// The stages that have weights of their own.
    #[serde(default, with = "AsText", skip_serializing_if = "is_default")]
    pub stages: Stages,
    /// What the network learns to expect.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reward: Reward,
    /// For survival: the number of moves over which a reward shrinks to about a third.
    #[serde(default, skip_serializing_if = "is_default")]
    pub horizon: u32,
    /// For survival in a curriculum: the share of a stage's danger that is paid back to those who survive it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub hazard_bonus: f32,
    /// For survival in a curriculum: how the network keeps its large tiles.
    #[serde(default, skip_serializing_if = "is_default")]
    pub style: Style,
    /// The first moves, which lean to a corner, or to the style's block in a corner.
    #[serde(default, skip_serializing_if = "is_default")]
    pub corner_moves: u64,
    /// The share of the rate that is gone by the end of the budget.
    #[serde(default, skip_serializing_if = "is_default")]
    pub anneal: f32,
    /// The hash of the weights that it began with.
    #[serde(default, skip_serializing_if = "is_default")]
    pub from: Option<String>,
    /// The hash of the boards that episodes start from.
    #[serde(default, skip_serializing_if = "is_default")]
    pub starts: Option<String>,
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
        self.net.check_on(self.variant.size)?;
        check("lambda", self.lambda, true, 1.0)?;
        check("rate", self.rate, false, 1.0)?;
        check("init", self.init, true, 1e7)?;
        check("restarts", self.restarts as f32, true, 100.0)?;
        check("anneal", self.anneal, true, 1.0)?;
        check("hazard_bonus", self.hazard_bonus, true, 1.0)?;
        if self.reward == Reward::Survival {
            check("horizon", self.horizon as f32, false, MAX_HORIZON)?;
        }

        let is_curriculum = self.recipe == Recipe::Curriculum;
        let is_survival = self.reward == Reward::Survival;
        let classic = setting("recipe").to(Recipe::Classic);
        let curriculum = setting("recipe").to(Recipe::Curriculum);
        let survival = setting("reward").to(Reward::Survival);
        for (name, is_misplaced, needed) in [
            ("restarts", self.restarts > 0 && is_curriculum, &classic),
            ("hazard_bonus", self.hazard_bonus > 0.0 && !is_curriculum, &curriculum),
            ("hazard_bonus", self.hazard_bonus > 0.0 && !is_survival, &survival),
            ("style", self.style != Style::Free && !is_curriculum, &curriculum),
            ("style", self.style != Style::Free && !is_survival, &survival),
            ("horizon", self.horizon > 0 && !is_survival, &survival),
        ] {
            if is_misplaced {
                refuse!(message!("{} is only for {}; leave it out", setting(name), needed.clone()));
            }
        }
        let is_tripling = self.variant.rules != Rules::Doubling;
        for (given, is_misplaced) in [
            (curriculum, is_curriculum && is_tripling),
            (setting("stages").to(self.stages), !self.stages.is_single() && is_tripling),
            (setting("style").to(self.style), self.style != Style::Free && !self.variant.suits_bitboards()),
        ] {
            if is_misplaced {
                refuse!(message!("{} is not for {}; leave it out", given, self.variant.to_string()));
            }
        }
        Ok(())
    }

    /// How many games stand in for one on 4x4, where games are counted. On fewer cells they are far shorter.
    pub(crate) fn games_for_one(&self) -> u64 {
        1 << (16usize.saturating_sub(self.variant.size.cells()) * 2 / 3)
    }

    /// The rate once this share of the budget is spent. A high rate learns fast, but keeps the weights noisy.
    pub(crate) fn rate_at(&self, share_spent: f64) -> f32 {
        let annealed = ((share_spent as f32 - ANNEAL_FROM) / (1.0 - ANNEAL_FROM)).max(0.0);
        self.rate * (1.0 - self.anneal * annealed)
    }

    /// The share of an error that an afterstate of each age takes.
    pub(crate) fn decays(&self) -> Vec<f32> {
        let powers = std::iter::successors(Some(1.0), |power| Some(power * self.lambda));
        powers.take_while(|&power| power > MIN_DECAY).take(MAX_AGE).collect()
    }
}
