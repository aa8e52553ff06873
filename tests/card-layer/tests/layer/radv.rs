//! Compares the layer's AMD cards with what real RADV shows under Mesa's drm-shim.

use std::collections::BTreeMap;
use std::fmt::Debug;

use ash::vk;

use crate::client::{Gpu, MIB, VRAM, Vulkan};
use crate::scenario::{Scenario, on, on_radv};

/// A card's facts, as text, by their topics.
type Facts = BTreeMap<String, String>;

fn tell(topic: &str, fact: impl Debug) {
    println!("\nfact {topic}: {fact:?}");
}

fn tell_memory(gpu: &Gpu) {
    let memory = gpu.memory();
    // The layer's heaps are scaled down, so only a BAR window's smallness is compared.
    let heaps = memory.memory_heaps_as_slice().iter();
    tell("heaps", Vec::from_iter(heaps.map(|heap| (heap.flags, heap.size <= 256 * MIB))));
    // SAFETY: the buffer is live.
    let needs = unsafe { gpu.device.get_buffer_memory_requirements(gpu.buffer("probe", 4)) };
    let is_for_buffers = |index: usize| needs.memory_type_bits >> index & 1 == 1;
    let types = memory.memory_types_as_slice().iter().enumerate();
    tell("types", Vec::from_iter(types.map(|(index, ty)| (*ty, is_for_buffers(index)))));
}

fn tell_families(gpu: &Gpu) {
    let describe = |family: vk::QueueFamilyProperties| {
        // Mesa 26 lets every family bind sparse memory, and Mesa 25 only the one for that.
        let flags = family.queue_flags & !vk::QueueFlags::SPARSE_BINDING;
        // They also differ on the clock of that family, which can write no timestamp.
        (flags, family.queue_count, (!flags.is_empty()).then_some(family.timestamp_valid_bits))
    };
    tell("families", Vec::from_iter(gpu.families().into_iter().map(describe)));
}

fn tell_properties(gpu: &Gpu) {
    let vk::PhysicalDeviceProperties { vendor_id, device_type, limits, .. } = gpu.properties();
    tell("kind", (vendor_id, device_type));
    tell("period", format!("{:.3}", limits.timestamp_period));
    tell("allocations", limits.max_memory_allocation_count);
    tell("storage alignment", limits.min_storage_buffer_offset_alignment);
    tell("uniform alignment", limits.min_uniform_buffer_offset_alignment);
    tell("atom", limits.non_coherent_atom_size);
    let mut cores = vk::PhysicalDeviceShaderCorePropertiesAMD::default();
    let mut all = vk::PhysicalDeviceProperties2::default().push_next(&mut cores);
    // SAFETY: the physical device is live.
    unsafe { gpu.instance.get_physical_device_properties2(gpu.physical, &mut all) };
    tell("waves", (cores.simd_per_compute_unit, cores.wavefronts_per_simd, cores.wavefront_size));
    tell("registers", (cores.vgprs_per_simd, cores.max_vgpr_allocation));
}

fn tell_statistics(gpu: &Gpu) {
    let capture = vk::PipelineCreateFlags::CAPTURE_STATISTICS_KHR;
    let pipeline = gpu.kernel(gpu.bound("data", VRAM, 256), capture).pipeline;
    let api = ash::khr::pipeline_executable_properties::Device::new(gpu.instance, &gpu.device);
    let executable = vk::PipelineExecutableInfoKHR::default().pipeline(pipeline);
    // SAFETY: the pipeline is live, and was made with statistics.
    for statistic in unsafe { api.get_pipeline_executable_statistics(&executable) }.unwrap() {
        let name = statistic.name_as_c_str().unwrap().to_str().unwrap();
        tell(&format!("statistic {name}"), statistic.format);
    }
}

fn facts(scenario: Scenario) -> Facts {
    let tell_all = || {
        let vulkan = Vulkan::new();
        let gpu = vulkan.open(0);
        for tell in [tell_memory, tell_families, tell_properties, tell_statistics] {
            tell(&gpu);
        }
    };
    let mut facts = Facts::new();
    scenario.run(tell_all, |outcome| {
        outcome.assert_clean();
        let lines = outcome.output.lines().filter_map(|line| line.strip_prefix("fact "));
        let pairs = lines.filter_map(|line| line.split_once(": "));
        facts.extend(pairs.map(|(topic, fact)| (topic.into(), fact.into())));
        assert!(facts.contains_key("statistic VGPRs"), "{}", outcome.output);
    });
    facts
}

#[test]
#[ignore = "it needs Mesa's drm-shim, which `tests/run` fetches"]
fn the_amd_cards_agree_with_radv() {
    // Each row has a card, the shim's card of its kind, and the topics on which those two differ.
    let pairs: [(_, _, &[&str]); 5] = [
        ("amd-small-bar", "polaris10", &[]),
        ("integrated", "gfx1150", &[]),
        // The RX 7600 has fewer registers than its larger sibling.
        ("amd-rdna", "navi31", &["registers"]),
        // The shim of Mesa 25 has no Vega with a full BAR, so one card gives the cores and one the memory.
        ("amd-full-bar", "vega10", &["heaps", "types"]),
        ("amd-full-bar", "navi31", &["period", "waves", "registers"]),
    ];
    for (card, real_card, differing) in pairs {
        for prepare in [std::convert::identity, Scenario::with_transfer_queue] {
            let emulated = facts(prepare(on(card)));
            let real = facts(prepare(on_radv(real_card)));
            for (topic, fact) in &emulated {
                let real = real.get(topic);
                let is_same = real == Some(fact);
                assert!(
                    is_same != differing.contains(&topic.as_str()),
                    "{topic}:\n{card} has {fact}\n{real_card} has {real:?}"
                );
            }
        }
    }
}
