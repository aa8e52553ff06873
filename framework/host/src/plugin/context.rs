//! What every service does around its work: find the session, keep errors, and catch panics.

use std::cell::{RefCell, RefMut};
use std::collections::HashMap;
use std::ffi::{CString, c_char};
use std::panic::{self, AssertUnwindSafe};
use std::thread::{self, ThreadId};

use vklab_abi as abi;
use vklab_worker::LabJob;

use crate::error::{CaseError, Outcome};
use crate::measure::Meter;
use crate::session::Session;

/// What the host keeps for a plug-in while it runs one case.
pub(super) struct Context<'c, 's> {
    pub cell: &'c RefCell<Session<'s>>,
    pub job: &'c LabJob,
    /// It stays borrowed for as long as a measurement lasts.
    pub meter: RefCell<Meter>,
    thread: ThreadId,
    /// This error has ended the case, so every later service refuses.
    fatal_error: RefCell<Option<CaseError>>,
    /// This is the last error that the plug-in may recover from.
    recoverable_error: RefCell<Option<CaseError>>,
    /// The plug-in has pointers to these texts.
    texts: RefCell<HashMap<String, CString>>,
}

impl<'c, 's> Context<'c, 's> {
    pub fn new(cell: &'c RefCell<Session<'s>>, job: &'c LabJob) -> Self {
        Self {
            cell,
            job,
            meter: RefCell::new(Meter::new(cell.borrow().settings)),
            thread: thread::current().id(),
            fatal_error: RefCell::default(),
            recoverable_error: RefCell::default(),
            texts: RefCell::default(),
        }
    }

    pub fn session(&self) -> RefMut<'c, Session<'s>> {
        self.cell.borrow_mut()
    }

    /// Gives a C string that lasts as long as the case.
    pub fn keep(&self, text: &str) -> *const c_char {
        let mut texts = self.texts.borrow_mut();
        texts
            .entry(text.into())
            .or_insert_with(|| CString::new(text.replace('\0', "")).expect("its zeros are removed"))
            .as_ptr()
    }

    /// Turns a handle into an index of one of the session's tables. A handle of 0 comes from a call that failed.
    pub fn index(&self, handle: u32) -> Outcome<usize> {
        let ignored = || match self.recoverable_error.borrow().clone() {
            Some(CaseError::Unsupported(reason)) => CaseError::Skip(reason),
            Some(CaseError::OutOfMemory(reason)) => CaseError::TooLarge(reason),
            _ => CaseError::misuse("uses the handle 0"),
        };
        (handle as usize).checked_sub(1).ok_or_else(ignored)
    }

    /// Interprets the status that a function of the plug-in has returned.
    pub fn outcome(&self, status: abi::Status) -> Outcome<()> {
        if let Some(error) = self.fatal_error.borrow().clone() {
            return Err(error);
        }
        match (status, self.recoverable_error.borrow().clone()) {
            (abi::OK, _) => Ok(()),
            (_, Some(error)) => Err(error),
            (_, None) => Err(CaseError::misuse(format!(
                "returns the status {status} with no reason; use `fail` or `skip`"
            ))),
        }
    }

    fn status(&self, outcome: Outcome<()>) -> abi::Status {
        let Err(error) = outcome else { return abi::OK };
        let status = match error {
            CaseError::Unsupported(_) => abi::UNSUPPORTED,
            CaseError::OutOfMemory(_) => abi::OUT_OF_MEMORY,
            _ => {
                self.fatal_error.borrow_mut().get_or_insert(error);
                return abi::STOP;
            }
        };
        self.recoverable_error.replace(Some(error));
        status
    }
}

/// Handles count from 1, since 0 stands for none.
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
    if context.fatal_error.borrow().is_some() {
        return abi::STOP;
    }
    let outcome =
        panic::catch_unwind(AssertUnwindSafe(|| service(context))).unwrap_or_else(|panic| {
            let text = panic
                .downcast_ref::<String>()
                .map(String::as_str)
                .or(panic.downcast_ref::<&str>().copied());
            Err(CaseError::Broken(format!(
                "a fault in vklab itself: {}",
                text.unwrap_or("a panic")
            )))
        });
    context.session().announce_plugin();
    context.status(outcome)
}

/// Defines a service that returns a status. Its body gives an [`Outcome`].
macro_rules! service {
    ($name:ident($context:ident, $host:ident $(, $argument:ident: $type:ty)*) $body:block) => {
        unsafe extern "C" fn $name($host: *const Host $(, $argument: $type)*) -> Status {
            // SAFETY: the plug-in passes its table, and pointers that are null or as `vklab.h` says.
            unsafe { serve($host, |$context| $body) }
        }
    };
}
pub(super) use service;
