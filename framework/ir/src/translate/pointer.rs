//! Pointers, and where the scalars behind one lie.
//!
//! With calls inlined, the variable behind every pointer is known, so only its offset is computed
//! as the kernel runs.

use crate::spirv::{Member, Shape};
use rspirv::dr::Instruction;
use rspirv::spirv::{Decoration, Word};
use vklab_device::Scalar;

use super::{Form, Refusal, Translated, Translator, malformed, word};
use crate::arithmetic::Operation;
use crate::spirv::MAX_SCALARS;
use crate::{Coherence, Root, Scope, Segment, Storage, Value};

/// Offsets stay below this, so that adding two never wraps.
const MAX_OFFSET: u64 = 1 << 31;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Rules {
    /// Scalars are packed, and counted in cells.
    Cells,
    Std430,
    /// By the module's decorations.
    Explicit,
}

/// A part of a variable, at a constant offset.
#[derive(Clone)]
pub(super) struct Spot {
    shape: Shape,
    /// The type, if it is a struct.
    ty: Word,
    pub offset: u64,
    /// For an explicit layout: a matrix's stride, and whether it is stored by rows.
    matrix: (u64, bool),
    /// Within a vector or a matrix: where the vector in memory starts, and the step to the next
    /// component.
    vector: Option<(u64, u64)>,
}

#[derive(Clone)]
pub(super) struct Pointer {
    pub root: Root,
    rules: Rules,
    pub spot: Spot,
    pub dynamic: Option<Value>,
    /// The numbers and strides of the indices that make up `dynamic`.
    pub indices: Vec<(u32, u64)>,
    pub path: Vec<Segment>,
    pub coherence: Coherence,
}

/// One scalar behind a pointer.
pub(super) struct Leaf {
    pub offset: u32,
    pub scalar: Scalar,
    /// The start of the vector in memory that it belongs to, or else its own.
    pub vector: u32,
}

impl Pointer {
    pub fn map_values(mut self, mut map: impl FnMut(Value) -> Value) -> Self {
        self.dynamic = self.dynamic.map(&mut map);
        for segment in &mut self.path {
            if let Segment::Index { index, .. } = segment {
                *index = map(*index);
            }
        }
        self
    }

    /// Whether it is one component of a vector.
    pub fn is_component(&self) -> bool {
        matches!(self.spot.shape, Shape::Scalar(_)) && self.spot.vector.is_some()
    }
}

