//! From what a user gives to the settings of a training.

use arena2048_core::{Result, Rules, Size, SpawnChances, Variant, message, refuse, setting};
use arena2048_formats::Seed;
use arena2048_kernels::View;
use arena2048_ntuple::{Patterns, Reward, Stages};

use crate::default_net::default_net;
use crate::settings::{Method, Recipe, Settings};
use crate::sources::{SourceWeights, TrainingStarts};
use crate::style::Style;

/// The views that a network for survival gets, unless the user names others: one for the first half of
/// its patterns, and one for the second. Two views make different mistakes, which partly cancel.
const VIEWS: [View; 2] = [View { exact: 8, ranks: 3 }, View { exact: 6, ranks: 4 }];
/// Shorter games are learned better whole, and with their points.
const LEAST_CELLS_FOR_A_CURRICULUM: usize = 12;
/// Up to this many cells, the default pattern is the whole board. A plain, small step suits such a table best.
const MOST_CELLS_OF_ONE_PATTERN: usize = 6;
/// Up to this many, an optimistic network soon tries every move, and any other keeps its first bad habits.
const MOST_CELLS_FOR_OPTIMISM: usize = 8;
const OPTIMISTIC_POINTS: f32 = 2000.0;
const HORIZON: u32 = 10_000;
const HAZARD_BONUS: f32 = 0.2;
const ANNEAL: f32 = 0.98;
const CORNER_MOVES: u64 = 5_000_000;
/// The block takes longer to settle than a corner does.
const CORNER_MOVES_FOR_A_BLOCK: u64 = 30_000_000;

/// [`Settings`] as a user gives them. Any may be left out.
#[derive(Debug, Default)]
#[allow(missing_docs)]
pub struct SettingsRequest {
    pub rules: Option<Rules>,
    pub size: Option<Size>,
    pub rare_chance: Option<SpawnChances>,
    pub recipe: Option<Recipe>,
    pub net: Option<Patterns>,
    pub stages: Option<Stages>,
    pub reward: Option<Reward>,
    pub horizon: Option<u32>,
    pub hazard_bonus: Option<f32>,
    pub style: Option<Style>,
    pub corner_moves: Option<u64>,
    pub method: Option<Method>,
    pub lambda: Option<f32>,
    pub rate: Option<f32>,
    pub anneal: Option<f32>,
    pub init: Option<f32>,
    pub restarts: Option<u32>,
    pub seed: Option<Seed>,
    pub from: Option<SourceWeights>,
    pub starts: Option<TrainingStarts>,
    /// Whether the budget is in episodes, by which people mean whole games.
    pub counts_episodes: bool,
}

impl SettingsRequest {
    /// The settings, with those of a checkpoint in place of the defaults.
    pub fn resolve(&self, recorded: Option<&Settings>) -> Result<Settings> {
        let variant = self.variant(recorded);
        Patterns::check_size(variant.size)?;
        if let Some(starts) = self.starts.as_ref().filter(|starts| starts.size != variant.size) {
            refuse!(message!(
                "the boards of {} are {}, and the game is {}",
                setting("starts"),
                starts.size.to_string(),
                variant.to_string()
            ));
        }
        self.check_against_source(variant)?;
        let base = match recorded {
            Some(recorded) => recorded.clone(),
            None => self.defaults(variant)?,
        };
        Ok(Settings {
            variant,
            net: self.net.as_ref().filter(|net| !net.describe(&base.net)).unwrap_or(&base.net).clone(),
            method: self.method.unwrap_or(base.method),
            lambda: self.lambda.unwrap_or(base.lambda),
            rate: self.rate.unwrap_or(base.rate),
            anneal: self.anneal.unwrap_or(base.anneal),
            init: self.init.unwrap_or(base.init),
            restarts: self.restarts.unwrap_or(base.restarts),
            seed: Seed::resolve(self.seed, recorded.map(|settings| settings.seed)),
            recipe: self.recipe.unwrap_or(base.recipe),
            stages: self.stages.unwrap_or(base.stages),
            reward: self.reward.unwrap_or(base.reward),
            horizon: self.horizon.unwrap_or(base.horizon),
            hazard_bonus: self.hazard_bonus.unwrap_or(base.hazard_bonus),
            style: self.style.unwrap_or(base.style),
            corner_moves: self.corner_moves.unwrap_or(base.corner_moves),
            from: self.from.as_ref().map(|source| source.hash.clone()).or(base.from),
            starts: self.starts.as_ref().map(TrainingStarts::hash).or(base.starts),
        })
    }

