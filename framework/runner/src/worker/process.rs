//! One worker process, as its parent sees it.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Read};
use std::process::{Child, Command, ExitStatus};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use vklab_system::machine::resident_bytes;
use vklab_system::process::{self as system, Channel, Cpus, has_ended};

use super::blame::End;
use super::protocol::{Reply, Request, send};
use super::{Confinement, SUBCOMMAND, Settings, is_interrupted};
use crate::host::Stage;

/// How often the deadline, the memory and Ctrl-C are looked at.
const TICK: Duration = Duration::from_millis(25);
/// After the deadline, the worker has this long to report a hung fence itself.
const GRACE: Duration = Duration::from_millis(500);
/// A process that is stuck in a GPU's kernel driver does not die until the card is reset.
const DYING: Duration = Duration::from_secs(30);
const COMPILER_TIME: Duration = Duration::from_secs(10);
const COMPILER_BYTES: u64 = 1 << 30;
const MAX_PRINTED_LINE: u64 = 4096;

enum Event {
    Reply(Reply),
    Printed(String),
    HungUp,
}

/// How a worker's process is started.
#[derive(Clone, Default)]
pub(crate) struct Launch {
    pub settings: Settings,
    pub cpus: Option<Cpus>,
    /// On top of the parent's.
    pub environment: Vec<(&'static str, OsString)>,
    pub confinement: Option<Confinement>,
}

pub(super) struct Process {
    child: Child,
    socket: Channel,
    events: Receiver<Event>,
    pub stage: Stage,
    /// What it has printed during this request; only the end of it.
    printed: String,
    /// Set once it has been killed. It holds no status if it has not died.
    status: Option<Option<ExitStatus>>,
}

#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub time: Duration,
    pub bytes: u64,
}

impl Process {
    pub fn spawn(Launch { settings, cpus, environment, confinement }: &Launch) -> io::Result<Self> {
        let mut command = Command::new(super::program());
        let (socket, (output, its_output)) = (system::connect(&mut command)?, io::pipe()?);
        if let Some(confinement) = confinement {
            command.env_clear().envs(confinement.environment());
        }
        let child = system::in_own_group(&mut command)
            .arg(SUBCOMMAND)
            .envs(environment.iter().cloned())
            .stdout(its_output.try_clone()?)
            .stderr(its_output)
            .spawn()?;
        // It holds the worker's ends, which must close when the worker dies.
        drop(command);

        let (sender, events) = mpsc::sync_channel(256);
        let (replies, reply_sender) = (socket.try_clone()?, sender.clone());
        thread::spawn(move || read_replies(replies, &reply_sender));
        thread::spawn(move || read_output(output, &sender));
        let process = Self {
            child,
            socket,
            events,
            stage: Stage::Driver,
            printed: String::new(),
            status: None,
        };
        // It waits for its settings, so it has no other thread yet.
        cpus.as_ref().map(|cpus| cpus.pin(&process.child)).transpose()?;
        send(&process.socket, &(settings, confinement))?;
        Ok(process)
    }

    /// The answer, or how the worker ended; `None` after Ctrl-C.
    pub fn ask(
        &mut self,
        request: &Request,
        limits: Limits,
        print: &mut dyn FnMut(&str),
    ) -> Option<Result<Reply, End>> {
        self.printed.clear();
        let mut hung_up = send(&self.socket, request).is_err();
        let started = Instant::now();
        let (mut looked, mut compiling) = (started, None);
        while !is_interrupted() {
            match self.events.recv_timeout(TICK) {
                Ok(Event::Reply(Reply::Stage(stage))) => {
                    compiling = matches!(stage, Stage::Compiler(_))
                        .then(|| (Instant::now(), resident_bytes(self.child.id())));
                    self.stage = stage;
                }
                Ok(Event::Reply(reply)) => return Some(Ok(reply)),
                Ok(Event::Printed(line)) => self.relay(&line, print),
                Ok(Event::HungUp) | Err(mpsc::RecvTimeoutError::Disconnected) => hung_up = true,
                // A process that it started may still hold the socket.
                Err(mpsc::RecvTimeoutError::Timeout) => hung_up |= has_ended(&self.child),
            }
            if hung_up {
                let status = self.stop(GRACE, print);
                return Some(Err(End::Died(status, self.printed.clone())));
            }
            if looked.elapsed() < TICK {
                continue;
            }
            looked = Instant::now();
            let bytes = resident_bytes(self.child.id());
            return Some(Err(match compiling {
                Some((since, _)) if since.elapsed() > COMPILER_TIME => End::Late(COMPILER_TIME),
                Some((_, before)) if bytes > before + COMPILER_BYTES => {
                    End::TooLarge(COMPILER_BYTES)
                }
                _ if started.elapsed() > limits.time + GRACE => End::Late(limits.time),
                _ if bytes > limits.bytes => End::TooLarge(limits.bytes),
                _ => continue,
            }));
        }
        None
    }

    fn relay(&mut self, line: &str, print: &mut dyn FnMut(&str)) {
        print(line);
        if self.printed.len() > 1 << 16 {
            self.printed.clear();
        }
        self.printed.extend([line, "\n"]);
    }

    /// Gives it `patience` to end by itself, kills its group, and relays its last words.
    pub fn stop(&mut self, patience: Duration, print: &mut dyn FnMut(&str)) -> Option<ExitStatus> {
        if self.status.is_none() {
            self.socket.shutdown(std::net::Shutdown::Write).ok();
            let started = Instant::now();
            while !has_ended(&self.child) && started.elapsed() < patience {
                match self.events.try_recv() {
                    Ok(Event::Printed(line)) => self.relay(&line, print),
                    _ => thread::sleep(Duration::from_micros(200)),
                }
            }
            system::kill_group(&self.child);
            let killed = Instant::now();
            while !has_ended(&self.child) && killed.elapsed() < DYING {
                thread::sleep(Duration::from_micros(200));
            }
            self.status = Some(self.child.try_wait().ok().flatten());
            while let Ok(event) = self.events.recv_timeout(TICK) {
                if let Event::Printed(line) = event {
                    self.relay(&line, print);
                }
            }
        }
        self.status.flatten()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.stop(Duration::ZERO, &mut |_| {});
    }
}

fn read_replies(socket: Channel, events: &SyncSender<Event>) {
    let lines = BufReader::new(socket).lines().map_while(Result::ok);
    let replies = lines.map_while(|line| serde_json::from_str(&line).ok()).map(Event::Reply);
    replies.chain([Event::HungUp]).try_for_each(|event| events.send(event).map_err(drop)).ok();
}

fn read_output(output: io::PipeReader, events: &SyncSender<Event>) {
    let (mut output, mut line) = (BufReader::new(output), Vec::new());
    while output
        .by_ref()
        .take(MAX_PRINTED_LINE)
        .read_until(b'\n', &mut line)
        .is_ok_and(|read| read > 0)
    {
        if events.send(Event::Printed(String::from_utf8_lossy(&line).trim_end().into())).is_err() {
            return;
        }
        line.clear();
    }
}
