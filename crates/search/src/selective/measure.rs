//! Measures an evaluator's calibration, in games that are the same on every machine.

use std::sync::Arc;

use arena2048_core::{Result, Stop, Variant};

use crate::evaluator::Evaluator;
use crate::selective::calibration::{Bucket, Calibration};
use crate::selective::effort::Effort;
use crate::selective::root::Selective;
use crate::selective::stages::StageFactors;
use crate::selective::sweep::{Guidance, Totals, sweep};

/// The games that find the scale and the corrections.
const PILOT_GAMES: usize = 20;
/// The median [`Bucket::error`] that the efforts and the search's constants suit: that of the built-in network.
const USUAL_ERROR: f64 = 12.0;

/// Measures a calibration in the usual game, with this many games in each bucket and no search.
pub fn calibrate<E: Evaluator>(evaluator: impl Fn() -> E, games: usize, stop: &Stop) -> Result<Calibration> {
    calibrate_guided(evaluator, Variant::default(), &mut |_| None, games, stop)
}

/// The same for any game, and an evaluator that plays under guidance.
pub fn calibrate_guided<E: Evaluator>(
    evaluator: impl Fn() -> E,
    variant: Variant,
    guidance: Guidance,
    games: usize,
    stop: &Stop,
) -> Result<Calibration> {
    let mut measure = |calibration: &Calibration, games| {
        let player = Selective::new(evaluator(), Arc::new(calibration.clone()), Effort::NONE, stop);
        sweep(player, variant, guidance, games, |_| ())
    };
    let mut calibration = Calibration::blank();
    let pilot = measure(&calibration, PILOT_GAMES)?;
    calibration.scale = scale_for(&buckets(&pilot));
    // Where merges earn points, a drop in the values is only what a merge has just earned.
    if evaluator().reward(4) == 0 && variant.suits_bitboards() {
        calibration.corrections = StageFactors::corrections(&pilot);
    }
    let measured = measure(&calibration, games)?;
    Ok(Calibration {
        buckets: buckets(&measured),
        attention: StageFactors::attention(&measured),
        ..calibration
    })
}

fn scale_for(unscaled: &[Bucket]) -> f32 {
    let mut errors: Vec<f32> = unscaled.iter().map(|bucket| bucket.error).collect();
    errors.sort_by(f32::total_cmp);
    // Scaling by a power of two rounds no value.
    let exponent = libm::log2(USUAL_ERROR / f64::from(errors[errors.len() / 2])).round().clamp(-30.0, 30.0);
    libm::ldexpf(1.0, exponent as i32)
}

fn buckets(measured: &[Totals]) -> Vec<Bucket> {
    let buckets = measured.iter().filter(|totals| totals.moves > 0.0).map(|totals| {
        let mean = |total: f64| ((total / totals.moves * 100.0).round() / 100.0) as f32;
        Bucket {
            value: mean(totals.value).max(0.0),
            // A negative reward could make a live board worth less than a dead one.
            reward: mean(totals.loss).max(0.0),
            error: mean(totals.absolute_loss),
        }
    });
    buckets.collect()
}

/// For each bucket: a board's [merged points](Calibration::merged_points) plus the points that this player goes on
/// to make, as the mean of this many games.
pub fn final_points(
    player: Selective<impl Evaluator>,
    variant: Variant,
    guidance: Guidance,
    games: usize,
) -> Result<Vec<f32>> {
    let measured = sweep(player, variant, guidance, games, |_| ())?;
    let mut points = vec![0.0; measured.len()];
    let mut to_come = 0.0;
    for (points, totals) in points.iter_mut().zip(measured).rev() {
        to_come = (totals.points + totals.survivors * to_come) / totals.games;
        *points = (totals.merged_points / totals.games + to_come).round() as f32;
    }
    Ok(points)
}
