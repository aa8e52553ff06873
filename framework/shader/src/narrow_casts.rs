//! Finds the casts that glslang may get wrong in a valid module. With only the storage extensions,
//! it changes a number's width as if the number were already of the new kind.

use std::collections::{HashMap, HashSet};

use rspirv::spirv::{Op, Word};

use crate::instructions::{opcode, split};

/// Says whether a module casts a constant to an 8- or 16-bit type, or an 8-bit integer to a 16-bit
/// one as if it had the other signedness. A constant that was folded wrongly looks like any other.
pub(crate) fn has_suspect(spirv: &[Word]) -> bool {
    // Each narrow type and value has the instruction that rightly widens it.
    let mut narrow = HashMap::new();
    let mut constants = HashSet::new();
    for instruction in split(spirv) {
        let Some(op) = opcode(instruction) else { continue };
        let (id, like) = match (op, &instruction[1..]) {
            (Op::TypeFloat, &[id, ..=16, ..]) => (id, Some(Op::FConvert)),
            (Op::TypeInt, &[id, ..=16, 0]) => (id, Some(Op::UConvert)),
            (Op::TypeInt, &[id, ..=16, _]) => (id, Some(Op::SConvert)),
            (Op::TypeVector, &[id, ty, _])
            | (Op::Load | Op::CompositeExtract | Op::VectorShuffle, &[ty, id, ..]) => {
                (id, narrow.get(&ty).copied())
            }
            (Op::FConvert | Op::SConvert | Op::UConvert, &[ty, id, operand]) => {
                let is_misread = narrow.get(&operand).is_some_and(|&right| right != op);
                if narrow.contains_key(&ty) && (is_misread || constants.contains(&operand)) {
                    return true;
                }
                (id, narrow.get(&ty).copied())
            }
            (Op::Constant | Op::ConstantComposite | Op::ConstantNull, &[_, id, ..]) => {
                constants.insert(id);
                continue;
            }
            (Op::CompositeConstruct, &[_, id, ref parts @ ..]) => {
                constants.extend(parts.iter().all(|it| constants.contains(it)).then_some(id));
                continue;
            }
            _ => continue,
        };
        narrow.extend(like.map(|widening| (id, widening)));
    }
    false
}
