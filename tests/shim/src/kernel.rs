//! The kernel that RADV sees: the shim, with memory of any size that can be exported, a DMA engine and a log.
//!
//! The numbers and layouts are those of Linux's `drm.h` and `amdgpu_drm.h`.

use std::ffi::{c_int, c_ulong, c_void};
use std::sync::atomic::{AtomicU32, Ordering};

use crate::log;

/// The low half of a request is its driver's letter, `d`, and its number.
const GEM_CLOSE: u16 = 0x6409;
const EXPORT: u16 = 0x642d;
const IMPORT: u16 = 0x642e;
const GEM_CREATE: u16 = 0x6440;
const GEM_MMAP: u16 = 0x6441;
const SUBMIT: u16 = 0x6444;
const INFO: u16 = 0x6445;
const GEM_VA: u16 = 0x6448;

const MAP: u32 = 1;
const UNMAP: u32 = 2;
const STREAM_CHUNK: u32 = 1;
const QUERY_ENGINE: u32 = 2;
const GRAPHICS_ENGINE: u32 = 0;
const DMA_ENGINE: u32 = 2;

/// RADV is told to map a buffer from this offset, which no file reaches, plus a page for each handle.
const BUFFER_OFFSET: i64 = 1 << 60;
const PAGE: i64 = 1 << 16;

static NEXT_HANDLE: AtomicU32 = AtomicU32::new(1);

/// This mirrors the start of `drm_amdgpu_info`.
#[repr(C)]
struct Query {
    answer: *mut Engine,
    answer_bytes: u32,
    kind: u32,
    engine: u32,
}

/// This mirrors the start of `drm_amdgpu_info_hw_ip`.
#[repr(C)]
struct Engine {
    major_version: u32,
    minor_version: u32,
    capabilities: u64,
    alignments: [u32; 2],
    ring_mask: u32,
    discovered_version: u32,
}

/// This mirrors the start of `drm_amdgpu_gem_va`.
#[repr(C)]
struct Placing {
    handle: u32,
    padding: u32,
    operation: u32,
    flags: u32,
    address: u64,
}

/// This mirrors `drm_prime_handle`.
#[repr(C)]
struct Sharing {
    handle: u32,
    flags: u32,
    file: c_int,
}

/// This mirrors `drm_amdgpu_cs_in`.
#[repr(C)]
struct Submit {
    handles: [u32; 2],
    chunk_count: u32,
    flags: u32,
    chunks: *const *const Chunk,
}

/// This mirrors `drm_amdgpu_cs_chunk`. Its data is a [`Stream`] if its kind says so.
#[repr(C)]
struct Chunk {
    kind: u32,
    words: u32,
    data: *const Stream,
}

/// This mirrors the start of `drm_amdgpu_cs_chunk_ib`.
#[repr(C)]
struct Stream {
    flags: [u32; 2],
    address: u64,
    bytes: u32,
    engine: u32,
}

/// Buffers are handed out here, because the shim has 4 GiB for all of them, and never frees one that
/// was mapped.
#[unsafe(no_mangle)]
unsafe extern "C" fn ioctl(file: c_int, request: c_ulong, argument: *mut c_void) -> c_int {
    // SAFETY: the argument has the type that its request names. Each answer starts its structure.
    unsafe {
        match request as u16 {
            GEM_CREATE => argument.cast::<u32>().write(NEXT_HANDLE.fetch_add(1, Ordering::Relaxed)),
            GEM_MMAP => {
                let handle = argument.cast::<u32>().read();
                argument.cast::<i64>().write(BUFFER_OFFSET + PAGE * i64::from(handle));
            }
            GEM_CLOSE => drop(log::places().on_cpu.remove(&argument.cast::<u32>().read())),
            EXPORT => return export(&mut *argument.cast()),
            IMPORT => return import(&mut *argument.cast()),
            GEM_VA => place(&*argument.cast()),
            SUBMIT => log_streams(&*argument.cast()),
            INFO => return answer(file, request, argument.cast()),
            _ => return ask_shim(file, request, argument),
        }
    }
    0
}

