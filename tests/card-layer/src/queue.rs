//! The card's queues, and what happens to a submission before it joins the schedule.

use std::sync::atomic::AtomicUsize;
use std::time::Duration;

use ash::prelude::VkResult;
use ash::vk::{self, Handle};
use serde_json::json;

use crate::boundary::array;
use crate::cards::{Card, FamilyKind};
use crate::commands::{Access, Use};
use crate::device::{Device, with_device};
use crate::dma_buf::Attachment;
use crate::fault::{self, Effect, Fault};
use crate::schedule::Batch;
use crate::{chain, log};

/// A queue that exists only in the layer. Its address is its `VkQueue`.
#[repr(C)]
pub struct Queue {
    /// This field comes first, as in every dispatchable object. It is atomic because the loader
    /// writes to it.
    dispatch_table: AtomicUsize,
    pub family: usize,
    index: u32,
}

impl Queue {
    pub fn requested(
        card: &Card,
        requests: &[vk::DeviceQueueCreateInfo],
    ) -> Result<Box<[Self]>, String> {
        let mut queues = Vec::new();
        for request in requests {
            let family = request.queue_family_index as usize;
            let count = request.queue_count;
            let has = card.families.get(family).map_or(0, |family| family.queues);
            if count > has {
                return Err(format!(
                    "vkCreateDevice wants {count} of family {family}'s {has} queues"
                ));
            }
            queues.extend((0..count).map(|index| Self { dispatch_table: 0.into(), family, index }));
        }
        Ok(queues.into())
    }

    /// Makes the queue belong to the device that has this dispatch key.
    pub fn adopt(&mut self, key: usize) {
        *self.dispatch_table.get_mut() = key;
    }

    fn handle(&self) -> vk::Queue {
        vk::Queue::from_raw(std::ptr::from_ref(self) as u64)
    }
}

/// Returns the index of a queue in its device's list.
pub fn position(device: &Device, handle: vk::Queue) -> VkResult<usize> {
    let found = device.queues.iter().position(|queue| queue.handle() == handle);
    found.ok_or_else(|| device.unknown(handle))
}

pub unsafe extern "system" fn get_queue(
    handle: vk::Device,
    family: u32,
    index: u32,
    out: *mut vk::Queue,
) {
    let find = |device: &Device| {
        let wanted = |queue: &&Queue| (queue.family, queue.index) == (family as usize, index);
        device.queues.iter().find(wanted).map(Queue::handle).unwrap_or_else(|| {
            device.report(format!("the device has no queue {index} of family {family}"));
            vk::Queue::null()
        })
    };
    // SAFETY: the caller passes a live handle and a handle to fill.
    unsafe { with_device(handle, |device| *out = find(device)) }
}

pub unsafe extern "system" fn get_queue2(
    handle: vk::Device,
    info: *const vk::DeviceQueueInfo2,
    out: *mut vk::Queue,
) {
    // SAFETY: the caller passes a live handle, a valid description and a handle to fill.
    unsafe { get_queue(handle, (*info).queue_family_index, (*info).queue_index, out) }
}

/// The totals over the command buffers of one `vkQueueSubmit` call.
#[derive(Default)]
struct Work {
    device_mask: u32,
    dispatches: u64,
    workgroups: u64,
    copies: u64,
    time: Duration,
    effect: Option<Effect>,
}

impl Work {
    /// Adds a command buffer that the cards in `mask` are to run as part of `batch`.
    fn add(
        &mut self,
        device: &Device,
        family: usize,
        (handle, mask): (vk::CommandBuffer, u32),
        batch: &mut Batch,
    ) -> VkResult<()> {
        let objects = device.objects();
        let commands =
            objects.command_buffers.get(&handle).ok_or_else(|| device.unknown(handle))?;
        let recording = &commands.recording;
        let refuse = |why: &str| Err(device.violation(format!("a submitted command buffer {why}")));
        if commands.family != family {
            return refuse(&format!("is for queue family {}, not {family}", commands.family));
        }
        if recording.refused {
            return refuse("failed to record");
        }
        if !device.group.accepts(mask) {
            return refuse(&format!("has the bad device mask {mask:#b}"));
        }
        for used in &recording.uses {
            check_peer_access(device, used, mask)?;
            if let Some(Fault::OnSubmit(bytes, effect)) = device.config.fault
                && used.buffer.size == bytes
            {
                self.effect = Some(effect);
            }
            self.device_mask |= used.device_mask & mask;
        }
        objects.memories.values().flat_map(|memory| &memory.attachment).for_each(Attachment::map);
        crate::sysfs::wake_link(&device.config, device.group.card(0));
        self.dispatches += recording.dispatches;
        self.workgroups += recording.workgroups;
        self.copies += recording.copies;
        self.time += recording.time;
        batch.commands.push(handle);
        batch.query_pools.extend(&recording.query_pools);
        Ok(())
    }
}

