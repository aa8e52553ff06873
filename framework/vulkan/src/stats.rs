//! Registers, spills and assembly, from `VK_KHR_pipeline_executable_properties`. Each driver has its own names.

use ash::vk::{self, PipelineExecutableStatisticFormatKHR as Format};
use vklab_device::{KernelStats, Listing, Result};

use crate::error::Called;
use crate::logical::Logical;
use crate::pipeline::Pipeline;

pub(crate) const FEATURE: &str = "pipelineExecutableInfo";

/// Gives the compiler's statistics. The pipeline must have been made with them.
pub(crate) fn query(device: &Logical, pipeline: &Pipeline) -> Result<KernelStats> {
    let functions = &device.executables;
    let pipeline = pipeline.raw.handle;
    // SAFETY: the feature is enabled, and the first executable is asked for only if there is one.
    let (lanes, statistics) = unsafe {
        let executables = functions
            .get_pipeline_executable_properties(&vk::PipelineInfoKHR::default().pipeline(pipeline))
            .called("vkGetPipelineExecutablePropertiesKHR")?;
        let Some(first) = executables.first() else { return Ok(KernelStats::default()) };
        let info = vk::PipelineExecutableInfoKHR::default().pipeline(pipeline);
        (u64::from(first.subgroup_size.max(1)), functions.get_pipeline_executable_statistics(&info))
    };
    let statistics = statistics.called("vkGetPipelineExecutableStatisticsKHR")?;
    let find = |names: &[&str]| {
        let named = |statistic: &&vk::PipelineExecutableStatisticKHR| {
            let name = statistic.name_as_c_str().unwrap_or_default().to_string_lossy();
            names.iter().any(|known| known.eq_ignore_ascii_case(&name))
        };
        let statistic = statistics.iter().find(named)?;
        // SAFETY: both formats hold a 64-bit integer, and no count is negative.
        matches!(statistic.format, Format::UINT64 | Format::INT64)
            .then(|| unsafe { statistic.value.u64 })
    };
    // RADV gives the scratch memory of a whole wave. NVIDIA's driver gives a lane's, and puts
    // something else in the upper half.
    let scratch_of_wave = find(&["Scratch size"]);
    let scratch_of_lane =
        find(&["Local Memory Size", "Scratch Memory Size"]).map(|size| size & 0xffff_ffff);
    // Each list has RADV's name first, then NVIDIA's, then that of Intel's ANV.
    Ok(KernelStats {
        registers: find(&["VGPRs", "Register Count"]),
        scalar_registers: find(&["SGPRs"]),
        spills: find(&["Spilled VGPRs", "Spill Count"]),
        scratch_bytes: scratch_of_wave.map(|size| size / lanes).or(scratch_of_lane),
        shared_bytes: find(&["LDS size", "Shared Memory Size", "Workgroup Memory Size"]),
        waves_per_simd: find(&["Subgroups per SIMD"]),
    })
}

/// Gives the compiler's listings. The pipeline must have been made with internal representations,
/// and have an executable.
pub(crate) fn listings(device: &Logical, pipeline: &Pipeline) -> Result<Vec<Listing>> {
    const CALL: &str = "vkGetPipelineExecutableInternalRepresentationsKHR";
    let info = vk::PipelineExecutableInfoKHR::default().pipeline(pipeline.raw.handle);
    // SAFETY: the feature is enabled. With no room for data, the driver gives only sizes.
    let mut stages =
        unsafe { device.executables.get_pipeline_executable_internal_representations(&info) }
            .called(CALL)?;
    let mut texts = Vec::from_iter(stages.iter().map(|stage| vec![0u8; stage.data_size]));
    stages
        .iter_mut()
        .zip(&mut texts)
        .for_each(|(stage, text)| stage.p_data = text.as_mut_ptr().cast());
    let query = device.executables.fp().get_pipeline_executable_internal_representations_khr;
    // SAFETY: each struct points to as many bytes as it says, and those outlive the call.
    unsafe { query(device.raw.handle(), &info, &mut (stages.len() as u32), stages.as_mut_ptr()) }
        .result()
        .called(CALL)?;
    let listing =
        |(stage, text): (&vk::PipelineExecutableInternalRepresentationKHR, Vec<u8>)| Listing {
            name: stage.name_as_c_str().unwrap_or_default().to_string_lossy().into(),
            text: String::from_utf8_lossy(&text).trim_end_matches('\0').into(),
        };
    let texts = stages.iter().zip(texts).filter(|(stage, _)| stage.is_text == vk::TRUE);
    Ok(texts.map(listing).filter(|listing| !listing.text.is_empty()).collect())
}
