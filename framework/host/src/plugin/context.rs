//! What every service does around its work: find the session, keep errors, and catch panics.

use std::cell::{RefCell, RefMut};
use std::collections::HashMap;
use std::ffi::{CString, c_char};
use std::panic::{self, AssertUnwindSafe};
use std::thread::{self, ThreadId};

use vklab_abi as abi;
use vklab_worker::LabJob;

use crate::session::{Outcome, Session, Stop};

pub(super) struct Context<'c, 's> {
    pub cell: &'c RefCell<Session<'s>>,
    pub job: &'c LabJob,
    thread: ThreadId,
    /// Why the case has ended.
    ended: RefCell<Option<Stop>>,
    /// The last failure that the plug-in may recover from.
    setback: RefCell<Option<Stop>>,
    /// Text that the plug-in has pointers to.
    texts: RefCell<HashMap<String, CString>>,
}

impl<'c, 's> Context<'c, 's> {
    pub fn new(cell: &'c RefCell<Session<'s>>, job: &'c LabJob) -> Self {
        let (ended, setback, texts) = Default::default();
        Self { cell, job, thread: thread::current().id(), ended, setback, texts }
    }

    pub fn session(&self) -> RefMut<'c, Session<'s>> {
        self.cell.borrow_mut()
    }

    /// A C string that lasts as long as the case.
    pub fn keep(&self, text: &str) -> *const c_char {
        let mut texts = self.texts.borrow_mut();
        texts
            .entry(text.into())
            .or_insert_with(|| CString::new(text.replace('\0', "")).unwrap_or_default())
            .as_ptr()
    }

    /// A place in one of the session's tables. A handle of 0 comes from a call that failed.
    pub fn index(&self, handle: u32) -> Outcome<usize> {
        let ignored = || match self.setback.borrow().clone() {
            Some(Stop::Unsupported(reason)) => Stop::Skip(reason),
            Some(Stop::OutOfMemory(reason)) => Stop::TooLarge(reason),
            _ => Stop::misuse("uses the handle 0"),
        };
        (handle as usize).checked_sub(1).ok_or_else(ignored)
    }

    /// What the status that a plug-in's function returned means.
    pub fn outcome(&self, status: abi::Status) -> Outcome<()> {
        if let Some(ended) = self.ended.borrow().clone() {
            return Err(ended);
        }
        match (status, self.setback.borrow().clone()) {
            (abi::OK, _) => Ok(()),
            (_, Some(setback)) => Err(setback),
            (_, None) => Err(Stop::misuse(format!(
                "returns the status {status} with no reason; use `fail` or `skip`"
            ))),
        }
    }

    fn status(&self, outcome: Outcome<()>) -> abi::Status {
        let Err(stop) = outcome else { return abi::OK };
        let status = match stop {
            Stop::Unsupported(_) => abi::UNSUPPORTED,
            Stop::OutOfMemory(_) => abi::OUT_OF_MEMORY,
            _ => {
                self.ended.borrow_mut().get_or_insert(stop);
                return abi::STOP;
            }
        };
        self.setback.replace(Some(stop));
        status
    }
}

pub(super) fn handle(index: usize) -> u32 {
    index as u32 + 1
}

/// Runs a service for a plug-in.
///
/// # Safety
/// `host` is the table that the plug-in was given, and its `run` has not returned.
pub(super) unsafe fn serve(
    host: *const abi::Host,
    service: impl FnOnce(&Context) -> Outcome<()>,
) -> abi::Status {
    // SAFETY: the caller's promise; `services::table` put the context there.
    let context = unsafe { &*(*host).context.cast::<Context>() };
    if context.thread != thread::current().id() {
        tracing::error!("the plug-in calls the host from another thread than the one that runs it");
        std::process::abort();
    }
    if context.ended.borrow().is_some() {
        return abi::STOP;
    }
    let outcome =
        panic::catch_unwind(AssertUnwindSafe(|| service(context))).unwrap_or_else(|panic| {
            let text = panic
                .downcast_ref::<String>()
                .map(String::as_str)
                .or(panic.downcast_ref::<&str>().copied());
            Err(Stop::Broken(format!("a fault in vklab itself: {}", text.unwrap_or("a panic"))))
        });
    context.session().announce_plugin();
    context.status(outcome)
}
