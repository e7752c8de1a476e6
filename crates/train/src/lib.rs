//! Trains n-tuple networks, and keeps a training's files: the weights, a checkpoint and the learning curve.

mod budget;
mod classic;
mod curriculum;
mod curve;
mod files;
mod optimizer;
mod pools;
mod progress;
mod range;
mod request;
mod run;
mod settings;
mod test_games;
mod trace;
mod trainer;
mod tune;
mod update;

pub use budget::Budget;
pub use curve::{CurvePoint, REACH_TILES, read_curve};
pub use files::TrainingFiles;
pub use optimizer::Optimizer;
pub use progress::{Progress, Round};
pub use range::KeyRange;
pub use request::{SettingsRequest, SourceWeights, TrainingStarts};
pub use run::{Trained, Training};
pub use settings::{Method, Recipe, Settings};
pub use test_games::TestGames;
pub use trainer::Trainer;
pub use tune::{Best, Tuned, Tuning};
