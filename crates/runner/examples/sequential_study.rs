//! Simulates `compare`, and prints the tables of `results/comparisons.md`.
//!
//! Each argument is a stored run of a strong agent, whose scores are resampled.

use std::path::Path;

use arena2048_core::{Key, Purpose, Result, Rules, Setup, Size};
use arena2048_runner::store::StoredRun;
use arena2048_runner::{CompareConfig, Entrant, Harness, Plan, Side, compare};
use arena2048_stats::{Moments, SequentialTest, Verdict};
use rayon::prelude::*;
use statrs::distribution::{ContinuousCDF, Normal};

const TRIALS: u64 = 1000;

/// A verdict, and the games that it took.
type Trial = (Verdict, u64);

fn played(agents: [&str; 2], seed: u64) -> Result<Trial> {
    let harness = Harness::new(None)?;
    let plan = Plan { setup: Setup::new(Rules::Doubling, Size::FOUR_BY_FOUR, seed), ..Plan::default() };
    let side = |agent| Entrant::parse(agent, &plan.setup, &harness).map(Side::Live);
    let result = compare(&plan, [side(agents[0])?, side(agents[1])?], &CompareConfig::default(), &harness)?;
    Ok((result.verdict, result.games))
}

/// Both sides draw from the same scores, and the first side's are multiplied by `gain`.
fn resampled(scores: &[f64], gain: f64, trial: u64) -> Trial {
    let mut stream = Key::new(0, Purpose::TrainingAgent).stream(trial);
    let mut draw = || scores[stream.below(scores.len() as u32) as usize];
    let CompareConfig { alpha, margin, .. } = CompareConfig::default();
    let mut test = SequentialTest::of_means(alpha, margin / 100.0);
    while test.verdict().is_none() {
        test.add(gain * draw(), draw());
    }
    (test.verdict().unwrap_or(Verdict::Undecided), test.pairs())
}

fn share(trials: &[Trial], verdicts: &[Verdict]) -> f64 {
    trials.iter().filter(|(verdict, _)| verdicts.contains(verdict)).count() as f64 / trials.len() as f64
}

fn mean_games(trials: &[Trial]) -> f64 {
    trials.iter().map(|&(_, games)| games as f64).sum::<f64>() / trials.len() as f64
}

fn main() -> Result<()> {
    let mut samples = Vec::new();
    for folder in std::env::args().skip(1) {
        let run = StoredRun::open(Path::new(&folder))?;
        let scores = run.games_of(0, None)?.map(|line| Ok(line?.score as f64)).collect::<Result<Vec<_>>>()?;
        samples.push((run.manifest.agents[0].label.clone(), scores));
    }

    println!("| equal sides | trials | false \"better\" | equivalent | mean games |\n|---|--:|--:|--:|--:|");
    let row = |name: &str, trials: Vec<Trial>| {
        let [wrong, right] = [&[Verdict::ABetter, Verdict::BBetter][..], &[Verdict::Equivalent]]
            .map(|of| 100.0 * share(&trials, of));
        println!("| {name} | {TRIALS} | {wrong:.1}% | {right:.1}% | {:.0} |", mean_games(&trials));
    };
    let cycles = (0..TRIALS).map(|seed| played(["cycle:order=urdl", "cycle:order=rdlu"], 1000 + seed));
    row("`cycle:order=urdl` and `cycle:order=rdlu`, played", cycles.collect::<Result<_>>()?);
    for (name, scores) in &samples {
        row(
            &format!("scores of `{name}`, resampled"),
            (0..TRIALS).into_par_iter().map(|trial| resampled(scores, 1.0, trial)).collect(),
        );
    }

    println!(
        "\n| scores of | true gain | found better | mean games | fixed size, same power | fixed size, sized for 2% |"
    );
    println!("|---|--:|--:|--:|--:|--:|");
    for (name, scores) in &samples {
        let mut moments = Moments::default();
        scores.iter().for_each(|&score| moments.add(score));
        for gain in [1.02, 1.03, 1.05, 1.1, 1.25] {
            let trials: Vec<Trial> =
                (0..TRIALS).into_par_iter().map(|trial| resampled(scores, gain, trial)).collect();
            let power = share(&trials, &[Verdict::ABetter]);
            let quantile =
                |probability: f64| Normal::standard().inverse_cdf(probability.min(1.0 - 1.0 / TRIALS as f64));
            let deviation = (moments.variance() * (1.0 + gain * gain)).sqrt() / moments.mean();
            let fixed = |effect: f64| ((quantile(0.975) + quantile(power)) * deviation / effect).powi(2);
            let (percent, games) = (100.0 * (gain - 1.0), mean_games(&trials));
            println!(
                "| `{name}` | {percent:.0}% | {:.1}% | {games:.0} | {:.0} | {:.0} |",
                100.0 * power,
                fixed(gain - 1.0),
                fixed(0.02)
            );
        }
    }
    Ok(())
}
