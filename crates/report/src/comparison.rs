use arena2048_core::text::{Wording, counted, grouped, printable};
use arena2048_core::{message, setting, switch};
use arena2048_runner::{Comparison, Metric};
use arena2048_stats::{MIN_PAIRS, Verdict};

use crate::figures::points;
use crate::standings::{heading, leaderboard, notes, regrets};

/// A comparison for a terminal: both sides, the difference, and the verdict in a sentence.
pub fn comparison(comparison: &Comparison, wording: &impl Wording) -> String {
    let summary = &comparison.summary;
    let mut parts = vec![format!("{}\n", heading(summary)), leaderboard(summary, false).text()];
    parts.extend(regrets(summary).map(|table| table.text()));
    parts.extend(notes(summary).iter().map(|note| printable(note)));
    parts.extend(remark(comparison, wording));
    parts.extend(conclusion(comparison, wording));
    parts.join("\n") + "\n"
}

fn remark(comparison: &Comparison, wording: &impl Wording) -> Option<String> {
    let Comparison { config, games, .. } = *comparison;
    match comparison.verdict {
        _ if comparison.differing_games == 0 && config.metric == Metric::Score => {
            Some("Both got the same score in every game. Are they the same agent?".into())
        }
        Verdict::Undecided if games < config.max_games => Some("The stored run has no more games.".into()),
        Verdict::Undecided => Some(wording.word(&message!(
            "If it is stored with {}, it can go on with {} and a higher {}.",
            setting("out"),
            switch("resume"),
            setting("max_games")
        ))),
        _ => None,
    }
}

/// The difference with its interval, and the verdict.
pub fn conclusion(comparison: &Comparison, wording: &impl Wording) -> [String; 2] {
    let config = &comparison.config;
    let a = printable(&comparison.a);
    let b = printable(&comparison.b);
    let games = counted(comparison.games, "game");
    let signed = |value: f64| {
        let size = match config.metric {
            Metric::Score => points(value.abs()),
            Metric::Wins | Metric::Reached => format!("{:.1}", 100.0 * value.abs()),
        };
        format!("{}{size}", if value < 0.0 { '-' } else { '+' })
    };
    let (unit, margin) = match config.metric {
        Metric::Score => ("points a game", format!("{}% of their average score", config.margin)),
        Metric::Wins => ("points of win rate", format!("{} points of win rate", config.margin)),
        Metric::Reached => {
            ("points of the rate of reaching", format!("{} points of the rate of reaching", config.margin))
        }
    };
    let [low, high] = comparison.difference_ci.map(signed);
    let confidence = ((1.0 - config.alpha) * 1e8).round() / 1e6;
    let difference = format!(
        "{a} minus {b}: {} {unit} ({confidence}% interval {low} to {high})",
        signed(comparison.mean_difference)
    );
    let verdict = match (comparison.verdict, comparison.more_games) {
        (Verdict::ABetter, _) => format!("{a} is better than {b}, decided after {games}."),
        (Verdict::BBetter, _) => format!("{b} is better than {a}, decided after {games}."),
        (Verdict::Equivalent, _) => {
            format!("{a} and {b} are equivalent to within {margin}, decided after {games}.")
        }
        (Verdict::Undecided, _) if comparison.games < MIN_PAIRS => {
            format!("It is undecided after {games}, since no verdict comes before {MIN_PAIRS}.")
        }
        (Verdict::Undecided, Some(more)) => {
            format!("It is undecided after {games}; about {} more should settle it.", grouped(more))
        }
        (Verdict::Undecided, None) => wording.word(&message!(
            "It is undecided after {}; only a wider {} would settle it.",
            games,
            setting("margin")
        )),
    };
    [difference, verdict]
}
