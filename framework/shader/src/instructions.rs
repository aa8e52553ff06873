//! The instructions of a SPIR-V module, as plain words.

use rspirv::spirv::{Op, SourceLanguage, Word};
use vklab_ir::Language;
use vklab_ir::spirv::HEADER_WORDS;

/// Gives the words of each instruction after the header, up to the first that is not whole.
pub(crate) fn split(spirv: &[Word]) -> Vec<&[Word]> {
    let mut instructions = Vec::new();
    let mut rest = spirv.get(HEADER_WORDS..).unwrap_or_default();
    while let Some(length @ 1..) = rest.first().map(|first| (first >> 16) as usize)
        && let Some((instruction, after)) = rest.split_at_checked(length)
    {
        instructions.push(instruction);
        rest = after;
    }
    instructions
}

/// Says whether the words are a header and whole instructions.
pub(crate) fn are_whole(spirv: &[Word]) -> bool {
    let words: usize = split(spirv).iter().map(|instruction| instruction.len()).sum();
    HEADER_WORDS + words == spirv.len()
}

/// Gives the language of a module that has a header.
pub(crate) fn language(spirv: &[Word]) -> Language {
    let source = split(spirv).into_iter().find(|instruction| is(instruction, Op::Source));
    Language::of(source.and_then(|source| SourceLanguage::from_u32(*source.get(1)?)), spirv[2])
}

pub(crate) fn opcode(instruction: &[Word]) -> Option<Op> {
    Op::from_u32(instruction[0] & 0xffff)
}

pub(crate) fn is(instruction: &[Word], op: Op) -> bool {
    instruction[0] & 0xffff == op as Word
}

pub(crate) fn encode(op: Op, operands: &[Word]) -> Vec<Word> {
    [&[(operands.len() as Word + 1) << 16 | op as Word], operands].concat()
}

/// Gives the string that these words begin with. Bytes that are not UTF-8 become `?`.
pub(crate) fn string(words: &[Word]) -> String {
    let bytes = words.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0);
    String::from_utf8_lossy(&Vec::from_iter(bytes)).replace(char::REPLACEMENT_CHARACTER, "?")
}

/// Packs four bytes of a string into each word, with a final NUL.
pub(crate) fn pack(text: &str) -> Vec<Word> {
    let word =
        |bytes: &[u8]| bytes.iter().rev().fold(0, |word, &byte| word << 8 | Word::from(byte));
    [text.as_bytes(), &[0]].concat().chunks(4).map(word).collect()
}
