//! Tests the faults that `CARD_LAYER_FAULT` injects.

use std::os::unix::process::ExitStatusExt;
use std::time::{Duration, Instant};

use ash::vk;

use crate::client::{Bound, Gpu, MIB, VRAM, Vulkan};
use crate::peers::import_host;
use crate::scenario::{Outcome, on};
use crate::work::{Job, SECOND, Step};

const LOST: vk::Result = vk::Result::ERROR_DEVICE_LOST;

/// Returns a buffer that works, and a buffer of 512 bytes, the size that triggers the tests'
/// faults.
fn harmless_and_trigger(gpu: &Gpu) -> (Bound, Bound) {
    let buffers = (gpu.bound("innocent", VRAM, 1024), gpu.bound("trigger", VRAM, 512));
    gpu.run(0, &[Step::Fill(buffers.0, 0)]).unwrap();
    buffers
}

fn assert_segfault(outcome: &Outcome) {
    assert_eq!(outcome.status.signal(), Some(libc::SIGSEGV), "{}", outcome.output);
}

#[test]
fn large_allocations_fail() {
    on("nvidia").with("FAULT", "alloc:1048576").passes(|| {
        let vulkan = Vulkan::new();
        let gpu = vulkan.open(0);
        gpu.allocate(1, MIB - 1).unwrap();
        assert_eq!(gpu.allocate(1, MIB), Err(vk::Result::ERROR_OUT_OF_DEVICE_MEMORY));
    });
}

#[test]
fn any_use_of_the_trigger_loses_the_device_for_good() {
    let lose = || {
        let vulkan = Vulkan::new();
        for case in 0..4 {
            let gpu = vulkan.open(0);
            let (harmless, trigger) = harmless_and_trigger(&gpu);
            let earlier = gpu.submit(Job::default()).unwrap();
            gpu.wait(earlier, u64::MAX).unwrap();
            let step = match case {
                0 => Step::Fill(trigger, 0),
                1 => Step::Copy(trigger, harmless),
                2 => Step::Copy(harmless, trigger),
                _ => Step::Dispatch(gpu.kernel(trigger, vk::PipelineCreateFlags::empty())),
            };
            assert_eq!(gpu.submit(Job { steps: &[step], ..Job::default() }), Err(LOST));
            assert_eq!(gpu.submit(Job::default()), Err(LOST));
            assert_eq!(gpu.wait(earlier, SECOND), Err(LOST));
            // SAFETY: the device is live, though lost.
            assert_eq!(unsafe { gpu.device.device_wait_idle() }, Err(LOST));
        }
    };
    // The validation layer 1.3.239 takes a lost device's work to be pending, and so reports the
    // clean-up as an error.
    on("nvidia").with("FAULT", "lost:512").without_validation().passes(lose);
}

#[test]
fn a_hang_times_waits_out_and_never_goes_idle() {
    on("nvidia").with("FAULT", "hang:512").passes(|| {
        let vulkan = Box::leak(Box::new(Vulkan::new()));
        for whole_device in [false, true] {
            let gpu = Box::leak(Box::new(vulkan.open(0)));
            let (_, trigger) = harmless_and_trigger(gpu);
            let earlier = gpu.submit(Job { family: 1, ..Job::default() }).unwrap();
            let steps = &[Step::Fill(trigger, 0)];
            let fence = gpu.submit(Job { family: 1, steps, ..Job::default() }).unwrap();
            gpu.wait(earlier, u64::MAX).unwrap();
            let device = &gpu.device;
            let queue = gpu.queue(2);
            // SAFETY: the device is never destroyed, and no other thread uses its queues.
            let idler = std::thread::spawn(move || unsafe {
                assert_eq!(device.get_fence_status(fence), Ok(false));
                if whole_device { device.device_wait_idle() } else { device.queue_wait_idle(queue) }
            });
            let start = Instant::now();
            assert_eq!(gpu.wait(fence, SECOND / 10), Err(vk::Result::TIMEOUT));
            assert!(start.elapsed() >= Duration::from_millis(100));
            assert!(!idler.is_finished());
        }
    });
}

#[test]
fn the_driver_crashes_on_the_trigger() {
    let crash = || {
        let vulkan = Vulkan::new();
        let gpu = vulkan.open(0);
        gpu.run(0, &[Step::Fill(harmless_and_trigger(&gpu).1, 0)]).unwrap();
    };
    on("nvidia").with("FAULT", "crash:512").run(crash, |outcome| {
        assert_segfault(outcome);
        assert_eq!(outcome.events("submit").len(), 2);
    });
}

#[test]
fn the_driver_crashes_on_enumeration() {
    let crash = || drop(Vulkan::new().physical_devices());
    on("nvidia").with("FAULT", "crash-enumerate").run(crash, assert_segfault);
}

#[test]
fn host_import_fails_though_advertised() {
    on("nvidia").with("FAULT", "import").passes(|| {
        let vulkan = Vulkan::new();
        let mut page = Box::default();
        assert!(vulkan.has_extension(0, ash::ext::external_memory_host::NAME));
        let imported = import_host(&vulkan.open(0), &mut page);
        assert_eq!(imported.err(), Some(vk::Result::ERROR_INVALID_EXTERNAL_HANDLE));
    });
}
