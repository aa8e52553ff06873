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
    let count = |statistic: &vk::PipelineExecutableStatisticKHR| {
        let name = statistic.name_as_c_str().unwrap_or_default().to_string_lossy().into_owned();
        // SAFETY: both formats hold a 64-bit integer, and no count is negative.
        matches!(statistic.format, Format::UINT64 | Format::INT64)
            .then(|| (name, unsafe { statistic.value.u64 }))
    };
    let counts = Vec::from_iter(statistics.iter().filter_map(count));
    Ok(interpret(&counts, lanes, device.rdna_simd_waves))
}

/// Turns a driver's named counts for a kernel with waves of `lanes` into vklab's figures.
fn interpret(counts: &[(String, u64)], lanes: u64, rdna_simd_waves: Option<u32>) -> KernelStats {
    let find = |names: &[&str]| {
        let is_named = |name: &str| names.iter().any(|known| known.eq_ignore_ascii_case(name));
        counts.iter().find(|(name, _)| is_named(name)).map(|&(_, count)| count)
    };
    // RADV and Intel's ANV give the scratch memory of a whole wave. NVIDIA's driver and Mesa's NVK give
    // a lane's, and the former puts something else in the upper half.
    let scratch_of_wave = find(&["Scratch size", "Scratch Memory Size"]);
    let scratch_of_lane = find(&["Local Memory Size", "SLM size"]).map(|size| size & 0xffff_ffff);
    // On RDNA, RADV counts a wave of 64 as two. Mesa 22 also allows twice as many waves of 32 as a SIMD
    // has room for.
    let waves = |subgroups: u64| match rdna_simd_waves {
        Some(most) => (subgroups / lanes.div_ceil(32)).min(most.into()),
        None => subgroups,
    };
    KernelStats {
        // ANV counts registers that belong to a whole wave, which is not this figure.
        registers: find(&["VGPRs", "Register Count", "Number of GPRs"]),
        scalar_registers: find(&["SGPRs"]),
        // ANV has the second name in Mesa 25, and the third in Mesa 26.
        spills: find(&["Spilled VGPRs", "Spill Count", "Spills", "Spills to memory"]),
        scratch_bytes: scratch_of_wave.map(|size| size / lanes).or(scratch_of_lane),
        shared_bytes: find(&["LDS size", "Shared Memory Size", "Workgroup Memory Size"]),
        waves_per_simd: find(&["Subgroups per SIMD"]).map(waves),
    }
}

/// Says whether RADV has put an apology, and perhaps its intermediate form, in place of the assembly.
pub(crate) fn is_missing_assembly(listing: &Listing) -> bool {
    listing.text.starts_with("Shader disassembly is not supported")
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

#[cfg(test)]
mod tests {
    use super::*;

    fn stats(counts: &[(&str, u64)], lanes: u64, rdna_simd_waves: Option<u32>) -> KernelStats {
        let counts = Vec::from_iter(counts.iter().map(|&(name, count)| (name.into(), count)));
        interpret(&counts, lanes, rdna_simd_waves)
    }

    #[test]
    fn waves_are_counted_as_they_run() {
        // Each row has RADV's figure, the wave size, an RDNA card's slots, and the real waves.
        let rows = [
            (10, 64, None, 10),
            (32, 64, Some(16), 16),
            (14, 64, Some(16), 7),
            (40, 64, Some(20), 20),
            (14, 32, Some(16), 14),
            (32, 32, Some(16), 16),
        ];
        for (subgroups, lanes, slots, waves) in rows {
            let found = stats(&[("Subgroups per SIMD", subgroups)], lanes, slots);
            assert_eq!(found.waves_per_simd, Some(waves), "{subgroups} of {lanes}");
        }
    }

    #[test]
    fn intels_figures_are_read_under_both_names() {
        for spills in ["Spill Count", "Spills"] {
            let counts = [(spills, 3), ("Scratch Memory Size", 2048), ("GRF registers", 128)];
            let expected =
                KernelStats { spills: Some(3), scratch_bytes: Some(128), ..KernelStats::default() };
            assert_eq!(stats(&counts, 16, None), expected);
        }
    }

    #[test]
    fn nvks_figures_are_a_lanes() {
        let counts = [("Spills to memory", 2), ("Number of GPRs", 24), ("SLM size", 16)];
        let KernelStats { registers, spills, scratch_bytes, shared_bytes, .. } =
            stats(&counts, 32, None);
        assert_eq!([registers, spills, scratch_bytes], [24, 2, 16].map(Some));
        assert_eq!(shared_bytes, None);
    }
}
