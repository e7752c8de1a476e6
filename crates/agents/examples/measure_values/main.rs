//! Measures what the champion's values rest on. `results/judge.md` has the steps.
//!
//! ```text
//! cargo run --release -p arena2048-agents --example measure_values -- deaths SIZE > SIZE.deaths.txt
//! cargo run --release -p arena2048-agents --example measure_values -- fit SIZE < played-on.jsonl
//! ```

mod deaths;
mod fit;

use std::error::Error;

use arena2048_agents::champion::values::{Forecast, Measured};
use arena2048_agents::{LoadContext, champion};
use arena2048_core::{Rules, SPAWN_CHANCES};

/// The level whose scores the values are.
const LEVEL: usize = 2;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [job, size] = &arguments[..] else { return Err("usage: measure_values deaths|fit SIZE".into()) };
    let context = LoadContext::new(Rules::Doubling, size.parse()?);
    let mut champion = champion::of_level(LEVEL, &context)?;
    let Measured { deaths, fit } = Measured::of(context.variant()).ok_or("that size is not measured")?;
    match job.as_str() {
        "deaths" => {
            deaths::measure(&mut champion, context.size, deaths.games).for_each(|died| println!("{died}"))
        }
        "fit" => {
            let fit = fit.ok_or("that size needs no fit")?;
            println!("{:.3?}", fit::improve(fit, &mut champion, &Forecast::new(deaths, SPAWN_CHANCES))?);
        }
        _ => return Err("the jobs are deaths and fit".into()),
    }
    Ok(())
}
