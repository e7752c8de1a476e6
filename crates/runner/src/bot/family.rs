//! A bot and all the processes that it has started, as Linux shows them in `/proc`. Elsewhere none is found.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process, setpriority_pgrp};

/// The variable by which a bot's descendants are found, even if they have left its process group.
pub const MARK: &str = "ARENA2048_BOT_PROCESS";
/// The most processes and threads that a bot may have together.
pub const MAX_TASKS: usize = 1024;
/// A bot with more than this many gets the lowest priority. Linux shares the CPU by thread, so a bot that forks
/// without end would otherwise leave us too little of it to notice.
const MANY_TASKS: usize = 128;
const LOWEST_PRIORITY: i32 = 19;

/// The processes of one bot.
pub struct Family {
    group: Pid,
    /// As it stands in an environment.
    mark: String,
    /// For each process of the machine, whether it is one of them.
    known: BTreeMap<i32, bool>,
}

/// What a family has used so far.
#[derive(Default)]
pub struct Reading {
    /// Its processes and threads. Over [`MAX_TASKS`], nothing else is read.
    pub tasks: usize,
    /// With that of the children which have ended.
    pub cpu_time: Duration,
    /// The bytes that it has resident, or the most that one process has had.
    pub memory: u64,
    /// By their numbers.
    pub threads: BTreeMap<i32, ThreadTimes>,
    /// Whether some thread has a CPU, or is waiting for one.
    pub is_runnable: bool,
}

/// How long a thread has had a CPU, and how long it has waited for one.
#[derive(Clone, Copy, Default)]
pub struct ThreadTimes {
    pub running: Duration,
    pub waiting: Duration,
}

impl ThreadTimes {
    /// Those of the thread that calls.
    pub fn own() -> Self {
        Self::read("/proc/thread-self")
    }

    fn read(folder: &str) -> Self {
        let text = read(folder, "schedstat");
        let [running, waiting] = [0, 1].map(|field| Duration::from_nanos(number(text.split(' ').nth(field))));
        Self { running, waiting }
    }
}

impl Family {
    /// The family of a bot that is about to start in this process group, with this value of [`MARK`].
    pub fn new(group: Pid, mark: &str) -> Self {
        let known = numbered("/proc").into_iter().map(|process| (process, false)).collect();
        Self { group, mark: format!("{MARK}={mark}"), known }
    }

    fn members(&mut self) -> Vec<i32> {
        let processes = numbered("/proc");
        self.known.retain(|process, _| processes.contains(process));
        for process in processes {
            self.known.entry(process).or_insert_with(|| {
                let has_mark = || {
                    let environment = fs::read(format!("/proc/{process}/environ")).unwrap_or_default();
                    environment.split(|&byte| byte == 0).any(|entry| entry == self.mark.as_bytes())
                };
                // This is field 5. A thread of the kernel has the group 0, which `getpgid` cannot return.
                let group = number(stat(&format!("/proc/{process}")).split(' ').nth(2));
                group == self.group.as_raw_pid() as u64 || has_mark()
            });
        }
        self.known.iter().filter_map(|(&process, &is_member)| is_member.then_some(process)).collect()
    }

    pub fn read(&mut self) -> Reading {
        let members = self.members();
        let mut reading = Reading { tasks: members.len(), ..Reading::default() };
        let mut shared_out = 0;
        let mut is_lowered = false;
        for process in &members {
            let folder = format!("/proc/{process}");
            let threads = numbered(&format!("{folder}/task"));
            reading.tasks += threads.len().saturating_sub(1);
            if reading.tasks > MANY_TASKS && !is_lowered {
                is_lowered = setpriority_pgrp(Some(self.group), LOWEST_PRIORITY).is_ok();
            }
            if reading.tasks > MAX_TASKS {
                break;
            }
            // Fields 14 to 17 are its own time and its ended children's, each in user and in kernel mode.
            let ticks: u64 = stat(&folder).split(' ').skip(11).take(4).map(|field| number(Some(field))).sum();
            reading.cpu_time += Duration::from_secs(ticks) / rustix::param::clock_ticks_per_second() as u32;
            reading.memory = reading.memory.max(bytes_of("VmHWM:", &read(&folder, "status")));
            if members.len() > 1 {
                // This divides each page among the processes that share it.
                shared_out += bytes_of("Pss:", &read(&folder, "smaps_rollup"));
            }
            for thread in threads {
                let folder = format!("{folder}/task/{thread}");
                reading.is_runnable |= stat(&folder).starts_with('R');
                reading.threads.insert(thread, ThreadTimes::read(&folder));
            }
        }
        reading.memory = reading.memory.max(shared_out);
        reading
    }

    /// Whether some process is working or sleeps for a set time, and so is not just waiting for input.
    pub fn is_busy(&mut self) -> bool {
        let sleeps = |process: &i32| read(&format!("/proc/{process}"), "wchan").contains("nanosleep");
        self.read().is_runnable || self.members().iter().any(sleeps)
    }

    /// Kills them all, and those that they start meanwhile.
    pub fn kill(&mut self) {
        // A member may have ended long ago, and its number have gone to a stranger.
        self.known.retain(|_, is_member| !*is_member);
        let mut killed = BTreeSet::new();
        loop {
            let alive: Vec<i32> =
                self.members().into_iter().filter(|&process| killed.insert(process)).collect();
            if alive.is_empty() {
                return;
            }
            alive
                .into_iter()
                .filter_map(Pid::from_raw)
                .for_each(|process| _ = kill_process(process, Signal::KILL));
        }
    }
}

/// The entries of a folder that are named by a number.
fn numbered(folder: &str) -> BTreeSet<i32> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect()
}

/// A process may end at any moment, and then its files read as empty.
fn read(folder: &str, file: &str) -> String {
    String::from_utf8_lossy(&fs::read(format!("{folder}/{file}")).unwrap_or_default()).into_owned()
}

/// The fields of `stat` from the third on. The second is a name in brackets, which may hold anything.
fn stat(folder: &str) -> String {
    read(folder, "stat").rsplit_once(") ").map_or(String::new(), |(_, fields)| fields.into())
}

fn number(field: Option<&str>) -> u64 {
    field.and_then(|field| field.parse().ok()).unwrap_or(0)
}

/// The figure of a line such as `Pss:  120 kB`.
fn bytes_of(key: &str, text: &str) -> u64 {
    1024 * number(text.lines().find_map(|line| line.strip_prefix(key)?.split_whitespace().next()))
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn any_process_of_the_machine_can_be_told_from_a_member() {
        use std::os::unix::process::CommandExt;

        let mut child = std::process::Command::new("sleep").arg("600").process_group(0).spawn().unwrap();
        let group = Pid::from_child(&child);
        // All are new to it, the kernel's threads too.
        let mut family = Family { group, mark: "none".into(), known: BTreeMap::new() };
        let members = family.members();
        child.kill().and_then(|()| child.wait()).unwrap();
        assert_eq!(members, [group.as_raw_pid()]);
    }
}
