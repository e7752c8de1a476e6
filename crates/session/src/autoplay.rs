//! The agents that a person is offered. They all answer at once, and name no file or command.

use arena2048_core::{Bitboard, Setup};

/// The agents that can take over a game, the default first.
pub fn autoplay_agents(setup: &Setup) -> Vec<&'static str> {
    let strongest: &[&str] = match setup.size().cells() {
        _ if has_network(setup) => &["champion:level=2", "ntuple:depth=2", "ntuple", "expectimax:depth=auto"],
        ..=6 => &["optimal"],
        7..=16 => &["expectimax:depth=auto"],
        _ => &[],
    };
    [strongest, &["expectimax", "montecarlo", "greedy", "priority", "cycle", "random"]].concat()
}

/// The agents whose results on the same game are shown at its end, the quickest first.
pub fn rival_agents(setup: &Setup) -> Vec<&'static str> {
    let mut agents = vec!["random", "greedy", "priority", "cycle", "expectimax"];
    if has_network(setup) {
        agents.push("ntuple");
    }
    agents
}

fn has_network(setup: &Setup) -> bool {
    Bitboard::suits(setup.rules(), setup.size())
}
