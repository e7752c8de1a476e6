//! Outside bots: one JSON line in and one move out, for every turn. `docs/bots.md` has the protocol.

mod capacity;
mod check;
mod command;
#[cfg(unix)]
mod family;
#[cfg_attr(not(unix), expect(dead_code, reason = "no bot starts there"))]
mod log;
#[cfg(unix)]
mod meter;
mod player;
#[cfg_attr(not(unix), path = "unsupported.rs")]
mod process;
mod protocol;

pub(crate) use capacity::workers;
pub use check::{Check, check};
pub(crate) use player::{factory, identity};
