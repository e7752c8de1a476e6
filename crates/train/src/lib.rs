//! Trains n-tuple networks, and keeps a training's files: the weights, a checkpoint and the learning curve.

mod files;
mod learner;
mod optimizer;
mod progress;
mod range;
mod run;
mod settings;
mod trainer;
mod tune;
mod update;

pub use files::TrainingFiles;
pub use optimizer::Optimizer;
pub use progress::{Progress, Round};
pub use range::KeyRange;
pub use run::{Trained, Training};
pub use settings::{Method, Settings, SettingsRequest};
pub use trainer::Trainer;
pub use tune::{Tuned, Tuning};
