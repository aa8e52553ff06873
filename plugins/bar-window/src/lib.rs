//! The ways in which the CPU's data reach a GPU, and come back.

mod dma;
mod mapped;
mod paging;

use vklab_sdk::{Case, Device, Placement, Result};

use mapped::Split;

vklab_sdk::lab!(run);

fn run(case: &Case) -> Result {
    let gpu = case.device(0)?;
    let data = case.random::<u8>("data", case.param("size")?)?;
    let writes = case.param::<&str>("direction")? == "write";
    let whole = Split { piece: data.len(), threads: 1 };
    let split = match case.param("mode")? {
        "paging" => return paging::upload(case, &gpu, &data),
        "pieces" => Split { piece: case.param("piece")?, ..whole },
        "threads" => Split { threads: case.param("threads")?, ..whole },
        _ => whole,
    };
    let placement = match case.param("path")? {
        "bar" => Placement::Bar,
        "host" => Placement::Host,
        "host-cached" => Placement::HostCached,
        path if writes => return dma::upload(case, &gpu, &data, path == "staged"),
        path => return dma::download(case, &gpu, &data, path == "staged"),
    };
    match writes {
        true => mapped::write(case, &gpu, &data, placement, split),
        false => mapped::read(case, &gpu, &data, placement, split),
    }
}

/// Skips the case unless `bytes` fit. The driver and the desktop live in a small window too, so a
/// quarter of its room is left to them.
fn require_room(case: &Case, gpu: &Device, placement: Placement, bytes: usize) -> Result {
    let room = gpu.heap(placement)?.room;
    if bytes > room / 4 * 3 {
        let bytes = bytes >> 10;
        let room = room >> 10;
        return Err(case.skip(&format!(
            "{bytes} KiB are more than three quarters of the {room} KiB that are free in this heap"
        )));
    }
    Ok(())
}

/// Checks what the CPU has read. Only a buffer can be an output, so it goes into one.
fn expect_received(case: &Case, gpu: &Device, received: &[u8], data: &[u8]) -> Result {
    let target = gpu.input("target", Placement::HostCached, received)?;
    case.expect("target", target, data)
}
