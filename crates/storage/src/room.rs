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

    let read = |path: &Path| std::fs::read_to_string(path).ok();
    let status = read("/proc/self/status".as_ref()).unwrap_or_default();
    // `VmSize` would also count the room that the allocator has reserved, and can still hand out.
    let used = 1024 * crate::cgroups::number_after(&status, "VmData:").unwrap_or(0);
    let left = |resource: Resource| Some(getrlimit(resource).current?.saturating_sub(used));
    // `ulimit -v` and `ulimit -d`.
    let own = [left(Resource::As), left(Resource::Data)];
    own.into_iter().chain([crate::cgroups::available_memory(&read)]).flatten().collect()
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
