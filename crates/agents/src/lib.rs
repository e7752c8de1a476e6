//! The built-in agents, and the traits that every agent plays by.
//!
//! An [`AgentDef`] has a name and options. Loading it gives an [`AgentFactory`], which makes a
//! [`Player`] or an [`Advisor`] for each thread. `docs/architecture.md` shows how to add an agent.

mod analysis;
mod built_in;
mod built_in_files;
pub mod catalog;
mod definition;
mod factory;
mod identity;
mod load;
mod loaded;
pub mod options;
pub mod recommended;
mod roles;
pub mod searching;
mod shared;
pub mod tables;
mod weights;

pub use analysis::{Advisors, Analysis, Analyzer, Candidate};
pub use arena2048_search::MoveValues;
pub use built_in::{champion, optimal};
pub use built_in_files::{built_in_book, built_in_files};
pub use definition::AgentDef;
pub use factory::{AgentFactory, PlayContext};
pub use identity::{Asset, Identity};
pub use load::{AssetSource, IN_BROWSER, LoadContext};
pub use loaded::LoadedAgents;
pub use roles::{Advisor, Agent, Decision, Failure, Fault, Milestone, NoMove, Player};
pub use shared::SharedTables;
