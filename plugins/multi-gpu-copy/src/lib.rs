//! Copying a buffer from one GPU to another, by four methods, one way or both ways at once.

mod route;

use vklab_sdk::{BufferDesc, Case, Placement, Result, Role, Sharing, Work};

use crate::route::Route;

vklab_sdk::lab!(run);

fn run(case: &Case) -> Result {
    let size: usize = case.param("size")?;
    let chunk: usize = case.param("chunk")?;
    let mode: &str = case.param("mode")?;
    let ways = if case.param::<&str>("direction")? == "both" { 2 } else { 1 };
    if mode == "peer" {
        case.enable_peer_access()?;
    }
    let first = case.device(0)?;
    let second = case.device(1)?;

    let mut routes = Vec::new();
    let mut outputs = Vec::new();
    for (name, from, to) in
        [("forward", first, second), ("back", second, first)].into_iter().take(ways)
    {
        let data = case.random::<u8>(name, size)?;
        let source = from.input(&format!("{name} source"), Placement::Device, &data)?;
        let desc = BufferDesc::new(name, Placement::Device, Role::Out);
        let target =
            to.buffer(if mode == "peer" { desc.shareable(Sharing::Peer) } else { desc }, size)?;
        let ends = route::Ends { name, from, to, source, target };
        routes.push(match mode {
            "staged" => Route::through_host(&ends, size, false)?,
            "pipelined" => Route::through_host(&ends, chunk, false)?,
            "shared" => Route::through_host(&ends, chunk, true)?,
            _ => Route::direct(&ends)?,
        });
        outputs.push((name, target, data));
    }

    // No device's clock sees both ends of a copy, so the host's times it.
    case.measure(Work::closure(|| route::copy_together(&mut routes)).bytes(ways * size))?;
    outputs.iter().try_for_each(|(name, target, data)| case.expect(name, *target, data))
}
