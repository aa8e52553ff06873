//! The host that a run is on.

use std::fs;
use std::path::Path;

pub fn host_name() -> String {
    rustix::system::uname().nodename().to_string_lossy().into()
}

pub fn kernel() -> String {
    let system = rustix::system::uname();
    format!("{} {}", system.sysname().to_string_lossy(), system.release().to_string_lossy())
}

pub fn cpu() -> Option<String> {
    field("/proc/cpuinfo", "model name")
}

/// Gives the bytes of RAM that the machine has.
pub fn memory() -> Option<u64> {
    kibibytes("/proc/meminfo", "MemTotal")
}

/// Gives the bytes of RAM that are available now, within what this process's control groups allow.
pub fn available_memory() -> u64 {
    kibibytes("/proc/meminfo", "MemAvailable").unwrap_or(u64::MAX).min(allowed_memory())
}

/// Gives the bytes of RAM that this process could have if nothing else ran.
pub fn allowed_memory() -> u64 {
    let group = field("/proc/self/cgroup", "0").unwrap_or_default();
    let limit = |group: &Path| {
        let path = format!("/sys/fs/cgroup{}/memory.max", group.display());
        fs::read_to_string(path).ok()?.trim().parse::<u64>().ok()
    };
    let limits = Path::new(group.trim_start_matches(':')).ancestors().filter_map(limit);
    limits.chain(memory()).min().unwrap_or(u64::MAX)
}

/// Gives the RAM that a process holds, apart from files that it maps.
pub fn resident_bytes(process: u32) -> u64 {
    let status = format!("/proc/{process}/status");
    ["RssAnon", "RssShmem"].iter().filter_map(|name| kibibytes(&status, name)).sum()
}

fn kibibytes(file: &str, name: &str) -> Option<u64> {
    Some(field(file, name)?.strip_suffix(" kB")?.parse::<u64>().ok()? << 10)
}

/// Gives the value on a file's first line of the form `name: value`.
fn field(file: &str, name: &str) -> Option<String> {
    let text = fs::read_to_string(file).ok()?;
    let (_, value) =
        text.lines().filter_map(|line| line.split_once(':')).find(|(key, _)| key.trim() == name)?;
    Some(value.trim().into())
}
