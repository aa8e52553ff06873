//! Letting a dispatch be cut into parts.

use rspirv::binary::Assemble;
use rspirv::dr::{Builder, Instruction, Operand};
use rspirv::spirv::{BuiltIn, Op, StorageClass};
use vklab_ir::spirv::{Module, ParseError, word};

/// Why [`pin_grid`] cannot replace a module's `gl_NumWorkGroups` with a constant, as is needed when
/// one dispatch is split into several.
#[derive(Debug, thiserror::Error)]
pub enum ConstantGridError {
    #[error("the module cannot be parsed: {0}")]
    Unreadable(#[from] ParseError),
    /// The module uses the built-in in a way that a private variable does not allow.
    #[error("the pinned module is not valid: {0}")]
    Invalid(#[from] vklab_spirv_val::InvalidModule),
}

/// Gives a module in which `gl_NumWorkGroups` is always `groups`, or `None` if the module does not
/// read it. In a part of a split dispatch, the built-in would be the size of that part.
pub fn pin_grid(spirv: &[u32], groups: [u32; 3]) -> Result<Option<Vec<u32>>, ConstantGridError> {
    let module = Module::parse(spirv)?;
    let grid = module.built_in(BuiltIn::NumWorkgroups).filter(|&id| module.is_used(id));
    let types = grid.and_then(|id| {
        let vector = module.pointee(module.definition(id)?)?;
        Some((id, vector, word(module.definition(vector)?, 0)?))
    });
    let Some((grid, vector, scalar)) = types else { return Ok(None) };

    // The input variable becomes a private one, with the grid as its initial value.
    let mut raw = module.raw;
    raw.annotations.retain(|annotation| word(annotation, 0) != Some(grid));
    raw.types_global_values.retain(|global| global.result_id != Some(grid));
    if raw.header.as_ref().is_some_and(|header| header.version() < (1, 4)) {
        // Before SPIR-V 1.4, an entry point lists only inputs and outputs.
        for entry in &mut raw.entry_points {
            entry.operands.retain(|operand| *operand != Operand::IdRef(grid));
        }
    }
    let mut builder = Builder::new_from_module(raw);
    let edges = groups.map(|count| builder.constant_bit32(scalar, count));
    let value = builder.constant_composite(vector, edges);
    let [to_vector, to_scalar] =
        [vector, scalar].map(|ty| builder.type_pointer(None, StorageClass::Private, ty));

    let mut raw = builder.module();
    let operands = vec![Operand::StorageClass(StorageClass::Private), Operand::IdRef(value)];
    raw.types_global_values.push(Instruction::new(
        Op::Variable,
        Some(to_vector),
        Some(grid),
        operands,
    ));
    for instruction in raw.functions.iter_mut().flat_map(|function| function.all_inst_iter_mut()) {
        if matches!(instruction.class.opcode, Op::AccessChain | Op::InBoundsAccessChain)
            && word(instruction, 0) == Some(grid)
        {
            instruction.result_type = Some(to_scalar);
        }
    }
    let pinned = raw.assemble();
    vklab_spirv_val::validate(&pinned)?;
    Ok(Some(pinned))
}
