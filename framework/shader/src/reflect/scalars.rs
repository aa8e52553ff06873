//! Which scalar types a block has, and whether a shader reads one type's bits as another's.

use std::collections::HashSet;

use rspirv::dr::Instruction;
use rspirv::spirv::{GlslStd450Op, Op, Word};
use vklab_device::Scalar;
use vklab_ir::spirv::{Module, TypeKind, Types, word};

/// Gives each type of a block's scalars once.
pub(super) fn of_block(types: &Types, block: Word) -> Vec<Scalar> {
    let mut found = Vec::new();
    let mut seen = HashSet::new();
    let mut pending = vec![block];
    while let Some(ty) = pending.pop() {
        let layout = types.get(ty);
        match (&layout.type_kind, layout.scalar) {
            _ if !seen.insert(ty) => {}
            (_, Some(scalar)) => found.push(scalar),
            (&TypeKind::Array { element, .. }, None) => pending.push(element),
            (TypeKind::Struct(members), None) => pending.extend(members.iter().map(|it| it.ty)),
            _ => {}
        }
    }
    Scalar::ALL.into_iter().filter(|scalar| found.contains(scalar)).collect()
}

/// Says whether the code has something like `uintBitsToFloat` or `packHalf2x16`.
pub(super) fn casts_bits(module: &Module, types: &Types) -> bool {
    let is_float = |ty: Word| types.get(ty).scalar.is_some_and(Scalar::is_float);
    let values = module.code().chain(&module.raw.types_global_values);
    let floats = values.filter(|it| it.result_type.is_some_and(is_float));
    let floats = HashSet::<Word>::from_iter(floats.filter_map(|it| it.result_id));
    let is_among_floats = |id: Option<Word>| id.is_some_and(|id| floats.contains(&id));
    let halves =
        [GlslStd450Op::PackHalf2x16, GlslStd450Op::UnpackHalf2x16].map(|op| Some(op as u32));
    module.code().any(|it: &Instruction| match it.class.opcode {
        Op::Bitcast => is_among_floats(it.result_id) != is_among_floats(word(it, 0)),
        Op::ExtInst => halves.contains(&word(it, 1)),
        _ => false,
    })
}
