use arena2048_train::{CurvePoint, Progress, REACH_TILES, TestGames};
use maud::html;

use crate::chart::{Axis, Chart, Scale, Series, compact};

/// The room of each chart in a picture of several.
const PANEL: [usize; 2] = [520, 400];

/// How a training has gone, as an SVG file.
pub fn learning_curve(progress: &Progress) -> String {
    by_test_games(&progress.tests)
}

/// The mean scores of several trainings, by their names, against their moves and their time, and
/// against their episodes if some curve has only those.
pub fn learning_curves(curves: &[(String, Vec<CurvePoint>)]) -> String {
    let against = |title, x: fn(&CurvePoint) -> Option<f64>| {
        let series = |(name, points): &(String, Vec<CurvePoint>)| {
            Series::new(
                name,
                points.iter().filter_map(|point| Some([x(point)?.max(0.01), point.mean_score])).collect(),
            )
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

fn linear(title: &str) -> Axis {
    Axis::new(title, Scale::Linear, compact)
}

fn logarithmic(title: &str) -> Axis {
    Axis::new(title, Scale::Log10, compact)
}

fn by_test_games(tests: &[TestGames]) -> String {
    let mean_against = |x: Axis, at: fn(&TestGames) -> f64| {
        let mut series =
            Series::new("test games", tests.iter().map(|test| [at(test), test.mean_score]).collect());
        series.intervals =
            tests.iter().map(|test| [at(test), test.mean_score_ci95[0], test.mean_score_ci95[1]]).collect();
        Chart { x, y: linear("mean score"), series: vec![series] }
    };
    let reach = |tile: u64| {
        Series::new(
            &tile.to_string(),
            tests.iter().map(|test| [test.moves as f64, 100.0 * test.reach(tile)]).collect(),
        )
    };
    let hazards = tests.last().map(TestGames::hazards).unwrap_or_default();
    let hazard = |[sum, arrived, died]: [u64; 3]| [sum as f64, 100.0 * died as f64 / arrived.max(1) as f64];
    let hazards = Series::new("the last test games", hazards.into_iter().map(hazard).collect());
    let charts = [
        mean_against(logarithmic("moves"), |test| test.moves as f64),
        mean_against(linear("seconds"), |test| test.seconds),
        Chart {
            x: logarithmic("moves"),
            y: linear("% of games that reach"),
            series: REACH_TILES.map(reach).into(),
        },
        Chart {
            x: linear("sum of the tiles"),
            y: linear("% that die in the next 1024"),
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
