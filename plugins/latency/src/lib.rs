//! How long one load takes, and how many must be in flight to hide that.

mod chase;
mod lists;
mod walkers;

use vklab_sdk::{Buffer, BufferDesc, Case, Device, Placement, Result, Role};

vklab_sdk::lab!(run);

fn run(case: &Case) -> Result {
    match case.param("mode")? {
        "chase" => chase::run(case, case.param("footprint")?, 1),
        "pages" => {
            let footprint: usize = case.param("footprint")?;
            let span: usize = case.param("span")?;
            chase::run(case, footprint, span / footprint)
        }
        "walkers" => walkers::run(case),
        _ => lists::run(case),
    }
}

/// The numbers below `count` in a random order. Each linked to the next, they make a single cycle.
fn shuffled(case: &Case, count: usize) -> Result<Vec<u32>> {
    let mut order = Vec::from_iter(0..count as u32);
    for (i, random) in case.random::<u32>("order", count)?.into_iter().enumerate() {
        order.swap(i, ((u64::from(random) * (i as u64 + 1)) >> 32) as usize);
    }
    Ok(order)
}

/// Chooses where the walked buffer goes. Skips the case if the device cannot take so many bytes
/// there.
fn placement(case: &Case, gpu: &Device, bytes: usize) -> Result<Placement> {
    let is_host = case.param::<&str>("memory")? == "host";
    let placement = if is_host { Placement::Host } else { Placement::Device };
    let most = gpu.heap(placement)?.room.min(gpu.limits.binding_bytes).min(gpu.limits.buffer_bytes);
    if bytes > most {
        let wanted = bytes >> 20;
        let most = most >> 20;
        return Err(case.skip(&format!("it needs {wanted} MiB in one buffer, and {most} MiB fit")));
    }
    Ok(placement)
}

/// Makes the buffer that holds each lane's position in the cycle. Each sample moves the lanes on,
/// so that none repeats the walk that the last one cached.
fn places<'c>(gpu: &Device<'c>, starts: &[u32]) -> Result<Buffer<'c, u32>> {
    let places =
        gpu.buffer(BufferDesc::new("places", Placement::Device, Role::InOut), starts.len())?;
    places.write(starts)?;
    Ok(places)
}
