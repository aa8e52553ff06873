//! Buffers: making, sharing, reading, writing and mapping them.

use vklab_device::{Access, BufferDesc, BufferId, Bytes, Export, Placement, Range, Sharing};
use vklab_results::BufferRecord;
use vklab_worker::Stage;

use super::{Outcome, Session, Stop, slot};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    In,
    Out,
    InOut,
    Scratch,
}

pub(crate) struct NewBuffer {
    pub device: usize,
    pub desc: BufferDesc,
    pub role: Role,
    pub stride: Option<u64>,
    pub sharing: Option<Sharing>,
}

/// Bytes of a buffer, not yet checked. A size of `u64::MAX` reaches to the end.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span {
    pub buffer: usize,
    pub offset: u64,
    pub size: u64,
}

impl Span {
    pub fn all(buffer: usize) -> Self {
        Self { buffer, offset: 0, size: u64::MAX }
    }
}

#[derive(Clone)]
pub(super) struct Slot {
    pub device: usize,
    pub id: BufferId,
    pub desc: BufferDesc,
    pub role: Role,
    pub stride: Option<u64>,
    /// The buffer that this is a view of; or itself. The next two fields count only there.
    pub owner: usize,
    /// Nothing has written it.
    pub pristine: bool,
    /// Through which buffer or view it is mapped, and how.
    pub mapped: Option<(usize, Range, Access)>,
    shared: Option<(Sharing, Export)>,
}

impl Slot {
    pub fn whole(&self) -> Range {
        Range { buffer: self.id, offset: 0, size: self.desc.size }
    }
}

