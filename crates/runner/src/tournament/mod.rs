//! Every agent plays every game of a plan.

mod open_run;
mod play;

pub use open_run::OpenRun;
pub use play::{manifest, run};
