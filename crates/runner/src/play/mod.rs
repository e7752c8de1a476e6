//! Plays games on all threads, and records them. Tournaments, comparisons and the tuner all play through this.

pub mod moves;
pub mod plain_line;
pub mod pool;
pub mod record;
pub mod referee;
pub mod regret;
pub mod schedule;
