//! The integer constants of a module after specialization. Array lengths and the workgroup size
//! depend on them.

use std::collections::HashMap;

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Decoration, Op, Word};
use vklab_device::{Number, Scalar, Spec};

use super::{Module, Refusal, refuse, word};

#[derive(Default)]
pub(super) struct Constants {
    values: HashMap<Word, (Scalar, u64)>,
    /// Of every specialization constant.
    pub ids: Vec<u32>,
    /// Those that were given a value.
    pub specialized: Vec<Spec>,
}

impl Constants {
    pub fn evaluate(module: &Module, specs: &[(u32, Number)]) -> Result<Self, Refusal> {
        let mut constants = Self::default();
        for constant in &module.raw.types_global_values {
            let scalar = constant.result_type.and_then(|ty| module.scalar(ty));
            let (Some(id), Some(scalar)) = (constant.result_id, scalar) else { continue };
            let mut bits = match (constant.class.opcode, constant.operands.first()) {
                (Op::SpecConstantOp, _) => constants.operate(module, constant),
                (Op::ConstantTrue | Op::SpecConstantTrue, _) => Some(1),
                (_, Some(Operand::LiteralBit32(bits))) => Some((*bits).into()),
                (_, Some(Operand::LiteralBit64(bits))) => Some(*bits),
                _ => Some(0),
            };
            if let Some(spec_id) = module.decoration(id, None, Decoration::SpecId) {
                let is_first = !constants.ids.contains(&spec_id);
                constants.ids.extend(is_first.then_some(spec_id));
                if let Some(&(_, value)) = specs.iter().rfind(|(id, _)| *id == spec_id) {
                    let is_bool = constant.class.opcode != Op::SpecConstant;
                    if scalar.encode(value).is_none() || (is_bool && value.as_f64() > 1.0) {
                        let ty = if is_bool { "bool".into() } else { scalar.to_string() };
                        let message = format!(
                            "specialization constant {spec_id} is {ty}, which cannot hold {value}"
                        );
                        return refuse(&format!("_id={spec_id}"), message);
                    }
                    constants.specialized.extend(is_first.then_some(Spec {
                        id: spec_id,
                        scalar,
                        value,
                    }));
                    bits = Some(scalar.bits(value));
                }
            }
            constants.values.extend(bits.map(|bits| (id, (scalar, bits))));
        }
        Ok(constants)
    }

    /// `None` for a constant that is undefined, as after a division by zero.
    pub fn integer(&self, id: Word) -> Option<i128> {
        self.as_integer(id, self.values.get(&id)?.0.letter())
    }

    fn as_integer(&self, id: Word, letter: char) -> Option<i128> {
        let (scalar, bits) = self.values.get(&id)?;
        match Scalar::find(letter, scalar.size())?.value(*bits) {
            Number::Int(value) => Some(value),
            Number::Float(_) => None,
        }
    }

    fn operate(&self, module: &Module, constant: &Instruction) -> Option<u64> {
        let Operand::LiteralSpecConstantOpInteger(op) = *constant.operands.first()? else {
            return None;
        };
        let u = |index| self.as_integer(word(constant, index)?, 'u');
        let s = |index| self.as_integer(word(constant, index)?, 'i');
        let shift = || u32::try_from(u(2)?).ok().filter(|&bits| bits < 64);
        let value = match op {
            Op::IAdd => u(1)? + u(2)?,
            Op::ISub => u(1)? - u(2)?,
            Op::IMul => u(1)?.wrapping_mul(u(2)?),
            Op::UDiv => u(1)?.checked_div(u(2)?)?,
            Op::SDiv => s(1)?.checked_div(s(2)?)?,
            Op::UMod => u(1)?.checked_rem(u(2)?)?,
            Op::SRem => s(1)?.checked_rem(s(2)?)?,
            Op::SMod => (s(1)?.checked_rem(s(2)?)? + s(2)?) % s(2)?,
            Op::SNegate => -s(1)?,
            Op::Not => !u(1)?,
            Op::UConvert => u(1)?,
            Op::SConvert => s(1)?,
            Op::ShiftLeftLogical => u(1)? << shift()?,
            Op::ShiftRightLogical => u(1)? >> shift()?,
            Op::ShiftRightArithmetic => s(1)? >> shift()?,
            Op::BitwiseAnd | Op::LogicalAnd => u(1)? & u(2)?,
            Op::BitwiseOr | Op::LogicalOr => u(1)? | u(2)?,
            Op::BitwiseXor => u(1)? ^ u(2)?,
            Op::LogicalNot => (u(1)? == 0).into(),
            Op::IEqual | Op::LogicalEqual => (u(1)? == u(2)?).into(),
            Op::INotEqual | Op::LogicalNotEqual => (u(1)? != u(2)?).into(),
            Op::ULessThan => (u(1)? < u(2)?).into(),
            Op::SLessThan => (s(1)? < s(2)?).into(),
            Op::ULessThanEqual => (u(1)? <= u(2)?).into(),
            Op::SLessThanEqual => (s(1)? <= s(2)?).into(),
            Op::UGreaterThan => (u(1)? > u(2)?).into(),
            Op::SGreaterThan => (s(1)? > s(2)?).into(),
            Op::UGreaterThanEqual => (u(1)? >= u(2)?).into(),
            Op::SGreaterThanEqual => (s(1)? >= s(2)?).into(),
            Op::Select => u(if u(1)? != 0 { 2 } else { 3 })?,
            Op::CompositeExtract => {
                let mut indices = 2..constant.operands.len();
                let step = |id, index| part(module, id, word(constant, index)?);
                self.as_integer(indices.try_fold(word(constant, 1)?, step)?, 'u')?
            }
            _ => return None,
        };
        Some(value as u64)
    }
}

/// One part of a constant composite, seen through swizzles.
fn part(module: &Module, mut id: Word, mut index: u32) -> Option<Word> {
    // A swizzle could name itself.
    for _ in &module.raw.types_global_values {
        let composite = module.definition(id)?;
        match composite.operands.first()? {
            Operand::IdRef(_) => return word(composite, index as usize),
            Operand::LiteralSpecConstantOpInteger(Op::VectorShuffle) => {
                let (first, place) = (word(composite, 1)?, word(composite, 3 + index as usize)?);
                let length = word(module.definition(module.definition(first)?.result_type?)?, 1)?;
                (id, index) = match place.checked_sub(length) {
                    None => (first, place),
                    Some(place) => (word(composite, 2)?, place),
                };
            }
            _ => break,
        }
    }
    None
}
