//! What a tournament will cost.

use std::time::Duration;

use arena2048_core::text::{counted, quoted, roughly};
use arena2048_runner::Outlook;

use crate::figures::rate;

/// A pace over less time than this says too little.
const MIN_ELAPSED: Duration = Duration::from_secs(2);
const WORTH_A_NOTICE: Duration = Duration::from_secs(600);

/// For the end of a progress bar.
pub fn outlook(outlook: &Outlook) -> String {
    format!("{} moves/s, {} left", rate(moves_per_second(outlook)), time_left(outlook))
}

/// A sentence for those who see no bar, if the games will take long.
pub fn cost(agent: &str, outlook: &Outlook) -> Option<String> {
    (outlook.elapsed >= MIN_ELAPSED && outlook.moves > 0 && outlook.time_left() >= WORTH_A_NOTICE).then(
        || {
            format!(
                "{}: at {} moves a second, the {} to come will take {}; Ctrl-C shows the results so far",
                quoted(agent),
                rate(moves_per_second(outlook)),
                counted(outlook.total - outlook.done, "game"),
                time_left(outlook)
            )
        },
    )
}

fn moves_per_second(outlook: &Outlook) -> f64 {
    outlook.moves as f64 / outlook.elapsed.as_secs_f64().max(1e-9)
}

fn time_left(outlook: &Outlook) -> String {
    roughly(outlook.time_left()) + if outlook.is_least { " or more" } else { "" }
}
