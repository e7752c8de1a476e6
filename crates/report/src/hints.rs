//! The tables of `analyze`, `replay --review` and `agents`.

use arena2048_agents::recommended::BY_ENDGAME_TABLE;
use arena2048_agents::tables::MissingTable;
use arena2048_agents::{AgentDef, Analysis};
use arena2048_core::text::{bytes, counted, grouped, printable};
use arena2048_core::{Board, Move};
use arena2048_search::Unit;
use arena2048_session::{Accuracy, Review};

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
    let figure = |value: Option<f64>| value.map_or("-".into(), |value| in_unit(value, analysis.unit, 2));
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
    let judge = match &analysis.table {
        Some(table) if agent.starts_with(BY_ENDGAME_TABLE) => {
            format!("{BY_ENDGAME_TABLE}:{table} (values are chances of making {})", table.goal)
        }
        Some(table) => format!("{} (values are chances of making {})", printable(agent), table.goal),
        None => judge(agent, unit),
    };
    format!("{}, as judged by {judge}\n{}", analysis.board, table.text())
}

/// The costliest moves of a game, and how well each stretch that a table covers was played.
pub fn review(review: &Review, agent: &str) -> String {
    let mistakes = mistakes(review, agent);
    if review.stretches().is_empty() {
        return mistakes;
    }
    let mut table = TextTable::new(2, ["moves", "formation", "goal", "chance at first", "goodness of fit"]);
    for stretch in review.stretches() {
        table.add([
            format!("{} to {}", grouped(stretch.first_move), grouped(stretch.last_move)),
            stretch.table.formation_name(),
            stretch.table.goal.to_string(),
            format!("{:.4}", stretch.first_chance),
            format!("{:.4}", stretch.goodness_of_fit),
        ]);
    }
    format!("{mistakes}\nThe stretches that a table covers:\n{}", table.text())
}

/// The tables that a review did without, and how to get them.
pub fn missing_tables(tables: &[MissingTable]) -> String {
    if tables.is_empty() {
        return String::new();
    }
    let mut listing = TextTable::new(1, ["to build it", "moves", "size"]);
    for table in tables {
        listing.add([table.command.clone(), grouped(table.moves), bytes(table.bytes)]);
    }
    format!(
        "\nTo judge {} more, it needs {}, of about {} in all. `--review endgame:build=any` builds them all, and \
         `--review book` needs none.\n{}",
        counted(tables.iter().map(|table| table.moves).sum::<u64>(), "move"),
        counted(tables.len(), "table"),
        bytes(tables.iter().map(|table| table.bytes).sum()),
        listing.text()
    )
}

fn mistakes(review: &Review, agent: &str) -> String {
    if review.accuracy().moves == 0 {
        return format!("There is no move that {} can judge.\n", printable(agent));
    }
    let names = match review.judges() {
        [others @ .., last] if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        only => only.concat(),
    };
    let judge = judge(&names, Some(review.unit()));
    let mistakes = review.mistakes();
    if mistakes.is_empty() {
        return format!("No move was a mistake, as judged by {judge}.\n");
    }
    let mut table =
        TextTable::new(4, ["move", "board", "played", "better", "value", "loss", "unit", "judge"]);
    for mistake in mistakes {
        table.add([
            grouped(mistake.number),
            mistake.board.to_string(),
            mistake.played.to_string(),
            mistake.best.to_string(),
            in_unit(mistake.best_value, mistake.unit, 1),
            in_unit(mistake.loss, mistake.unit, 1),
            name_of(mistake.unit).into(),
            printable(&mistake.judge),
        ]);
    }
    let Accuracy { moves, best_moves, mean_loss } = review.accuracy();
    let accuracy = format!(
        "{} of {} were the best, and the mean loss was {}.",
        grouped(best_moves),
        counted(moves, "move"),
        in_unit(mean_loss, review.unit(), 1)
    );
    format!("The costliest moves, as judged by {judge}:\n{}{accuracy}\n", table.text())
}

/// A value with this many decimals. A probability needs more.
fn in_unit(value: f64, unit: Unit, decimals: usize) -> String {
    let decimals = if unit == Unit::Probability { 6 } else { decimals };
    grouped(format_args!("{value:.decimals$}"))
}

fn name_of(unit: Unit) -> &'static str {
    match unit {
        Unit::Points => "points",
        Unit::Probability => "probability",
        Unit::None => "none",
    }
}

/// The agent, and what its values mean if it gives any.
fn judge(agent: &str, unit: Option<Unit>) -> String {
    printable(agent)
        + match unit {
            Some(Unit::Points) => " (values are points still to come)",
            Some(Unit::Probability) => " (values are probabilities)",
            Some(Unit::None) => " (values only rank a board's moves, and are not points)",
            None => "",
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
