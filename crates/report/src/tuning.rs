//! What a tuning found: in sentences, and as a page with the path of each key.

use arena2048_core::text::{counted, grouped, printable};
use arena2048_runner::Metric;
use arena2048_runner::tune::{Gain, KeyResult, Tuned};
use maud::html;

use crate::chart::{Axis, Chart, Scale, Series, compact};
use crate::figures::points;
use crate::page::{PageOptions, figure, page};
use crate::standings::table;
use crate::text_table::TextTable;

/// A plot shows the intervals of about this many rounds.
const INTERVALS_IN_A_PLOT: usize = 20;

/// A tuning for a terminal.
pub fn tuning(tuned: &Tuned) -> String {
    let mut parts = vec![headline(tuned) + "\n"];
    if let Some(agent) = &tuned.agent {
        parts[0] += &format!("{}\n", printable(agent));
        parts.push(keys(tuned).text());
    }
    parts.extend(
        tuned.held_out.iter().map(|summary| format!("On games that it was not tuned on: {}", table(summary))),
    );
    parts.extend(conclusions(tuned).map(|sentence| sentence + "\n"));
    parts.join("\n")
}

/// The report on a stored tuning.
pub fn tuning_page(tuned: &Tuned, options: &PageOptions) -> String {
    let setup = &tuned.setup;
    let heading = format!("{} on {}, seed {}", setup.rules(), setup.size(), setup.seed());
    let body = html! {
        p.lead { (heading) ". " (headline(tuned)) }
        @if let Some(agent) = tuned.agent.as_ref().filter(|_| options.shows_commands) { pre { (printable(agent)) } }
        @for sentence in conclusions(tuned) { p { strong { (sentence) } } }
        @if !tuned.path.is_empty() {
            h2 { "Keys" }
            (keys(tuned).html())
            div.plots {
                (figure("The candidates' results", "The mean of each round, which lies below that of its best values.", &results(tuned)))
                @for (index, key) in tuned.from.keys().enumerate() {
                    (figure(key, "The best guess after each round, and the values that were not clearly worse.", &path(tuned, index, key)))
                }
            }
        }
    };
    page(options.title.as_deref().unwrap_or("A tuning"), &heading, &body)
}

fn headline(tuned: &Tuned) -> String {
    let games = counted(tuned.games(), "game");
    match tuned.best() {
        None => format!("There is no best: no key made a difference that {games} could show."),
        Some(best) => {
            let values: Vec<_> = best.iter().map(|(key, value)| format!("{key}={value}")).collect();
            format!("Best after {games}: {}", values.join(" "))
        }
    }
}

fn keys(tuned: &Tuned) -> TextTable {
    let mut table = TextTable::new(2, ["key", "mattered", "from", "best", "not clearly worse"]);
    for (key, &KeyResult { effect, best, interval: [low, high] }) in tuned.keys() {
        let mattered = if effect { "yes" } else { "no difference shown" };
        table.add([
            key.clone(),
            mattered.into(),
            tuned.from[key].to_string(),
            best.to_string(),
            format!("{low} to {high}"),
        ]);
    }
    table
}

fn conclusions(tuned: &Tuned) -> impl Iterator<Item = String> {
    let failed = (tuned.failed > 0)
        .then(|| format!("The agent failed {} of the search's games.", grouped(tuned.failed)));
    let verdict = match tuned.gain {
        _ if !tuned.is_finished => "The tuning is unfinished, so its gain is not measured.".into(),
        Some(gain) if gain.is_clear() => format!("The tuning gained {}.", in_words(gain, tuned.metric)),
        Some(gain) => format!(
            "The tuning gained nothing that shows: {}. Keep your own values.",
            in_words(gain, tuned.metric)
        ),
        None => "The tuning gained nothing. Keep your own values, or give it more games.".into(),
    };
    failed.into_iter().chain([verdict])
}

fn in_words(gain: Gain, metric: Metric) -> String {
    let (scale, unit) =
        if metric == Metric::Score { (1.0, "points a game") } else { (100.0, "percentage points") };
    let signed =
        |value: f64| format!("{}{}", if value < 0.0 { '-' } else { '+' }, points(scale * value.abs()));
    let interval = gain
        .ci95
        .map_or(String::new(), |[low, high]| format!(" (95% interval {} to {})", signed(low), signed(high)));
    let games = counted(gain.games, "held-out game");
    format!(
        "{} {unit}{interval} on the start's {}, in {games}",
        signed(gain.mean),
        points(scale * gain.baseline)
    )
}

fn games_axis() -> Axis {
    Axis::new("games", Scale::Log10, compact)
}

fn results(tuned: &Tuned) -> Chart {
    let title = if tuned.metric == Metric::Score {
        "mean score".into()
    } else {
        format!("share of {}", tuned.metric)
    };
    let points = tuned.path.iter().map(|step| [step.games_so_far as f64, step.mean]).collect();
    Chart {
        x: games_axis(),
        y: Axis::new(&title, Scale::Fitted, compact),
        series: vec![Series::new(&title, points)],
    }
}

fn path(tuned: &Tuned, index: usize, key: &str) -> Chart {
    let steps = || tuned.path.iter().map(|step| (step.games_so_far as f64, step.keys[index]));
    let mut series = Series::new(key, steps().map(|(games, result)| [games, result.best]).collect());
    let marked = steps().rev().step_by(tuned.path.len().div_ceil(INTERVALS_IN_A_PLOT));
    series.intervals =
        marked.map(|(games, KeyResult { interval: [low, high], .. })| [games, low, high]).collect();
    Chart { x: games_axis(), y: Axis::new(key, Scale::Fitted, compact), series: vec![series] }
}
