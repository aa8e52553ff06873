//! Queue families, the order of work, and timestamps.

use std::time::{Duration, Instant};

use ash::vk;

use crate::client::{CACHED, Gpu, MIB, REFUSED, VRAM, Vulkan};
use crate::scenario::on;
use crate::work::{Job, SECOND, Step};

/// These are the indices of the queue families on `intel`, and on `amd-full-bar` with its transfer
/// queue.
const COMPUTE: u32 = 1;
const TRANSFER: u32 = 2;

#[test]
fn a_transfer_queue_refuses_what_it_cannot_do() {
    let phrases = ["vkCmdDispatch ", "vkCmdDispatchBase", "vkCmdResetQueryPool", "no valid bits"];
    on("intel").violates(&phrases, || {
        let vulkan = Vulkan::new();
        let gpu = vulkan.open(0);
        let kernel = gpu.kernel(gpu.bound("data", VRAM, 256), vk::PipelineCreateFlags::empty());
        let pool = gpu.timestamp_pool();
        for step in [
            Step::Dispatch(kernel),
            Step::DispatchBase(kernel),
            Step::ResetQueries(pool),
            Step::Timestamp(pool, 0),
        ] {
            assert_eq!(gpu.run(TRANSFER, &[step]), Err(REFUSED));
            gpu.run(COMPUTE, &[step]).unwrap();
        }
    });
}

#[test]
fn a_sparse_queue_takes_no_commands() {
    on("amd-small-bar").violates(&["sparse-only"], || {
        let vulkan = Vulkan::new();
        let gpu = vulkan.open(0);
        assert_eq!(gpu.run(2, &[Step::Fill(gpu.bound("data", VRAM, 256), 0)]), Err(REFUSED));
    });
}

#[test]
fn a_missing_wait_on_a_transfer_gives_wrong_data() {
    on("amd-full-bar").with_transfer_queue().passes(|| {
        let vulkan = Vulkan::new();
        let gpu = vulkan.open(0);
        let data = gpu.bound("data", VRAM, 256);
        let result = gpu.bound("result", CACHED, 256);
        let words = gpu.map(result).unwrap();
        let signal = Some((gpu.timeline(), 1));
        let steps = &[Step::Fill(data, 9)];
        gpu.submit(Job { family: TRANSFER, steps, signal, ..Job::default() }).unwrap();
        let steps = &[Step::Copy(data, result)];
        gpu.run(COMPUTE, steps).unwrap();
        assert!(words.all(|word| word != 9));
        gpu.finish(Job { family: COMPUTE, steps, wait: signal, ..Job::default() }).unwrap();
        assert!(words.all(|word| word == 9));
        // SAFETY: the device is live.
        unsafe { gpu.device.device_wait_idle() }.unwrap();
    });
}

#[test]
fn every_kind_of_host_wait_releases_a_transfer() {
    on("amd-full-bar").with_transfer_queue().passes(|| {
        let vulkan = Vulkan::new();
        let gpu = vulkan.open(0);
        let data = gpu.bound("data", CACHED, 256);
        let timeline = gpu.timeline();
        let words = gpu.map(data).unwrap();
        let device = &gpu.device;
        for value in 1..=6 {
            let steps = &[Step::Fill(data, value as u32)];
            let signal = Some((timeline, value));
            let fence =
                gpu.submit(Job { family: TRANSFER, steps, signal, ..Job::default() }).unwrap();
            std::thread::sleep(Duration::from_millis(10));
            assert_ne!(words.get(0), value as u32);
            let semaphores = [timeline];
            let values = [value];
            let point = vk::SemaphoreWaitInfo::default().semaphores(&semaphores).values(&values);
            // SAFETY: the fence, the semaphore and the queue are live.
            unsafe {
                match value {
                    1 => gpu.wait(fence, u64::MAX).unwrap(),
                    2 => while !device.get_fence_status(fence).unwrap() {},
                    3 => device.wait_semaphores(&point, u64::MAX).unwrap(),
                    4 => while device.get_semaphore_counter_value(timeline).unwrap() < value {},
                    5 => device.queue_wait_idle(gpu.queue(TRANSFER)).unwrap(),
                    _ => device.device_wait_idle().unwrap(),
                }
            }
            assert_eq!(words.get(0), value as u32);
        }
    });
}

