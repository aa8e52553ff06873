//! Taking out the declarations that only removed code has used, so that a print asks nothing of a
//! device.

use std::collections::HashSet;

use rspirv::binary::Assemble;
use rspirv::dr::{self, Instruction, Operand};
use rspirv::spirv::{Capability, Decoration, Op, StorageClass, Word};
use vklab_ir::spirv::{Module, PRINTF, storage_class, word};

use super::code::ids;

const NON_SEMANTIC: &str = "SPV_KHR_non_semantic_info";

/// A printed value may be all that needs one of these. The validator knows when each is needed.
const CAPABILITIES: [Capability; 13] = [
    Capability::Float16,
    Capability::Float64,
    Capability::Int8,
    Capability::Int16,
    Capability::Int64,
    Capability::GroupNonUniformArithmetic,
    Capability::GroupNonUniformBallot,
    Capability::GroupNonUniformClustered,
    Capability::GroupNonUniformQuad,
    Capability::GroupNonUniformShuffle,
    Capability::GroupNonUniformShuffleRelative,
    Capability::GroupNonUniformVote,
    Capability::GroupNonUniform,
];

fn uses(instruction: &Instruction) -> impl Iterator<Item = Word> {
    ids(instruction).chain(instruction.result_type)
}

fn used_by_code(raw: &dr::Module) -> HashSet<Word> {
    let code = raw.functions.iter().flat_map(dr::Function::all_inst_iter);
    code.chain(&raw.execution_modes).flat_map(uses).collect()
}

/// Gives the ids that a module's code, types and constants use.
pub(super) fn used_ids(raw: &dr::Module) -> HashSet<Word> {
    let mut used = used_by_code(raw);
    used.extend(raw.types_global_values.iter().flat_map(uses));
    used
}

/// Buffers, push constants, specialization constants and the workgroup's size are what a lab sees.
fn is_interface(written: &Module, global: &Instruction, id: Word) -> bool {
    use StorageClass::{Input, Private, Workgroup};
    let has = |decoration| written.decoration(id, None, decoration).is_some();
    match global.class.opcode {
        Op::Variable => !matches!(storage_class(global), Some(Input | Private | Workgroup)),
        _ => has(Decoration::SpecId) || has(Decoration::BuiltIn),
    }
}

/// Takes out of `raw` all that `written` uses, and `raw` no longer does.
pub(super) fn prune(mut raw: dr::Module, written: &Module) -> dr::Module {
    let was_used = used_ids(&written.raw);
    let mut used = used_by_code(&raw);
    // A declaration comes after all that it uses.
    raw.types_global_values.reverse();
    raw.types_global_values.retain(|global| {
        let stays = global.result_id.is_none_or(|id| {
            used.contains(&id) || !was_used.contains(&id) || is_interface(written, global, id)
        });
        if stays {
            used.extend(uses(global));
        }
        stays
    });
    raw.types_global_values.reverse();
    raw.ext_inst_imports.retain(|import| import.operands != [PRINTF.into()]);
    raw.extensions.retain(|extension| extension.operands != [NON_SEMANTIC.into()]);

    let defined = HashSet::<_>::from_iter(raw.all_inst_iter().filter_map(|it| it.result_id));
    for remarks in [&mut raw.debug_names, &mut raw.annotations] {
        remarks.retain(|remark| word(remark, 0).is_none_or(|id| defined.contains(&id)));
    }
    for entry in &mut raw.entry_points {
        entry.operands.retain(|it| it.id_ref_any().is_none_or(|id| defined.contains(&id)));
    }
    for capability in CAPABILITIES {
        let declared = raw.capabilities.clone();
        raw.capabilities.retain(|it| it.operands != [Operand::Capability(capability)]);
        let is_gone = raw.capabilities.len() < declared.len();
        if is_gone && (is_needed_type(&raw, capability) || !is_valid(&raw)) {
            raw.capabilities = declared;
        }
    }
    raw
}

fn is_valid(raw: &dr::Module) -> bool {
    vklab_spirv_val::validate(&raw.assemble()).is_ok()
}

/// Says whether the module still has the type of a capability. The validator would also take such a
/// type with only a capability for storage, and does not check all that this leaves out.
fn is_needed_type(raw: &dr::Module, capability: Capability) -> bool {
    let (op, bits) = match capability {
        Capability::Float16 => (Op::TypeFloat, 16),
        Capability::Int8 => (Op::TypeInt, 8),
        Capability::Int16 => (Op::TypeInt, 16),
        Capability::Int64 => (Op::TypeInt, 64),
        _ => return false,
    };
    raw.types_global_values.iter().any(|it| it.class.opcode == op && word(it, 0) == Some(bits))
}
