//! Which scalar types a block has.

use std::collections::HashSet;

use rspirv::spirv::Word;
use vklab_device::Scalar;
use vklab_ir::spirv::{TypeKind, Types};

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
