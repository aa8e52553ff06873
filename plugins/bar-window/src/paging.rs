//! An upload that passes through a BAR window, page by page.

use vklab_sdk::{Case, Device, Fence, Placement, Queue, Result, Work};

use crate::require_room;

/// The window is divided into slots, which the CPU fills and the GPU empties in turn.
pub fn upload(case: &Case, gpu: &Device, data: &[u8]) -> Result {
    let slots: usize = case.param("slots")?;
    let page = case.param::<usize>("window")? / slots;
    // The target is made first, since with a resizable BAR it takes room from the window's heap.
    let target = gpu.output::<u8>("target", Placement::Device, data.len())?;
    require_room(case, gpu, Placement::Bar, slots * page)?;
    let window = gpu.scratch::<u8>("window", Placement::Bar, slots * page)?;

    let mut pages = Vec::new();
    for (i, (bytes, destination)) in data.chunks(page).zip(target.chunks(page)).enumerate() {
        let start = i % slots * page;
        let slot = window.slice(start..start + bytes.len());
        pages.push((bytes, slot, gpu.record(Queue::Transfer, [slot.copy_to(destination)])?));
    }
    let work = || {
        let mut emptied: Vec<Option<Fence>> = vec![None; slots];
        for (i, (bytes, slot, empty)) in pages.iter().enumerate() {
            if let Some(fence) = emptied[i % slots] {
                fence.wait()?;
            }
            slot.map_write(|to| to.copy_from_slice(bytes))?;
            emptied[i % slots] = Some(empty.submit(&[])?);
        }
        Ok(())
    };
    case.measure(Work::closure(work).bytes(data.len()))?;
    case.expect("target", target, data)
}
