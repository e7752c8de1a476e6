//! The time and the memory that a bot's process is charged with.
//!
//! Its clock runs while we wait for an answer, except when it or we are only waiting for a CPU. So a busy machine
//! makes a bot slower, and costs it no game.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use arena2048_agents::{Failure, Fault};
use arena2048_core::{message, setting};
use arena2048_storage::available_memory;

use super::family::{Family, MAX_TASKS, Reading, ThreadTimes};

const MIN_INTERVAL: Duration = Duration::from_millis(10);
const MAX_INTERVAL: Duration = Duration::from_millis(250);
/// Within those bounds, a reading is followed by a pause of this many times its own length.
const PAUSE_PER_READING: u32 = 50;
/// The bots may together take this many times the memory that is still free. The rest must last until the next
/// reading, and a bot can take gigabytes in a second.
const HELD_PER_FREE_BYTE: u64 = 3;
/// Bots that hold less than this together are not the cause if memory runs out.
const HARMLESS_BYTES: u64 = 256 << 20;

static CORES: LazyLock<u32> =
    LazyLock::new(|| std::thread::available_parallelism().map_or(1, |cores| cores.get() as u32));
/// The number of bots that run, and the sum of their peaks of memory.
static BOTS: AtomicU64 = AtomicU64::new(0);
static HELD: AtomicU64 = AtomicU64::new(0);

pub struct Meter {
    pub family: Family,
    /// In MiB.
    memory_limit: Option<u64>,
    last: Reading,
    last_own: ThreadTimes,
    next_due: Instant,
    /// The clock at the last reading, and how long we have waited since.
    charged: Duration,
    waited: Duration,
    pub cpu_time: Duration,
    pub peak_memory: u64,
}

impl Meter {
    pub fn new(family: Family, memory_limit: Option<u64>) -> Self {
        BOTS.fetch_add(1, Relaxed);
        Self {
            family,
            memory_limit,
            last: Reading::default(),
            last_own: ThreadTimes::own(),
            next_due: Instant::now(),
            charged: Duration::ZERO,
            waited: Duration::ZERO,
            cpu_time: Duration::ZERO,
            peak_memory: 0,
        }
    }

    /// The time that the bot has taken. The next reading may give some of it back.
    pub fn clock(&self) -> Duration {
        self.charged + self.waited
    }

    /// Its processes and threads at the last reading.
    pub fn tasks(&self) -> usize {
        self.last.tasks
    }

    /// Counts a wait for the bot. It fails if the bot has taken more than it may.
    pub fn add_wait(
        &mut self,
        time: Duration,
        has_answered: bool,
        deadline: Duration,
    ) -> Result<(), Failure> {
        self.waited += time;
        let start = Instant::now();
        if start < self.next_due && self.clock() < deadline {
            return Ok(());
        }
        let has_grown = self.read(has_answered);
        self.next_due =
            Instant::now() + (PAUSE_PER_READING * start.elapsed()).clamp(MIN_INTERVAL, MAX_INTERVAL);
        self.check_limits(has_grown)
    }

    /// Settles the clock, and returns whether the peak of memory has grown.
    fn read(&mut self, has_answered: bool) -> bool {
        let now = self.family.read();
        let most_of = |time: fn(&ThreadTimes) -> Duration| {
            let before = |thread| self.last.threads.get(thread).map(time).unwrap_or_default();
            let gains = now.threads.iter().map(|(thread, times)| time(times).saturating_sub(before(thread)));
            gains.max().unwrap_or_default()
        };
        let cpu_time = now.cpu_time.saturating_sub(self.last.cpu_time);
        // A bot whose own threads keep each other waiting is still charged with their work.
        let worked = most_of(|times| times.running).max(cpu_time / *CORES);
        let own = ThreadTimes::own();
        let own_wait = own.waiting.saturating_sub(self.last_own.waiting);
        // Linux counts a wait for a CPU only once it is over, and this bot may be in the middle of one.
        let held_up = if now.is_runnable && !has_answered {
            self.waited
        } else {
            most_of(|times| times.waiting) + own_wait
        };
        self.charged += self.waited.saturating_sub(held_up).max(worked).min(self.waited);
        self.waited = Duration::ZERO;

        self.cpu_time += cpu_time;
        let growth = now.memory.saturating_sub(self.peak_memory);
        self.peak_memory += growth;
        HELD.fetch_add(growth, Relaxed);
        (self.last, self.last_own) = (now, own);
        growth > 0
    }

    fn check_limits(&self, has_grown: bool) -> Result<(), Failure> {
        let mebibytes = self.peak_memory.div_ceil(1 << 20);
        let detail = match self.memory_limit {
            _ if self.tasks() > MAX_TASKS => message!("it has over {} processes and threads", MAX_TASKS),
            Some(limit) if mebibytes > limit => {
                message!("it took {} MiB, which is over {}", mebibytes, setting("bot_memory").to(limit))
            }
            _ if has_grown && self.exhausts_the_machine() => message!(
                "it took {} MiB, and the machine has little more; if it needs that much, lower {}",
                mebibytes,
                setting("threads")
            ),
            _ => return Ok(()),
        };
        Err(Failure { fault: Fault::Memory, detail })
    }

    /// Whether the bots have taken most of what there was, and this one at least its share.
    fn exhausts_the_machine(&self) -> bool {
        let held = HELD.load(Relaxed);
        held > HARMLESS_BYTES
            && self.peak_memory >= held / BOTS.load(Relaxed).max(1)
            && available_memory().is_some_and(|free| held / HELD_PER_FREE_BYTE > free)
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        BOTS.fetch_sub(1, Relaxed);
        HELD.fetch_sub(self.peak_memory, Relaxed);
    }
}
