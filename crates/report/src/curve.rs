use arena2048_formats::curve::{CurvePoint, Milestones};
use maud::html;

use crate::chart::{Axis, Chart, Scale, Series, compact};

/// The room of each chart in a picture of several.
const PANEL: [usize; 2] = [520, 400];

/// The mean scores of several trainings, by their names, against their moves and their time, and
/// against their episodes if some curve has only those.
pub fn learning_curves(curves: &[(String, Vec<CurvePoint>)]) -> String {
    let against = |title, x: fn(&CurvePoint) -> Option<f64>| {
        let series = |(name, points): &(String, Vec<CurvePoint>)| {
            means(name, points, |point| Some(x(point)?.max(0.01)))
        };
        Chart { x: logarithmic(title), y: linear("mean score"), series: curves.iter().map(series).collect() }
    };
    let mut charts = vec![against("moves", |point| point.moves), against("seconds", |point| point.seconds)];
    if curves.iter().flat_map(|(_, points)| points).any(|point| point.moves.is_none()) {
        charts.push(against("episodes", |point| point.episodes));
    }
    charts.retain(|chart| chart.series.iter().any(|series| !series.points.is_empty()));
    // The legend needs up to a line for each training.
    side_by_side("curves", &charts, PANEL[1].max(340 + 20 * curves.len()))
}

/// The mean scores with their intervals.
fn means(name: &str, points: &[CurvePoint], x: impl Fn(&CurvePoint) -> Option<f64>) -> Series {
    let mean = |point| Some([x(point)?, point.mean_score]);
    let interval =
        |point: &CurvePoint| point.mean_score_ci95.and_then(|[low, high]| Some([x(point)?, low, high]));
    let mut series = Series::new(name, points.iter().filter_map(mean).collect());
    series.intervals = points.iter().filter_map(interval).collect();
    series
}

fn linear(title: &str) -> Axis {
    Axis::new(title, Scale::Linear, compact)
}

fn logarithmic(title: &str) -> Axis {
    Axis::new(title, Scale::Log10, compact)
}

/// How a training has gone, as an SVG file. Each of the hazards is a tile sum, the test games that came there,
/// and those that died within the next stretch.
pub fn learning_curve(points: &[CurvePoint], milestones: &Milestones, hazards: &[[u64; 3]]) -> String {
    let mean_against = |x: Axis, at: fn(&CurvePoint) -> Option<f64>| Chart {
        x,
        y: linear("mean score"),
        series: vec![means("test games", points, at)],
    };
    let reach = |(index, tile): (usize, &u64)| {
        let share = |point: &CurvePoint| Some([point.moves?, 100.0 * point.reach[index]?]);
        Series::new(&tile.to_string(), points.iter().filter_map(share).collect())
    };
    let hazard = |[sum, arrived, died]: [u64; 3]| [sum as f64, 100.0 * died as f64 / arrived.max(1) as f64];
    let hazards = Series::new("the last test games", hazards.iter().copied().map(hazard).collect());
    let charts = [
        mean_against(logarithmic("moves"), |point| point.moves),
        mean_against(linear("seconds"), |point| point.seconds),
        Chart {
            x: logarithmic("moves"),
            y: linear("% of games that reach"),
            series: milestones.tiles.iter().enumerate().map(reach).collect(),
        },
        Chart {
            x: linear("sum of the tiles"),
            y: linear(&format!("% that die in the next {}", milestones.stretch)),
            series: vec![hazards],
        },
    ];
    side_by_side("training", &charts, PANEL[1])
}

/// Charts in two columns, each row of this height. `class` tells the kinds of picture apart.
fn side_by_side(class: &str, charts: &[Chart], height: usize) -> String {
    let [width, _] = PANEL;
    let markup = html! {
        svg class=(class) xmlns="http://www.w3.org/2000/svg" viewBox={ "0 0 " (2 * width) " " (charts.len().div_ceil(2) * height) } {
            @for (index, chart) in charts.iter().enumerate() {
                svg x=(index % 2 * width) y=(index / 2 * height) width=(width) height=(height) { (chart.svg()) }
            }
        }
    };
    markup.into_string()
}
