use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};

use arena2048_agents::recommended::rival_agents;
use arena2048_core::{Result, Stop};
use arena2048_runner::{AgentSummary, Entrant, Harness, Plan};
use arena2048_session::Session;

/// Above 4x4 a good agent could play for hours, so the rivals stop here.
const MAX_MOVES_ON_LARGE_BOARDS: u64 = 5000;

/// The built-in agents on the same game, played in the background.
pub struct Rivals {
    pub results: Vec<AgentSummary>,
    pub move_limit: Option<u64>,
    coming: Receiver<AgentSummary>,
    stop: Stop,
}

impl Rivals {
    pub fn start(session: &Session, harness: &Harness) -> Self {
        let setup = *session.setup();
        let move_limit = (setup.size().cells() > 16).then_some(MAX_MOVES_ON_LARGE_BOARDS);
        let plan = Plan {
            setup,
            first_game: session.turn().game(),
            games: 1,
            max_moves: move_limit,
            ..Plan::default()
        };
        let context = harness.child_context();
        let stop = context.stop.clone();
        let silent = Harness { context, threads: 1, observer: Arc::new(|_| ()), ..harness.clone() };
        let (sender, coming) = mpsc::channel();
        // The game does not depend on its rivals, so any error only leaves their list shorter.
        let _ = std::thread::Builder::new().spawn(move || play_all(&plan, &silent, &sender));
        Self { results: Vec::new(), move_limit, coming, stop }
    }

    /// Takes the results that have come in.
    pub fn collect(&mut self) {
        self.results.extend(self.coming.try_iter());
    }
}

fn play_all(plan: &Plan, harness: &Harness, results: &Sender<AgentSummary>) -> Result<()> {
    for agent in rival_agents(&plan.setup) {
        let entrant = Entrant::parse(agent, &plan.setup, harness)?;
        for result in arena2048_runner::run(plan, &[entrant], harness)?.agents {
            let _ = results.send(result);
        }
    }
    Ok(())
}

impl Drop for Rivals {
    fn drop(&mut self) {
        self.stop.request();
    }
}
