//! Compute pipelines.

use std::ffi::CString;
use std::rc::Rc;

use ash::vk;
use vklab_device::{Binding, BindingKind, Error, KernelDesc, Result, Spec};

use crate::error::Called;
use crate::logical::{Logical, Owned};

pub(crate) struct Pipeline {
    pub raw: Owned<vk::Pipeline>,
    pub layout: Owned<vk::PipelineLayout>,
    /// There is one for each set up to the last that the shader uses. That of a gap is empty.
    pub set_layouts: Vec<Owned<vk::DescriptorSetLayout>>,
    pub bindings: Vec<Binding>,
}

pub(crate) fn descriptor_type(kind: BindingKind) -> vk::DescriptorType {
    match kind {
        BindingKind::Storage => vk::DescriptorType::STORAGE_BUFFER,
        BindingKind::Uniform => vk::DescriptorType::UNIFORM_BUFFER,
    }
}

impl Pipeline {
    /// `capture` says what the compiler is to keep for queries.
    pub fn new(
        device: &Rc<Logical>,
        desc: &KernelDesc,
        capture: vk::PipelineCreateFlags,
    ) -> Result<Self> {
        let sets = (0..desc.descriptor_sets()).map(|set| set_layout(device, desc, set as u32));
        let set_layouts = sets.collect::<Result<Vec<_>>>()?;
        let layout = pipeline_layout(device, desc, &set_layouts)?;
        let spirv = without_new_language(&desc.spirv);
        let info = vk::ShaderModuleCreateInfo::default().code(&spirv);
        // SAFETY: the module has passed the validator, and the device has the features it needs.
        let module = device.own(
            unsafe { device.raw.create_shader_module(&info, None) }
                .called("vkCreateShaderModule")?,
        );

        let mut entries = Vec::new();
        let mut data = Vec::new();
        for Spec { id, scalar, value } in &desc.specs {
            let bytes = scalar.encode(*value).expect("specialization has checked that it fits");
            entries.push(vk::SpecializationMapEntry {
                constant_id: *id,
                offset: data.len() as u32,
                size: bytes.len(),
            });
            data.extend(bytes);
            data.resize(data.len().next_multiple_of(8), 0);
        }
        let specialization = vk::SpecializationInfo::default().map_entries(&entries).data(&data);
        let entry =
            CString::new(desc.entry.as_str()).map_err(|error| Error::Driver(error.to_string()))?;
        let mut stage = vk::PipelineShaderStageCreateInfo::default()
            .stage(vk::ShaderStageFlags::COMPUTE)
            .module(module.handle)
            .name(&entry)
            .specialization_info(&specialization);
        let mut wave = vk::PipelineShaderStageRequiredSubgroupSizeCreateInfo::default();
        if let Some(size) = desc.wave_size {
            wave.required_subgroup_size = size;
            stage = stage.push_next(&mut wave);
        }
        // Otherwise a driver may fill only some lanes of each wave, as Intel's does, and still report
        // the whole size. Other kernels keep the compiler's choice.
        let size = device.full_waves.map(|usual| desc.wave_size.unwrap_or(usual));
        if desc.uses_subgroups && size.is_some_and(|size| desc.workgroup[0].is_multiple_of(size)) {
            stage = stage.flags(vk::PipelineShaderStageCreateFlags::REQUIRE_FULL_SUBGROUPS);
        }
        let info = vk::ComputePipelineCreateInfo::default()
            .flags(vk::PipelineCreateFlags::DISPATCH_BASE | capture)
            .stage(stage)
            .layout(layout.handle);
        // SAFETY: `info` and all that it points to outlive the call.
        let made = unsafe {
            device.raw.create_compute_pipelines(vk::PipelineCache::null(), &[info], None)
        };
        let raw = device.own(made.map_err(|(_, code)| code).called("vkCreateComputePipelines")?[0]);
        Ok(Self { raw, layout, set_layouts, bindings: desc.bindings.clone() })
    }
}

/// Gives a valid module whose `OpSource` names no language after HLSL, such as Slang or WGSL. The
/// language changes nothing, but an older validation layer calls one that it does not know invalid.
fn without_new_language(spirv: &[u32]) -> Vec<u32> {
    const HEADER_WORDS: usize = 5;
    const OP_SOURCE: u32 = 3;
    const HLSL: u32 = 5;
    let mut spirv = spirv.to_vec();
    let mut at = HEADER_WORDS;
    while let Some(&first) = spirv.get(at) {
        if first & 0xffff == OP_SOURCE && spirv[at + 1] > HLSL {
            spirv[at + 1] = 0;
        }
        at += (first >> 16) as usize;
    }
    spirv
}

fn set_layout(
    device: &Rc<Logical>,
    desc: &KernelDesc,
    set: u32,
) -> Result<Owned<vk::DescriptorSetLayout>> {
    let describe = |binding: &Binding| {
        vk::DescriptorSetLayoutBinding::default()
            .binding(binding.id.number)
            .descriptor_type(descriptor_type(binding.kind))
            .descriptor_count(1)
            .stage_flags(vk::ShaderStageFlags::COMPUTE)
    };
    let in_set = desc.bindings.iter().filter(|binding| binding.id.set == set);
    let bindings: Vec<_> = in_set.map(describe).collect();
    let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
    // SAFETY: `info` outlives the call.
    let layout = unsafe { device.raw.create_descriptor_set_layout(&info, None) };
    Ok(device.own(layout.called("vkCreateDescriptorSetLayout")?))
}

fn pipeline_layout(
    device: &Rc<Logical>,
    desc: &KernelDesc,
    sets: &[Owned<vk::DescriptorSetLayout>],
) -> Result<Owned<vk::PipelineLayout>> {
    let sets = Vec::from_iter(sets.iter().map(|set| set.handle));
    let stage = vk::ShaderStageFlags::COMPUTE;
    let push = [vk::PushConstantRange::default().stage_flags(stage).size(desc.push_bytes)];
    let push = &push[..usize::from(desc.push_bytes > 0)];
    let info =
        vk::PipelineLayoutCreateInfo::default().set_layouts(&sets).push_constant_ranges(push);
    // SAFETY: `info` outlives the call, and the host has checked the number of sets.
    let layout = unsafe { device.raw.create_pipeline_layout(&info, None) };
    Ok(device.own(layout.called("vkCreatePipelineLayout")?))
}
