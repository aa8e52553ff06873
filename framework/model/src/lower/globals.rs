//! Constants and global variables.

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{BuiltIn, Decoration, FPRoundingMode, Op, StorageClass, Word};
use vklab_device::POISON;

use super::pointer::Pointer;
use super::{Form, Lowered, Lowering, Refusal, malformed};
use crate::program::{Home, Root, Step, Value, Variable, words};

pub(super) fn literal(operand: &Operand) -> Option<u64> {
    match *operand {
        Operand::LiteralBit32(bits) => Some(bits.into()),
        Operand::LiteralBit64(bits) => Some(bits),
        _ => None,
    }
}

impl Lowering<'_> {
    pub(super) fn globals(&mut self) -> Lowered<()> {
        let raw = &self.module.raw;
        if let Some(group) =
            raw.annotations.iter().find(|step| step.class.opcode == Op::DecorationGroup)
        {
            return Err(super::instruction::unsupported(group));
        }
        for operand in raw.annotations.iter().flat_map(|step| &step.operands) {
            if let &Operand::FPRoundingMode(mode) = operand
                && mode != FPRoundingMode::RTE
            {
                return Err(Refusal::Unsupported(format!("the rounding mode {mode:?}")));
            }
        }
        for global in &raw.types_global_values {
            self.code.check_size()?;
            let (Some(id), Some(_)) = (global.result_id, global.result_type) else { continue };
            match global.class.opcode {
                Op::Variable if !self.module.is_used(id) => {}
                Op::Variable => {
                    let pointer = self.global_variable(global, id)?;
                    self.define(id, Form::Pointer(pointer));
                }
                Op::SpecConstantOp => {
                    let Some((Operand::LiteralSpecConstantOpInteger(op), operands)) =
                        global.operands.split_first()
                    else {
                        return malformed();
                    };
                    self.instruction(
                        &Instruction::new(*op, global.result_type, Some(id), operands.to_vec()),
                        false,
                    )?;
                }
                Op::ConstantComposite | Op::SpecConstantComposite => {
                    let values = self.construct(global)?;
                    self.define(id, values.into());
                }
                _ => {
                    let values = self.constant(global, id)?;
                    self.define(id, values.into());
                }
            }
        }
        self.code.clear_costs();
        Ok(())
    }

    /// Also gives `OpUndef` its poison.
    pub(super) fn constant(&mut self, constant: &Instruction, id: Word) -> Lowered<Vec<Value>> {
        let spec_id = self.module.decoration(id, None, Decoration::SpecId);
        let given = self.desc.specs.iter().find(|spec| Some(spec.id) == spec_id);
        let bits = match (constant.class.opcode, given) {
            (_, Some(spec)) => spec.scalar.bits(spec.value),
            (Op::ConstantTrue | Op::SpecConstantTrue, _) => 1,
            (Op::ConstantFalse | Op::SpecConstantFalse | Op::ConstantNull, _) => 0,
            (Op::Constant | Op::SpecConstant, _) => {
                constant.operands.first().and_then(literal).map_or_else(malformed, Ok)?
            }
            (Op::Undef, _) => u64::from(POISON) << 32 | u64::from(POISON),
            _ => return Err(super::instruction::unsupported(constant)),
        };
        Ok(self
            .result_scalars(constant)?
            .into_iter()
            .map(|scalar| self.code.constant(scalar, bits))
            .collect())
    }

    fn global_variable(&mut self, variable: &Instruction, id: Word) -> Lowered<Pointer> {
        let (module, ty) = (self.module, self.module.pointee(variable).unwrap_or_default());
        let binding = module.decoration(id, None, Decoration::Binding).unwrap_or_default();
        let slot = || {
            self.desc
                .bindings
                .iter()
                .position(|slot| slot.number == binding)
                .map_or_else(malformed, Ok)
        };
        let home = match vklab_shader::reflect::storage_class(variable) {
            Some(StorageClass::Private) => return self.local_variable(variable, id),
            Some(StorageClass::Input) => return self.built_in(id, ty),
            Some(StorageClass::Workgroup) if variable.operands.len() > 1 => {
                return Err(Refusal::Unsupported("a shared variable with an initializer".into()));
            }
            Some(StorageClass::Workgroup) => {
                Home::Shared { size: self.types.get(ty).std430_size as u32 }
            }
            Some(StorageClass::PushConstant) => Home::Push,
            Some(StorageClass::Uniform)
                if module.decoration(ty, None, Decoration::BufferBlock).is_none() =>
            {
                Home::Uniform(slot()?)
            }
            Some(StorageClass::Uniform | StorageClass::StorageBuffer) => Home::Storage(slot()?),
            class => {
                return Err(Refusal::Unsupported(format!(
                    "variables of the storage class {:?}",
                    class.unwrap_or(StorageClass::Generic)
                )));
            }
        };
        let variables = &mut self.code.program.variables;
        variables.push(Variable { home, grain: 4, is_written: false });
        let root = Root::Memory(variables.len() as u32 - 1);
        Ok(self.pointer_to(id, ty, root))
    }

    /// A declaration has no line, so a refusal names the variable, on the line of its first use.
    fn blame<T>(&mut self, variable: Word, refusal: Refusal) -> Lowered<T> {
        let module = self.module;
        let before =
            module.code().take_while(|step| !step.operands.contains(&Operand::IdRef(variable)));
        if let Some(line) = before.filter(|step| step.class.opcode == Op::Line).last() {
            self.instruction(line, false)?;
        }
        Err(match (refusal, module.name(variable)) {
            (Refusal::TooLarge(what), Some(name)) => {
                Refusal::TooLarge(format!("`{name}` is {what}"))
            }
            (refusal, _) => refusal,
        })
    }

    /// A variable with no initializer starts as poison, so that reading it shows in the output.
    pub(super) fn local_variable(&mut self, variable: &Instruction, id: Word) -> Lowered<Pointer> {
        let ty = self.module.pointee(variable).unwrap_or_default();
        let (values, first) = self.variable_registers(ty).or_else(|why| self.blame(id, why))?;
        if variable.operands.len() > 1 {
            let initial = self.data(variable, 1)?;
            self.code.assign(&values, &initial);
        } else {
            self.code.step(Step::Undefine {
                first,
                count: values.iter().map(|value| words(value.scalar)).sum(),
            });
        }
        Ok(self.pointer_to(id, ty, Root::Registers(first)))
    }

    fn variable_registers(&mut self, ty: Word) -> Lowered<(Vec<Value>, u32)> {
        let (scalars, first) = (self.scalars(ty)?, self.code.program.registers.count() as u32);
        let values = self.code.allocate_all(&scalars);
        let program = &mut self.code.program;
        program.local_sizes.insert(first, program.registers.count() as u32 - first);
        Ok((values, first))
    }

    fn built_in(&mut self, id: Word, ty: Word) -> Lowered<Pointer> {
        use BuiltIn::*;
        let built_in =
            self.module.decoration(id, None, Decoration::BuiltIn).and_then(BuiltIn::from_u32);
        let (values, first) = self.variable_registers(ty)?;
        let (components, of_subgroups) = match built_in {
            Some(GlobalInvocationId | LocalInvocationId | WorkgroupId | NumWorkgroups) => {
                (3, false)
            }
            Some(LocalInvocationIndex | DeviceIndex) => (1, false),
            Some(SubgroupSize | SubgroupId | NumSubgroups | SubgroupLocalInvocationId) => (1, true),
            Some(
                SubgroupEqMask | SubgroupGeMask | SubgroupGtMask | SubgroupLeMask | SubgroupLtMask,
            ) => (4, true),
            Some(other) => return Err(Refusal::Unsupported(format!("the built-in {other:?}"))),
            None => return Err(Refusal::Unsupported("an input that is no built-in".into())),
        };
        if values.len() != components {
            return malformed();
        }
        if built_in == Some(GlobalInvocationId) {
            // Room for the local id that it is computed from.
            self.code.program.registers.grow(3);
        }
        if of_subgroups {
            self.code.note_subgroup_use();
        }
        self.code.program.built_ins.extend(built_in.map(|built_in| (built_in, first)));
        Ok(self.pointer_to(id, ty, Root::Registers(first)))
    }
}
