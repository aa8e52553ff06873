//! The core instructions that work component by component.

use rspirv::dr::Instruction;
use rspirv::spirv::{GlslStd450Op as Glsl, Op};
use vklab_device::Scalar;

use super::{Lowered, Lowering, malformed};
use crate::alu::{convert, float, integer};
use crate::program::Value;
use crate::registers::Issue;

impl Lowering<'_> {
    /// Calls `each` for every component of the result, with that component of the operands from
    /// `first` on. An operand that is one scalar serves them all.
    pub(super) fn componentwise(
        &mut self,
        step: &Instruction,
        first: usize,
        mut each: impl FnMut(&mut Self, &[Value], Scalar) -> Lowered<Value>,
    ) -> Lowered<Vec<Value>> {
        let operands = (first..step.operands.len())
            .map(|index| self.data(step, index))
            .collect::<Lowered<Vec<_>>>()?;
        let scalars = self.result_scalars(step)?;
        let component = |(index, scalar)| {
            let sources =
                operands.iter().map(|values| values.get(index).or(values.first()).copied());
            each(self, &sources.collect::<Option<Vec<_>>>().map_or_else(malformed, Ok)?, scalar)
        };
        scalars.into_iter().enumerate().map(component).collect()
    }

    /// A counted float operation whose result has its operands' type.
    pub(super) fn float(&mut self, op: Op, sources: &[Value]) -> Lowered<Value> {
        let scalar = sources[0].scalar;
        self.float_to(op, sources, scalar)
    }

    fn float_to(&mut self, op: Op, sources: &[Value], result: Scalar) -> Lowered<Value> {
        let alu = float::core(op, sources[0].scalar).map_or_else(malformed, Ok)?;
        let result = self.code.op(alu, sources, result);
        Ok(self.code.price_core(op, sources, result))
    }

    pub(super) fn float_glsl(&mut self, op: Glsl, sources: &[Value]) -> Lowered<Value> {
        let scalar = sources[0].scalar;
        let result =
            self.code.op(float::glsl(op, scalar).map_or_else(malformed, Ok)?, sources, scalar);
        // The specification lists the transcendental functions together.
        let is_slow = (Glsl::Sin as u32..=Glsl::InverseSqrt as u32).contains(&(op as u32));
        Ok(if is_slow { self.code.price(result, Issue::Slow) } else { result })
    }

    /// An integer operation that is part of a counted one.
    pub(super) fn free_integer(
        &mut self,
        op: Op,
        sources: &[Value],
        result: Scalar,
    ) -> Lowered<Value> {
        let alu = integer::core(op, sources[0].scalar).map_or_else(malformed, Ok)?;
        Ok(self.code.free_op(alu, sources, [0; 2], result))
    }

    /// A conversion that is part of a counted operation.
    pub(super) fn cast(&mut self, value: Value, to: Scalar) -> Value {
        if value.scalar == to {
            value
        } else {
            self.code.free_op(convert::value(value.scalar, to), &[value], [0; 2], to)
        }
    }

    pub(super) fn select(&mut self, condition: Value, a: Value, b: Value) -> Value {
        self.code.op((integer::select(a.scalar), 0), &[condition, a, b], a.scalar)
    }

    /// `None` if the instruction is of another kind.
    pub(super) fn arithmetic(&mut self, step: &Instruction) -> Lowered<Option<Vec<Value>>> {
        let op = step.class.opcode;
        let conversion = |from, to| {
            move |this: &mut Self, sources: &[Value], result: Scalar| {
                let (source, target) =
                    (sources[0].read_as(from), Value { reg: 0, scalar: result }.read_as(to).scalar);
                Ok(this.code.op((convert::value(source.scalar, target), 0), &[source], result))
            }
        };
        let values = match op {
            Op::UConvert => self.componentwise(step, 0, conversion('u', 'u')),
            Op::SConvert => self.componentwise(step, 0, conversion('i', 'i')),
            Op::FConvert => self.componentwise(step, 0, conversion('f', 'f')),
            Op::ConvertFToU => self.componentwise(step, 0, conversion('f', 'u')),
            Op::ConvertFToS => self.componentwise(step, 0, conversion('f', 'i')),
            Op::ConvertUToF => self.componentwise(step, 0, conversion('u', 'f')),
            Op::ConvertSToF => self.componentwise(step, 0, conversion('i', 'f')),
            Op::Select => self.componentwise(step, 0, |this, sources, _| {
                Ok(this.select(sources[0], sources[1], sources[2]))
            }),
            Op::VectorTimesScalar | Op::MatrixTimesScalar => {
                self.componentwise(step, 0, |this, sources, _| this.float(Op::FMul, sources))
            }
            Op::FMod => {
                self.componentwise(step, 0, |this, sources, _| this.remainder(Glsl::Floor, sources))
            }
            Op::FRem => {
                self.componentwise(step, 0, |this, sources, _| this.remainder(Glsl::Trunc, sources))
            }
            Op::BitFieldInsert => self.componentwise(step, 0, Self::bit_field_insert),
            Op::IAddCarry => self.extended_integer(step, Op::IAdd),
            Op::ISubBorrow => self.extended_integer(step, Op::ISub),
            Op::UMulExtended | Op::SMulExtended => self.extended_integer(step, Op::IMul),
            Op::Any | Op::All => self.any_or_all(step),
            _ if integer::core(op, Scalar::U32).is_some() => {
                self.componentwise(step, 0, |this, sources, result| {
                    this.integer(op, sources, result)
                })
            }
            _ if float::core(op, Scalar::F32).is_some() => {
                self.componentwise(step, 0, |this, sources, result| {
                    this.float_to(op, sources, result)
                })
            }
            _ => match integer::logical(op) {
                Some(alu) => self.componentwise(step, 0, |this, sources, result| {
                    Ok(this.code.op((alu, 0), sources, result))
                }),
                None => return Ok(None),
            },
        };
        values.map(Some)
    }

    fn integer(&mut self, op: Op, sources: &[Value], result: Scalar) -> Lowered<Value> {
        let mut sources = sources.to_vec();
        if matches!(
            op,
            Op::ShiftLeftLogical
                | Op::ShiftRightLogical
                | Op::ShiftRightArithmetic
                | Op::BitFieldUExtract
                | Op::BitFieldSExtract
        ) {
            sources
                .iter_mut()
                .skip(1)
                .for_each(|count| *count = self.cast(count.read_as('u'), Scalar::U32));
        }
        self.code.count(0);
        if op == Op::BitCount {
            let count = self.free_integer(op, &sources, Scalar::U32)?;
            return Ok(self.cast(count, result));
        }
        let result = self.free_integer(op, &sources, result)?;
        Ok(self.code.price_core(op, &sources, result))
    }

    /// As Vulkan defines it: `x - y × round(x / y)`, each step rounded.
    fn remainder(&mut self, round: Glsl, sources: &[Value]) -> Lowered<Value> {
        let quotient = self.float(Op::FDiv, sources)?;
        let whole = self.float_glsl(round, &[quotient])?;
        let multiple = self.float(Op::FMul, &[sources[1], whole])?;
        self.float(Op::FSub, &[sources[0], multiple])
    }

    fn bit_field_insert(&mut self, sources: &[Value], result: Scalar) -> Lowered<Value> {
        let [at, count] =
            [sources[2], sources[3]].map(|value| self.cast(value.read_as('u'), Scalar::U32));
        let mask = self.code.free_op(integer::bit_field(result), &[at, count], [0; 2], result);
        let moved = self.free_integer(Op::ShiftLeftLogical, &[sources[1], at], result)?;
        Ok(self.code.op((integer::bit_select(result), 0), &[sources[0], moved, mask], result))
    }

    /// A struct of the low parts and the carries or high parts.
    fn extended_integer(&mut self, step: &Instruction, low: Op) -> Lowered<Vec<Value>> {
        let (a, b, scalar) = (self.data(step, 0)?, self.data(step, 1)?, self.result_scalar(step)?);
        let pairs = || a.iter().zip(b.iter()).map(|(&a, &b)| [a, b]);
        let mut values =
            pairs().map(|pair| self.integer(low, &pair, scalar)).collect::<Lowered<Vec<_>>>()?;
        values.extend(pairs().map(|pair| {
            self.code.op((integer::overflow(step.class.opcode, scalar), 0), &pair, scalar)
        }));
        Ok(values)
    }

    fn any_or_all(&mut self, step: &Instruction) -> Lowered<Vec<Value>> {
        let op = if step.class.opcode == Op::Any { Op::LogicalOr } else { Op::LogicalAnd };
        let (alu, values) = (integer::logical(op).map_or_else(malformed, Ok)?, self.data(step, 0)?);
        Ok(Vec::from_iter(
            values
                .iter()
                .copied()
                .reduce(|all, next| self.code.op((alu, 0), &[all, next], Scalar::U32)),
        ))
    }
}