impl Translator<'_> {
    pub(super) fn pointer(&self, instruction: &Instruction, index: usize) -> Translated<Pointer> {
        match &self.item(word(instruction, index)?)?.form {
            Form::Pointer(pointer) => Ok(pointer.clone()),
            Form::Data(_) => {
                Err(Refusal::Unsupported("pointers as values (variable pointers)".into()))
            }
        }
    }

    pub(super) fn pointer_to(&self, variable: Word, ty: Word, root: Root) -> Pointer {
        let rules = match root {
            Root::Local(_) => Rules::Cells,
            Root::Memory(index) => match self.code.program.variables[index].storage {
                Storage::Shared { .. } => Rules::Std430,
                _ => Rules::Explicit,
            },
        };
        let path =
            Vec::from_iter(self.module.name(variable).map(|name| Segment::Name(name.into())));
        let spot = self.spot(ty, 0, (0, false));
        let coherence = self.coherence(variable, None);
        Pointer { root, rules, spot, dynamic: None, indices: Vec::new(), path, coherence }
    }

    fn coherence(&self, id: Word, member: Option<u32>) -> Coherence {
        let has = |which| self.module.decoration(id, member, which).is_some();
        match has(Decoration::Coherent) || has(Decoration::Volatile) {
            true => Coherence::Within(Scope::Device),
            false => Coherence::Private,
        }
    }

    fn spot(&self, ty: Word, offset: u64, matrix: (u64, bool)) -> Spot {
        Spot { shape: self.types.get(ty).shape.clone(), ty, offset, matrix, vector: None }
    }

    pub(super) fn member(&self, pointer: &Pointer, index: usize) -> Translated<Spot> {
        self.member_of(pointer.rules, &pointer.spot, index)
    }

    fn member_of(&self, rules: Rules, spot: &Spot, index: usize) -> Translated<Spot> {
        let Shape::Struct(members) = &spot.shape else { return malformed() };
        let &Member { ty, offset, std430_offset, matrix_stride, row_major } =
            members.get(index).map_or_else(malformed, Ok)?;
        let offset = match rules {
            Rules::Explicit => offset,
            Rules::Std430 => std430_offset,
            Rules::Cells => {
                members[..index].iter().map(|member| self.types.get(member.ty).scalars).sum()
            }
        };
        Ok(self.spot(ty, spot.offset.saturating_add(offset), (matrix_stride, row_major)))
    }

    /// The first element of an array, a matrix or a vector, the step to the next, and their number.
    pub(super) fn elements(&self, pointer: &Pointer, spot: &Spot) -> Translated<(Spot, u64, u64)> {
        let rules = pointer.rules;
        let size = |scalar: Scalar| {
            if rules == Rules::Cells { 1 } else { scalar.size() as u64 }
        };
        let within =
            |shape, step| Spot { shape, vector: Some((spot.offset, step)), ..spot.clone() };
        Ok(match spot.shape {
            Shape::Array { element, length, stride } => {
                let stride = match rules {
                    Rules::Explicit => stride,
                    Rules::Std430 => self.types.get(element).std430_stride(),
                    Rules::Cells => self.types.get(element).scalars,
                };
                (self.spot(element, spot.offset, spot.matrix), stride, length)
            }
            Shape::Matrix { scalar, rows, columns } => {
                let (down, across) = match (rules, spot.matrix) {
                    (Rules::Explicit, (stride, true)) => (stride, size(scalar)),
                    (Rules::Explicit, (stride, false)) => (size(scalar), stride),
                    (Rules::Std430, _) => (size(scalar), size(scalar) * rows.next_power_of_two()),
                    (Rules::Cells, _) => (size(scalar), size(scalar) * rows),
                };
                (within(Shape::Vector(scalar, rows), down), across, columns)
            }
            Shape::Vector(scalar, count) => {
                let (start, step) = spot.vector.unwrap_or((spot.offset, size(scalar)));
                (
                    Spot { vector: Some((start, step)), ..within(Shape::Scalar(scalar), step) },
                    step,
                    count,
                )
            }
            _ => return malformed(),
        })
    }

    /// Moves from the first element to another.
    fn advance(pointer: &Pointer, parent: &Spot, mut element: Spot, by: u64) -> Spot {
        element.offset = element.offset.saturating_add(by);
        // In a matrix that is stored by rows, the vectors in memory are the rows.
        let by_rows = pointer.rules == Rules::Explicit
            && parent.matrix.1
            && (parent.vector.is_some() || matches!(parent.shape, Shape::Matrix { .. }));
        if let Some((start, _)) = element
            .vector
            .as_mut()
            .filter(|_| matches!(parent.shape, Shape::Matrix { .. }) != by_rows)
        {
            *start = start.saturating_add(by);
        }
        element
    }

    pub(super) fn access_chain(&mut self, chain: &Instruction) -> Translated<Pointer> {
        let mut pointer = self.pointer(chain, 0)?;
        for operand in 1..chain.operands.len() {
            if let Shape::Struct(_) = pointer.spot.shape {
                let (member, ty) = (self.known(chain, operand)? as u32, pointer.spot.ty);
                pointer.path.push(Segment::Name(self.field_name(ty, member)));
                pointer.coherence = pointer.coherence.max(self.coherence(ty, Some(member)));
                pointer.spot = self.member(&pointer, member as usize)?;
                continue;
            }
            let (index, (first, stride, length)) =
                (self.value(chain, operand)?, self.elements(&pointer, &pointer.spot)?);
            let reach = MAX_OFFSET / stride.max(1);
            let bound = if length == 0 { reach } else { length.min(reach) } as u32;
            pointer.path.push(Segment::Index {
                index,
                length: (length > 0).then_some(bound),
                stride: stride as u32,
                start: first.offset as u32,
            });

            let narrow = if index.scalar.size() == 4 {
                index
            } else {
                self.code.part_of(Operation::NarrowIndex, &[index], Scalar::U32)
            };
            match self.code.program.constant(narrow).filter(|&known| known < bound.into()) {
                Some(known) => {
                    pointer.spot = Self::advance(&pointer, &pointer.spot, first, known * stride)
                }
                None => {
                    let base =
                        pointer.dynamic.unwrap_or_else(|| self.code.constant(Scalar::U32, 0));
                    let element = Operation::Element { stride: stride as u32, length: bound };
                    pointer.dynamic =
                        Some(self.code.part_of(element, &[base, narrow], Scalar::U32));
                    pointer.indices.push((self.item(word(chain, operand)?)?.number, stride));
                    pointer.spot = first;
                }
            }
        }
        Ok(pointer)
    }

    /// The scalars behind a pointer, in the order of a value's.
    pub(super) fn leaves(&self, pointer: &Pointer) -> Translated<Vec<Leaf>> {
        let (mut leaves, mut waiting, mut visited) = (Vec::new(), vec![pointer.spot.clone()], 0);
        while let Some(spot) = waiting.pop() {
            visited += 1;
            if visited > 4 * MAX_SCALARS || spot.offset >= MAX_OFFSET {
                return Err(Refusal::TooLarge(format!(
                    "one access to over {MAX_SCALARS} scalars, or beyond 2 GiB"
                )));
            }
            match &spot.shape {
                &Shape::Scalar(scalar) => {
                    leaves.push(Leaf {
                        offset: spot.offset as u32,
                        scalar,
                        vector: spot.vector.map_or(spot.offset, |(start, _)| start) as u32,
                    });
                }
                Shape::Struct(members) => {
                    for index in (0..members.len()).rev() {
                        waiting.push(self.member_of(pointer.rules, &spot, index)?);
                    }
                }
                _ => {
                    let (first, stride, length) = self.elements(pointer, &spot)?;
                    let element =
                        |index| Self::advance(pointer, &spot, first.clone(), index * stride);
                    waiting.extend((0..length.min(4 * MAX_SCALARS)).rev().map(element));
                }
            }
        }
        Ok(leaves)
    }
}
