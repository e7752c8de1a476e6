//! The agents that are recommended for each job, so that no other crate spells a name. None of them names a file or a command.

use arena2048_core::{Board, Position, Rules, Setup, Size, Variant};

use crate::IN_BROWSER;
use crate::built_in_files::network_for;

/// Plays a small board perfectly, where that [can be solved](is_solvable).
pub const PERFECT: &str = "optimal";
/// Plays a 4x4 endgame from its table.
pub const BY_ENDGAME_TABLE: &str = "endgame";
/// Gives the hints and the reviews wherever it has a network.
const JUDGE: &str = "champion:level=2";
/// Without one, a level takes less time, and sees less.
const JUDGE_WITHOUT_NETWORK: &str = "champion:level=3";
/// Those of a tournament that names none.
pub const DEFAULT_TOURNAMENT: [&str; 3] = ["random", "greedy", "expectimax"];

/// Up to this many cells, perfect play is solved in a moment.
pub(crate) const CELLS_SOLVED_AT_ONCE: usize = 6;
/// And up to this many in about a second, with memory that a phone has.
const CELLS_SOLVED_IN_A_SECOND: usize = 8;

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
        ..=CELLS_SOLVED_IN_A_SECOND if is_solvable(setup.rules(), setup.size()) => PERFECT,
        7..=16 if !has_network(setup.rules(), setup.size()) => "champion:level=4",
        _ => "champion:level=2",
    }
}

/// The agent for hints on this board: a strong one that answers at once. It is the one for reviews, except on 3x3,
/// whose perfect play takes too long to solve.
pub fn hint_agent(board: &Position) -> &'static str {
    if board.size().cells() <= CELLS_SOLVED_IN_A_SECOND { review_agent(board) } else { champion_for(board) }
}

/// The agent for reviews: perfect play where that can be had. Where it [cannot be solved](is_solvable) whole, a
/// review solves what its game needs.
pub fn review_agent(board: &Position) -> &'static str {
    // A board with more on it than any game from an empty board comes to is slow to solve.
    let is_of_a_game = board.mass() >> board.size().cells().min(63) < 4;
    if board.size().cells() <= most_cells_solved(board.rules()) && is_of_a_game {
        PERFECT
    } else {
        champion_for(board)
    }
}

fn champion_for(board: &Position) -> &'static str {
    match board.size().cells() {
        7..=16 if !has_network(board.rules(), board.size()) => JUDGE_WITHOUT_NETWORK,
        _ => JUDGE,
    }
}

/// What someone who plays, and knows no command line, calls an agent that is offered or that judges.
pub fn in_plain_words(agent: &str) -> &str {
    match agent {
        "champion:level=4" => "the champion, thinking longest",
        "champion:level=3" => "the champion, thinking longer",
        "champion:level=1" => "the champion, at a glance",
        "ntuple:depth=2" => "a network, looking ahead",
        "ntuple" => "a network alone",
        "book" => "the endgame books",
        "endgame" => "the endgame tables",
        "expectimax:depth=auto" => "a deep search",
        "expectimax" => "a simple search",
        "montecarlo" => "random playouts",
        "greedy" => "greedy play",
        "priority" => "down and left first",
        "cycle" => "each way in turn",
        "random" => "random moves",
        _ => judge_in_words(agent),
    }
}

/// A player's name for one of the default judges. Any other agent keeps its text.
pub fn judge_in_words(agent: &str) -> &str {
    match agent {
        PERFECT => "perfect play",
        JUDGE => "the champion",
        _ => agent,
    }
}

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
    size.cells() <= most_cells_solved(rules) && !(IN_BROWSER && size.cells() > CELLS_SOLVED_IN_A_SECOND)
}

fn most_cells_solved(rules: Rules) -> usize {
    if rules == Rules::Doubling { 9 } else { CELLS_SOLVED_AT_ONCE }
}

fn has_network(rules: Rules, size: Size) -> bool {
    network_for(Variant { rules, size, ..Variant::default() }).is_some()
}
