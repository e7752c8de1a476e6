//! Measures an evaluator's calibration, in games that are the same on every machine.

use std::sync::Arc;

use arena2048_core::{Result, Stop};

use crate::evaluator::Evaluator;
use crate::selective::calibration::{Bucket, Calibration};
use crate::selective::effort::Effort;
use crate::selective::root::Selective;
use crate::selective::sweep::{Guidance, sweep};

/// The games that find the scale.
const PILOT_GAMES: usize = 20;
/// The median [`Bucket::error`] that the efforts and the search's constants suit: that of the built-in network.
const USUAL_ERROR: f64 = 12.0;

/// Measures all but the points, with this many games in each bucket and no search.
pub fn calibrate<E: Evaluator>(evaluator: impl Fn() -> E, games: usize, stop: &Stop) -> Result<Calibration> {
    calibrate_guided(evaluator, &mut |_| None, games, stop)
}

/// The same for an evaluator that plays under guidance.
pub fn calibrate_guided<E: Evaluator>(
    evaluator: impl Fn() -> E,
    guidance: Guidance,
    games: usize,
    stop: &Stop,
) -> Result<Calibration> {
    let mut errors: Vec<f32> =
        buckets(evaluator(), guidance, 1.0, PILOT_GAMES, stop)?.iter().map(|bucket| bucket.error).collect();
    errors.sort_by(f32::total_cmp);
    // Scaling by a power of two rounds no value.
    let exponent = libm::log2(USUAL_ERROR / f64::from(errors[errors.len() / 2])).round().clamp(-30.0, 30.0);
    let scale = libm::ldexpf(1.0, exponent as i32);
    Ok(Calibration { buckets: buckets(evaluator(), guidance, scale, games, stop)?, scale })
}

fn buckets(
    evaluator: impl Evaluator,
    guidance: Guidance,
    scale: f32,
    games: usize,
    stop: &Stop,
) -> Result<Vec<Bucket>> {
    let blank = Arc::new(Calibration { buckets: vec![Bucket::default()], scale });
    let measured = sweep(Selective::new(evaluator, blank, Effort::NONE, stop), guidance, games, |_| ())?;
    let buckets = measured.iter().filter(|totals| totals.moves > 0.0).map(|totals| {
        let mean = |total: f64| ((total / totals.moves * 100.0).round() / 100.0) as f32;
        Bucket {
            value: mean(totals.value).max(0.0),
            // A negative reward could make a live board worth less than a dead one.
            reward: mean(totals.loss).max(0.0),
            error: mean(totals.absolute_loss),
            final_points: 0.0,
        }
    });
    Ok(buckets.collect())
}

/// Each bucket's [`Bucket::final_points`] for this player, with this many games in each.
pub fn final_points(player: Selective<impl Evaluator>, guidance: Guidance, games: usize) -> Result<Vec<f32>> {
    let measured = sweep(player, guidance, games, |_| ())?;
    let mut points = vec![0.0; measured.len()];
    let mut to_come = 0.0;
    for (points, totals) in points.iter_mut().zip(measured).rev() {
        to_come = (totals.points + totals.survivors * to_come) / totals.games;
        *points = (totals.merged_points / totals.games + to_come).round() as f32;
    }
    Ok(points)
}
