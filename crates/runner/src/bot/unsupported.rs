//! Outside bots need process groups and `poll`, so on other systems none can start.

use std::sync::Arc;
use std::time::Duration;

use arena2048_agents::NoMove;
use arena2048_core::{Error, Stop};
use arena2048_stats::Usage;

use super::log::Log;

pub enum Process {}

impl Process {
    pub fn start(_: &[String], _: Option<Arc<Log>>, _: Option<u64>) -> Result<Self, NoMove> {
        Err(NoMove::Aborted(Error::input("cannot start the bot: outside bots need Linux, macOS or WSL")))
    }

    pub fn exchange(&mut self, _: &[u8], _: Duration, _: &Stop) -> Result<Option<&[u8]>, NoMove> {
        match *self {}
    }

    pub fn clock(&self) -> Duration {
        match *self {}
    }

    pub fn take_usage(&mut self) -> Usage {
        match *self {}
    }

    pub fn tasks(&self) -> usize {
        match *self {}
    }

    pub fn is_busy(&mut self) -> bool {
        match *self {}
    }

    pub fn wait_if_signalled(&mut self, _: &Stop) {}

    pub fn close(self, _: &Stop) {}

    pub fn kill(self) -> Vec<String> {
        match self {}
    }
}
