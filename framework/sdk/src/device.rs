//! A device of the case: what it can do, and the things that are made on it.

use vklab_abi as abi;

use crate::host::{Host, c_text, call, host_text, struct_size};
use crate::{
    Buffer, BufferDesc, Command, Element, Kernel, List, Number, Placement, Queue, Result, Role,
};

/// A GPU, or something that stands in for one.
#[derive(Clone, Copy)]
pub struct Device<'c> {
    pub(crate) host: Host<'c>,
    pub(crate) index: u32,
    /// The name that the driver states.
    pub name: &'c str,
    /// What sort of processor it is. The model gives the kind of the GPU that it stands for.
    pub kind: DeviceKind,
    /// Lanes in a wave, as the driver states it.
    pub wave_size: usize,
    /// The largest things that it takes. The host checks these too, and refuses what is past them.
    pub limits: Limits,
}

/// What sort of processor a device is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DeviceKind {
    /// A card with its own memory.
    Discrete,
    /// A GPU that shares the CPU's memory.
    Integrated,
    /// A driver that runs on the CPU.
    Software,
    /// Any other device, such as a virtual GPU.
    Other,
}

/// The largest things that a device takes.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Limits {
    /// Invocations in one workgroup.
    pub invocations: usize,
    /// Bytes of LDS in one workgroup.
    pub shared_bytes: usize,
    /// Workgroups of one dispatch, in x, y and z.
    pub groups: [usize; 3],
    /// Bytes of one storage-buffer binding.
    pub binding_bytes: usize,
    /// Bytes of one buffer.
    pub buffer_bytes: usize,
}

/// The heap that serves a placement.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Heap {
    /// Placements with the same index share their room.
    pub index: u32,
    /// The heap's size in bytes.
    pub size: usize,
    /// Bytes that the case may still allocate.
    pub room: usize,
}

impl<'c> Device<'c> {
    pub(crate) fn new(host: Host<'c>, index: u32) -> Result<Self> {
        let mut info =
            abi::DeviceInfo { struct_size: struct_size::<abi::DeviceInfo>(), ..Default::default() };
        // SAFETY: `info` outlives the call, which on success puts host text in it.
        let name = unsafe {
            call!(host, device_info, index, &mut info)?;
            host_text(info.name)
        };
        let kind = match info.kind {
            abi::DISCRETE => DeviceKind::Discrete,
            abi::INTEGRATED => DeviceKind::Integrated,
            abi::SOFTWARE => DeviceKind::Software,
            _ => DeviceKind::Other,
        };
        let limits = Limits {
            invocations: info.max_invocations as usize,
            shared_bytes: info.max_shared_bytes as usize,
            groups: info.max_groups.map(|count| count as usize),
            binding_bytes: info.max_binding_bytes as usize,
            buffer_bytes: info.max_buffer_bytes as usize,
        };
        Ok(Self { host, index, name, kind, wave_size: info.wave_size as usize, limits })
    }

    /// Gives [`Stop::Unsupported`](crate::Stop) unless the device has a feature, by its Vulkan name.
    /// What a shader needs is checked without this.
    pub fn require(&self, feature: &str) -> Result {
        // SAFETY: the string outlives the call.
        unsafe { call!(self.host, require, self.index, c_text(feature).as_ptr()) }
    }

    /// The heap behind a placement, and the room that is left in it.
    pub fn heap(&self, placement: Placement) -> Result<Heap> {
        let mut info =
            abi::HeapInfo { struct_size: struct_size::<abi::HeapInfo>(), ..Default::default() };
        // SAFETY: `info` outlives the call.
        unsafe { call!(self.host, heap_info, self.index, placement as u32, &mut info) }?;
        Ok(Heap { index: info.heap, size: info.size as usize, room: info.room as usize })
    }

    /// A buffer of `len` elements.
    pub fn buffer<T: Element>(&self, desc: BufferDesc, len: usize) -> Result<Buffer<'c, T>> {
        Buffer::new(self.host, self.index, desc, len)
    }

    /// A buffer that holds `data`, and that measured work must leave unchanged.
    pub fn input<T: Element>(
        &self,
        name: &str,
        at: Placement,
        data: &[T],
    ) -> Result<Buffer<'c, T>> {
        let buffer = self.buffer(BufferDesc::new(name, at, Role::In), data.len())?;
        buffer.write(data)?;
        Ok(buffer)
    }

    /// A poisoned buffer for measured work to fill.
    pub fn output<T: Element>(
        &self,
        name: &str,
        at: Placement,
        len: usize,
    ) -> Result<Buffer<'c, T>> {
        self.buffer(BufferDesc::new(name, at, Role::Out), len)
    }

    /// A buffer with undefined contents.
    pub fn scratch<T: Element>(
        &self,
        name: &str,
        at: Placement,
        len: usize,
    ) -> Result<Buffer<'c, T>> {
        self.buffer(BufferDesc::new(name, at, Role::Scratch), len)
    }

    /// A shader of the manifest, with integer specialization constants by `constant_id`.
    pub fn kernel(&self, shader: &str, specs: &[(u32, usize)]) -> Result<Kernel<'c>> {
        let specs: Vec<_> = specs.iter().map(|&(id, value)| (id, value.into())).collect();
        self.kernel_with(shader, &specs, None)
    }

    /// As [`kernel`](Self::kernel), with constants of any type and, if given, a fixed wave size.
    pub fn kernel_with(
        &self,
        shader: &str,
        specs: &[(u32, Number)],
        wave_size: Option<u32>,
    ) -> Result<Kernel<'c>> {
        Kernel::new(self.host, self.index, shader, specs, wave_size)
    }

    /// Records commands for a queue. They may overlap unless a barrier lies between them.
    pub fn record<C: Into<Command<'c>>>(
        &self,
        queue: Queue,
        commands: impl IntoIterator<Item = C>,
    ) -> Result<List<'c>> {
        let commands: Vec<_> = commands.into_iter().map(Into::into).collect();
        List::new(self.host, self.index, queue, &commands)
    }
}

impl<T: Element> Buffer<'_, T> {
    /// The same memory, seen from another device. The buffer must be shareable.
    pub fn share(mut self, with: &Device) -> Result<Self> {
        let buffer = self.range.buffer;
        // SAFETY: the result outlives the call.
        unsafe { call!(self.host, share, buffer, with.index, &mut self.range.buffer) }?;
        Ok(self)
    }
}
