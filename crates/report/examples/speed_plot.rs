//! Prints a plot of score against time as SVG. Its input is JSON: `[[NAME, [[SECONDS, SCORE], ...]], ...]`.

fn main() -> serde_json::Result<()> {
    let lines: Vec<(String, Vec<[f64; 2]>)> = serde_json::from_reader(std::io::stdin())?;
    println!("{}", arena2048_report::speed_plot(&lines));
    Ok(())
}