/// An exported buffer is a file that holds its handle, since there is only one card to import it.
fn export(sharing: &mut Sharing) -> c_int {
    // SAFETY: the name is a C string, and the handle has 4 bytes.
    let written = unsafe {
        sharing.file = libc::memfd_create(c"buffer".as_ptr(), libc::MFD_CLOEXEC);
        libc::write(sharing.file, (&raw const sharing.handle).cast(), 4)
    };
    if written == 4 { 0 } else { -1 }
}

fn import(sharing: &mut Sharing) -> c_int {
    // SAFETY: the handle has room for 4 bytes.
    let read = unsafe { libc::pread(sharing.file, (&raw mut sharing.handle).cast(), 4, 0) };
    if read == 4 { 0 } else { -1 }
}

fn place(&Placing { handle, operation, address, .. }: &Placing) {
    match operation {
        MAP => log::places().on_gpu.insert(address, handle),
        UNMAP => log::places().on_gpu.remove(&address),
        _ => None,
    };
}

/// # Safety
/// The submit is one that the kernel would accept.
unsafe fn log_streams(submit: &Submit) {
    // SAFETY: this function's contract holds, and RADV keeps its commands mapped.
    unsafe {
        let chunks = std::slice::from_raw_parts(submit.chunks, submit.chunk_count as usize);
        for chunk in chunks.iter().map(|&chunk| &*chunk).filter(|it| it.kind == STREAM_CHUNK) {
            let Stream { engine, address, bytes, .. } = *chunk.data;
            log::stream(engine, address, bytes);
        }
    }
}

/// # Safety
/// The arguments are valid for `ioctl`.
unsafe fn ask_shim(file: c_int, request: c_ulong, argument: *mut c_void) -> c_int {
    type Ioctl = unsafe extern "C" fn(c_int, c_ulong, ...) -> c_int;
    // SAFETY: the next `ioctl` is the shim's or the C library's, and both have this type.
    unsafe {
        let next = libc::dlsym(libc::RTLD_NEXT, c"ioctl".as_ptr());
        std::mem::transmute::<*mut c_void, Ioctl>(next)(file, request, argument)
    }
}

/// Answers a query. Every real card has a DMA engine, and the shim's have none.
///
/// # Safety
/// The arguments are valid for `ioctl`, and the request is [`INFO`].
unsafe fn answer(file: c_int, request: c_ulong, query: *mut Query) -> c_int {
    // SAFETY: this function's contract holds, and a query for an engine has room for one.
    unsafe {
        if (*query).kind != QUERY_ENGINE || (*query).engine != DMA_ENGINE {
            return ask_shim(file, request, query.cast());
        }
        (*query).engine = GRAPHICS_ENGINE;
        let status = ask_shim(file, request, query.cast());
        let engine = &mut *(*query).answer;
        // GFX8 has version 3 of the DMA engine, GFX9 has version 4, and so on.
        engine.major_version = engine.major_version.saturating_sub(5);
        engine.minor_version = 0;
        engine.discovered_version = 0;
        engine.ring_mask = 0b11;
        status
    }
}

/// Maps a buffer as fresh memory, which takes no room until it is written.
#[unsafe(no_mangle)]
unsafe extern "C" fn mmap64(
    address: *mut c_void,
    bytes: usize,
    protection: c_int,
    flags: c_int,
    file: c_int,
    offset: i64,
) -> *mut c_void {
    let map = |flags: c_int, file: c_int, offset: i64| {
        let [protection, flags, file] = [protection, flags, file].map(i64::from);
        // SAFETY: the caller's address and size go to the kernel unchanged.
        unsafe { libc::syscall(libc::SYS_mmap, address, bytes, protection, flags, file, offset) }
    };
    if offset < BUFFER_OFFSET {
        return map(flags, file, offset) as _;
    }
    let fresh = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;
    let mapped = map(fresh | (flags & libc::MAP_FIXED), -1, 0);
    log::places().on_cpu.insert(((offset - BUFFER_OFFSET) / PAGE) as u32, mapped as usize);
    mapped as _
}

#[unsafe(no_mangle)]
unsafe extern "C" fn mmap(
    address: *mut c_void,
    bytes: usize,
    protection: c_int,
    flags: c_int,
    file: c_int,
    offset: i64,
) -> *mut c_void {
    // SAFETY: the two functions are the same on a 64-bit system.
    unsafe { mmap64(address, bytes, protection, flags, file, offset) }
}
