//! Trains n-tuple networks, and keeps a training's files: the weights, a checkpoint and the learning curve.

mod files;
mod learner;
mod progress;
mod run;
mod settings;
mod trainer;
mod update;

pub use files::TrainingFiles;
pub use progress::{Progress, Round};
pub use run::{Trained, Training};
pub use settings::{Method, Settings, SettingsRequest};
pub use trainer::Trainer;
