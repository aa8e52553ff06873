//! What the threads of another process are doing, and how much CPU time they have had.

use std::fs;
use std::path::Path;
use std::time::Duration;

/// `/proc` gives CPU time in this unit, whatever the kernel's own timer is.
const CLOCK_TICK: Duration = Duration::from_millis(10);

/// What a thread is doing. A process is in the last of these states that any of its threads is in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum State {
    /// It waits for an event, such as a timer, a lock or a fence.
    #[default]
    Asleep,
    /// It waits within the kernel, for a disk, for swapped memory or for a driver.
    Blocked,
    /// It has a core, or waits for one.
    Runnable,
    /// A signal or a debugger has stopped it.
    Stopped,
}

/// What a process is doing at one moment, and the CPU time that it has had.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Activity {
    pub state: State,
    /// The CPU time of all threads together, including those that have ended.
    pub cpu_time: Duration,
    /// The id and the CPU time of each living thread.
    pub threads: Vec<(u32, Duration)>,
}

/// Looks at the process with this id. Gives `None` if the system does not tell.
pub fn of(process: u32) -> Option<Activity> {
    let folder = Path::new("/proc").join(process.to_string());
    let mut activity = Activity { cpu_time: read(&folder)?.cpu_time, ..Activity::default() };
    let threads = fs::read_dir(folder.join("task")).ok()?.flatten();
    for thread in threads.filter_map(|entry| read(&entry.path())) {
        activity.state = activity.state.max(thread.state);
        activity.threads.push((thread.id, thread.cpu_time));
    }
    Some(activity)
}

#[derive(Debug, PartialEq)]
struct Stat {
    id: u32,
    state: State,
    cpu_time: Duration,
}

fn read(folder: &Path) -> Option<Stat> {
    parse(&String::from_utf8_lossy(&fs::read(folder.join("stat")).ok()?))
}

/// The format is in `proc_pid_stat(5)`. The name in brackets can hold brackets and spaces itself.
fn parse(line: &str) -> Option<Stat> {
    let fields = Vec::from_iter(line.rsplit_once(')')?.1.split_whitespace());
    let state = match *fields.first()? {
        "R" => State::Runnable,
        "D" => State::Blocked,
        "T" | "t" => State::Stopped,
        _ => State::Asleep,
    };
    let time = |field: usize| Some(CLOCK_TICK * fields.get(field)?.parse::<u32>().ok()?);
    let in_user_mode = time(11)?;
    let in_the_kernel = time(12)?;
    let id = line.split_once(' ')?.0.parse().ok()?;
    Some(Stat { id, state, cpu_time: in_user_mode + in_the_kernel })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_threads_name_cannot_pass_for_its_state() {
        let line = "412 (a) R (b) T 1 412 412 0 -1 4194304 103 0 0 0 250 31 7 7 20 0 1 0 44103";
        let cpu_time = Duration::from_millis(2810);
        assert_eq!(parse(line), Some(Stat { id: 412, state: State::Stopped, cpu_time }));
    }

    #[test]
    fn a_process_that_looks_at_itself_is_runnable() {
        let activity = of(std::process::id()).unwrap();
        assert_eq!(activity.state, State::Runnable);
        assert!(activity.threads.iter().any(|thread| thread.0 == std::process::id()));
    }
}
