use arena2048_train::Progress;

use crate::chart::{Axis, Chart, Scale, Series, compact};

/// The mean score against the episodes, as an SVG file.
pub fn learning_curve(progress: &Progress) -> String {
    let points =
        progress.curve().into_iter().map(|(episodes, part)| [episodes as f64, part.mean_score()]).collect();
    let settings = &progress.settings;
    let name = format!("{}(λ = {}), {} restarts", settings.method, settings.lambda, settings.restarts);
    let axis = |title| Axis::new(title, Scale::Linear, compact);
    Chart { x: axis("episodes"), y: axis("mean score"), series: vec![Series::new(&name, points)] }
        .svg()
        .into_string()
}
