//! The entry point's workgroup, and what its author should know of how it runs.

use rspirv::dr::Operand;
use rspirv::spirv::{BuiltIn, ExecutionMode};
use vklab_ir::spirv::{Constants, EntryPoint, Module, word};

use super::refusal::{Refusal, refuse};

pub(super) fn workgroup(
    module: &Module,
    constants: &Constants,
    entry: &EntryPoint,
) -> Result<[u32; 3], Refusal> {
    let mode = |which| {
        let mut modes = module.raw.execution_modes.iter();
        let which = Operand::ExecutionMode(which);
        modes.find(|it| word(it, 0) == Some(entry.function) && it.operands.get(1) == Some(&which))
    };
    let constant = |id, component| constants.integer(id, component)?.try_into().ok();
    // The built-in overrides either mode.
    let built_in = module.built_in(BuiltIn::WorkgroupSize);
    let edge = |axis| match (built_in, mode(ExecutionMode::LocalSizeId)) {
        (Some(size), _) => constant(size, axis),
        (None, Some(ids)) => constant(word(ids, 2 + axis)?, 0),
        (None, None) => word(mode(ExecutionMode::LocalSize)?, 2 + axis),
    };
    match [0, 1, 2].map(edge) {
        [Some(x @ 1..), Some(y @ 1..), Some(z @ 1..)] => Ok([x, y, z]),
        _ => refuse("local_size", "the workgroup size must be at least 1 along each axis"),
    }
}

/// Gives a note for each part of the module that has no effect.
pub(super) fn notes(file: &str, module: &Module) -> Vec<String> {
    let mut notes = Vec::new();
    if let [chosen, others @ ..] = &module.entry_points[..]
        && let Some(next) = others.first()
    {
        notes.push(format!(
            "{file} has {} compute entry points, and vklab runs `{}`; to run another, such as `{}`, compile only that one",
            1 + others.len(),
            chosen.name,
            next.name
        ));
    }
    notes
}
