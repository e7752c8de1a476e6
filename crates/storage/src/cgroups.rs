//! The memory limits of Linux's control groups, which containers and Slurm use.
//!
//! The releases of sysinfo that build with our oldest Rust read only the topmost group, and a
//! job's limit is on a group further down.

use std::path::{Path, PathBuf};

/// The files of one version of the memory controller.
struct Controller {
    file_system: &'static str,
    /// What `/proc/self/cgroup` and the mount's options call it. Version 2 has no name.
    name: &'static str,
    limit: &'static str,
    usage: &'static str,
    /// The keys in `memory.stat` of the cached files, which count as used but are freed on demand.
    cached: [&'static str; 2],
}

const CONTROLLERS: [Controller; 2] = [
    Controller {
        file_system: "cgroup",
        name: "memory",
        limit: "memory.limit_in_bytes",
        usage: "memory.usage_in_bytes",
        cached: ["total_inactive_file", "total_active_file"],
    },
    Controller {
        file_system: "cgroup2",
        name: "",
        limit: "memory.max",
        usage: "memory.current",
        cached: ["inactive_file", "active_file"],
    },
];

type ReadFile<'a> = &'a dyn Fn(&Path) -> Option<String>;

/// The least that this process's group, or any group above it, has left.
pub fn available_memory(read: ReadFile<'_>) -> Option<u64> {
    let least_left = |controller: &Controller| {
        let (mount_point, group) = controller.own_group(read)?;
        group.ancestors().filter_map(|group| controller.left_in(&mount_point.join(group), read)).min()
    };
    CONTROLLERS.iter().filter_map(least_left).min()
}

impl Controller {
    /// Where the groups are mounted, and this process's group under that.
    fn own_group(&self, read: ReadFile<'_>) -> Option<(PathBuf, PathBuf)> {
        let is_named_in = |list: &str| list.split(',').any(|name| name == self.name);
        // Each line is `NUMBER:CONTROLLERS:GROUP`.
        let groups = read("/proc/self/cgroup".as_ref())?;
        let mut groups = groups.lines().filter_map(|line| line.split_once(':')?.1.split_once(':'));
        let (_, group) = groups.find(|(controllers, _)| is_named_in(controllers))?;

        // Each line is `ID PARENT DEVICE ROOT MOUNT_POINT ... - FILE_SYSTEM SOURCE OPTIONS`.
        read("/proc/self/mountinfo".as_ref())?.lines().find_map(|line| {
            let fields: Vec<&str> = line.split(' ').collect();
            let [_, _, _, root, mount_point, .., file_system, _, options] = fields[..] else { return None };
            let is_ours = file_system == self.file_system && (self.name.is_empty() || is_named_in(options));
            // A container mounts its own group as the root.
            let below_root = Path::new(group).strip_prefix(root).ok().filter(|_| is_ours)?;
            Some((mount_point.into(), below_root.into()))
        })
    }

    /// `None` if the group has no limit, which version 2 writes as `max`.
    fn left_in(&self, group: &Path, read: ReadFile<'_>) -> Option<u64> {
        let number = |file: &str| read(&group.join(file))?.trim().parse::<u64>().ok();
        let limit = number(self.limit)?;
        let statistics = read(&group.join("memory.stat")).unwrap_or_default();
        let cached: u64 = self.cached.iter().filter_map(|key| number_after(&statistics, key)).sum();
        let used = number(self.usage).unwrap_or(0).saturating_sub(cached);
        Some(limit.saturating_sub(used))
    }
}

/// The number on the line that starts with this key.
pub fn number_after(text: &str, key: &str) -> Option<u64> {
    text.lines().find_map(|line| {
        let mut words = line.split_whitespace();
        words.next().filter(|&first| first == key)?;
        words.next()?.parse().ok()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn available_with(files: &[(&str, &str)]) -> Option<u64> {
        available_memory(&|path| Some(files.iter().find(|file| Path::new(file.0) == path)?.1.into()))
    }

    #[test]
    fn the_tightest_group_counts_with_what_it_uses_but_not_its_cached_files() {
        let files = [
            ("/proc/self/cgroup", "0::/slurm/job/step\n"),
            ("/proc/self/mountinfo", "30 24 0:26 / /groups rw shared:4 - cgroup2 cgroup2 rw,nsdelegate\n"),
            ("/groups/slurm/memory.max", "9000\n"),
            ("/groups/slurm/job/memory.max", "1000\n"),
            ("/groups/slurm/job/memory.current", "900\n"),
            ("/groups/slurm/job/memory.stat", "anon 300\nfile 600\ninactive_file 500\nactive_file 100\n"),
            ("/groups/slurm/job/step/memory.max", "max\n"),
        ];
        assert_eq!(available_with(&files), Some(700));
        assert_eq!(available_with(&files[..2]), None);
    }

    #[test]
    fn version_1_is_found_in_a_container() {
        let mounts = "1 0 0:1 /docker/a /groups/cpu rw - cgroup cgroup rw,cpu\n\
                      2 0 0:2 /docker/a /groups/memory rw - cgroup cgroup rw,memory\n";
        let files = [
            ("/proc/self/cgroup", "5:cpu:/docker/a\n4:memory:/docker/a/inner\n0::/\n"),
            ("/proc/self/mountinfo", mounts),
            ("/groups/memory/memory.limit_in_bytes", "1000\n"),
            ("/groups/memory/memory.usage_in_bytes", "400\n"),
            ("/groups/memory/memory.stat", "inactive_file 1\ntotal_inactive_file 150\n"),
            ("/groups/memory/inner/memory.limit_in_bytes", "9223372036854771712\n"),
        ];
        assert_eq!(available_with(&files), Some(750));
    }
}
