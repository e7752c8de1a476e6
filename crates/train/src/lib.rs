//! Trains n-tuple networks, and keeps a training's files: the weights, a checkpoint and the learning curve.

mod budget;
mod classic;
mod curriculum;
mod default_net;
mod episode;
mod files;
mod pools;
mod progress;
mod request;
mod run;
mod settings;
mod sources;
mod style;
mod test_games;
mod trace;
mod trainer;
mod update;

pub use budget::Budget;
pub use files::Plot;
pub use progress::{Progress, Round};
pub use request::SettingsRequest;
pub use run::{Trained, Training, TrainingRequest};
pub use settings::{Method, Recipe, Settings};
pub use sources::{SourceWeights, TrainingStarts};
pub use style::Style;
pub use test_games::TestGames;
pub use trainer::Trainer;
