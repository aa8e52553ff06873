//! The optional device features that a module needs, by their Vulkan names.

use std::collections::{BTreeSet, HashMap};

use rspirv::dr::Operand;
use rspirv::spirv::{Capability, Op, StorageClass};
use vklab_device::Scalar;
use vklab_ir::spirv::{Module, storage_class, word};

use super::refusal::{Refusal, refuse};

pub(super) fn needed(module: &Module) -> Result<BTreeSet<String>, Refusal> {
    let mut features = BTreeSet::new();
    for declared in module.raw.capabilities.iter().flat_map(|capability| &capability.operands) {
        let &Operand::Capability(capability) = declared else { continue };
        let Some(feature) = feature(capability) else {
            let message = format!(
                "the shader needs the SPIR-V capability {capability:?}, which vklab does not enable"
            );
            return refuse("#extension", message);
        };
        features.extend((!feature.is_empty()).then(|| feature.to_owned()));
    }
    features.extend(atomics(module));
    Ok(features)
}

pub(super) fn uses_subgroups(module: &Module) -> bool {
    let mut declared = module.raw.capabilities.iter().flat_map(|capability| &capability.operands);
    declared.any(|operand| matches!(operand, &Operand::Capability(capability)
        if capability == Capability::GroupNonUniform || feature(capability).is_some_and(|name| name.starts_with("subgroup"))))
}

/// Gives the feature that a capability needs, or `None` if vklab does not enable it. The name is
/// empty where every device has the capability, or where [`atomics`] decides.
fn feature(capability: Capability) -> Option<&'static str> {
    use Capability::*;
    Some(match capability {
        Shader | Matrix | DeviceGroup | GroupNonUniform => "",
        Int64Atomics | AtomicFloat32AddEXT | AtomicFloat64AddEXT => "",
        AtomicFloat32MinMaxEXT | AtomicFloat64MinMaxEXT => "",
        Float64 => "shaderFloat64",
        Float16 => "shaderFloat16",
        Int64 => "shaderInt64",
        Int16 => "shaderInt16",
        Int8 => "shaderInt8",
        StorageBuffer16BitAccess => "storageBuffer16BitAccess",
        UniformAndStorageBuffer16BitAccess => "uniformAndStorageBuffer16BitAccess",
        StoragePushConstant16 => "storagePushConstant16",
        StorageBuffer8BitAccess => "storageBuffer8BitAccess",
        UniformAndStorageBuffer8BitAccess => "uniformAndStorageBuffer8BitAccess",
        StoragePushConstant8 => "storagePushConstant8",
        VariablePointers => "variablePointers",
        VariablePointersStorageBuffer => "variablePointersStorageBuffer",
        VulkanMemoryModel => "vulkanMemoryModel",
        VulkanMemoryModelDeviceScope => "vulkanMemoryModelDeviceScope",
        DotProduct | DotProductInputAll | DotProductInput4x8Bit | DotProductInput4x8BitPacked => {
            "shaderIntegerDotProduct"
        }
        GroupNonUniformVote => "subgroupVote",
        GroupNonUniformArithmetic => "subgroupArithmetic",
        GroupNonUniformBallot => "subgroupBallot",
        GroupNonUniformShuffle => "subgroupShuffle",
        GroupNonUniformShuffleRelative => "subgroupShuffleRelative",
        GroupNonUniformClustered => "subgroupClustered",
        GroupNonUniformQuad => "subgroupQuad",
        _ => return None,
    })
}

/// Vulkan has one feature for each kind of memory, type and operation; SPIR-V has fewer capabilities.
fn atomics(module: &Module) -> Vec<String> {
    let all = module.raw.types_global_values.iter().chain(module.code());
    let types: HashMap<_, _> = all
        .filter_map(|instruction| Some((instruction.result_id?, instruction.result_type?)))
        .collect();
    let atomic = module.code().filter(|instruction| instruction.class.opname.starts_with("Atomic"));
    let features = atomic.filter_map(|instruction| {
        let pointer = module.definition(*types.get(&word(instruction, 0)?)?)?;
        let memory =
            if storage_class(pointer)? == StorageClass::Workgroup { "Shared" } else { "Buffer" };
        let operation = match instruction.class.opcode {
            Op::AtomicFAddEXT => "AtomicAdd",
            Op::AtomicFMinEXT | Op::AtomicFMaxEXT => "AtomicMinMax",
            _ => "Atomics",
        };
        match module.scalar(word(pointer, 1)?)? {
            Scalar::U64 | Scalar::I64 => Some(format!("shader{memory}Int64Atomics")),
            float if float.is_float() => {
                Some(format!("shader{memory}Float{}{operation}", 8 * float.size()))
            }
            _ => None,
        }
    });
    features.collect()
}
