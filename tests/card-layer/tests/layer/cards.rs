//! Tests what the cards report, and that each runs a whole job under validation.

use ash::vk;
use serde_json::json;

use crate::client::{BAR, CACHED, Gpu, MIB, REFUSED, VRAM, Vulkan};
use crate::scenario::on;
use crate::work::{Kernel, Step};

const CAPTURE: vk::PipelineCreateFlags = vk::PipelineCreateFlags::CAPTURE_STATISTICS_KHR;

#[test]
fn each_card_reports_its_heaps_types_and_families() {
    on("amd-small-bar,amd-full-bar,integrated,nvidia,intel,non-coherent").passes(|| {
        // A row has the vendor, the heaps in MiB, the types for VRAM, BAR and cached memory, and
        // the families' flags.
        let expected: [(_, &[u64], _, &[u32]); 6] = [
            (0x1002, &[512, 1024, 32], [0, 3, 5], &[7, 6, 8]),
            (0x1002, &[1024, 512], [0, 3, 5], &[7, 6, 8]),
            (0x1002, &[512, 1024], [0, 3, 5], &[7, 6, 8]),
            (0x10de, &[512, 1024, 30], [1, 4, 3], &[7, 4, 6]),
            (0x8086, &[512, 1024], [0, 2, 3], &[7, 6, 4]),
            (0x1002, &[512, 1024, 32], [5, 2, 3], &[7, 6, 8]),
        ];
        let vulkan = Vulkan::new();
        for (index, (vendor, heaps, types, families)) in expected.into_iter().enumerate() {
            let gpu = vulkan.open(index);
            let properties = gpu.properties();
            let memory = gpu.memory();
            let name = properties.device_name_as_c_str().unwrap().to_str().unwrap();
            assert!(name.ends_with("(card layer on lavapipe)"));
            assert_eq!(properties.vendor_id, vendor);
            let integrated = properties.device_type == vk::PhysicalDeviceType::INTEGRATED_GPU;
            assert_eq!(integrated, index == 2);
            assert_eq!(gpu.budget().heap_budget[0] > memory.memory_heaps[0].size, integrated);
            let sizes = memory.memory_heaps_as_slice().iter().map(|heap| heap.size / MIB);
            assert_eq!(sizes.collect::<Vec<_>>(), heaps);
            assert_eq!([VRAM, BAR, CACHED].map(|placement| gpu.memory_type(placement)), types);
            let flags = gpu.families().into_iter().map(|family| family.queue_flags.as_raw());
            assert_eq!(flags.collect::<Vec<_>>(), families);
        }
    });
}

#[test]
fn devices_have_their_own_identity_and_the_last_card_repeats() {
    let scenario = on("three,physical,devices").with("CARDS", "amd-full-bar,nvidia");
    scenario.with("PCI", "0001:c1:1f.2").passes(|| {
        let vulkan = Vulkan::new();
        let mut uuids = std::collections::HashSet::new();
        let describe = |physical| {
            let mut id = vk::PhysicalDeviceIDProperties::default();
            let mut pci = vk::PhysicalDevicePCIBusInfoPropertiesEXT::default();
            let mut amd = vk::PhysicalDeviceShaderCorePropertiesAMD::default();
            let mut nvidia = vk::PhysicalDeviceShaderSMBuiltinsPropertiesNV::default();
            let all = vk::PhysicalDeviceProperties2::default().push_next(&mut id);
            let mut all = all.push_next(&mut pci).push_next(&mut amd).push_next(&mut nvidia);
            // SAFETY: the physical device is live.
            unsafe { vulkan.instance.get_physical_device_properties2(physical, &mut all) };
            assert!(uuids.insert(id.device_uuid));
            let units = amd.shader_engine_count * amd.compute_units_per_shader_array;
            let address = [pci.pci_domain, pci.pci_bus, pci.pci_device, pci.pci_function];
            (address, units, nvidia.shader_sm_count)
        };
        let found: Vec<_> = vulkan.physical_devices().into_iter().map(describe).collect();
        let nvidia = |bus| ([0, bus, 0, 0], 0, 128);
        assert_eq!(found, [([1, 0xc1, 0x1f, 2], 60, 0), nvidia(4), nvidia(5)]);
        assert!(vulkan.has_extension(0, ash::amd::shader_core_properties::NAME));
        assert!(!vulkan.has_extension(1, ash::amd::shader_core_properties::NAME));
    });
}

/// The order of a JSON object's keys depends on serde_json's features.
fn sorted<'a>(fields: impl Iterator<Item = &'a String>) -> Vec<&'a String> {
    let mut fields = Vec::from_iter(fields);
    fields.sort();
    fields
}

