//! Small SVG plots that follow the reader's light or dark theme.

use arena2048_core::text::printable;
use maud::{Markup, PreEscaped, html};

const WIDTH: f64 = 520.0;
const HEIGHT: f64 = 320.0;
const LEFT: f64 = 68.0;
const RIGHT: f64 = WIDTH - 28.0;
const TOP: f64 = 12.0;
const BOTTOM: f64 = HEIGHT - 46.0;
const COLOURS: usize = 8;
/// The characters that fit a line of the legend, in the larger type of a narrow screen.
const LEGEND_WIDTH: usize = 46;
const LEGEND_LINE_HEIGHT: f64 = 20.0;
const MAX_MARKS: usize = 8;

const STYLE: &str = include_str!("chart.css");

#[derive(Clone, Copy, PartialEq)]
pub enum Scale {
    /// From 0.
    Linear,
    /// Linear, from the least value.
    Fitted,
    Log10,
}

pub struct Axis {
    title: String,
    scale: Scale,
    label: fn(f64) -> String,
    /// If there are any, the values are indexes into these.
    names: Vec<String>,
}

impl Axis {
    pub fn new(title: &str, scale: Scale, label: fn(f64) -> String) -> Self {
        Self { title: title.into(), scale, label, names: Vec::new() }
    }

    /// An axis with these names at 0, 1, 2 and so on.
    pub fn of_names(title: &str, names: Vec<String>) -> Self {
        Self { names, ..Self::new(title, Scale::Linear, compact) }
    }
}

pub struct Series {
    pub name: String,
    pub points: Vec<[f64; 2]>,
    /// Upright lines, each as its x and the y of its two ends.
    pub intervals: Vec<[f64; 3]>,
}

impl Series {
    pub fn new(name: &str, points: Vec<[f64; 2]>) -> Self {
        Self { name: name.into(), points, intervals: Vec::new() }
    }
}

pub struct Chart {
    pub x: Axis,
    pub y: Axis,
    pub series: Vec<Series>,
}

/// An axis fitted to its data. Its ticks are in the scale's own space: logarithms on a logarithmic one.
struct FittedAxis<'a> {
    axis: &'a Axis,
    ticks: Vec<f64>,
    /// Where its first and its last tick are drawn.
    pixels: [f64; 2],
}

impl<'a> FittedAxis<'a> {
    fn new(axis: &'a Axis, values: impl Iterator<Item = f64>, pixels: [f64; 2]) -> Self {
        if !axis.names.is_empty() {
            let step = axis.names.len().div_ceil(MAX_MARKS);
            let steps = (axis.names.len() - 1).div_ceil(step).max(1);
            return Self { axis, ticks: (0..=steps).map(|tick| (tick * step) as f64).collect(), pixels };
        }
        let values: Vec<f64> = values.map(|value| axis.scale.apply(value)).collect();
        let high = values.iter().copied().reduce(f64::max).unwrap_or(1.0);
        let least = values.into_iter().fold(high, f64::min);
        let (low, step) = match axis.scale {
            Scale::Linear => (0.0, round_step(high, 5.0)),
            Scale::Fitted => {
                (least, round_step(if high > least { high - least } else { high.abs().max(1.0) }, 5.0))
            }
            // Its ticks are at whole powers.
            Scale::Log10 => (least, round_step(high - least, 9.0).max(1.0)),
        };
        let first = (low / step).floor() as i64;
        let last = ((high / step).ceil() as i64).max(first + 1);
        Self { axis, ticks: (first..=last).map(|tick| tick as f64 * step).collect(), pixels }
    }

    /// The pixel of a tick, to one decimal.
    fn at_tick(&self, tick: f64) -> f64 {
        let first = self.ticks[0];
        let last = self.ticks[self.ticks.len() - 1];
        let [start, end] = self.pixels;
        let pixel = start + (tick - first) / (last - first) * (end - start);
        (pixel * 10.0).round() / 10.0
    }

    fn at(&self, value: f64) -> f64 {
        self.at_tick(self.axis.scale.apply(value))
    }

    fn label(&self, tick: f64) -> String {
        if !self.axis.names.is_empty() {
            return self.axis.names.get(tick as usize).map_or(String::new(), |name| printable(name));
        }
        (self.axis.label)(match self.axis.scale {
            Scale::Linear | Scale::Fitted => tick,
            Scale::Log10 => 10f64.powf(tick),
        })
    }
}

/// The smallest of 1, 2 and 5 times a power of ten that cuts a span into at most this many steps.
fn round_step(span: f64, steps: f64) -> f64 {
    let least = span.max(1e-9) / steps;
    let decade = 10f64.powf(least.log10().floor());
    let mut candidates = [1.0, 2.0, 5.0].into_iter().map(|digit| digit * decade);
    candidates.find(|&step| step >= least).unwrap_or(10.0 * decade)
}

