//! Plays many games: a folder each for tournaments, comparisons, the tuner, reviews, outside bots and stored runs.
//!
//! They share `plan`, which says what to play, `entrants`, who play it, and `play`, which does the playing.

pub mod analysis;
pub mod bot;
mod compare;
mod end;
mod entrants;
mod folder;
mod harness;
mod manifest;
mod outlook;
mod plan;
mod play;
mod positions;
mod request;
pub mod review;
pub mod store;
mod summary;
mod tally;
mod tournament;
pub mod tune;
mod unfinished;

pub use compare::{Comparison, Side, compare};
pub use end::End;
pub use entrants::entrant::Entrant;
pub use entrants::entries::{Entry, Param, sweep};
pub use entrants::roster::read_roster;
pub use folder::STARTS;
pub use harness::{BotLimits, Event, Harness};
pub use manifest::{AgentRecord, Manifest};
pub use outlook::Outlook;
pub use plan::compare_config::CompareConfig;
pub use plan::metric::Metric;
pub use plan::starts::{StartBoards, Starts};
pub use plan::{Plan, stop_code};
pub use play::record::GameLine;
pub use play::regret::Regret;
pub use positions::{Pick, PlayedGame, Positions, Row};
pub use request::{LimitRequest, Request};
pub use summary::{AgentSummary, Reach, Stretch, Summary};
pub use tally::Tally;
pub use tournament::{OpenRun, run};
pub use unfinished::Unfinished;
