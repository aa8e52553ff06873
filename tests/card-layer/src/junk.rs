//! Memory that starts full of junk and costs nothing until it is touched.
//!
//! An in-memory file holds one tile of junk. A region maps that tile repeatedly, copy-on-write.

use std::fs::File;
use std::io::{self, Write};
use std::os::fd::{AsRawFd, FromRawFd};

const TILE: usize = 1 << 20;

/// A region's length is rounded up to this multiple of the page size and of lavapipe's
/// `minImportedHostPointerAlignment`.
const ALIGNMENT: usize = 1 << 16;

/// A source of memory that is filled with arbitrary bytes, none of them zero.
pub struct Junk {
    tile: Vec<u8>,
    file: File,
}

/// Private, writable pages, unmapped on drop.
pub struct Region {
    address: usize,
    len: usize,
}

impl Junk {
    pub fn new() -> io::Result<Self> {
        // No byte is zero, so no word is either.
        let scramble = |index: u64| index.wrapping_mul(0x9e37_79b9_7f4a_7c15).to_be_bytes();
        let words = (1..=TILE as u64 / 8).flat_map(scramble);
        let tile: Vec<u8> = words.map(|byte| byte.max(1)).collect();
        // SAFETY: the name is a C string.
        let fd = unsafe { libc::memfd_create(c"card-layer-junk".as_ptr(), libc::MFD_CLOEXEC) };
        if fd < 0 {
            return Err(io::Error::last_os_error());
        }
        // SAFETY: the descriptor is new, so nothing else owns it.
        let mut file = unsafe { File::from_raw_fd(fd) };
        file.write_all(&tile)?;
        Ok(Self { tile, file })
    }

    /// Maps at least `len` bytes of junk, or returns `None` if the address space is full.
    pub fn region(&self, len: u64) -> Option<Region> {
        let len = usize::try_from(len).ok()?.checked_next_multiple_of(ALIGNMENT)?;
        let private = libc::MAP_PRIVATE | libc::MAP_NORESERVE;
        // SAFETY: without `MAP_FIXED`, the kernel picks addresses that nothing else uses.
        let start = unsafe {
            let flags = private | libc::MAP_ANONYMOUS;
            libc::mmap(std::ptr::null_mut(), len, libc::PROT_NONE, flags, -1, 0)
        };
        let region =
            (start != libc::MAP_FAILED).then(|| Region { address: start as usize, len })?;
        let map_tile = |offset: usize| {
            let access = libc::PROT_READ | libc::PROT_WRITE;
            let fd = self.file.as_raw_fd();
            let part = TILE.min(len - offset);
            // SAFETY: this replaces only pages of the region reserved above.
            unsafe { libc::mmap(start.add(offset), part, access, private | libc::MAP_FIXED, fd, 0) }
        };
        (0..len).step_by(TILE).map(map_tile).all(|tile| tile != libc::MAP_FAILED).then_some(region)
    }

    /// Writes junk over memory that is not the layer's to map.
    pub fn fill(&self, bytes: &mut [u8]) {
        for part in bytes.chunks_mut(TILE) {
            part.copy_from_slice(&self.tile[..part.len()]);
        }
    }
}

impl Region {
    pub fn start(&self) -> *mut u8 {
        self.address as *mut u8
    }

    pub fn size(&self) -> u64 {
        self.len as u64
    }
}

impl Drop for Region {
    fn drop(&mut self) {
        // SAFETY: the region owns these pages.
        unsafe { libc::munmap(self.start().cast(), self.len) };
    }
}
