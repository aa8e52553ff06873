//! The extended instructions of GLSL.std.450. Those that a GPU has no instruction for are expanded
//! by their definitions.

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{GlslStd450Op as Glsl, Op};
use vklab_device::Scalar;

use super::{Refusal, Translated, Translator, malformed, word};
use crate::arithmetic::{Domain, Operation};
use crate::spirv::{PRINTF, TypeKind};
use crate::{InstructionKind, Opcode, Print, Value};

/// The index of the first argument among the operands. The instruction set and the instruction's
/// number come before it.
const ARGUMENTS: usize = 2;

fn number(instruction: &Instruction) -> Option<Glsl> {
    let Operand::LiteralExtInstInteger(number) = instruction.operands.get(1)? else { return None };
    Glsl::from_u32(*number)
}

/// Returns whether an extended instruction may write through a pointer.
pub(super) fn stores(instruction: &Instruction) -> bool {
    matches!(number(instruction), Some(Glsl::Modf | Glsl::Frexp))
}

impl Translator<'_> {
    fn print(&mut self, instruction: &Instruction) -> Translated<()> {
        let format = word(instruction, ARGUMENTS).ok().and_then(|id| self.module.string(id));
        let components = |index| match self.operand_kind(instruction, index) {
            Ok(&(TypeKind::Scalar(scalar) | TypeKind::Vector(scalar, _))) => {
                let values = self.data(instruction, index)?;
                Ok(values.iter().map(|&value| Value { scalar, ..value }).collect())
            }
            _ => Ok(Vec::new()),
        };
        let arguments = (ARGUMENTS + 1..instruction.operands.len()).map(components);
        let print = Print {
            format: format.unwrap_or_default().into(),
            arguments: arguments.collect::<Translated<_>>()?,
        };
        self.code.emit(InstructionKind::Print(Box::new(print)));
        Ok(())
    }

    pub(super) fn extended(&mut self, instruction: &Instruction) -> Translated<Vec<Value>> {
        let set = word(instruction, 0)?;
        let mut imports = self.module.raw.ext_inst_imports.iter();
        let Some([Operand::LiteralString(set)]) =
            imports.find(|import| import.result_id == Some(set)).map(|import| &import.operands[..])
        else {
            return malformed();
        };
        let op = match number(instruction) {
            _ if set == PRINTF => return self.print(instruction).map(|()| Vec::new()),
            _ if set.starts_with("NonSemantic.") => return Ok(Vec::new()),
            Some(op) if set == "GLSL.std.450" => op,
            _ => return Err(Refusal::Unsupported(format!("the instructions of {set}"))),
        };
        self.code.opcode = Opcode::Glsl(op);
        let first = self.data(instruction, ARGUMENTS)?;
        match op {
            Glsl::Modf | Glsl::Frexp | Glsl::ModfStruct | Glsl::FrexpStruct => {
                self.two_results(instruction, op, &first)
            }
            Glsl::Ldexp => self.componentwise(instruction, ARGUMENTS, |this, sources, _| {
                let power = match sources[1].scalar.size() {
                    8 => this.code.part_of(Operation::Saturate, &sources[1..], Scalar::I32),
                    _ => this.cast(sources[1].read_as('i'), Scalar::I32),
                };
                this.float_glsl(op, &[sources[0], power])
            }),
            Glsl::FMix => {
                self.componentwise(instruction, ARGUMENTS, |this, sources, _| this.mix(sources))
            }
            Glsl::SmoothStep => self.componentwise(instruction, ARGUMENTS, |this, sources, _| {
                this.smooth_step(sources)
            }),
            Glsl::Determinant => Ok(vec![self.determinant(&first)]),
            Glsl::MatrixInverse => Ok(self.inverse(&first)),
            Glsl::PackDouble2x32 => {
                let double = self.bitcast(&first, Scalar::F64)?[0];
                Ok(vec![self.code.only_within(double, Domain::FiniteHighWord, &first[1..])])
            }
            Glsl::UnpackDouble2x32 => self.bitcast(&first, self.result_scalar(instruction)?),
            Glsl::PackUnorm4x8 => self.pack(instruction, Scalar::U8),
            Glsl::PackSnorm4x8 => self.pack(instruction, Scalar::I8),
            Glsl::PackUnorm2x16 => self.pack(instruction, Scalar::U16),
            Glsl::PackSnorm2x16 => self.pack(instruction, Scalar::I16),
            Glsl::PackHalf2x16 => self.pack(instruction, Scalar::F16),
            Glsl::UnpackUnorm4x8 => self.unpack(&first, Scalar::U8),
            Glsl::UnpackSnorm4x8 => self.unpack(&first, Scalar::I8),
            Glsl::UnpackUnorm2x16 => self.unpack(&first, Scalar::U16),
            Glsl::UnpackSnorm2x16 => self.unpack(&first, Scalar::I16),
            Glsl::UnpackHalf2x16 => self.unpack(&first, Scalar::F16),
            _ if Operation::Glsl(op).exists_for(Scalar::F32) => {
                self.componentwise(instruction, ARGUMENTS, |this, sources, _| {
                    this.float_glsl(op, sources)
                })
            }
            _ if Operation::Glsl(op).exists_for(Scalar::U32) => {
                self.componentwise(instruction, ARGUMENTS, |this, sources, result| {
                    let scalar = sources[0].scalar;
                    let value = this.code.counted(Operation::Glsl(op), sources, scalar);
                    // Only the bit searches can change the width, and they give -1 for none.
                    if scalar.size() == result.size() {
                        Value { scalar: result, ..value }
                    } else {
                        this.cast(value.read_as('i'), result)
                    }
                })
            }
            _ => self.geometric(instruction, op, &first),
        }
    }

    fn two_results(
        &mut self,
        instruction: &Instruction,
        op: Glsl,
        x: &[Value],
    ) -> Translated<Vec<Value>> {
        let is_modf = matches!(op, Glsl::Modf | Glsl::ModfStruct);
        let pointer =
            stores(instruction).then(|| self.pointer(instruction, ARGUMENTS + 1)).transpose()?;
        let second = match &pointer {
            Some(pointer) => self.leaves(pointer)?.last().map(|leaf| leaf.scalar),
            None => self.result_scalars(instruction)?.pop(),
        };
        let second = second.map_or_else(malformed, Ok)?;
        let mut firsts = Vec::new();
        let mut seconds = Vec::new();
        for &x in x {
            if is_modf {
                firsts.push(self.float_glsl(Glsl::Modf, &[x]));
                seconds.push(self.float_glsl(Glsl::Trunc, &[x]));
                continue;
            }
            let significand = self.float_glsl(Glsl::Frexp, &[x]);
            firsts.push(self.code.only_within(significand, Domain::Finite, &[x]));
            let exponent = self.code.counted(Operation::Exponent, &[x], Scalar::I32);
            let exponent = self.code.only_within(exponent, Domain::Finite, &[x]);
            seconds.push(self.cast(exponent, second));
        }
        match pointer {
            Some(pointer) => self.store_through(&pointer, &seconds).map(|()| firsts),
            None => Ok([firsts, seconds].concat()),
        }
    }

    /// Emits `x × (1 - a) + y × a`.
    fn mix(&mut self, sources: &[Value]) -> Value {
        let one = self.code.float(sources[0].scalar, 1.0);
        let rest = self.float(Op::FSub, &[one, sources[2]]);
        self.dot(&sources[..2], &[rest, sources[2]])
    }

    /// Emits `t × t × (3 - 2t)`, where `t` is the clamped share of the way between the edges.
    fn smooth_step(&mut self, sources: &[Value]) -> Value {
        let [zero, one, two, three] =
            [0.0, 1.0, 2.0, 3.0].map(|value| self.code.float(sources[0].scalar, value));
        let way = self.float(Op::FSub, &[sources[2], sources[0]]);
        let span = self.float(Op::FSub, &[sources[1], sources[0]]);
        let share = self.float(Op::FDiv, &[way, span]);
        let t = self.float_glsl(Glsl::FClamp, &[share, zero, one]);
        let square = self.float(Op::FMul, &[t, t]);
        let twice = self.float(Op::FMul, &[two, t]);
        let rest = self.float(Op::FSub, &[three, twice]);
        self.float(Op::FMul, &[square, rest])
    }

    /// Returns the least value and the scale of a normalized integer.
    fn normalized(&mut self, part: Scalar) -> [Value; 2] {
        let signed = part.letter() == 'i';
        let scale = (1u32 << (8 * part.size() - usize::from(signed))) - 1;
        [if signed { -1.0 } else { 0.0 }, scale.into()]
            .map(|value| self.code.float(Scalar::F32, value))
    }

    fn pack(&mut self, instruction: &Instruction, part: Scalar) -> Translated<Vec<Value>> {
        let mut parts = Vec::new();
        for mut value in self.data(instruction, ARGUMENTS)?.iter().copied() {
            if !part.is_float() {
                let [least, scale] = self.normalized(part);
                let one = self.code.float(Scalar::F32, 1.0);
                value = self.float_glsl(Glsl::FClamp, &[value, least, one]);
                value = self.float(Op::FMul, &[value, scale]);
                value = self.float_glsl(Glsl::RoundEven, &[value]);
            }
            parts.push(self.code.counted(Operation::Convert(part), &[value], part));
        }
        self.bitcast(&parts, self.result_scalar(instruction)?)
    }

    fn unpack(&mut self, packed: &[Value], part: Scalar) -> Translated<Vec<Value>> {
        let mut values = Vec::new();
        for value in self.bitcast(packed, part)? {
            let mut value =
                self.code.counted(Operation::Convert(Scalar::F32), &[value], Scalar::F32);
            if !part.is_float() {
                let [least, scale] = self.normalized(part);
                value = self.float(Op::FDiv, &[value, scale]);
                value = self.float_glsl(Glsl::FMax, &[value, least]);
            }
            values.push(value);
        }
        Ok(values)
    }

    fn pairwise(&mut self, op: Op, a: &[Value], b: &[Value]) -> Vec<Value> {
        a.iter().zip(b.iter().cycle()).map(|(&a, &b)| self.float(op, &[a, b])).collect()
    }

    fn length(&mut self, vector: &[Value]) -> Value {
        if vector.len() == 1 {
            return self.float_glsl(Glsl::FAbs, vector);
        }
        let square = self.dot(vector, vector);
        self.float_glsl(Glsl::Sqrt, &[square])
    }

    fn is_negative(&mut self, value: Value) -> Value {
        let zero = self.code.float(value.scalar, 0.0);
        self.code.counted(Operation::Core(Op::FOrdLessThan), &[value, zero], Scalar::U32)
    }

    fn geometric(
        &mut self,
        instruction: &Instruction,
        op: Glsl,
        a: &[Value],
    ) -> Translated<Vec<Value>> {
        let b = self.data(instruction, ARGUMENTS + 1);
        let c = self.data(instruction, ARGUMENTS + 2);
        match op {
            Glsl::Length => Ok(vec![self.length(a)]),
            Glsl::Distance => {
                let difference = self.pairwise(Op::FSub, a, &b?);
                Ok(vec![self.length(&difference)])
            }
            Glsl::Normalize => {
                let length = self.length(a);
                Ok(self.pairwise(Op::FDiv, a, &[length]))
            }
            Glsl::Cross => {
                let b = b?;
                let plus = self.pairwise(Op::FMul, &[a[1], a[2], a[0]], &[b[2], b[0], b[1]]);
                let minus = self.pairwise(Op::FMul, &[a[2], a[0], a[1]], &[b[1], b[2], b[0]]);
                Ok(self.pairwise(Op::FSub, &plus, &minus))
            }
            Glsl::FaceForward => {
                let facing = self.dot(&c?, &b?);
                let keep = self.is_negative(facing);
                let turn = |&normal: &Value| {
                    let flipped = self.float(Op::FNegate, &[normal]);
                    self.select(keep, normal, flipped)
                };
                Ok(a.iter().map(turn).collect())
            }
            Glsl::Reflect => {
                let normal = b?;
                let along = self.dot(&normal, a);
                let twice = self.float(Op::FAdd, &[along, along]);
                let turn = self.pairwise(Op::FMul, &normal, &[twice]);
                Ok(self.pairwise(Op::FSub, a, &turn))
            }
            Glsl::Refract => Ok(self.refract(a, &b?, c?[0])),
            _ => Err(Refusal::Unsupported(format!("GLSL.std.450 {op:?}"))),
        }
    }

    /// Emits a refraction. With `k = 1 - η² (1 - (N·I)²)`, it is zero if `k < 0`, and else `η I -
    /// (η N·I + √k) N`.
    fn refract(&mut self, incident: &[Value], normal: &[Value], eta: Value) -> Vec<Value> {
        let scalar = incident[0].scalar;
        let eta = self.cast(eta, scalar);
        let [zero, one] = [0.0, 1.0].map(|value| self.code.float(scalar, value));
        let cosine = self.dot(normal, incident);
        let squares = self.pairwise(Op::FMul, &[cosine, eta], &[cosine, eta]);
        let sine_squared = self.float(Op::FSub, &[one, squares[0]]);
        let bent = self.float(Op::FMul, &[squares[1], sine_squared]);
        let k = self.float(Op::FSub, &[one, bent]);
        let root = self.float_glsl(Glsl::Sqrt, &[k]);
        let scaled = self.float(Op::FMul, &[eta, cosine]);
        let factor = self.float(Op::FAdd, &[scaled, root]);
        let along = self.pairwise(Op::FMul, incident, &[eta]);
        let against = self.pairwise(Op::FMul, normal, &[factor]);
        let refracted = self.pairwise(Op::FSub, &along, &against);
        let reflects = self.is_negative(k);
        refracted.into_iter().map(|value| self.select(reflects, zero, value)).collect()
    }
}