impl Session<'_> {
    /// The heap of a placement, and the room that it and the memory limit leave.
    pub fn room(&mut self, device: usize, placement: Placement) -> Outcome<(usize, u64)> {
        let info = self.info(device)?;
        let heap = info.heap_of(placement);
        let allowed = if info.is_system_memory(heap) { self.system_room() } else { u64::MAX };
        Ok((heap, self.device(device).budget(heap).room.min(allowed)))
    }

    fn system_room(&self) -> u64 {
        self.conditions.memory_limit.saturating_sub(self.system_bytes)
    }

    pub fn create_buffer(&mut self, new: NewBuffer) -> Outcome<usize> {
        self.announce(Stage::Driver);
        let NewBuffer { device, mut desc, role, stride, sharing } = new;
        if sharing == Some(Sharing::Host) {
            desc.placement = Placement::HostCached;
        }
        let system_bytes = self.admit(device, &desc)?;
        let (buffer, shared) = match sharing {
            None => (self.device(device).create_buffer(&desc)?, None),
            Some(sharing) => {
                let (buffer, export) = self.device(device).export_buffer(&desc, sharing)?;
                (buffer, Some((sharing, export)))
            }
        };
        self.system_bytes += system_bytes;
        self.case.buffers.push(BufferRecord {
            name: desc.name.clone(),
            device,
            size: desc.size,
            placement: desc.placement,
            memory_type: buffer.memory.memory_type,
            heap: buffer.memory.heap,
        });
        let owner = self.buffers.len();
        self.buffers.push(Slot {
            device,
            id: buffer.id,
            desc,
            role,
            stride,
            owner,
            pristine: true,
            mapped: None,
            shared,
        });
        if role == Role::Out {
            self.poison(owner)?;
        }
        Ok(owner)
    }

    /// Checks a new buffer's size, and gives the host RAM that it may take.
    fn admit(&mut self, device: usize, desc: &BufferDesc) -> Outcome<u64> {
        let (info, BufferDesc { name, size, .. }) = (self.info(device)?, desc);
        let (heap, largest) = (info.heap_of(desc.placement), info.limits.buffer_bytes);
        if *size == 0 {
            return Err(Stop::misuse(format!("makes `{name}` with a size of 0")));
        }
        // Where the heap is the tighter bound, the device's message names it.
        if *size > largest && (*size <= info.heaps[heap].size || desc.overcommit) {
            let (size, largest) = (Bytes(*size), Bytes(largest));
            return Err(Stop::TooLarge(format!(
                "`{name}` has {size}, but the device's largest buffer has {largest}"
            )));
        }
        let system_bytes = match info.is_system_memory(heap) {
            true => *size,
            // The driver evicts as much as does not fit.
            false if desc.overcommit => size.saturating_sub(self.device(device).budget(heap).room),
            false => 0,
        };
        if system_bytes > self.system_room() {
            let (size, limit) = (Bytes(*size), Bytes(self.conditions.memory_limit));
            return Err(Stop::OutOfMemory(format!(
                "out of memory: `{name}` ({size}) would take the case past its {limit} of host memory (--memory-limit)"
            )));
        }
        Ok(system_bytes)
    }

    /// A view of a shareable buffer for another device.
    pub fn share(&mut self, buffer: usize, device: usize) -> Outcome<usize> {
        self.announce(Stage::Driver);
        self.info(device)?;
        let original = slot(&self.buffers, buffer, "buffer")?.clone();
        let name = &original.desc.name;
        let Some((sharing, export)) = &original.shared else {
            return Err(Stop::misuse(format!("shares `{name}`, which was not made shareable")));
        };
        let id = self.device(device).import_buffer(name, export)?.id;
        if *sharing == Sharing::Peer {
            self.case.add_note(format!("peer memory is reached through {}", export.route));
        }
        self.buffers.push(Slot { device, id, ..original });
        Ok(self.buffers.len() - 1)
    }

    /// Checks a span. A view of a peer's memory is taken only as the target of a copy.
    pub(super) fn resolve(&self, span: Span, as_copy_target: bool) -> Outcome<(&Slot, Range)> {
        let buffer = slot(&self.buffers, span.buffer, "buffer")?;
        let (Span { offset, .. }, BufferDesc { name, size: whole, .. }) = (span, &buffer.desc);
        let size = if span.size == u64::MAX { whole.saturating_sub(offset) } else { span.size };
        if size == 0 || offset.checked_add(size).is_none_or(|end| end > *whole) {
            return Err(Stop::misuse(format!(
                "uses {size} bytes at offset {offset} of `{name}`, which has {whole}"
            )));
        }
        if buffer.owner != span.buffer
            && matches!(buffer.shared, Some((Sharing::Peer, _)))
            && !as_copy_target
        {
            return Err(Stop::misuse(format!(
                "uses a peer's `{name}` for more than to copy into it"
            )));
        }
        Ok((buffer, Range { buffer: buffer.id, offset, size }))
    }

    /// Readies a span for the CPU, and gives its device and range.
    pub fn access(&mut self, span: Span, writes: bool) -> Outcome<(usize, Range)> {
        self.announce(Stage::Driver);
        let (buffer, range) = self.resolve(span, false)?;
        let device = buffer.device;
        self.touch(buffer.owner, writes)?;
        Ok((device, range))
    }

    /// The size of a span, once it is checked.
    pub fn size(&self, span: Span) -> Outcome<usize> {
        Ok(self.resolve(span, false)?.1.size as usize)
    }

    pub fn write(&mut self, span: Span, bytes: &[u8]) -> Outcome<()> {
        let (device, range) = self.access(span, true)?;
        Ok(self.device(device).write(range, bytes)?)
    }

    pub fn read(&mut self, span: Span, bytes: &mut [u8]) -> Outcome<()> {
        let (device, range) = self.access(span, false)?;
        Ok(self.device(device).read(range, bytes)?)
    }

    pub fn map(&mut self, span: Span, access: Access) -> Outcome<&mut [u8]> {
        let (buffer, _) = self.resolve(span, false)?;
        // Refused on every device, so that a lab written on lavapipe also runs on a card.
        if buffer.desc.placement == Placement::Device {
            let name = &buffer.desc.name;
            return Err(Stop::misuse(format!(
                "maps `{name}`, but the placement `device` cannot be mapped; use `bar`"
            )));
        }
        let owner = buffer.owner;
        let (device, range) = self.access(span, access.write)?;
        let bytes = self.bench.devices[device].map(range, access)?;
        self.buffers[owner].mapped = Some((span.buffer, range, access));
        Ok(bytes)
    }

    pub fn unmap(&mut self, buffer: usize) -> Outcome<()> {
        let owner = slot(&self.buffers, buffer, "buffer")?.owner;
        match self.buffers[owner].mapped.take() {
            Some((through, range, access)) => {
                Ok(self.bench.devices[self.buffers[through].device].unmap(range, access)?)
            }
            None => Err(Stop::misuse(format!(
                "unmaps `{}`, which is not mapped",
                self.buffers[owner].desc.name
            ))),
        }
    }

    /// Reads a range piece by piece, so that no second copy of a large buffer is needed.
    pub(super) fn read_pieces(
        &mut self,
        device: usize,
        range: Range,
        mut take: impl FnMut(&[u8]),
    ) -> Outcome<()> {
        // On a card, each piece may be a submit. Elsewhere a small one stays in the CPU's cache.
        let most: u64 = if self.is_software() || self.is_model() { 256 << 10 } else { 8 << 20 };
        let mut piece = vec![0; range.size.min(most) as usize];
        for at in (0..range.size).step_by(most as usize) {
            let size = most.min(range.size - at);
            let piece = &mut piece[..size as usize];
            self.device(device).read(Range { offset: range.offset + at, size, ..range }, piece)?;
            take(piece);
        }
        Ok(())
    }
}
