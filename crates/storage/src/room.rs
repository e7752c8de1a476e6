//! How much memory and disk this process may still use.

use std::path::Path;

use sysinfo::{MemoryRefreshKind, System};

/// The bytes that this process could still use, where the system tells: the least that the
/// machine, the process's control groups and its own limits have left.
pub fn available_memory() -> Option<u64> {
    let mut system = System::new();
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    // On macOS, sysinfo's own `available_memory` includes what programs are using.
    let unused = system.total_memory().saturating_sub(system.used_memory());
    // A system that sysinfo does not know has no memory at all.
    let of_machine = Some(unused).filter(|&bytes| bytes > 0);
    of_machine.into_iter().chain(left_under_limits()).min()
}

#[cfg(target_os = "linux")]
fn left_under_limits() -> Vec<u64> {
    use rustix::process::{Resource, getrlimit};

    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    // `VmSize` would also count the room that the allocator has reserved, and can still hand out.
    let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmData:")?.split_whitespace().next());
    let used = 1024 * kibibytes.and_then(|number| number.parse().ok()).unwrap_or(0u64);
    let left = |resource: Resource| Some(getrlimit(resource).current?.saturating_sub(used));
    // `ulimit -v` and `ulimit -d`.
    [left(Resource::As), left(Resource::Data), left_in_control_group()].into_iter().flatten().collect()
}

/// Containers and Slurm limit memory by control groups.
#[cfg(target_os = "linux")]
fn left_in_control_group() -> Option<u64> {
    use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, get_current_pid};

    let (mut system, process) = (System::new(), get_current_pid().ok()?);
    system.refresh_processes_specifics(
        ProcessesToUpdate::Some(&[process]),
        false,
        ProcessRefreshKind::nothing(),
    );
    // A container may have its own group as the root of all that it sees.
    let limits = system.process(process)?.cgroup_limits().or_else(|| system.cgroup_limits())?;
    // Its `free_memory` counts cached files as used, though they are freed on demand.
    Some(limits.total_memory.saturating_sub(limits.rss))
}

#[cfg(not(target_os = "linux"))]
fn left_under_limits() -> Vec<u64> {
    Vec::new()
}

/// The bytes that could still be written in a folder, where the system tells.
#[cfg(any(unix, windows))]
pub fn available_disk(folder: &Path) -> Option<u64> {
    fs4::available_space(folder).ok()
}

/// WebAssembly has no disk.
#[cfg(not(any(unix, windows)))]
pub fn available_disk(_: &Path) -> Option<u64> {
    None
}
