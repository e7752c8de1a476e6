use std::ops::Range;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

/// How fast an agent played. All are 0 if no game was timed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Timing {
    /// The time during which some thread was playing it.
    pub seconds: f64,
    /// The timed moves over `seconds`.
    pub moves_per_second: f64,
    /// One thread's time for one move.
    pub seconds_per_move: f64,
    /// For an outside bot: its slowest move, apart from the first answer of a process.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub slowest_move_seconds: Option<f64>,
}

/// Adds up the time of one agent's batches.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stopwatch {
    seconds: f64,
    thread_seconds: f64,
    moves: f64,
    slowest_move: Option<Duration>,
    /// The end of the time that `seconds` has counted. Batches on other threads overlap it.
    covered_until: Option<Instant>,
}

impl Stopwatch {
    /// Takes the batches in the order in which they started.
    pub fn add(&mut self, time: &Range<Instant>, moves: u128) {
        let start = self.covered_until.map_or(time.start, |covered| covered.max(time.start));
        self.seconds += time.end.saturating_duration_since(start).as_secs_f64();
        self.thread_seconds += (time.end - time.start).as_secs_f64();
        self.moves += moves as f64;
        self.covered_until = Some(start.max(time.end));
    }

    /// Takes the time of a batch's slowest move.
    pub fn add_slowest_move(&mut self, time: Option<Duration>) {
        self.slowest_move = self.slowest_move.max(time);
    }

    /// Takes the timing of another run, as if it had come before.
    pub fn add_earlier(&mut self, timing: Timing) {
        let moves = timing.seconds * timing.moves_per_second;
        self.seconds += timing.seconds;
        self.thread_seconds += moves * timing.seconds_per_move;
        self.moves += moves;
        self.add_slowest_move(
            timing.slowest_move_seconds.and_then(|time| Duration::try_from_secs_f64(time).ok()),
        );
    }

    /// The figures so far.
    pub fn timing(&self) -> Timing {
        let ratio = |a: f64, b: f64| if b > 0.0 { a / b } else { 0.0 };
        Timing {
            seconds: self.seconds,
            moves_per_second: ratio(self.moves, self.seconds),
            seconds_per_move: ratio(self.thread_seconds, self.moves),
            slowest_move_seconds: self.slowest_move.map(|time| time.as_secs_f64()),
        }
    }
}
