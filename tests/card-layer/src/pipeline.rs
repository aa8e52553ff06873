//! Compute pipelines, and the fixed statistics of `VK_KHR_pipeline_executable_properties`.

use ash::prelude::VkResult;
use ash::vk::{self, Handle, PipelineCreateFlags as Flags};
use serde_json::json;

use crate::boundary::{array, enumerate, set_text};
use crate::device::{Device, with_device};
use crate::statistics::{self, Statistic};
use crate::{log, objects};

pub unsafe extern "system" fn create_compute_pipelines(
    handle: vk::Device,
    cache: vk::PipelineCache,
    count: u32,
    infos: *const vk::ComputePipelineCreateInfo,
    allocator: *const vk::AllocationCallbacks,
    out: *mut vk::Pipeline,
) -> vk::Result {
    let capture = Flags::CAPTURE_STATISTICS_KHR | Flags::CAPTURE_INTERNAL_REPRESENTATIONS_KHR;
    // SAFETY: the caller's arguments go below, less two flags. Lavapipe fills all of `out`, with
    // null for a pipeline that failed.
    unsafe {
        with_device(handle, |device| {
            let infos = array(infos, count);
            let lowered: Vec<_> =
                infos.iter().map(|info| info.flags(info.flags & !capture)).collect();
            let create = device.below.fp_v1_0().create_compute_pipelines;
            let result = create(handle, cache, count, lowered.as_ptr(), allocator, out);
            let made = array(out, count).iter().zip(infos).filter(|(made, _)| !made.is_null());
            device.objects().pipelines.extend(made.map(|(made, info)| (*made, info.flags)));
            for info in infos {
                let full = info
                    .stage
                    .flags
                    .contains(vk::PipelineShaderStageCreateFlags::REQUIRE_FULL_SUBGROUPS);
                log::event(
                    &device.config,
                    device.group.card(0),
                    "pipeline",
                    || json!({"full_subgroups": full}),
                );
            }
            objects::log_counts(device, "vkCreateComputePipelines");
            result.result()
        })
    }
}

pub unsafe extern "system" fn destroy_pipeline(
    handle: vk::Device,
    pipeline: vk::Pipeline,
    allocator: *const vk::AllocationCallbacks,
) {
    // SAFETY: the caller's arguments go below unchanged.
    unsafe {
        with_device(handle, |device| {
            device.objects().pipelines.remove(&pipeline);
            device.below.destroy_pipeline(pipeline, allocator.as_ref());
        })
    }
}

fn require(device: &Device, info: &vk::PipelineExecutableInfoKHR, flag: Flags) -> VkResult<()> {
    let flags = device.objects().pipelines.get(&info.pipeline).copied();
    if !flags.ok_or_else(|| device.unknown(info.pipeline))?.contains(flag) {
        return Err(device.violation(format!("the pipeline was not created with {flag:?}")));
    }
    match info.executable_index {
        0 => Ok(()),
        index => Err(device.violation(format!("the pipeline has no executable {index}"))),
    }
}

pub unsafe extern "system" fn get_executable_properties(
    handle: vk::Device,
    _info: *const vk::PipelineInfoKHR,
    count: *mut u32,
    out: *mut vk::PipelineExecutablePropertiesKHR,
) -> vk::Result {
    let describe = |wave_size: &u32, slot: &mut vk::PipelineExecutablePropertiesKHR| {
        slot.stages = vk::ShaderStageFlags::COMPUTE;
        slot.subgroup_size = *wave_size;
        set_text(&mut slot.name, "Compute Shader");
        set_text(&mut slot.description, "Emulated by the card layer");
    };
    // SAFETY: the caller passes a live handle and an enumeration's pair of pointers.
    unsafe {
        with_device(handle, |device| {
            enumerate(&[device.card.vendor.wave_size()], count, out, describe)
        })
    }
}

pub unsafe extern "system" fn get_executable_statistics(
    handle: vk::Device,
    info: *const vk::PipelineExecutableInfoKHR,
    count: *mut u32,
    out: *mut vk::PipelineExecutableStatisticKHR,
) -> vk::Result {
    let describe = |&(name, figure): &Statistic, slot: &mut vk::PipelineExecutableStatisticKHR| {
        set_text(&mut slot.name, name);
        set_text(&mut slot.description, "A fixed figure from the card layer");
        slot.format = vk::PipelineExecutableStatisticFormatKHR::UINT64;
        slot.value.u64 = figure;
    };
    // SAFETY: the caller passes a live handle, a valid description and an enumeration's pointers.
    unsafe {
        with_device(handle, |device| {
            require(device, &*info, Flags::CAPTURE_STATISTICS_KHR)?;
            enumerate(statistics::of(device.card.vendor), count, out, describe)
        })
    }
}

pub unsafe extern "system" fn get_executable_representations(
    handle: vk::Device,
    info: *const vk::PipelineExecutableInfoKHR,
    count: *mut u32,
    _out: *mut vk::PipelineExecutableInternalRepresentationKHR,
) -> vk::Result {
    // SAFETY: the caller passes a live handle, a valid description and a count to fill.
    unsafe {
        with_device(handle, |device| {
            *count = 0;
            require(device, &*info, Flags::CAPTURE_INTERNAL_REPRESENTATIONS_KHR)
        })
    }
}