#[test]
fn a_job_runs_and_is_logged() {
    let job = || {
        let vulkan = Vulkan::new();
        let gpu = vulkan.open(1);
        let staging = gpu.bound("staging", CACHED, 256);
        let data = gpu.bound("da\"ta", VRAM, 512);
        let kernel = gpu.kernel(data, CAPTURE);
        let words = gpu.map(staging).unwrap();
        words.fill(40);
        gpu.run(1, &[Step::Copy(staging, data)]).unwrap();
        let steps = [Step::Dispatch(kernel), Step::DispatchBase(kernel), Step::Copy(data, staging)];
        gpu.run(2, &steps).unwrap();
        assert!(words.all(|word| word == 42));
    };
    on("intel,nvidia").run(job, |outcome| {
        outcome.assert_clean();
        assert_eq!(
            outcome
                .table("bind", &["card", "name", "size", "type", "heap", "heap_name", "imported"]),
            json!([
                [1, "staging", 256, 3, 1, "gtt", false],
                [1, "da\"ta", 512, 1, 0, "vram", false]
            ])
        );
        assert_eq!(
            outcome.table("submit", &["card", "family", "kind", "dispatches", "copies"]),
            json!([[1, 1, "transfer", 0, 1], [1, 2, "compute", 2, 1]])
        );
        let submits = outcome.events("submit");
        assert!(submits[0]["time_ns"].as_u64().unwrap() < submits[1]["time_ns"].as_u64().unwrap());
        let counts =
            ["at", "buffers", "memories", "pipelines", "shader_modules", "allocated_bytes"];
        assert_eq!(
            outcome.table("objects", &counts),
            json!([
                ["vkCreateComputePipelines", 4, 2, 1, 1, 768],
                ["vkDestroyDevice", 0, 0, 0, 0, 0]
            ])
        );
        let last = outcome.events("objects")[1].as_object().unwrap();
        let nonzero = last.iter().filter(|(_, value)| **value != 0).map(|(field, _)| field);
        assert_eq!(sorted(nonzero), ["at", "card", "event", "pid"]);
    });
}

#[test]
fn leaks_show_in_the_last_census() {
    let leak = || {
        let vulkan = Vulkan::new();
        let gpu = vulkan.open(0);
        gpu.kernel(gpu.bound("data", VRAM, 256), CAPTURE);
        let _ = (gpu.timeline(), gpu.timestamp_pool());
        gpu.run(0, &[]).unwrap();
        // SAFETY: the device is idle, and is never used again.
        unsafe { gpu.device.destroy_device(None) };
        std::mem::forget(gpu);
    };
    on("nvidia").run(leak, |outcome| {
        let last = outcome.events("objects")[1].as_object().unwrap();
        let others = last.iter().filter(|(_, value)| **value != 1).map(|(field, _)| field);
        let not_one = ["allocated_bytes", "at", "buffers", "card", "event", "pid"];
        assert_eq!(sorted(others), not_one);
    });
}

/// Lavapipe would let this memory be mapped, so the validation layer complains only if it sees the
/// emulated card.
#[test]
fn validation_judges_the_card_whoever_enables_it() {
    for layers in [&[][..], &[c"VK_LAYER_KHRONOS_validation"]] {
        let map_vram = || {
            let vulkan = Vulkan::with_layers(layers).unwrap();
            let gpu = vulkan.open(0);
            assert!(gpu.map(gpu.bound("data", VRAM, 256)).is_err());
        };
        on("intel").run(map_vram, |outcome| {
            outcome.assert_finished();
            assert!(outcome.output.contains("VUID-vkMapMemory-memory-00682"), "{}", outcome.output);
        });
    }
}

#[test]
fn bad_settings_fail_the_instance_with_a_reason() {
    for (name, value, reason) in [
        ("CARDS", "voodoo", "there is no card `voodoo`"),
        ("PCI", "03:00", "is not an address"),
        ("PEER", "nvlink", "expected dma-buf or group"),
        ("PEER", "group", "needs one kind of card"),
        ("FAULT", "lost:big", "expected alloc:BYTES"),
    ] {
        let create = || assert!(Vulkan::with_layers(&[]).is_err());
        on("intel,nvidia").with(name, value).run(create, |outcome| {
            outcome.assert_finished();
            assert!(outcome.output.contains(reason), "{}", outcome.output);
        });
    }
}

fn statistic(gpu: &Gpu, kernel: Kernel, name: &std::ffi::CStr) -> Result<u64, vk::Result> {
    let api = ash::khr::pipeline_executable_properties::Device::new(gpu.instance, &gpu.device);
    let pipeline = vk::PipelineInfoKHR::default().pipeline(kernel.pipeline);
    let executable = vk::PipelineExecutableInfoKHR::default().pipeline(kernel.pipeline);
    // SAFETY: the pipeline is live, and the format is checked before the union is read.
    unsafe {
        assert_eq!(api.get_pipeline_executable_properties(&pipeline)?.len(), 1);
        let all = api.get_pipeline_executable_statistics(&executable)?;
        let found = all.iter().find(|statistic| statistic.name_as_c_str() == Ok(name)).unwrap();
        assert_eq!(found.format, vk::PipelineExecutableStatisticFormatKHR::UINT64);
        Ok(found.value.u64)
    }
}

#[test]
fn statistics_have_the_drivers_names() {
    on("amd-full-bar,nvidia,intel").passes(|| {
        let vulkan = Vulkan::new();
        let expected = [(0, c"VGPRs", 40), (1, c"Register Count", 48), (2, c"Spills", 3)];
        for (index, name, figure) in expected {
            let gpu = vulkan.open(index);
            let kernel = gpu.kernel(gpu.bound("data", VRAM, 256), CAPTURE);
            assert_eq!(statistic(&gpu, kernel, name), Ok(figure));
        }
    });
}

#[test]
fn statistics_must_be_captured() {
    on("amd-full-bar").violates(&["CAPTURE_STATISTICS"], || {
        let vulkan = Vulkan::new();
        let gpu = vulkan.open(0);
        let kernel = gpu.kernel(gpu.bound("data", VRAM, 256), vk::PipelineCreateFlags::empty());
        assert_eq!(statistic(&gpu, kernel, c"VGPRs"), Err(REFUSED));
    });
}
