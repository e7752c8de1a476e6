//! The program, driven as its users drive it.

mod analyze;
#[cfg(unix)]
mod book;
mod bots;
mod compare;
mod curriculum;
mod docs;
#[cfg(unix)]
mod endgame;
mod experiments;
mod library;
#[cfg(unix)]
mod limits;
mod merge;
mod other_games;
mod play;
#[cfg(unix)]
mod released;
mod review;
mod run;
mod server;
mod solve;
mod stored;
mod support;
#[cfg(unix)]
mod terminal;
mod train;
