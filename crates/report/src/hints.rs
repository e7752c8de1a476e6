//! The tables of `analyze` and `agents`.

use arena2048_agents::recommended::{BY_ENDGAME_TABLE, hint_agent, judge_in_words};
use arena2048_agents::{AgentDef, Analysis};
use arena2048_core::text::{grouped, printable};
use arena2048_core::{Board, Move};
use arena2048_search::Unit;

use crate::figures::{chance, in_unit, own_value};
use crate::text_table::TextTable;

/// A board, and each move with its points, its value and how far that is behind the best.
pub fn analysis(analysis: &Analysis, agent: &str) -> String {
    if let Some(reason) = &analysis.reason {
        return format!("No values: {reason}.\n");
    }
    let Some(best) = analysis.best else {
        let cause = if analysis.board.max_tile() == 0 { "there is no tile" } else { "the game is over" };
        return format!("{}\nNo move is legal: {cause}.\n", analysis.board);
    };
    if let Some(judge) = &analysis.judge {
        return beside_the_judge(analysis, judge, agent);
    }
    let figure = |value: Option<f64>| value.map_or("-".into(), |value| in_unit(value, analysis.unit, 2));
    let header = ["move", "after", "points", "value", "behind"].map(String::from);
    let milestone = analysis.milestone.map(|tile| format!("chance of {tile}"));
    let mut table = TextTable::new(2, header.into_iter().chain(milestone));
    for (direction, candidate) in Move::ALL.into_iter().zip(analysis.moves) {
        let Some(candidate) = candidate else {
            table.add([direction.to_string(), "illegal".into()]);
            continue;
        };
        let gap = analysis.best_value().zip(candidate.value).map(|(best, value)| best - value);
        let behind = if direction == best { "best".into() } else { figure(gap) };
        let after = candidate.after.to_string();
        let cells =
            [direction.to_string(), after, grouped(candidate.points), figure(candidate.value), behind];
        table.add(cells.into_iter().chain(candidate.chance.map(chance)));
    }
    let judge = match &analysis.table {
        Some(table) if agent.starts_with(BY_ENDGAME_TABLE) => {
            format!("{BY_ENDGAME_TABLE}:{table} (values are chances of making {})", table.goal)
        }
        Some(table) => format!("{} (values are chances of making {})", printable(agent), table.goal),
        None if analysis.best_value().is_none() => printable(agent),
        None => format!("{} ({})", printable(judge_in_words(agent)), meaning(analysis.unit)),
    };
    format!("{}, as judged by {judge}\n{}", analysis.board, table.text())
}

/// A bot's values, and the judge's.
fn beside_the_judge(own: &Analysis, judge: &Analysis, bot: &str) -> String {
    let mut table =
        TextTable::new(2, ["move", "after", "points", "bot's value", "", "judge's value", "behind"]);
    for (direction, candidate) in Move::ALL.into_iter().zip(own.moves) {
        let Some(candidate) = candidate else {
            table.add([direction.to_string(), "illegal".into()]);
            continue;
        };
        let figure = |value: Option<f64>| value.map_or("-".into(), |value| in_unit(value, judge.unit, 2));
        let gap = judge.best_value().zip(judge.value(direction)).map(|(best, value)| best - value);
        table.add([
            direction.to_string(),
            candidate.after.to_string(),
            grouped(candidate.points),
            own_value(candidate.value),
            if own.best == Some(direction) { "played" } else { "" }.into(),
            figure(judge.value(direction)),
            if judge.best == Some(direction) { "best".into() } else { figure(gap) },
        ]);
    }
    let name = printable(judge_in_words(hint_agent(&own.board)));
    format!(
        "{}, as seen by {} and judged by {name} ({})\n{}",
        own.board,
        printable(bot),
        meaning(judge.unit),
        table.text()
    )
}

/// What values in a unit are.
pub(crate) fn meaning(unit: Unit) -> &'static str {
    match unit {
        Unit::Points => "values are points still to come",
        Unit::Probability => "values are probabilities",
        Unit::None => "values only rank a board's moves, and are not points",
    }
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
