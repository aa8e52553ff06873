//! The CPU's own loads and stores, through a mapping.

use std::thread;

use vklab_sdk::{Case, Device, Placement, Queue, Result, Work};

use crate::{expect_received, require_room};

/// How the CPU divides a buffer.
#[derive(Clone, Copy)]
pub struct Split {
    /// Bytes in each mapping, which is flushed or invalidated on its own.
    pub piece: usize,
    /// The number of threads that share each mapping.
    pub threads: usize,
}

/// Times the CPU's stores. The GPU then fetches the data, so the check sees what the GPU saw.
pub fn write(case: &Case, gpu: &Device, data: &[u8], at: Placement, split: Split) -> Result {
    let target = gpu.output::<u8>("target", Placement::Device, data.len())?;
    require_room(case, gpu, at, data.len())?;
    let mapped = gpu.output::<u8>("mapped", at, data.len())?;
    let store = || {
        let mut pieces = mapped.chunks(split.piece).zip(data.chunks(split.piece));
        pieces.try_for_each(|(to, from)| to.map_write(|to| copy(from, to, split.threads)))
    };
    case.measure(Work::closure(store).bytes(data.len()))?;
    gpu.record(Queue::Transfer, [mapped.copy_to(target)])?.run()?;
    case.expect("target", target, data)
}

/// Times the CPU's loads. The GPU delivers the data before each run, so that the CPU cannot find
/// the last run's in its caches.
pub fn read(case: &Case, gpu: &Device, data: &[u8], at: Placement, split: Split) -> Result {
    let source = gpu.input("source", Placement::Device, data)?;
    require_room(case, gpu, at, data.len())?;
    let mapped = gpu.scratch::<u8>("mapped", at, data.len())?;
    let deliver = gpu.record(Queue::Transfer, [source.copy_to(mapped)])?;
    let mut received = vec![0; data.len()];
    let load = || {
        let mut pieces = mapped.chunks(split.piece).zip(received.chunks_mut(split.piece));
        pieces.try_for_each(|(from, to)| from.map_read(|from| copy(from, to, split.threads)))
    };
    case.measure(Work::closure(load).reset(|| deliver.run()).bytes(data.len()))?;
    expect_received(case, gpu, &received, data)
}

/// The calling thread takes the first share. No two shares meet within a cache line.
fn copy(from: &[u8], to: &mut [u8], threads: usize) {
    if threads == 1 {
        return to.copy_from_slice(from);
    }
    let share = from.len().div_ceil(threads).next_multiple_of(64);
    let mut shares = to.chunks_mut(share).zip(from.chunks(share));
    let first = shares.next();
    thread::scope(|scope| {
        for (to, from) in shares {
            scope.spawn(|| to.copy_from_slice(from));
        }
        if let Some((to, from)) = first {
            to.copy_from_slice(from);
        }
    });
}
