//! Who takes part: agents by their texts, sweeps over their options, and rosters.

pub mod entrant;
pub mod entries;
pub mod limits;
pub mod roster;
pub mod template;
