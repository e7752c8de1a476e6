//! Measures a network's calibration.

use std::sync::Arc;

use arena2048_champion::{Calibration, Effort, Model, Step};
use arena2048_ntuple::Network;

use crate::sweep::sweep;

const GAMES_FOR_VALUES: usize = 1000;
const GAMES_FOR_POINTS: usize = 200;
/// Points are those of level 2, which gives the hints.
const EFFORT_FOR_POINTS: Effort = Effort::LEVELS[1];

/// Measures all but the points, in play without a search.
pub fn values(network: Arc<Network>) -> Arc<Model> {
    let blank = Calibration { steps: vec![Step::default(); Calibration::STEPS] };
    let uncalibrated = Arc::new(Model { network: network.clone(), calibration: blank });
    let mut steps = Vec::new();
    let mut step = Step::default();
    for totals in sweep(&uncalibrated, Effort::NONE, GAMES_FOR_VALUES, |_| ()) {
        // A step that no game has reached repeats the one before.
        if totals.moves > 0.0 {
            let mean = |total: f64| ((total / totals.moves * 100.0).round() / 100.0) as f32;
            step.value = mean(totals.value);
            // A negative reward could make a live board worth less than a dead one.
            step.reward = mean(totals.loss).max(0.0);
            step.error = mean(totals.absolute_loss);
        }
        steps.push(step);
    }
    Arc::new(Model { network, calibration: Calibration { steps } })
}

/// Adds the points.
pub fn points(model: &Arc<Model>) -> Model {
    let mut calibration = model.calibration.clone();
    for (step, points) in
        calibration.steps.iter_mut().zip(final_points(model, EFFORT_FOR_POINTS, GAMES_FOR_POINTS))
    {
        step.final_points = points;
    }
    Model { network: model.network.clone(), calibration }
}

/// The final points of the network alone, one a line.
pub fn points_without_search(model: &Arc<Model>) -> String {
    final_points(model, Effort::NONE, GAMES_FOR_VALUES).iter().map(|points| format!("{points}\n")).collect()
}

/// Each step's final points, from the last step back.
fn final_points(model: &Arc<Model>, effort: Effort, games: usize) -> Vec<f32> {
    let measured = sweep(model, effort, games, |_| ());
    let mut points = vec![0.0; measured.len()];
    let mut to_come = 0.0;
    for (points, totals) in points.iter_mut().zip(measured).rev().filter(|(_, totals)| totals.games > 0.0) {
        to_come = (totals.points + totals.survivors * to_come) / totals.games;
        *points = (totals.merged_points / totals.games + to_come).round() as f32;
    }
    eprintln!("a new game has about {to_come:.0} points to come");
    points
}
