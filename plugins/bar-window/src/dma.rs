//! A copy between host memory and VRAM on the transfer queue.
//!
//! It is timed on the host's clock, as the mappings are, so the submit and the wait count. With
//! `staged`, so does the CPU's copy between the staging buffer and the program's own memory.

use vklab_sdk::{Case, Device, Placement, Queue, Result, Work};

use crate::expect_received;

pub fn upload(case: &Case, gpu: &Device, data: &[u8], staged: bool) -> Result {
    let target = gpu.output::<u8>("target", Placement::Device, data.len())?;
    let staging = if staged {
        gpu.scratch("staging", Placement::Host, data.len())?
    } else {
        gpu.input("staging", Placement::Host, data)?
    };
    let copy = gpu.record(Queue::Transfer, [staging.copy_to(target)])?;
    let work = || {
        if staged {
            staging.map_write(|to| to.copy_from_slice(data))?;
        }
        copy.run()
    };
    case.measure(Work::closure(work).bytes(data.len()))?;
    case.expect("target", target, data)
}

pub fn download(case: &Case, gpu: &Device, data: &[u8], staged: bool) -> Result {
    let source = gpu.input("source", Placement::Device, data)?;
    let staging = gpu.output::<u8>("staging", Placement::HostCached, data.len())?;
    let copy = gpu.record(Queue::Transfer, [source.copy_to(staging)])?;
    if !staged {
        case.measure(Work::closure(|| copy.run()).bytes(data.len()))?;
        return case.expect("target", staging, data);
    }
    let mut received = vec![0; data.len()];
    let work = || {
        copy.run()?;
        staging.map_read(|from| received.copy_from_slice(from))
    };
    case.measure(Work::closure(work).bytes(data.len()))?;
    expect_received(case, gpu, &received, data)
}
