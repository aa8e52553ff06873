//! Timestamps: lavapipe counts nanoseconds in 64 bits, and the card counts ticks in its own width.

use std::ffi::c_void;

use ash::prelude::VkResult;
use ash::vk::{self, QueryResultFlags as Flags};

use crate::cards::Card;
use crate::device::{Device, with_device};
use crate::fault::Fault;
use crate::schedule::Batch;
use crate::waits;

/// Converts the times of one read to ticks. A query that is not available has no time.
///
/// On a counter narrower than 64 bits, a read of several queries is shifted so that the first lies
/// on the last tick before the wrap, and every later time after it.
fn to_ticks(card: &Card, times: &[Option<u64>]) -> Vec<Option<u64>> {
    let bits = card.timestamp_bits();
    let last_tick = u64::MAX >> (64 - bits);
    let ticks = |ns: u64| (ns as f64 / f64::from(card.timestamp_period)).round() as u64;
    let first = times.iter().flatten().next().filter(|_| bits < 64 && times.len() > 1);
    let convert = |index: usize, ns: u64| match first {
        None => ticks(ns),
        Some(&first) if ns < first => last_tick.wrapping_sub(ticks(first - ns)),
        Some(_) if times[..index].iter().all(Option::is_none) => last_tick,
        Some(&first) => last_tick + ticks(ns - first).max(1),
    };
    let times = times.iter().enumerate();
    times.map(|(index, ns)| ns.map(|ns| convert(index, ns) & last_tick)).collect()
}

/// Reads lavapipe's time for each query, in nanoseconds.
fn read(
    device: &Device,
    pool: vk::QueryPool,
    first: u32,
    count: u32,
    flags: Flags,
) -> VkResult<Vec<Option<u64>>> {
    let mut results = vec![[0_u64; 2]; count as usize];
    let flags = flags | Flags::TYPE_64 | Flags::WITH_AVAILABILITY;
    // SAFETY: the pool is live, and each query has room for its value and its availability.
    match unsafe { device.below.get_query_pool_results(pool, first, &mut results, flags) } {
        Ok(()) | Err(vk::Result::NOT_READY) => {
            Ok(results.iter().map(|&[ns, available]| (available != 0).then_some(ns)).collect())
        }
        Err(error) => Err(error),
    }
}

/// Gives a query's time as the layer's speeds and its fault make it, in place of lavapipe's.
fn as_set(device: &Device, query: (vk::QueryPool, u32), ns: u64) -> u64 {
    let ns = device.objects().paced_times.get(&query).map_or(ns, |time| time.as_nanos() as u64);
    match device.config.fault {
        Some(Fault::Ticks(factor)) => (ns as f64 * factor) as u64,
        _ => ns,
    }
}

/// Lays results out in the application's memory, as `flags` and `stride` ask.
fn write(results: &[Option<u64>], out: &mut [u8], stride: usize, flags: Flags) -> Option<()> {
    let width = if flags.contains(Flags::TYPE_64) { 8 } else { 4 };
    let mut put = |at: usize, value: u64| {
        let wide = value.to_ne_bytes();
        let narrow = (value as u32).to_ne_bytes();
        out.get_mut(at..at + width)?.copy_from_slice(if width == 8 { &wide } else { &narrow });
        Some(())
    };
    for (index, result) in results.iter().enumerate() {
        if let Some(ticks) = result {
            put(index * stride, *ticks)?;
        }
        if flags.contains(Flags::WITH_AVAILABILITY) {
            put(index * stride + width, result.is_some().into())?;
        }
    }
    Some(())
}

pub unsafe extern "system" fn get_results(
    handle: vk::Device,
    pool: vk::QueryPool,
    first: u32,
    count: u32,
    size: usize,
    data: *mut c_void,
    stride: u64,
    flags: Flags,
) -> vk::Result {
    let body = |device: &Device| {
        let kind = device.objects().query_pools.get(&pool).copied();
        let kind = kind.ok_or_else(|| device.unknown(pool))?;
        let writes_pool = |_, batch: &Batch| batch.query_pools.contains(&pool);
        if flags.contains(Flags::WAIT) {
            waits::release_all(device, writes_pool)?;
        }
        // The lock is held until the times are read, because lavapipe uses its queue to answer.
        let mut schedule = device.schedule();
        schedule.release(device, writes_pool)?;
        if kind != vk::QueryType::TIMESTAMP {
            let get = device.below.fp_v1_0().get_query_pool_results;
            // SAFETY: the caller's arguments go below unchanged.
            return unsafe { get(handle, pool, first, count, size, data, stride, flags) }.result();
        }
        let times = read(device, pool, first, count, flags)?;
        drop(schedule);
        let times =
            (first..).zip(times).map(|(query, ns)| Some(as_set(device, (pool, query), ns?)));
        let results = to_ticks(device.card, &Vec::from_iter(times));
        // SAFETY: the caller passes `size` writable bytes.
        let out = unsafe { std::slice::from_raw_parts_mut(data.cast(), size) };
        write(&results, out, stride as usize, flags).ok_or_else(|| {
            device.violation(format!("{count} query results do not fit in {size} bytes"))
        })?;
        if results.contains(&None) { Err(vk::Result::NOT_READY) } else { Ok(()) }
    };
    // SAFETY: the caller passes a live handle.
    unsafe { with_device(handle, body) }
}

pub unsafe extern "system" fn create_pool(
    handle: vk::Device,
    info: *const vk::QueryPoolCreateInfo,
    allocator: *const vk::AllocationCallbacks,
    out: *mut vk::QueryPool,
) -> vk::Result {
    // SAFETY: the caller passes a live handle, a valid description and a handle to fill.
    unsafe {
        with_device(handle, |device| {
            *out = device.below.create_query_pool(&*info, allocator.as_ref())?;
            device.objects().query_pools.insert(*out, (*info).query_type);
            Ok(())
        })
    }
}

pub unsafe extern "system" fn destroy_pool(
    handle: vk::Device,
    pool: vk::QueryPool,
    allocator: *const vk::AllocationCallbacks,
) {
    // SAFETY: the caller's arguments go below unchanged.
    unsafe {
        with_device(handle, |device| {
            device.objects().query_pools.remove(&pool);
            device.below.destroy_query_pool(pool, allocator.as_ref());
        })
    }
}
