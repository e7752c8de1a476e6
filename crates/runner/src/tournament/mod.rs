//! Every agent plays every game of a plan.

mod open_run;
mod play;
mod withdrawals;

pub use open_run::OpenRun;
pub use play::run;
