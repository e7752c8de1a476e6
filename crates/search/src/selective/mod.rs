//! The selective search, which goes deep only where that may change its choice. `docs/champion.md` explains it.
//!
//! It searches boards of up to 16 cells with any evaluator. It needs that evaluator's [`Calibration`], which [`calibrate`]
//! measures, and an [`Effort`].

mod advice;
mod calibration;
mod effort;
mod graph;
mod known;
mod measure;
mod prospect;
mod root;
mod stages;
mod sweep;

pub use calibration::{Bucket, Calibration};
pub use effort::Effort;
pub use measure::{calibrate, calibrate_guided, final_points};
pub use prospect::{Prospect, Worths};
pub use root::Selective;
pub use stages::StageFactors;
pub use sweep::{Guidance, Totals, sweep};
