//! Checking the commands of a plug-in or a plan, before a device sees them.

use std::collections::{BTreeMap, BTreeSet};

use vklab_device::{
    BindingId, BindingKind, Bytes, Command, Dispatch, Finding, Limits, Number, PeerPath, Queue,
    Range, Scalar,
};
use vklab_results::Case;
use vklab_shader::{BoundBuffer, BufferSlot};

use super::buffer::{Buffer, Span};
use super::buffers::Buffers;
use super::kernels::Kernels;
use crate::error::{CaseError, Outcome};

/// A command as a plug-in or a plan gives it, before it is checked.
pub(crate) enum CommandRequest {
    Dispatch(DispatchRequest),
    Copy { from: Span, to: Span },
    Fill { to: Span, word: u32 },
    Barrier,
    Timestamp,
}

/// A dispatch as a plug-in or a plan gives it, before it is checked.
pub(crate) struct DispatchRequest {
    pub kernel: usize,
    pub groups: [u32; 3],
    pub bindings: Vec<(BindingId, Span)>,
    /// Each value has the name of its member, which is repeated for each component of a vector.
    pub push: Vec<(String, Number)>,
}

/// The buffers and kernels that a command list uses.
#[derive(Default)]
pub(super) struct Usage {
    /// For the owner of each buffer, this says whether the list may write it.
    pub buffers: BTreeMap<usize, bool>,
    pub kernels: BTreeSet<usize>,
    pub peer_path: Option<PeerPath>,
    /// These are the buffers that a shader declares with scalars of one type.
    pub declared_types: BTreeMap<usize, Scalar>,
    /// Each of these has the source and the target of a copy.
    pub copies: BTreeSet<[usize; 2]>,
}

/// Checks the commands of one list, and gathers what they use.
pub(super) struct CommandChecker<'a> {
    pub device: usize,
    pub queue: Queue,
    pub limits: &'a Limits,
    pub buffers: &'a Buffers,
    pub kernels: &'a mut Kernels,
    /// Warnings go to the case.
    pub case: &'a mut Case,
    pub usage: Usage,
}

