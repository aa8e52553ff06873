//! Asking for more VRAM than there is.
//!
//! Drivers answer in two ways. NVIDIA's refuses, and the rest of the working set is then placed in
//! host memory, as a program would do. AMD's accepts, and moves buffers to GTT behind the program's
//! back. Either way the excess lands in the host's RAM, so it is capped.

use vklab_sdk::{BufferDesc, Case, Device, DeviceKind, Placement, Result, Role, Source, Stop};

use crate::{Chunk, chunk_lengths};

/// The bytes of all VRAM, and those that are still free.
struct Vram {
    size: usize,
    room: usize,
}

impl Vram {
    /// A driver lists a small BAR window as a heap of its own, yet fills it with any buffer once the
    /// rest of VRAM is full. Only NVIDIA's counts the window in both heaps, and some of its cards are
    /// named without their maker.
    fn of(gpu: &Device) -> Result<Self> {
        let rest = gpu.heap(Placement::Device)?;
        let window = gpu.heap(Placement::Bar)?;
        let is_apart = ![rest.index, gpu.heap(Placement::Host)?.index].contains(&window.index);
        let counts_it_once = ["AMD", "Radeon", "Intel"].iter().any(|word| gpu.name.contains(word));
        Ok(match is_apart && counts_it_once {
            true => Self { size: rest.size + window.size, room: rest.room + window.room },
            false => Self { size: rest.size, room: rest.room },
        })
    }
}

/// Gives the bytes to allocate: all of VRAM, and the excess on top.
pub fn working_set(case: &Case, gpu: &Device) -> Result<usize> {
    if gpu.kind != DeviceKind::Discrete {
        return Err(case.skip("this device has no VRAM of its own to oversubscribe"));
    }
    let vram = Vram::of(gpu)?;
    let host = gpu.heap(Placement::Host)?;
    let wanted = vram.size + (vram.size as f64 * case.param::<f64>("excess")? / 100.0) as usize;
    // What others hold of VRAM spills too.
    let allowed = vram.room + host.room / 2;
    if allowed <= vram.size {
        return Err(
            case.skip("too little memory is free to go past VRAM without starving the host")
        );
    }
    if wanted > allowed {
        case.note("the excess is capped so that half of the free host memory stays free")?;
    }
    Ok(wanted.min(allowed))
}

pub fn allocate<'c>(case: &Case, gpu: &Device<'c>, tiles: usize) -> Result<Vec<Chunk<'c>>> {
    let room = Vram::of(gpu)?.room;
    let mut chunks = Vec::new();
    let mut accepted = 0;
    let mut refused = false;
    for words in chunk_lengths(tiles) {
        let name = format!("chunk {}", chunks.len());
        let desc = |placement| BufferDesc::new(&name, placement, Role::In);
        if !refused {
            match gpu.buffer(desc(Placement::Device).overcommit(), words) {
                Ok(buffer) => {
                    chunks.push(Chunk { buffer, placement: Placement::Device });
                    accepted += 4 * words;
                    continue;
                }
                Err(Stop::OutOfMemory) => refused = true,
                Err(other) => return Err(other),
            }
        }
        let buffer = gpu.buffer(desc(Placement::Host), words)?;
        chunks.push(Chunk { buffer, placement: Placement::Host });
    }

    if refused {
        case.note("the driver refused more VRAM, so the rest of the working set was placed in host memory")?;
    }
    if accepted > room {
        case.note("the driver accepted more than VRAM had room for, so it keeps about `evicted_bytes` in GTT itself")?;
        case.metric("evicted_bytes", (accepted - room) as f64, "B", Source::Estimated)?;
    }
    Ok(chunks)
}
