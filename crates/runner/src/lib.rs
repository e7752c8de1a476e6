//! Tournaments, comparisons, outside bots and stored runs.

pub mod analysis;
pub mod bot;
mod compare;
mod compare_config;
mod difference;
mod entrant;
mod folder;
mod harness;
mod manifest;
mod plan;
mod play;
pub mod pool;
mod record;
mod regret;
mod request;
mod schedule;
mod stopwatch;
pub mod store;
mod summary;
mod tally;
mod tournament;

pub use compare::{Comparison, Side, Verdict, compare};
pub use compare_config::{CompareConfig, Metric};
pub use difference::difference;
pub use entrant::Entrant;
pub use harness::{BotTimeouts, Event, Harness};
pub use manifest::{AgentRecord, Manifest};
pub use plan::Plan;
pub use record::{End, GameLine};
pub use regret::Regret;
pub use request::{Request, TimeoutRequest};
pub use stopwatch::Stopwatch;
pub use summary::{AgentSummary, Summary, Timing};
pub use tally::Tally;
pub use tournament::{manifest, run};
