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
    /// For an outside bot on Linux: the CPU time of all its processes, its children included.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cpu_seconds: Option<f64>,
    /// For an outside bot on Linux: the most memory that one of its processes held, with its children.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub peak_memory_bytes: Option<u64>,
}

/// What an outside bot has used.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    /// Its slowest move.
    pub slowest_move: Option<Duration>,
    /// Its CPU time.
    pub cpu_time: Option<Duration>,
    /// Its peak of memory, in bytes.
    pub peak_memory: Option<u64>,
}

impl Usage {
    /// Adds what it used at another time, or in another process.
    pub fn add(&mut self, other: Usage) {
        self.slowest_move = self.slowest_move.max(other.slowest_move);
        self.cpu_time = self.cpu_time.into_iter().chain(other.cpu_time).reduce(Duration::saturating_add);
        self.peak_memory = self.peak_memory.max(other.peak_memory);
    }
}

/// Adds up the time of one agent's batches.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stopwatch {
    seconds: f64,
    thread_seconds: f64,
    moves: f64,
    usage: Usage,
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

    /// Takes what a bot used in a batch.
    pub fn add_usage(&mut self, usage: Usage) {
        self.usage.add(usage);
    }

    /// Takes the timing of another run, as if it had come before.
    pub fn add_earlier(&mut self, timing: Timing) {
        let moves = timing.seconds * timing.moves_per_second;
        self.seconds += timing.seconds;
        self.thread_seconds += moves * timing.seconds_per_move;
        self.moves += moves;
        let duration = |seconds: Option<f64>| Duration::try_from_secs_f64(seconds?).ok();
        self.usage.add(Usage {
            slowest_move: duration(timing.slowest_move_seconds),
            cpu_time: duration(timing.cpu_seconds),
            peak_memory: timing.peak_memory_bytes,
        });
    }

    /// The figures so far.
    pub fn timing(&self) -> Timing {
        let ratio = |a: f64, b: f64| if b > 0.0 { a / b } else { 0.0 };
        Timing {
            seconds: self.seconds,
            moves_per_second: ratio(self.moves, self.seconds),
            seconds_per_move: ratio(self.thread_seconds, self.moves),
            slowest_move_seconds: self.usage.slowest_move.map(|time| time.as_secs_f64()),
            cpu_seconds: self.usage.cpu_time.map(|time| time.as_secs_f64()),
            peak_memory_bytes: self.usage.peak_memory,
        }
    }
}
