//! Reviews: of one game, of many, and of a run's agents in its report.

use arena2048_agents::recommended::judge_in_words;
use arena2048_agents::tables::MissingTable;
use arena2048_core::text::{bytes, counted, grouped, printable};
use arena2048_core::{ErrorKind, Result};
use arena2048_runner::Harness;
use arena2048_runner::review::Reviewer;
use arena2048_runner::store::StoredRun;
use arena2048_search::Unit;
use arena2048_session::review::{Feature, Grades, Group, JudgedMove, Origin, Stretch, Summary};
use maud::{Markup, html};

use crate::figures::{chance, in_unit, percent};
use crate::hints::meaning;
use crate::text_table::TextTable;

/// A report judges each agent's first games until they have their part of this many moves.
const MOVES_IN_A_REPORT: u64 = 40_000;
const MISTAKES_IN_A_REPORT: usize = 5;

/// One game's grades and costliest moves, and how well each stretch that a table covers was played.
pub fn review_of_game(summary: &Summary, stretches: &[Stretch], agent: &str) -> String {
    if summary.moves == 0 {
        return format!("There is no move that {} can judge.\n", printable(judge_in_words(agent)));
    }
    let text = overview(summary) + &costliest_in_text(summary, usize::MAX);
    if stretches.is_empty() {
        return text;
    }
    let mut table = TextTable::new(2, ["moves", "formation", "goal", "chance at first", "goodness of fit"]);
    for stretch in stretches {
        table.add([
            format!("{} to {}", grouped(stretch.first_move), grouped(stretch.last_move)),
            stretch.table.formation_name(),
            stretch.table.goal.to_string(),
            format!("{:.4}", stretch.first_chance),
            format!("{:.4}", stretch.goodness_of_fit),
        ]);
    }
    format!("{text}\nThe stretches that a table covers:\n{}", table.text())
}

/// The same for many games, with the loss by each feature, and with this many mistakes at most.
pub fn review_of_games(summary: &Summary, max_listed: usize) -> String {
    if summary.moves == 0 {
        return "No move could be judged: the games have none, or none that the judge's tables cover.\n"
            .into();
    }
    let groups: String = group_tables(summary).map(|table| format!("\n{}", table.text())).collect();
    overview(summary) + &groups + &costliest_in_text(summary, max_listed)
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
        "\nTo judge {} more, it needs {}, of about {} in all. The judge endgame:build=any builds them all, and \
         book needs none.\n{}",
        counted(tables.iter().map(|table| table.moves).sum::<u64>(), "move"),
        counted(tables.len(), "table"),
        bytes(tables.iter().map(|table| table.bytes).sum()),
        listing.text()
    )
}

/// The part of a run's report that reviews the first games of these agents.
pub(crate) fn section(
    run: &StoredRun,
    agents: &[usize],
    labels: &[String],
    harness: &Harness,
) -> Result<Markup> {
    let moves_each = MOVES_IN_A_REPORT.div_ceil(agents.len().max(1) as u64);
    let mut reviews = Vec::new();
    for &agent in agents {
        let mut reviewer = Reviewer::new(None, MISTAKES_IN_A_REPORT, harness);
        let review =
            reviewer.add_run(run, agent, |_, moves| moves < moves_each).and_then(|()| reviewer.finish());
        // An agent whose moves cannot be had leaves the rest of the report whole.
        match review {
            Err(error) if error.kind() == ErrorKind::Interrupted => return Err(error),
            review => reviews.push((printable(&labels[agent]), review)),
        }
    }
    let mut table =
        TextTable::new(1, ["agent", "games judged", "accuracy", "inaccuracies", "mistakes", "blunders"]);
    for (label, review) in &reviews {
        if let Ok((Summary { games, moves: 1.., accuracy, grades, .. }, _)) = review {
            let counts = [grades.inaccuracy, grades.mistake, grades.blunder].map(grouped);
            table.add([label.clone(), grouped(games), format!("{accuracy:.1}")].into_iter().chain(counts));
        }
    }
    Ok(html! {
        h2 { "Review" }
        p.lead { "Where each agent loses points, in its first games. " code { "arena2048 review" } " judges them all." }
        (table.html())
        @for (label, review) in &reviews {
            details open[agents.len() == 1] {
                summary { (label) }
                @match review {
                    Ok((summary, _)) if summary.moves > 0 => (in_html(summary)),
                    Ok(_) => p { "It made no move." },
                    Err(_) => p { "Its games cannot be judged. " code { "arena2048 review" } " says why." },
                }
            }
        }
    })
}

