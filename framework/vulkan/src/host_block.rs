//! Host memory that devices import.

use std::alloc::{self, Layout};
use std::ptr::NonNull;

use vklab_device::{Error, Result};

/// The largest alignment that Vulkan lets a device ask of an imported pointer.
pub(crate) const HOST_ALIGNMENT: usize = 1 << 16;

/// Host memory that outlives every import of it.
pub(crate) struct HostBlock {
    start: NonNull<u8>,
    layout: Layout,
}

impl HostBlock {
    pub fn new(size: u64) -> Result<Self> {
        let no_memory =
            || Error::OutOfMemory(format!("out of memory: the host cannot allocate {size} bytes"));
        let layout = Layout::from_size_align(size.max(1) as usize, HOST_ALIGNMENT);
        let layout = layout.map_err(|_| no_memory())?.pad_to_align();
        // SAFETY: the size is not zero.
        let start = NonNull::new(unsafe { alloc::alloc_zeroed(layout) }).ok_or_else(no_memory)?;
        Ok(Self { start, layout })
    }

    pub fn start(&self) -> *mut u8 {
        self.start.as_ptr()
    }

    pub fn size(&self) -> u64 {
        self.layout.size() as u64
    }
}

impl Drop for HostBlock {
    fn drop(&mut self) {
        // SAFETY: it was allocated with this layout, and every import has been freed.
        unsafe { alloc::dealloc(self.start.as_ptr(), self.layout) };
    }
}
