//! Prints one plot of score against time for the agents of several stored runs, as SVG.

use arena2048_runner::store::StoredRun;

fn main() -> arena2048_core::Result<()> {
    let mut agents = Vec::new();
    for folder in std::env::args_os().skip(1) {
        let run = StoredRun::open(folder.as_ref())?;
        agents.extend(run.summary()?.agents);
    }
    println!("{}", arena2048_report::speed_plot(&agents));
    Ok(())
}
