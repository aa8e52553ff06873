//! Typed ranges of device buffers.

use std::marker::PhantomData;
use std::ops::Range;
use std::{ptr, slice};

use vklab_abi as abi;

use crate::host::{Host, c_text, call, fail, struct_size};
use crate::{Element, Result};

/// Which memory holds a buffer. A full heap is an error, never a reason to use another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Placement {
    /// VRAM. It cannot be mapped.
    Device = abi::DEVICE,
    /// VRAM that the CPU can map.
    Bar = abi::BAR,
    /// System memory, write-combined: fast for the CPU to write, slow to read.
    Host = abi::HOST,
    /// System memory, cached.
    HostCached = abi::HOST_CACHED,
}

/// What measured work may do with a buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Role {
    /// It must stay unchanged.
    In = abi::IN,
    /// It starts poisoned, and poison that remains counts as unwritten.
    Out = abi::OUT,
    /// It may change in place.
    InOut = abi::INOUT,
    /// It starts undefined.
    Scratch = abi::SCRATCH,
}

/// How other devices reach a buffer through [`Buffer::share`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Sharing {
    /// It is one cached host allocation, whatever its placement says.
    Host = abi::SHARE_HOST,
    /// Other devices copy into it where it is. See
    /// [`Case::enable_peer_access`](crate::Case::enable_peer_access).
    Peer = abi::SHARE_PEER,
}

/// All that [`Device::buffer`](crate::Device::buffer) needs to know but the type and length.
#[derive(Clone, Copy, Debug)]
pub struct BufferDesc<'a> {
    name: &'a str,
    placement: Placement,
    role: Role,
    components: u32,
    sharing: Option<Sharing>,
    overcommit: bool,
}

impl<'a> BufferDesc<'a> {
    /// The name is for messages and results.
    pub fn new(name: &'a str, placement: Placement, role: Role) -> Self {
        Self { name, placement, role, components: 1, sharing: None, overcommit: false }
    }

    /// The data are records of this many elements. The host checks shaders' strides against it.
    pub fn components(self, components: u32) -> Self {
        Self { components, ..self }
    }

    /// Lets [`Buffer::share`] show the buffer to another device.
    pub fn shareable(self, sharing: Sharing) -> Self {
        Self { sharing: Some(sharing), ..self }
    }

    /// Asks the driver even when the heap is full. It may refuse, or evict other buffers.
    pub fn overcommit(self) -> Self {
        Self { overcommit: true, ..self }
    }
}

/// A buffer of `T`, or a part of one. The host frees it when the case ends.
#[derive(Clone, Copy)]
pub struct Buffer<'c, T> {
    pub(crate) host: Host<'c>,
    pub(crate) range: abi::Range,
    element: PhantomData<T>,
}

impl<'c, T: Element> Buffer<'c, T> {
    const STRIDE: u64 = size_of::<T>() as u64;

    pub(crate) fn new(host: Host<'c>, device: u32, desc: BufferDesc, len: usize) -> Result<Self> {
        let name = c_text(desc.name);
        let size = (len as u64).saturating_mul(Self::STRIDE);
        let desc = abi::BufferDesc {
            struct_size: struct_size::<abi::BufferDesc>(),
            device,
            name: name.as_ptr(),
            size,
            placement: desc.placement as u32,
            role: desc.role as u32,
            stride: desc.components * Self::STRIDE as u32,
            sharing: desc.sharing.map_or(abi::PRIVATE, |sharing| sharing as u32),
            overcommit: desc.overcommit.into(),
        };
        let mut range = abi::Range { buffer: 0, offset: 0, size };
        // SAFETY: the description, its name and the result outlive the call.
        unsafe { call!(host, buffer, &desc, &mut range.buffer) }?;
        Ok(Self { host, range, element: PhantomData })
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        (self.range.size / Self::STRIDE) as usize
    }

    /// Whether this is an empty part, which no service takes.
    pub fn is_empty(&self) -> bool {
        self.range.size == 0
    }

    /// A part, in elements. To bind one, start it at a multiple of 256 bytes.
    ///
    /// # Panics
    /// If the part does not lie within the buffer.
    #[track_caller]
    pub fn slice(self, part: Range<usize>) -> Self {
        let len = self.len();
        assert!(part.start <= part.end && part.end <= len, "{part:?} of a buffer of {len}");
        let offset = self.range.offset + part.start as u64 * Self::STRIDE;
        let size = part.len() as u64 * Self::STRIDE;
        Self { range: abi::Range { offset, size, ..self.range }, ..self }
    }

    /// Parts of `len` elements; the last may be shorter.
    pub fn chunks(self, len: usize) -> impl Iterator<Item = Self> {
        (0..self.len()).step_by(len).map(move |at| self.slice(at..self.len().min(at + len)))
    }

    /// Fills the buffer from the CPU, through staging if it must.
    pub fn write(&self, data: &[T]) -> Result {
        if data.len() != self.len() {
            let given = data.len();
            let len = self.len();
            let reason = format!("the plug-in writes {given} elements to a range of {len}");
            return Err(fail(self.host, &reason));
        }
        // SAFETY: `data` is as long as the range.
        unsafe { call!(self.host, write, &self.range, data.as_ptr().cast()) }
    }

    /// The contents. Wait for the work that writes them first.
    pub fn read(&self) -> Result<Vec<T>> {
        let mut data = vec![T::default(); self.len()];
        // SAFETY: `data` is as long as the range.
        unsafe { call!(self.host, read, &self.range, data.as_mut_ptr().cast()) }?;
        Ok(data)
    }

    /// Maps the range for the CPU to read.
    pub fn map_read<R>(&self, read: impl FnOnce(&[T]) -> R) -> Result<R> {
        self.map(abi::READ, |data| read(data))
    }

    /// Maps the range for the CPU to overwrite, and flushes it afterwards.
    ///
    #[doc = concat!("```\n", include_str!("../examples/mapping.rs"), "```")]
    pub fn map_write<R>(&self, write: impl FnOnce(&mut [T]) -> R) -> Result<R> {
        self.map(abi::WRITE, write)
    }

    /// Maps the range for the CPU to read and change.
    pub fn map_update<R>(&self, update: impl FnOnce(&mut [T]) -> R) -> Result<R> {
        self.map(abi::READ | abi::WRITE, update)
    }

    fn map<R>(&self, direction: u32, access: impl FnOnce(&mut [T]) -> R) -> Result<R> {
        let mut data = ptr::null_mut();
        // SAFETY: the host gives the range's bytes, at a multiple of the stride from an aligned
        // start, and refuses every other use of the buffer until `unmap`.
        unsafe {
            call!(self.host, map, &self.range, direction, &mut data)?;
            let result = access(slice::from_raw_parts_mut(data.cast(), self.len()));
            call!(self.host, unmap, self.range.buffer).map(|()| result)
        }
    }
}
