//! Child processes: their groups, their CPUs and their end.

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
pub use std::os::unix::net::UnixStream as Channel;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus};

use rustix::process::{self, Pid, Resource, Rlimit, Signal, WaitId, WaitIdOptions};
use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

/// Gives a path to the running program, even if a build has replaced its file since it started.
pub fn program() -> PathBuf {
    std::env::current_exe().ok().filter(|path| path.exists()).unwrap_or("/proc/self/exe".into())
}

/// Starts the child in a process group of its own. It is then spared the terminal's Ctrl-C, and can
/// be killed with all that it started.
pub fn in_own_group(command: &mut Command) -> &mut Command {
    command.process_group(0)
}

/// Gives the command one end of a channel, which it takes with [`become_worker`].
pub fn connect(command: &mut Command) -> io::Result<Channel> {
    let (ours, its) = Channel::pair()?;
    command.stdin(OwnedFd::from(its));
    Ok(ours)
}

/// Takes the channel to the parent, and makes this process die with the parent. If the parent has
/// already died, the channel is closed.
pub fn become_worker() -> io::Result<Channel> {
    process::set_parent_process_death_signal(Some(Signal::KILL))?;
    // A class's crashing shaders must not fill a shared disk with core files.
    let no_cores = Rlimit { current: Some(0), ..process::getrlimit(Resource::Core) };
    process::setrlimit(Resource::Core, no_cores)?;
    let channel = Channel::from(io::stdin().as_fd().try_clone_to_owned()?);
    rustix::stdio::dup2_stdin(File::open("/dev/null")?)?;
    Ok(channel)
}

/// Says whether a child has ended, without reaping it. Its id then cannot pass to another process
/// before its group is killed.
pub fn has_ended(child: &Child) -> bool {
    let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    !matches!(process::waitid(WaitId::Pid(Pid::from_child(child)), options), Ok(None))
}

pub fn kill_group(child: &Child) {
    process::kill_process_group(Pid::from_child(child), Signal::KILL).ok();
}

/// Gives the name of the signal that ended a process, if one did.
pub fn signal_name(status: ExitStatus) -> Option<String> {
    let name = |signal| signal_hook::low_level::signal_name(signal).map(String::from);
    status.signal().map(|signal| name(signal).unwrap_or(format!("signal {signal}")))
}

/// A set of CPUs that a child can be pinned to.
#[derive(Clone)]
pub struct Cpus(CpuSet);

impl Cpus {
    /// Keeps those of `cpus` that this process may use, and gives `None` if there are none. A batch
    /// system may allow only some.
    pub fn allowed(cpus: Vec<usize>) -> Option<Self> {
        let allowed = sched_getaffinity(None).unwrap_or_default();
        let mut set = CpuSet::new();
        let is_allowed = |&cpu: &usize| cpu < CpuSet::MAX_CPU && allowed.is_set(cpu);
        cpus.into_iter().filter(is_allowed).for_each(|cpu| set.set(cpu));
        (set.count() > 0).then_some(Self(set))
    }

    /// Pins a child to these CPUs. It must not have started a second thread yet.
    pub fn pin(&self, child: &Child) -> io::Result<()> {
        Ok(sched_setaffinity(Some(Pid::from_child(child)), &self.0)?)
    }
}
