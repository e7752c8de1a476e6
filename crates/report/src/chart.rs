//! Small SVG plots that follow the reader's light or dark theme.

use arena2048_core::text::printable;
use maud::{Markup, PreEscaped, html};

const WIDTH: f64 = 520.0;
const HEIGHT: f64 = 320.0;
const LEFT: f64 = 58.0;
const RIGHT: f64 = WIDTH - 20.0;
const TOP: f64 = 12.0;
const BOTTOM: f64 = HEIGHT - 46.0;
const COLOURS: usize = 8;

const STYLE: &str = include_str!("chart.css");

#[derive(Clone, Copy, PartialEq)]
pub enum Scale {
    Linear,
    Log10,
    Log2,
}

pub struct Axis {
    pub title: &'static str,
    pub scale: Scale,
    pub label: fn(f64) -> String,
}

pub struct Series {
    pub name: String,
    pub points: Vec<[f64; 2]>,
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
        let values: Vec<f64> = values.map(|value| axis.scale.apply(value)).collect();
        let high = values.iter().copied().reduce(f64::max).unwrap_or(1.0);
        // A linear axis starts at 0. A logarithmic one has its ticks at whole powers.
        let (low, step) = if axis.scale == Scale::Linear {
            (0.0, round_step(high, 5.0))
        } else {
            let low = values.into_iter().fold(high, f64::min);
            (low, round_step(high - low, 9.0).max(1.0))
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
        (self.axis.label)(match self.axis.scale {
            Scale::Linear => tick,
            Scale::Log10 => 10f64.powf(tick),
            Scale::Log2 => tick.exp2(),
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
            Scale::Linear => value,
            Scale::Log10 => value.max(1e-12).log10(),
            Scale::Log2 => value.max(1.0).log2(),
        }
    }
}

impl Chart {
    /// The plot with a legend under it. It carries its own style, so it can be a file of its own.
    pub fn svg(&self) -> Markup {
        let points = || self.series.iter().flat_map(|series| &series.points);
        let x = FittedAxis::new(&self.x, points().map(|point| point[0]), [LEFT, RIGHT]);
        let y = FittedAxis::new(&self.y, points().map(|point| point[1]), [BOTTOM, TOP]);
        let height = HEIGHT + 20.0 * self.series.len().div_ceil(2) as f64 + 4.0;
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
                @for (index, series) in self.series.iter().enumerate() { (series.svg(index, &x, &y)) }
            }
        }
    }
}

impl Series {
    fn svg(&self, index: usize, x: &FittedAxis<'_>, y: &FittedAxis<'_>) -> Markup {
        let pixels: Vec<[f64; 2]> =
            self.points.iter().map(|point| [x.at(point[0]), y.at(point[1])]).collect();
        let path: String = pixels.iter().map(|[x, y]| format!("{x},{y} ")).collect();
        let legend =
            [LEFT + (index % 2) as f64 * (RIGHT - LEFT) / 2.0, HEIGHT + 8.0 + (index / 2) as f64 * 20.0];
        let name = printable(&self.name);
        let short: String = name.chars().take(30).collect();
        html! {
            g class={ "series c" (index % COLOURS) @if index / COLOURS % 2 == 1 { " hollow" } } {
                title { (name) }
                polyline points=(path) {}
                @for [x, y] in pixels.iter().filter(|_| pixels.len() <= 20).chain([&legend]) {
                    circle cx=(x) cy=(y) r=(if pixels.len() == 1 { 5 } else { 3 }) {}
                }
                text x=(legend[0] + 11.0) y=(legend[1] + 4.0) { (short) @if short != name { "…" } }
            }
        }
    }
}

/// 1500 as `1.5k`.
pub fn compact(value: f64) -> String {
    let (value, prefix) = [(1e9, "G"), (1e6, "M"), (1e3, "k")]
        .into_iter()
        .find(|&(unit, _)| value >= unit)
        .map_or((value, ""), |(unit, prefix)| (value / unit, prefix));
    format!("{}{prefix}", (value * 100.0).round() / 100.0)
}
