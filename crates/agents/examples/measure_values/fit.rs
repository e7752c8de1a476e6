//! Fits the champion's values to games that were played on for a while, by least squares.
//!
//! What such a game would have scored after its last move is taken from the values too. So each round fits to
//! better targets than the last.

use std::collections::HashMap;
use std::error::Error;

use arena2048_agents::champion::Champion;
use arena2048_agents::champion::values::{Evidence, Fit, Forecast};
use arena2048_core::{Board, Move, Position, SPAWN_CHANCES};
use serde::Deserialize;

const ROUNDS: usize = 25;
/// The change of a number by which its effect is measured.
const NUDGE: f64 = 1e-4;
/// It holds back a number that the games say little about.
const DAMPING: f64 = 1.0;

/// A line of the input.
#[derive(Deserialize)]
struct PlayedOn {
    board: String,
    played: String,
    /// Those of the move and of the game that followed.
    points: f64,
    end: String,
}

struct Sample {
    /// The index of the board's evidence.
    board: usize,
    played: Move,
    points: f64,
    /// `None` if the game is over.
    end: Option<Evidence>,
    /// The points in which its error is measured.
    unit: f64,
}

/// Reads the games from stdin.
pub fn improve(mut fit: Fit, champion: &mut Champion, forecast: &Forecast) -> Result<Fit, Box<dyn Error>> {
    let (mut boards, mut indexes, mut samples) = (Vec::new(), HashMap::new(), Vec::new());
    for line in std::io::stdin().lines() {
        let PlayedOn { board, played, points, end } = serde_json::from_str(&line?)?;
        let (board, end): (Position, Position) = (board.parse()?, end.parse()?);
        let index = *indexes.entry(board).or_insert_with(|| {
            boards.push(champion.evidence(&board, SPAWN_CHANCES, forecast, &fit));
            boards.len() - 1
        });
        let end = end.can_move().then(|| champion.evidence(&end, SPAWN_CHANCES, forecast, &fit));
        // A board with little left to win counts for less, since its games differ the most.
        let unit = forecast.points_to_come(&board).max(2.0 * board.mass() as f64);
        samples.push(Sample { board: index, played: played.parse()?, points, end, unit });
    }

    let stated = |fit: &Fit| -> Vec<f64> {
        let decisions: Vec<_> = boards.iter().map(|evidence| evidence.decision(forecast, fit)).collect();
        let value = |sample: &Sample| decisions[sample.board].values[sample.played as usize].unwrap_or(0.0);
        samples.iter().map(|sample| value(sample) / sample.unit).collect()
    };
    for _ in 0..ROUNDS {
        let values = stated(&fit);
        let error_of = |(sample, value): (&Sample, &f64)| {
            let decision = sample.end.as_ref().map(|evidence| evidence.decision(forecast, &fit));
            let rest = decision.and_then(|decision| decision.values[decision.choice as usize]);
            (sample.points + rest.unwrap_or(0.0)) / sample.unit - value
        };
        let errors: Vec<f64> = samples.iter().zip(&values).map(error_of).collect();
        eprintln!("mean squared error {:.6}", dot(&errors, &errors) / errors.len() as f64);
        let effect_of = |index: usize| {
            let mut nudged = fit;
            numbers(&mut nudged).skip(index).take(1).for_each(|number| *number += NUDGE);
            stated(&nudged).iter().zip(&values).map(|(after, before)| (after - before) / NUDGE).collect()
        };
        let effects: Vec<Vec<f64>> = (0..numbers(&mut fit.clone()).count()).map(effect_of).collect();
        numbers(&mut fit).zip(least_squares(&effects, &errors)).for_each(|(number, step)| *number += step);
    }
    Ok(fit)
}

fn numbers(fit: &mut Fit) -> impl Iterator<Item = &mut f64> {
    fit.place.iter_mut().chain(&mut fit.slope).chain([&mut fit.leveling]).chain(&mut fit.book)
}

/// The steps whose effects come closest to the errors, by Gauss and Seidel's method.
fn least_squares(effects: &[Vec<f64>], errors: &[f64]) -> Vec<f64> {
    let products: Vec<Vec<f64>> =
        effects.iter().map(|a| effects.iter().map(|b| dot(a, b)).collect()).collect();
    let wanted: Vec<f64> = effects.iter().map(|effect| dot(effect, errors)).collect();
    let mut steps = vec![0.0; effects.len()];
    for index in (0..effects.len()).cycle().take(100_000) {
        let lacking = wanted[index] - dot(&products[index], &steps) - DAMPING * steps[index];
        steps[index] += lacking / (products[index][index] + DAMPING);
    }
    steps
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