impl CommandChecker<'_> {
    pub fn check(&mut self, request: &CommandRequest) -> Outcome<Command> {
        match *request {
            CommandRequest::Barrier => Ok(Command::Barrier),
            CommandRequest::Timestamp => Ok(Command::Timestamp),
            CommandRequest::Fill { to, word } => self.fill(to, word),
            CommandRequest::Copy { from, to } => self.copy(from, to),
            // Every device refuses this, even one whose two queues are the same.
            CommandRequest::Dispatch(_) if self.queue == Queue::Transfer => {
                Err(CaseError::misuse("dispatches on the transfer queue"))
            }
            CommandRequest::Dispatch(ref request) => self.dispatch(request).map(Command::Dispatch),
        }
    }

    fn fill(&mut self, to: Span, word: u32) -> Outcome<Command> {
        let (buffer, to) = self.buffers.resolve(to)?;
        self.note_use(buffer, true)?;
        if !(to.offset | to.size).is_multiple_of(4) {
            return Err(CaseError::misuse(
                "fills a range whose offset or size is no multiple of 4",
            ));
        }
        Ok(Command::Fill { to, word })
    }

    fn copy(&mut self, from: Span, to: Span) -> Outcome<Command> {
        let (source, from) = self.buffers.resolve(from)?;
        self.note_use(source, false)?;
        let (target, to) = self.buffers.resolve_copy_target(to)?;
        self.note_use(target, true)?;
        self.usage.peer_path = self.usage.peer_path.max(target.peer_path);
        self.usage.copies.insert([source.owner, target.owner]);
        if from.size != to.size {
            let what = format!("copies {} bytes to a range of {}", from.size, to.size);
            return Err(CaseError::misuse(what));
        }
        if source.owner == target.owner && from.offset.abs_diff(to.offset) < from.size {
            return Err(CaseError::misuse("copies between ranges that overlap"));
        }
        Ok(Command::Copy { from, to })
    }

    fn note_use(&mut self, buffer: &Buffer, writes: bool) -> Outcome<()> {
        if buffer.device != self.device {
            return Err(CaseError::misuse(format!(
                "uses `{}` of device {} on device {}; share it first",
                buffer.desc.name, buffer.device, self.device
            )));
        }
        *self.usage.buffers.entry(buffer.owner).or_default() |= writes;
        Ok(())
    }

    fn dispatch(&mut self, request: &DispatchRequest) -> Outcome<Dispatch> {
        let groups = request.groups;
        let kernel = self.kernels.get(request.kernel)?;
        if kernel.device != self.device {
            return Err(CaseError::misuse(format!(
                "dispatches a kernel of device {} on device {}",
                kernel.device, self.device
            )));
        }
        if groups.contains(&0) {
            return Err(CaseError::misuse(format!(
                "dispatches {groups:?} workgroups; each count must be at least 1"
            )));
        }
        let id = kernel.id;
        let interface = kernel.interface.clone();
        self.usage.kernels.insert(request.kernel);

        let findings = interface.check_buffers(&given_buffers(self.buffers, &request.bindings)?);
        if findings.iter().any(Finding::is_error) {
            return Err(findings.into());
        }
        self.case.add_findings(findings);
        let push = interface.pack_push(&request.push)?;

        for &(binding, span) in &request.bindings {
            let owner = self.buffers.resolve(span)?.0.owner;
            self.usage.declared_types.extend(interface.scalar_of(binding).map(|it| (owner, it)));
        }
        let mut buffers = Vec::new();
        for declared in interface.buffers.iter().filter(|declared| declared.used) {
            let given = request.bindings.iter().find(|(binding, _)| *binding == declared.binding);
            let (_, span) = given.expect("a used binding that is not given has had its finding");
            buffers.push(self.bind(declared, *span)?);
        }
        self.check_grid(groups)?;
        self.kernels.note_grid(request.kernel, groups);
        Ok(Dispatch { kernel: id, base: [0; 3], groups, buffers, push })
    }

    fn bind(&mut self, declared: &BufferSlot, span: Span) -> Outcome<Range> {
        let (buffer, range) = self.buffers.resolve(span)?;
        self.note_use(buffer, declared.writable)?;
        let name = &buffer.desc.name;
        let limits = self.limits;
        let (kind, largest, alignment) = match declared.kind {
            BindingKind::Storage => {
                ("storage", limits.storage_binding_bytes, limits.storage_alignment)
            }
            BindingKind::Uniform => {
                ("uniform", limits.uniform_binding_bytes, limits.uniform_alignment)
            }
        };
        if range.size > largest {
            return Err(CaseError::TooLarge(format!(
                "`{name}` has {}, but the device binds at most {} as a {kind} buffer",
                Bytes(range.size),
                Bytes(largest)
            )));
        }
        if !range.offset.is_multiple_of(alignment.max(1)) {
            return Err(CaseError::misuse(format!(
                "binds `{name}` at offset {}, which is no multiple of {alignment}; 256 suits every device",
                range.offset
            )));
        }
        Ok(range)
    }

    fn check_grid(&self, groups: [u32; 3]) -> Outcome<()> {
        for (axis, name) in ["x", "y", "z"].into_iter().enumerate() {
            let count = groups[axis];
            let limit = self.limits.workgroup_count[axis];
            // The SDK passes `u32::MAX` for a count that does not fit 32 bits.
            if count > limit || count == u32::MAX {
                return Err(CaseError::TooLarge(format!(
                    "{count} workgroups along {name}, but the device's limit is {limit}"
                )));
            }
        }
        Ok(())
    }
}

/// Describes a dispatch's buffers, so that they can be held against what the shader declares.
fn given_buffers<'b>(
    buffers: &'b Buffers,
    bindings: &[(BindingId, Span)],
) -> Outcome<Vec<BoundBuffer<'b>>> {
    let mut given = Vec::<BoundBuffer>::new();
    for &(binding, span) in bindings {
        let (buffer, range) = buffers.resolve(span)?;
        if given.iter().any(|other| other.binding == binding) {
            return Err(CaseError::misuse(format!("gives binding {binding} twice")));
        }
        given.push(BoundBuffer {
            binding,
            name: &buffer.desc.name,
            size: range.size,
            stride: buffer.stride,
            scalar: buffer.scalar,
        });
    }
    Ok(given)
}
