//! From what a user gives to the settings of a training.

use std::fs::File;
use std::path::Path;

use arena2048_core::{Bitboard, Board, Result, Rules, message, refuse, setting};
use arena2048_formats::{Seed, read_start_boards};
use arena2048_kernels::View;
use arena2048_ntuple::{MAX_FILE_BYTES, Network, Patterns, Reward, Stages, check_start, decode, notes_of};
use arena2048_storage::{hash_bytes, read_limited, shown, unreadable};
use serde::Deserialize;

use crate::settings::{Method, Recipe, Settings};
use crate::style::Style;

/// A curriculum's patterns, unless the user names others.
const CURRICULUM_NET: &str = "4x6@256/3 0123456@32/3 0124568@32/3 01259a@64/4 134567@64/4";
/// The views that a network for survival gets, unless the user names others: one for the first half of
/// its patterns, and one for the second. Two views make different mistakes, which partly cancel.
const VIEWS: [View; 2] = [View { exact: 8, ranks: 3 }, View { exact: 6, ranks: 4 }];
const HORIZON: u32 = 10_000;
const HAZARD_BONUS: f32 = 0.2;
const ANNEAL: f32 = 0.98;
const CORNER_MOVES: u64 = 5_000_000;
/// The block takes longer to settle than a corner does.
const CORNER_MOVES_FOR_A_BLOCK: u64 = 30_000_000;
const MAX_STARTS: usize = 10_000_000;

/// A network to go on from.
#[derive(Debug)]
pub struct SourceWeights {
    pub(crate) network: Network,
    /// For survival: what a move earned when it was trained.
    pub(crate) reward_scale: f32,
    hash: String,
}

/// What is read of the notes that a training leaves in its files.
#[derive(Deserialize)]
struct SourceNotes {
    reward_scale: f32,
}

impl SourceWeights {
    /// Reads a weight file, a checkpoint, or a network of TDL2048+.
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = read_limited(path, MAX_FILE_BYTES, check_start)?;
        let reward_scale = notes_of::<SourceNotes>(&bytes).map_or(1.0, |notes| notes.reward_scale);
        Ok(Self {
            reward_scale,
            network: decode(&bytes).map_err(|error| error.at(shown(path)))?,
            hash: hash_bytes(&bytes),
        })
    }
}

/// The boards that episodes start from.
#[derive(Debug)]
pub struct TrainingStarts(pub(crate) Vec<u64>);

impl TrainingStarts {
    /// Reads a file of boards, and refuses any that a network cannot play on from.
    pub fn read(path: &Path) -> Result<Self> {
        let file = File::open(path).map_err(|error| unreadable(path, error))?;
        let mut boards = Vec::new();
        for (board, number) in read_start_boards(file, Rules::Doubling).zip(1..) {
            let board = board.map_err(|error| error.at(shown(path)))?;
            let fault = match Bitboard::of(&board) {
                _ if number > MAX_STARTS => "is past the limit of ten million",
                _ if !Bitboard::suits(board.rules(), board.size()) => "is not 4x4",
                None => "has more than one 32768 or a larger tile, for which a network has no weights",
                Some(_) if board.legal_moves().is_empty() => "is dead: no move is legal",
                Some(board) => {
                    boards.push(board.to_bits());
                    continue;
                }
            };
            refuse!("{}: board {number}, {board}, {fault}; take it out", shown(path));
        }
        Ok(Self(boards))
    }

    fn hash(&self) -> String {
        hash_bytes(&self.0.iter().flat_map(|board| board.to_le_bytes()).collect::<Vec<_>>())
    }
}

/// [`Settings`] as a user gives them. Any may be left out.
#[derive(Debug, Default)]
#[allow(missing_docs)]
pub struct SettingsRequest {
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
        self.check_against_source()?;
        let base = match recorded {
            Some(recorded) => recorded.clone(),
            None => self.defaults()?,
        };
        Ok(Settings {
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

    /// The defaults depend on the recipe and the reward, and those on any weights to go on from.
    fn defaults(&self) -> Result<Settings> {
        let source = self.from.as_ref().map(|source| source.network.layout());
        let has_learned_survival = source.is_some_and(|source| source.reward == Reward::Survival);
        let wants_whole_games =
            (self.counts_episodes && !has_learned_survival) || self.restarts.is_some_and(|n| n > 0);
        let recipe =
            self.recipe.unwrap_or(if wants_whole_games { Recipe::Classic } else { Recipe::Curriculum });
        let is_curriculum = recipe == Recipe::Curriculum;
        let reward = self.reward.or(source.map(|source| source.reward));
        let reward = reward.unwrap_or(if is_curriculum { Reward::Survival } else { Reward::Points });
        let is_survival = reward == Reward::Survival;
        let method = self.method.unwrap_or(if is_curriculum { Method::Ntc } else { Method::Tc });

        let net = match &self.net {
            Some(net) => net.clone(),
            None => if is_curriculum { CURRICULUM_NET } else { "4x6" }.parse()?,
        };
        let net = match source {
            Some(source) => source.patterns.clone(),
            None if is_survival && !net.have_views() => net.with_views(&VIEWS)?,
            None => net,
        };
        Ok(Settings {
            net,
            method,
            lambda: 0.5,
            rate: method.default_rate(),
            anneal: if is_curriculum { ANNEAL } else { 0.0 },
            init: 0.0,
            restarts: 0,
            seed: 0,
            recipe,
            stages: source.map(|source| source.stages).unwrap_or_default(),
            reward,
            horizon: if is_survival { HORIZON } else { 0 },
            hazard_bonus: if is_survival && is_curriculum { HAZARD_BONUS } else { 0.0 },
            style: Style::Free,
            corner_moves: match self.style {
                _ if !is_curriculum || source.is_some() || self.starts.is_some() => 0,
                Some(Style::Block) => CORNER_MOVES_FOR_A_BLOCK,
                _ => CORNER_MOVES,
            },
            from: None,
            starts: None,
        })
    }

    fn check_against_source(&self) -> Result<()> {
        let Some(source) = self.from.as_ref().map(|source| source.network.layout()) else { return Ok(()) };
        let conflict = match (&self.net, self.reward) {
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