fn in_html(summary: &Summary) -> Markup {
    html! {
        p.lead { (heading(summary)) }
        ul { @for finding in &summary.findings { li { (finding) } } }
        div.plots { @for table in group_tables(summary) { (table.html()) } }
        @if !summary.mistakes.is_empty() { p.lead { "The costliest moves:" } (costliest(&summary.mistakes).html()) }
    }
}

fn heading(summary: &Summary) -> String {
    let games =
        if summary.games > 1 { format!(" of {}", counted(summary.games, "game")) } else { String::new() };
    let (moves, judges) = (counted(summary.moves, "move"), printable(&summary.judges_in_words()));
    format!("{moves}{games}, as judged by {judges} ({})", meaning(summary.unit))
}

fn overview(summary: &Summary) -> String {
    let Grades { best, good, inaccuracy, mistake, blunder } = summary.grades;
    let mut table = TextTable::new(0, ["accuracy", "best", "good", "inaccuracies", "mistakes", "blunders"]);
    let counts = [best, good, inaccuracy, mistake, blunder].map(grouped);
    table.add([format!("{:.1}", summary.accuracy)].into_iter().chain(counts));
    let findings: String = summary.findings.iter().map(|finding| format!("{finding}\n")).collect();
    format!(
        "{}\n\n{}{}{findings}",
        heading(summary),
        table.text(),
        if findings.is_empty() { "" } else { "\n" }
    )
}

fn group_tables(summary: &Summary) -> impl Iterator<Item = TextTable> {
    summary.by.iter().map(|(feature, groups)| {
        let name = match feature {
            Feature::TileSum => "sum of tiles",
            Feature::EmptyCells => "empty cells",
            Feature::Corner => "the largest tile",
            Feature::Move => "move",
        };
        let mut table = TextTable::new(1, [name, "moves", "faults", "lost a game", "of the loss"]);
        for Group { group, moves, faults, lost } in groups {
            let share = percent(if *lost > 0.0 { lost / summary.lost_to_mistakes } else { 0.0 });
            table.add([
                group.clone(),
                grouped(moves),
                grouped(faults),
                in_unit(*lost, summary.unit, 0),
                share,
            ]);
        }
        table
    })
}

fn costliest_in_text(summary: &Summary, max_listed: usize) -> String {
    match &summary.mistakes[..summary.mistakes.len().min(max_listed)] {
        [] if summary.grades.faults() == 0 => "\nNo move was a mistake.\n".into(),
        [] => String::new(),
        mistakes => format!("\nThe costliest moves:\n{}", costliest(mistakes).text()),
    }
}

fn costliest(mistakes: &[JudgedMove]) -> TextTable {
    let origin_column = mistakes[0].origin.as_ref().map(|origin| match origin {
        Origin::Game(_) => "game",
        Origin::File(_) => "file",
    });
    let has_chances = mistakes.iter().any(|mistake| mistake.verdict.chances.is_some());
    let header =
        origin_column.into_iter().chain(["move", "board", "played", "better", "grade", "value", "loss"]);
    let mut table = TextTable::new(
        5 + usize::from(origin_column.is_some()),
        header.chain(has_chances.then_some("next milestone")),
    );
    for mistake in mistakes {
        let origin = mistake.origin.as_ref().map(|origin| match origin {
            Origin::Game(index) => index.to_string(),
            Origin::File(file) => file.clone(),
        });
        let decimals = usize::from(mistake.unit == Unit::None || mistake.verdict.loss < 100.0);
        let cells = [
            grouped(mistake.number),
            mistake.board.to_string(),
            mistake.played.to_string(),
            mistake.verdict.best.to_string(),
            mistake.verdict.grade.to_string(),
            in_unit(mistake.verdict.best_value, mistake.unit, decimals),
            in_unit(mistake.verdict.loss, mistake.unit, decimals),
        ];
        let chances = mistake.verdict.chances.map(|chances| {
            format!("{}: {} to {}", chances.milestone, chance(chances.best_chance), chance(chances.chance))
        });
        table.add(origin.into_iter().chain(cells).chain(chances));
    }
    table
}
