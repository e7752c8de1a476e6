//! Numbers as tables show them.

use arena2048_core::text::grouped;
use arena2048_runner::Reach;
use arena2048_search::Unit;

/// A score, with decimals only where they say something.
pub fn points(value: f64) -> String {
    grouped(format_args!("{value:.*}", usize::from(value.abs() < 100.0 && value.fract() != 0.0)))
}

pub fn interval(interval: Option<[f64; 2]>) -> String {
    interval.map_or("-".into(), |[low, high]| format!("{} to {}", points(low), points(high)))
}

/// A share that is not 0 or 1 never shows as one.
pub fn percent(share: f64) -> String {
    match 100.0 * share {
        0.0 => "-".into(),
        ..0.05 => "<0.1%".into(),
        99.95..100.0 => ">99.9%".into(),
        percent => format!("{percent:.1}%"),
    }
}

/// A chance that is not 0 or 1 never shows as one.
pub fn chance(chance: f64) -> String {
    if chance == 0.0 { "0%".into() } else { percent(chance) }
}

/// A value with this many decimals. A probability needs more.
pub fn in_unit(value: f64, unit: Unit, decimals: usize) -> String {
    let decimals = if unit == Unit::Probability { 6 } else { decimals };
    grouped(format_args!("{value:.decimals$}"))
}

/// A value of any size, such as a bot's, to about five digits.
pub fn own_value(value: Option<f64>) -> String {
    let Some(value) = value else { return "-".into() };
    match value.abs() {
        size if size >= 1e12 || (size > 0.0 && size < 1e-4) => format!("{value:.4e}"),
        1e4.. => grouped(format_args!("{value:.0}")),
        _ => format!("{value:.4e}").parse().unwrap_or(value).to_string(),
    }
}

/// A share with its interval: `94.6% (93.0 to 95.8)`.
pub fn share(reach: Reach) -> String {
    let [low, high] = reach.ci95.map(|end| 100.0 * end);
    format!("{} ({low:.1} to {high:.1})", chance(reach.rate))
}

/// A time in the largest unit of which it has one.
pub fn duration(seconds: f64) -> String {
    let units = [(1.0, "s"), (1e-3, "ms"), (1e-6, "µs")];
    let (unit, name) = units.into_iter().find(|&(unit, _)| seconds >= 0.999 * unit).unwrap_or((1e-9, "ns"));
    format!("{} {name}", (seconds / unit * 10.0).round() / 10.0)
}

/// Three digits and a prefix, or `-` for a rate that was not measured.
pub fn rate(value: f64) -> String {
    let (value, prefix) = match value {
        ..=0.0 => return "-".into(),
        ..1e3 => (value, ""),
        ..1e6 => (value / 1e3, " k"),
        ..1e9 => (value / 1e6, " M"),
        _ => (value / 1e9, " G"),
    };
    format!("{value:.*}{prefix}", usize::from(value < 100.0) + usize::from(value < 10.0))
}