#[test]
fn a_wait_may_be_submitted_before_its_signal() {
    on("amd-full-bar").with_transfer_queue().passes(|| {
        let vulkan = Vulkan::new();
        let gpu = vulkan.open(0);
        let data = gpu.bound("data", VRAM, 256);
        let result = gpu.bound("result", CACHED, 256);
        let from_host = gpu.timeline();
        let filled = Some((gpu.timeline(), 1));
        let steps = &[Step::Copy(data, result)];
        let fence =
            gpu.submit(Job { family: COMPUTE, steps, wait: filled, ..Job::default() }).unwrap();
        let steps = &[Step::Fill(data, 9)];
        let fill = Job {
            family: TRANSFER,
            steps,
            wait: Some((from_host, 1)),
            signal: filled,
            device_mask: None,
        };
        gpu.submit(fill).unwrap();
        gpu.run(0, &[]).unwrap();
        assert_eq!(gpu.wait(fence, SECOND / 50), Err(vk::Result::TIMEOUT));
        let signal = vk::SemaphoreSignalInfo::default().semaphore(from_host).value(1);
        // SAFETY: the semaphore is live, and nothing else signals it.
        unsafe { gpu.device.signal_semaphore(&signal) }.unwrap();
        gpu.wait(fence, u64::MAX).unwrap();
        assert!(gpu.map(result).unwrap().all(|word| word == 9));
        // SAFETY: the device is live.
        unsafe { gpu.device.device_wait_idle() }.unwrap();
    });
}

#[test]
fn unordered_signals_of_one_timeline_are_caught() {
    on("amd-full-bar").with_transfer_queue().violates(&["set to 1 after 2"], || {
        let vulkan = Vulkan::new();
        let gpu = vulkan.open(0);
        let timeline = gpu.timeline();
        let job = |family, value| Job { family, signal: Some((timeline, value)), ..Job::default() };
        let late = gpu.submit(job(TRANSFER, 1)).unwrap();
        gpu.finish(job(COMPUTE, 2)).unwrap();
        assert_eq!(gpu.wait(late, SECOND), Err(REFUSED));
    });
}

/// Returns two timestamps with a pause between them, and the wall time around both.
fn time_a_pause(gpu: &Gpu, family: u32, pause: Duration) -> ([u64; 2], Duration) {
    let pool = gpu.timestamp_pool();
    let start = Instant::now();
    let mut ticks = [0; 2];
    gpu.run(family, &[Step::Timestamp(pool, 0)]).unwrap();
    std::thread::sleep(pause);
    let steps = &[Step::Fill(gpu.bound("data", VRAM, MIB), 0), Step::Timestamp(pool, 1)];
    let fence = gpu.submit(Job { family, steps, ..Job::default() }).unwrap();
    let flags = vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT;
    // SAFETY: the pool has two queries.
    unsafe { gpu.device.get_query_pool_results(pool, 0, &mut ticks, flags) }.unwrap();
    gpu.wait(fence, u64::MAX).unwrap();
    (ticks, start.elapsed())
}

#[test]
fn timestamps_count_the_cards_ticks_and_intels_wrap() {
    on("amd-full-bar,intel").with_transfer_queue().passes(|| {
        let vulkan = Vulkan::new();
        let pause = Duration::from_millis(20);
        for (index, family, bits) in [(0, TRANSFER, 64), (1, COMPUTE, 36), (1, 0, 36)] {
            let gpu = vulkan.open(index);
            assert_eq!(gpu.families()[family as usize].timestamp_valid_bits, bits);
            let ([start, end], wall) = time_a_pause(&gpu, family, pause);
            let mask = u64::MAX >> (64 - bits);
            assert!(start <= mask && end <= mask);
            assert_eq!(end < start, bits == 36);
            let period = f64::from(gpu.properties().limits.timestamp_period);
            let measured =
                Duration::from_nanos(((end.wrapping_sub(start) & mask) as f64 * period) as u64);
            assert!((pause..wall).contains(&measured), "{measured:?} of {wall:?}");
        }
    });
}