    /// The game. What is left out comes from a checkpoint, from the weights to go on from, or from the start boards.
    pub(crate) fn variant(&self, recorded: Option<&Settings>) -> Variant {
        let source = self.from.as_ref().map(|source| source.network.layout().variant);
        let known = recorded.map(|settings| settings.variant).or(source);
        let rules = self.rules.or(known.map(|known| known.rules)).unwrap_or_default();
        let size =
            self.size.or(known.map(|known| known.size)).or(self.starts.as_ref().map(|starts| starts.size));
        let chances = self.rare_chance.or(known.map(|known| known.chances)).unwrap_or_default();
        Variant { rules, size: size.unwrap_or(rules.default_size()), chances }
    }

    /// The defaults depend on the game, the recipe and the reward, and those on any weights to go on from.
    fn defaults(&self, variant: Variant) -> Result<Settings> {
        let source = self.from.as_ref().map(|source| source.network.layout());
        let has_learned_survival = source.is_some_and(|source| source.reward == Reward::Survival);
        let is_doubling = variant.rules == Rules::Doubling;
        let has_long_games = is_doubling && variant.size.cells() >= LEAST_CELLS_FOR_A_CURRICULUM;
        let wants_whole_games = (self.counts_episodes && !has_learned_survival)
            || self.restarts.is_some_and(|n| n > 0)
            || !(has_long_games || (is_doubling && has_learned_survival));
        let recipe =
            self.recipe.unwrap_or(if wants_whole_games { Recipe::Classic } else { Recipe::Curriculum });
        let is_curriculum = recipe == Recipe::Curriculum;
        let reward = self.reward.or(source.map(|source| source.reward));
        let reward = reward.unwrap_or(if is_curriculum { Reward::Survival } else { Reward::Points });
        let is_survival = reward == Reward::Survival;
        // On 4x4, the classic recipe is the published one. Elsewhere it has all that was found to help.
        let is_tuned = is_curriculum || !variant.suits_bitboards();
        let method = self.method.unwrap_or(match variant.size.cells() {
            ..=MOST_CELLS_OF_ONE_PATTERN => Method::Td,
            _ if is_tuned => Method::Ntc,
            _ => Method::Tc,
        });
        let is_optimistic =
            variant.size.cells() <= MOST_CELLS_FOR_OPTIMISM && !is_survival && source.is_none();

        let net = match &self.net {
            Some(net) => net.clone(),
            None => default_net(variant.size, recipe)?,
        };
        let net = match source {
            Some(source) => source.patterns.clone(),
            None if is_survival && is_doubling && !net.have_views() => net.with_views(&VIEWS)?,
            None => net,
        };
        net.check_on(variant.size)?;
        // A weight that is read twice takes each step twice, and a full step would then overshoot ever further.
        let overshoots = (is_tuned || method == Method::Ntc) && net.repeat_weights_on(variant.size);
        Ok(Settings {
            variant,
            net,
            method,
            lambda: 0.5,
            rate: if overshoots { Method::Td } else { method }.default_rate(),
            anneal: if is_tuned { ANNEAL } else { 0.0 },
            init: if is_optimistic { OPTIMISTIC_POINTS } else { 0.0 },
            restarts: 0,
            seed: 0,
            recipe,
            stages: source.map(|source| source.stages).unwrap_or_default(),
            reward,
            horizon: if is_survival { HORIZON } else { 0 },
            hazard_bonus: if is_survival && is_curriculum { HAZARD_BONUS } else { 0.0 },
            style: Style::Free,
            corner_moves: match self.style {
                _ if !is_tuned || source.is_some() || self.starts.is_some() => 0,
                Some(Style::Block) => CORNER_MOVES_FOR_A_BLOCK,
                _ => CORNER_MOVES,
            },
            from: None,
            starts: None,
        })
    }

    fn check_against_source(&self, variant: Variant) -> Result<()> {
        let Some(source) = self.from.as_ref().map(|source| source.network.layout()) else { return Ok(()) };
        let conflict = match (&self.net, self.reward) {
            _ if (variant.rules, variant.size) != (source.variant.rules, source.variant.size) => {
                let name = if variant.rules == source.variant.rules { "size" } else { "rules" };
                Some((name, format!("are for {}, not {variant}", source.variant)))
            }
            (Some(net), _) if !net.describe(&source.patterns) => {
                Some(("net", format!("have the patterns {}, not {net}", source.patterns)))
            }
            (_, Some(reward)) if reward != source.reward => {
                Some(("reward", format!("have learned {}, not {reward}", source.reward)))
            }
            _ if self.stages.is_some_and(|stages| !stages.includes(source.stages)) => Some((
                "stages",
                format!("have the stages {}, which can be split but not joined", source.stages),
            )),
            _ if self.init.is_some() => Some(("init", "already give every board a value".into())),
            _ => None,
        };
        match conflict {
            Some((name, cause)) => {
                refuse!(message!("the weights of {} {}; leave out {}", setting("from"), cause, setting(name)))
            }
            None => Ok(()),
        }
    }
}
