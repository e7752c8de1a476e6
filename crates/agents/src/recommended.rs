//! The agents that are recommended for each job, so that no other crate spells a name. None of them names a file or a command.

use arena2048_core::{Board, Position, Rules, Setup, Size, Variant};

use crate::IN_BROWSER;
use crate::built_in_files::network_for;

/// Plays a small board perfectly, where that [can be solved](is_solvable).
pub const PERFECT: &str = "optimal";
/// Plays a 4x4 endgame from its table.
pub const BY_ENDGAME_TABLE: &str = "endgame";
/// The quickest judge of a 4x4 board.
pub const QUICKEST_JUDGE: &str = "champion:level=1";
/// Those of a tournament that names none.
pub const DEFAULT_TOURNAMENT: [&str; 3] = ["random", "greedy", "expectimax"];

/// Up to this many cells, perfect play is solved in a moment.
pub(crate) const CELLS_SOLVED_AT_ONCE: usize = 6;

/// The agents that can take over a game, the strongest first.
pub fn autoplay_agents(setup: &Setup) -> Vec<&'static str> {
    let mut agents = Vec::new();
    if is_solvable(setup.rules(), setup.size()) {
        agents.push("optimal");
    }
    if setup.size().cells() > CELLS_SOLVED_AT_ONCE {
        agents.extend(["champion:level=4", "champion:level=3", "champion:level=2", "champion:level=1"]);
    }
    if has_network(setup.rules(), setup.size()) {
        agents.extend(["ntuple:depth=2", "ntuple"]);
    }
    if setup.variant().suits_bitboards() {
        agents.extend(setup.chances().is_usual().then_some("book"));
        agents.extend((!IN_BROWSER).then_some("endgame"));
    }
    if (CELLS_SOLVED_AT_ONCE + 1..=16).contains(&setup.size().cells()) {
        agents.push("expectimax:depth=auto");
    }
    agents.extend(["expectimax", "montecarlo", "greedy", "priority", "cycle", "random"]);
    agents
}

/// A strong one of those, which answers at once.
pub fn default_autoplay_agent(setup: &Setup) -> &'static str {
    match setup.size().cells() {
        ..=CELLS_SOLVED_AT_ONCE => "optimal",
        7..=16 if !has_network(setup.rules(), setup.size()) => "champion:level=4",
        _ => "champion:level=2",
    }
}

/// The agent for hints on this board: a strong one that answers at once.
pub fn hint_agent(board: &Position) -> &'static str {
    match board.size().cells() {
        7..=16 if !has_network(board.rules(), board.size()) => "champion:level=3",
        _ => "champion:level=2",
    }
}

/// The agent that checks what that one says. It is slower, and has the same unit.
pub const CHECKING_AGENT: &str = "champion:level=4";

/// Whether an agent may first have to build a table, which can take a minute.
pub fn builds_tables(agent: &str) -> bool {
    matches!(agent, PERFECT | BY_ENDGAME_TABLE)
}

/// The agents whose results on the same game are shown at its end, the quickest first.
pub fn rival_agents(setup: &Setup) -> Vec<&'static str> {
    let mut agents = vec!["random", "greedy", "priority", "cycle", "expectimax"];
    if has_network(setup.rules(), setup.size()) {
        agents.push("ntuple");
    }
    agents
}

/// Whether a person can wait for perfect play to be solved. 3x3 takes 600 MiB, which a phone's browser may lack.
pub fn is_solvable(rules: Rules, size: Size) -> bool {
    let max_cells = match rules {
        Rules::Doubling if IN_BROWSER => 8,
        Rules::Doubling => 9,
        _ => CELLS_SOLVED_AT_ONCE,
    };
    size.cells() <= max_cells
}

fn has_network(rules: Rules, size: Size) -> bool {
    network_for(Variant { rules, size, ..Variant::default() }).is_some()
}
