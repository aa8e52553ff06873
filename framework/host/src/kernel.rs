//! `vklab kernel`: one shader, run without a lab.

#![forbid(unsafe_code)]

use std::cell::RefCell;

use vklab_device::{BufferDesc, Queue};
use vklab_lab::data::{Array, Fill};
use vklab_lab::{Result, ShaderFile};
use vklab_shader::{Includes, Interface};
use vklab_worker::KernelJob;

use crate::session::{self, NewBuffer, Outcome, Role, Session, Span, Step, Subject, Work};

const PREVIEW: usize = 8;

/// A file that cannot be read or written is the outer error.
pub(crate) fn run(job: &KernelJob, session: &RefCell<Session>) -> Result<Outcome<()>> {
    let limit = session.borrow().conditions.memory_limit;
    let arrays = job.buffers.iter().map(|(_, source)| source.open(limit));
    let mut arrays = arrays.collect::<std::result::Result<Vec<_>, _>>()?;
    let outcome = dispatch(job, session, &mut arrays);
    if outcome.is_ok() {
        for ((binding, _), array) in job.buffers.iter().zip(&arrays) {
            job.saves
                .iter()
                .filter(|(saved, _)| saved == binding)
                .try_for_each(|(_, path)| array.save(path))?;
        }
    }
    Ok(outcome)
}

/// Leaves the results in the arrays that are to be saved.
fn dispatch(job: &KernelJob, cell: &RefCell<Session>, arrays: &mut [Array]) -> Outcome<()> {
    let mut session = cell.borrow_mut();
    let file = ShaderFile {
        path: job.file.clone(),
        includes: Includes { folders: job.include.clone(), confined_to: None },
        withheld: false,
    };
    let (kernel, interface) = session.create_kernel(0, &file, &job.specs, None)?;
    interface.check_declared(&job.push, &job.specs)?;

    let (mut bindings, mut resets) = (Vec::new(), Vec::new());
    for ((binding, _), array) in job.buffers.iter().zip(&mut *arrays) {
        bindings
            .push((*binding, upload(job, &mut session, &interface, *binding, array, &mut resets)?));
    }
    let dispatch = Step::Dispatch {
        kernel,
        groups: job.groups,
        bindings: bindings.clone(),
        push: job.push.clone(),
    };
    let list = session.record(0, Queue::Compute, &[dispatch])?;
    let reset_list =
        (!resets.is_empty()).then(|| session.record(0, Queue::Compute, &resets)).transpose()?;
    drop(session);

    let mut reset = reset_list.map(|list| move || cell.borrow_mut().submit(list, &[]).map(drop));
    let reset = reset.as_mut().map(|reset| reset as _);
    session::measure(
        cell,
        Work { subject: Subject::List(list), reset, phase: None, bytes: 0, flops: 0 },
    )?;

    let mut session = cell.borrow_mut();
    if interface.has_loops && session.info(0)?.stops_long_loops() && !session.conditions.cross_check
    {
        let note = "lavapipe 22 silently stops a shader's loops after 65,535 steps; --cross-check tells whether these get there";
        session.case.add_note(note.into());
    }
    let mut digest =
        (session.conditions.cross_check && session.is_model()).then(blake3::Hasher::new);
    for ((binding, span), array) in bindings.into_iter().zip(arrays) {
        if let Some(declared) = interface
            .buffers
            .iter()
            .find(|declared| declared.binding == binding && declared.writable)
        {
            let mut start =
                vec![0; array.size().min((PREVIEW * array.scalar.size()) as u64) as usize];
            session.read(Span { size: start.len() as u64, ..span }, &mut start)?;
            session.case.add_note(format!(
                "binding {binding} (`{}`) holds {}",
                declared.name,
                array.preview(&start)
            ));
        }
        if digest.is_some() || job.saves.iter().any(|(saved, _)| *saved == binding) {
            array.bytes.resize(array.size() as usize, 0);
            session.read(span, &mut array.bytes)?;
            digest.as_mut().map(|digest| digest.update(&array.bytes));
        }
    }
    session.case.digest = digest.map(|digest| digest.finalize().to_hex()[..16].into());
    Ok(())
}

/// Makes a binding's buffer. One that the shader may change gets a twin to be reset from, so
/// that every sample does the same work.
fn upload(
    job: &KernelJob,
    session: &mut Session,
    interface: &Interface,
    binding: u32,
    array: &mut Array,
    resets: &mut Vec<Step>,
) -> Outcome<Span> {
    let writable =
        interface.buffers.iter().any(|declared| declared.binding == binding && declared.writable);
    let role = match (writable, array.fill) {
        (_, Some(Fill::Uninit)) => Role::Out,
        (true, _) => Role::InOut,
        (false, _) => Role::In,
    };
    // A .bin file has neither a stride nor a type.
    let mistyped = array.stride.and_then(|_| interface.check_type(binding, array.scalar));
    session.case.add_findings(mistyped);
    let (size, stride, name) = (array.size(), array.stride, format!("buffer {binding}"));
    let create = |session: &mut Session, name, role| {
        let desc = BufferDesc { name, size, placement: job.placement, overcommit: false };
        session
            .create_buffer(NewBuffer { device: 0, desc, role, stride, sharing: None })
            .map(Span::all)
    };
    let buffer = create(session, name.clone(), role)?;
    if role == Role::Out {
        return Ok(buffer);
    }
    let bytes = array.take_bytes(session.conditions.seed, &name);
    session.write(buffer, &bytes)?;
    if role == Role::InOut && !session.conditions.timing.once && !session.is_model() {
        let twin = create(session, format!("{name}, as it starts"), Role::In)?;
        session.write(twin, &bytes)?;
        resets.push(Step::Copy { from: twin, to: buffer });
    }
    Ok(buffer)
}
