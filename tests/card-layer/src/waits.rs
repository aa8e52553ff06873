//! Semaphores, and the ways in which the host waits for work or polls it. Each of them releases the
//! batches that it depends on.

use std::time::{Duration, Instant};

use ash::prelude::VkResult;
use ash::vk;

use crate::boundary::array;
use crate::device::{Device, with_device};
use crate::schedule::{Batch, Promise};
use crate::{chain, queue};

/// How long a wait sleeps before it looks for what other threads have submitted or lost.
const SLICE: Duration = Duration::from_millis(10);

/// Repeats `attempt`, which gets a time-out of its own, until it gives anything but `VK_TIMEOUT` or
/// `timeout_ns` have passed.
fn in_slices(timeout_ns: u64, mut attempt: impl FnMut(u64) -> VkResult<()>) -> VkResult<()> {
    let start = Instant::now();
    let timeout = Duration::from_nanos(timeout_ns);
    loop {
        let slice = timeout.saturating_sub(start.elapsed()).min(SLICE);
        let result = attempt(slice.as_nanos() as u64);
        if result != Err(vk::Result::TIMEOUT) || start.elapsed() >= timeout {
            return result;
        }
    }
}

/// Blocks until lavapipe has every batch that passes `test`.
pub fn release_all(device: &Device, test: impl Fn(usize, &Batch) -> bool) -> VkResult<()> {
    while !device.schedule().release(device, &test)? {
        std::thread::sleep(SLICE);
    }
    Ok(())
}

/// Waits for one queue, or for all. A hang on any queue of the device blocks this for ever.
fn wait_idle(device: &Device, only: Option<usize>) -> VkResult<()> {
    release_all(device, |queue, _| only.is_none_or(|only| only == queue))?;
    while device.schedule().is_hung() {
        std::thread::sleep(Duration::MAX);
    }
    device.schedule().drain(device)
}

pub unsafe extern "system" fn queue_wait_idle(handle: vk::Queue) -> vk::Result {
    let body = |device: &Device| wait_idle(device, Some(queue::position(device, handle)?));
    // SAFETY: the caller passes a live handle.
    unsafe { with_device(handle, body) }
}

pub unsafe extern "system" fn device_wait_idle(handle: vk::Device) -> vk::Result {
    // SAFETY: the caller passes a live handle.
    unsafe { with_device(handle, |device| wait_idle(device, None)) }
}

pub unsafe extern "system" fn wait_for_fences(
    handle: vk::Device,
    count: u32,
    fences: *const vk::Fence,
    all: vk::Bool32,
    timeout_ns: u64,
) -> vk::Result {
    // SAFETY: the caller's arguments go below, with a shorter time-out.
    unsafe {
        with_device(handle, |device| {
            let fences = array(fences, count);
            in_slices(timeout_ns, |slice| {
                device.schedule().release(device, |_, batch| fences.contains(&batch.fence))?;
                device.below.wait_for_fences(fences, all != 0, slice)
            })
        })
    }
}

pub unsafe extern "system" fn get_fence_status(handle: vk::Device, fence: vk::Fence) -> vk::Result {
    // SAFETY: the caller's arguments go below unchanged.
    unsafe {
        with_device(handle, |device| {
            device.schedule().release(device, |_, batch| batch.fence == fence)?;
            (device.below.fp_v1_0().get_fence_status)(handle, fence).result()
        })
    }
}

pub unsafe extern "system" fn wait_semaphores(
    handle: vk::Device,
    info: *const vk::SemaphoreWaitInfo,
    timeout_ns: u64,
) -> vk::Result {
    // SAFETY: the caller's arguments go below, with a shorter time-out.
    unsafe {
        with_device(handle, |device| {
            let info = &*info;
            let semaphores = array(info.p_semaphores, info.semaphore_count);
            let values = array(info.p_values, info.semaphore_count);
            in_slices(timeout_ns, |slice| {
                let mut schedule = device.schedule();
                for (&semaphore, &value) in semaphores.iter().zip(values) {
                    schedule.want((semaphore, value));
                }
                schedule.advance(device)?;
                drop(schedule);
                device.below.wait_semaphores(info, slice)
            })
        })
    }
}

pub unsafe extern "system" fn get_semaphore_value(
    handle: vk::Device,
    semaphore: vk::Semaphore,
    out: *mut u64,
) -> vk::Result {
    let signals = |_, batch: &Batch| batch.signals.iter().any(|signal| signal.0 == semaphore);
    // SAFETY: the caller passes live handles and a value to fill.
    unsafe {
        with_device(handle, |device| {
            // The value is read before the held work is released, so the poll that starts the work
            // never finds it done.
            *out = device.below.get_semaphore_counter_value(semaphore)?;
            device.schedule().release(device, signals).map(drop)
        })
    }
}

pub unsafe extern "system" fn signal_semaphore(
    handle: vk::Device,
    info: *const vk::SemaphoreSignalInfo,
) -> vk::Result {
    // SAFETY: the caller's arguments go below unchanged.
    unsafe {
        with_device(handle, |device| {
            let mut schedule = device.schedule();
            device.below.signal_semaphore(&*info)?;
            // The host may signal a value below one that a running batch has promised.
            if let Some(Promise::Timeline(promised)) =
                schedule.semaphores.get_mut(&(*info).semaphore)
            {
                *promised = (*info).value.max(*promised);
            }
            schedule.advance(device)
        })
    }
}

pub unsafe extern "system" fn create_semaphore(
    handle: vk::Device,
    info: *const vk::SemaphoreCreateInfo,
    allocator: *const vk::AllocationCallbacks,
    out: *mut vk::Semaphore,
) -> vk::Result {
    // SAFETY: the caller passes a live handle, a valid description and a handle to fill.
    unsafe {
        with_device(handle, |device| {
            *out = device.below.create_semaphore(&*info, allocator.as_ref())?;
            let promise = match chain::find::<vk::SemaphoreTypeCreateInfo>((*info).p_next) {
                Some(kind) if kind.semaphore_type == vk::SemaphoreType::TIMELINE => {
                    Promise::Timeline(kind.initial_value)
                }
                _ => Promise::Binary { signalled: false },
            };
            device.schedule().semaphores.insert(*out, promise);
            Ok(())
        })
    }
}

pub unsafe extern "system" fn destroy_semaphore(
    handle: vk::Device,
    semaphore: vk::Semaphore,
    allocator: *const vk::AllocationCallbacks,
) {
    // SAFETY: the caller's arguments go below unchanged.
    unsafe {
        with_device(handle, |device| {
            device.schedule().semaphores.remove(&semaphore);
            device.below.destroy_semaphore(semaphore, allocator.as_ref());
        })
    }
}