impl Scale {
    fn apply(self, value: f64) -> f64 {
        match self {
            Scale::Linear | Scale::Fitted => value,
            Scale::Log10 => value.max(1e-12).log10(),
        }
    }
}

impl Chart {
    /// The plot with a legend under it. It carries its own style, so it can be a file of its own.
    pub fn svg(&self) -> Markup {
        let points = || self.series.iter().flat_map(|series| &series.points);
        let x = FittedAxis::new(&self.x, points().map(|point| point[0]), [LEFT, RIGHT]);
        let ends =
            self.series.iter().flat_map(|series| &series.intervals).flat_map(|&[_, low, high]| [low, high]);
        let y = FittedAxis::new(&self.y, points().map(|point| point[1]).chain(ends), [BOTTOM, TOP]);
        let (legend, height) = self.legend();
        html! {
            svg.chart xmlns="http://www.w3.org/2000/svg" viewBox={ "0 0 " (WIDTH) " " (height) } role="img" {
                title { (self.y.title) " against " (self.x.title) }
                style { (PreEscaped(STYLE)) }
                rect.paper width="100%" height="100%" {}
                @for &tick in &x.ticks {
                    line x1=(x.at_tick(tick)) x2=(x.at_tick(tick)) y1=(TOP) y2=(BOTTOM) {}
                    text x=(x.at_tick(tick)) y=(BOTTOM + 17.0) text-anchor="middle" { (x.label(tick)) }
                }
                @for &tick in &y.ticks {
                    line x1=(LEFT) x2=(RIGHT) y1=(y.at_tick(tick)) y2=(y.at_tick(tick)) {}
                    text x=(LEFT - 6.0) y=(y.at_tick(tick) + 4.0) text-anchor="end" { (y.label(tick)) }
                }
                text x=((LEFT + RIGHT) / 2.0) y=(BOTTOM + 36.0) text-anchor="middle" { (self.x.title) }
                text transform={ "translate(12 " ((TOP + BOTTOM) / 2.0) ") rotate(-90)" } text-anchor="middle" { (self.y.title) }
                @for (index, series) in self.series.iter().enumerate() { (series.svg(index, legend[index], &x, &y)) }
            }
        }
    }

    /// Where each series' name starts, and the height that leaves room for all. No name is shortened,
    /// since those of a sweep differ only at their ends.
    fn legend(&self) -> (Vec<[f64; 2]>, f64) {
        let is_short = |series: &Series| printable(&series.name).chars().count() < LEGEND_WIDTH / 2;
        let columns = if self.series.iter().all(is_short) { 2 } else { 1 };
        let mut places = Vec::new();
        let mut y = HEIGHT + 8.0;
        for row in self.series.chunks(columns) {
            places.extend((0..row.len()).map(|column| [LEFT + column as f64 * (RIGHT - LEFT) / 2.0, y]));
            y += LEGEND_LINE_HEIGHT * row[0].name_in_lines().len().max(1) as f64;
        }
        (places, y - 4.0)
    }
}

impl Series {
    fn name_in_lines(&self) -> Vec<String> {
        let characters: Vec<char> = printable(&self.name).chars().collect();
        characters.chunks(LEGEND_WIDTH).map(String::from_iter).collect()
    }

    fn svg(&self, index: usize, legend: [f64; 2], x: &FittedAxis<'_>, y: &FittedAxis<'_>) -> Markup {
        let pixels: Vec<[f64; 2]> =
            self.points.iter().map(|point| [x.at(point[0]), y.at(point[1])]).collect();
        let path: String = pixels.iter().map(|[x, y]| format!("{x},{y} ")).collect();
        html! {
            g class={ "series c" (index % COLOURS) @if index / COLOURS % 2 == 1 { " hollow" } } {
                title { (printable(&self.name)) }
                polyline points=(path) {}
                @for &[at, low, high] in &self.intervals {
                    path d={ "M" (x.at(at)) " " (y.at(low).min(BOTTOM)) "V" (y.at(high)) } {}
                }
                @for [x, y] in pixels.iter().filter(|_| pixels.len() <= 20).chain([&legend]) {
                    circle cx=(x) cy=(y) r=(if pixels.len() == 1 { 5 } else { 3 }) {}
                }
                @for (row, line) in self.name_in_lines().iter().enumerate() {
                    text x=(legend[0] + 11.0) y=(legend[1] + 4.0 + LEGEND_LINE_HEIGHT * row as f64) { (line) }
                }
            }
        }
    }
}

/// 1500 as `1.5k`.
pub fn compact(value: f64) -> String {
    let (value, prefix) = [(1e9, "G"), (1e6, "M"), (1e3, "k")]
        .into_iter()
        .find(|&(unit, _)| value.abs() >= unit)
        .map_or((value, ""), |(unit, prefix)| (value / unit, prefix));
    // Four digits tell any two ticks apart, and drop the errors of rounding.
    format!("{}{prefix}", format!("{value:.3e}").parse().unwrap_or(value))
}
