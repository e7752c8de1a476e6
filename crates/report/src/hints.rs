//! The tables of `analyze`, `replay --review` and `agents`.

use arena2048_agents::AgentDef;
use arena2048_core::text::{grouped, printable};
use arena2048_core::{Board, Move};
use arena2048_search::Unit;
use arena2048_session::{Analysis, Review};

use crate::text_table::TextTable;

/// A board, and each move with its points, its value and how far that is behind the best.
pub fn analysis(analysis: &Analysis, agent: &str) -> String {
    let Some(best) = analysis.best else {
        let cause = if analysis.board.max_tile() == 0 { "there is no tile" } else { "the game is over" };
        return format!("{}\nNo move is legal: {cause}.\n", analysis.board);
    };
    let figure = |value: Option<f64>| value.map_or("-".into(), |value| grouped(format_args!("{value:.2}")));
    let mut table = TextTable::new(2, ["move", "after", "points", "value", "behind"]);
    for (direction, candidate) in Move::ALL.into_iter().zip(analysis.moves) {
        let Some(candidate) = candidate else {
            table.add([direction.to_string(), "illegal".into()]);
            continue;
        };
        let gap = analysis.best_value().zip(candidate.value).map(|(best, value)| best - value);
        let behind = if direction == best { "best".into() } else { figure(gap) };
        let after = candidate.after.to_string();
        table.add([direction.to_string(), after, grouped(candidate.points), figure(candidate.value), behind]);
    }
    let unit = analysis.best_value().map(|_| analysis.unit);
    format!("{}, as judged by {}\n{}", analysis.board, judge(agent, unit), table.text())
}

/// The costliest moves of a game.
pub fn review(review: &Review, agent: &str) -> String {
    let judge = judge(agent, review.unit());
    let mistakes = review.mistakes();
    if mistakes.is_empty() {
        return format!("No move was a mistake, as judged by {judge}.\n");
    }
    let figure = |value: f64| grouped(format_args!("{value:.1}"));
    let mut table = TextTable::new(4, ["move", "board", "played", "better", "value", "loss"]);
    for mistake in mistakes {
        table.add([
            grouped(mistake.number),
            mistake.board.to_string(),
            mistake.played.to_string(),
            mistake.best.to_string(),
            figure(mistake.best_value),
            figure(mistake.loss),
        ]);
    }
    format!("The costliest moves, as judged by {judge}:\n{}", table.text())
}

/// The agent, with a warning if it gives values that have no unit.
fn judge(agent: &str, unit: Option<Unit>) -> String {
    printable(agent) + if unit == Some(Unit::None) { " (heuristic values, not points)" } else { "" }
}

/// Every agent with its options and their defaults.
pub fn agents(agents: &[AgentDef]) -> String {
    let mut table = TextTable::new(2, ["agent and options", "what it does"]);
    for agent in agents {
        table.add([agent.name.into(), agent.about.into()]);
        for option in agent.options {
            let default = option.default_text().unwrap_or("...".into());
            table.add([format!("  {}={default}", option.key()), format!("  {}", option.about())]);
        }
    }
    table.add([
        "exec:COMMAND".into(),
        "an outside bot, in any language; try it with `arena2048 check-bot`".into(),
    ]);
    table.text()
        + "\nWrite an agent as [LABEL=]NAME[:KEY=VALUE,...], such as deep=expectimax:depth=4,cutoff=0.001\n"
}
