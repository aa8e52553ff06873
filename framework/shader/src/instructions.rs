//! The instructions of a valid SPIR-V module, as plain words.

use rspirv::spirv::{Op, Word};
use vklab_ir::spirv::HEADER_WORDS;

/// Gives the words of each instruction after the header.
pub(crate) fn split(spirv: &[Word]) -> Vec<&[Word]> {
    let mut instructions = Vec::new();
    let mut rest = &spirv[HEADER_WORDS..];
    while let Some(first) = rest.first() {
        let (instruction, after) = rest.split_at((first >> 16) as usize);
        instructions.push(instruction);
        rest = after;
    }
    instructions
}

pub(crate) fn is(instruction: &[Word], op: Op) -> bool {
    instruction[0] & 0xffff == op as Word
}
