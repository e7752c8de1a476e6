//! The baseline that `solve` is timed against: `plain_solver 3x3`.

use arena2048_core::{Result, Rules};
use arena2048_tables::small::{Problem, plain};

fn main() -> Result<()> {
    let size = std::env::args().nth(1).unwrap_or_default().parse()?;
    let solution = plain::solve(Problem { rules: Rules::Doubling, size, chances: Default::default() }, &[])?;
    println!(r#"{{"states":{},"expected_score":{}}}"#, solution.states, solution.expected_score);
    Ok(())
}