/// A card may use another card's VRAM only as the target of a copy.
fn check_peer_access(device: &Device, used: &Use, mask: u32) -> VkResult<()> {
    let action = match used.access {
        Access::CopyTarget => return Ok(()),
        Access::CopySource => "copies from",
        Access::Fill => "fills",
        Access::Descriptor => "binds",
    };
    match mask & used.device_mask & used.buffer.remote_to {
        0 => Ok(()),
        remote_cards => Err(device.violation(format!(
            "card {} {action} {} in another card's VRAM, which allows only COPY_DST",
            device.group.first_card(remote_cards),
            used.buffer,
        ))),
    }
}

/// Copies one `VkSubmitInfo`, which may have to outlive the call, and adds it to `work`.
///
/// # Safety
/// `info` is valid.
unsafe fn read_batch(
    device: &Device,
    family: usize,
    info: &vk::SubmitInfo,
    work: &mut Work,
) -> VkResult<Batch> {
    let paired = |semaphores: &[vk::Semaphore], values: &[u64]| {
        let values = values.iter().copied().chain(std::iter::repeat(0));
        semaphores.iter().copied().zip(values).collect()
    };
    // SAFETY: this function's contract guarantees it. A structure that is absent is replaced by
    // an empty one.
    let (mut batch, commands, masks) = unsafe {
        let timeline: vk::TimelineSemaphoreSubmitInfo =
            chain::find(info.p_next).copied().unwrap_or_default();
        let group: vk::DeviceGroupSubmitInfo =
            chain::find(info.p_next).copied().unwrap_or_default();
        let batch = Batch {
            waits: paired(
                array(info.p_wait_semaphores, info.wait_semaphore_count),
                array(timeline.p_wait_semaphore_values, timeline.wait_semaphore_value_count),
            ),
            signals: paired(
                array(info.p_signal_semaphores, info.signal_semaphore_count),
                array(timeline.p_signal_semaphore_values, timeline.signal_semaphore_value_count),
            ),
            ..Batch::default()
        };
        (
            batch,
            array(info.p_command_buffers, info.command_buffer_count),
            array(group.p_command_buffer_device_masks, group.command_buffer_count),
        )
    };
    let masks = masks.iter().copied().chain(std::iter::repeat(device.group.all()));
    for masked in commands.iter().copied().zip(masks) {
        work.add(device, family, masked, &mut batch)?;
    }
    Ok(batch)
}

pub unsafe extern "system" fn submit(
    handle: vk::Queue,
    count: u32,
    infos: *const vk::SubmitInfo,
    fence: vk::Fence,
) -> vk::Result {
    let body = |device: &Device| {
        let queue = position(device, handle)?;
        let family = device.queues[queue].family;
        let kind = device.card.families[family].kind;
        let mut work = Work::default();
        // SAFETY: the caller passes `count` valid descriptions.
        let mut batches = unsafe {
            let batches = array(infos, count).iter();
            batches
                .map(|info| read_batch(device, family, info, &mut work))
                .collect::<VkResult<Vec<_>>>()
        }?;
        match batches.last_mut() {
            Some(last) => last.fence = fence,
            None => batches.push(Batch { fence, ..Batch::default() }),
        }
        log::event(&device.config, device.group.first_card(work.device_mask), "submit", || {
            json!({
                "family": family,
                "kind": kind.name(),
                "dispatches": work.dispatches,
                "workgroups": work.workgroups,
                "copies": work.copies,
                "time_ns": log::monotonic_ns(),
            })
        });
        // The host must not see the work end sooner than its timestamps say.
        std::thread::sleep(work.time);
        let mut schedule = device.schedule();
        match work.effect {
            Some(Effect::Crash) => fault::segfault(),
            Some(Effect::Lost) => schedule.lose(device),
            Some(Effect::Hang) => schedule.hang(queue),
            None => {}
        }
        for batch in batches {
            schedule.push(queue, Batch { wanted: kind != FamilyKind::Transfer, ..batch });
        }
        schedule.advance(device)
    };
    // SAFETY: the caller passes a live handle.
    unsafe { with_device(handle, body) }
}

pub unsafe extern "system" fn submit2(
    handle: vk::Queue,
    _count: u32,
    _infos: *const vk::SubmitInfo2,
    _fence: vk::Fence,
) -> vk::Result {
    let message = "the card layer does not emulate vkQueueSubmit2";
    // SAFETY: the caller passes a live handle.
    unsafe { with_device(handle, |device| Err(device.violation(message))) }
}

/// Drops a queue's label, because lavapipe would not know the queue.
pub unsafe extern "system" fn ignore_label(_: vk::Queue, _: *const vk::DebugUtilsLabelEXT) {}

pub unsafe extern "system" fn ignore_label_end(_: vk::Queue) {}
