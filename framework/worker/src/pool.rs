//! Running cases on the model ahead of their turn, with a worker for each core.
//!
//! Such a case depends on nothing but its request, so the results are those of one worker.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};
use std::thread::{self, JoinHandle};

use vklab_lab::Result;
use vklab_results::{Case, Params, Run};

use super::process::Launch;
use super::{CaseRequest, Worker};
use crate::Progress;

/// A whole class may share the machine.
const MAX_WORKERS: usize = 4;

struct Queue {
    requests: Vec<CaseRequest>,
    /// The place of the first that no worker has taken.
    next: AtomicUsize,
}

/// A case, and what its worker printed meanwhile.
type Done = (Result<Case>, Vec<String>);

pub struct WorkerPool {
    queue: Arc<Queue>,
    threads: Vec<JoinHandle<()>>,
    arrivals: mpsc::Receiver<(usize, Done)>,
    arrived: BTreeMap<usize, Done>,
    turn: usize,
}

impl WorkerPool {
    /// Its workers are like the one given, and divide `memory` among them. With one core or one
    /// request, it has none.
    pub fn start(like: &Worker, requests: Vec<CaseRequest>, memory: u64) -> Self {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let size =
            Some(cores.min(MAX_WORKERS).min(requests.len())).filter(|&size| size > 1).unwrap_or(0);
        let queue = Arc::new(Queue { requests, next: AtomicUsize::new(0) });
        let (sender, arrivals) = mpsc::channel();
        let start = |_| {
            let (queue, launch, sender) = (queue.clone(), like.launch.clone(), sender.clone());
            thread::spawn(move || queue.work(launch, memory / size as u64, &sender))
        };
        Self {
            threads: (0..size).map(start).collect(),
            queue,
            arrivals,
            arrived: BTreeMap::new(),
            turn: 0,
        }
    }

    /// The next request's case. `None` leaves it to the caller, who by then has all the memory.
    pub fn next(&mut self, progress: &dyn Progress) -> Option<Result<Case>> {
        let turn = self.turn;
        self.turn += 1;
        while !self.arrived.contains_key(&turn) {
            let (place, done) = self.arrivals.recv().ok()?;
            self.arrived.insert(place, done);
        }
        let (case, printed) = self.arrived.remove(&turn)?;
        printed.iter().for_each(|line| progress.printed(line));
        Some(case)
    }
}

impl Drop for WorkerPool {
    fn drop(&mut self) {
        self.queue.close();
        self.threads.drain(..).for_each(|thread| drop(thread.join()));
    }
}

impl Queue {
    fn work(&self, launch: Launch, memory: u64, sender: &mpsc::Sender<(usize, Done)>) {
        let printed = Transcript::default();
        let mut worker = Worker::launched_as(launch, &printed);
        worker.memory_share = memory;
        loop {
            let place = self.next.fetch_add(1, Ordering::Relaxed);
            let Some(request) = self.requests.get(place) else { return };
            let case = worker.run(request.clone());
            if worker.has_outgrown {
                return self.close();
            }
            if case.is_err() {
                self.close();
            }
            sender.send((place, (case, printed.0.take()))).ok();
        }
    }

    fn close(&self) {
        self.next.store(self.requests.len(), Ordering::Relaxed);
    }
}

/// Keeps what a worker prints until its case's turn.
#[derive(Default)]
struct Transcript(RefCell<Vec<String>>);

impl Progress for Transcript {
    fn status(&self, _: &str) {}

    fn printed(&self, line: &str) {
        self.0.borrow_mut().push(line.into());
    }

    fn case_starts(&self, _: &Run, _: &Params, _: usize) {}
}
