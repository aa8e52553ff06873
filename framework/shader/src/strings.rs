//! Mending the debug strings of a module.
//!
//! glslang 12 packs a string's bytes as signed, so one that is not ASCII overwrites the rest of its
//! word, the final NUL included. An accent in a comment or a file's name then spoils the module.

use rspirv::spirv::Op;
use vklab_ir::spirv::HEADER_WORDS;

use crate::source::SourceFile;

/// Restores the names of `sources`, which `OpLine` refers to. Other damage becomes `?`.
pub(crate) fn mend(spirv: &mut [u32], sources: &[SourceFile]) {
    let mut rest = spirv.get_mut(HEADER_WORDS..).unwrap_or_default();
    while let Some(length @ 1..) = rest.first().map(|first| (first >> 16) as usize)
        && let Some((instruction, after)) = rest.split_at_mut_checked(length)
    {
        rest = after;
        let start = match Op::from_u32(instruction[0] & 0xffff) {
            Some(Op::SourceContinued | Op::ModuleProcessed) => 1,
            Some(Op::String) => 2,
            Some(Op::Source) => 4,
            _ => continue,
        };
        mend_one(instruction.get_mut(start..).unwrap_or_default(), sources);
    }
}

fn mend_one(words: &mut [u32], sources: &[SourceFile]) {
    let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
    if std::str::from_utf8(&bytes).is_ok() {
        return;
    }
    let mut names = sources.iter().map(|source| source.name.as_bytes());
    let name = names.find(|name| pack(name, |byte| byte as i8 as u32) == words);
    let plain = |&byte: &u8| if byte.is_ascii() { byte } else { b'?' };
    let text = name.map_or_else(|| bytes[..bytes.len() - 1].iter().map(plain).collect(), Vec::from);
    words.copy_from_slice(&pack(&text, u32::from));
}

/// Packs four bytes into each word, with a final NUL.
fn pack(text: &[u8], widen: fn(u8) -> u32) -> Vec<u32> {
    let word = |bytes: &[u8]| bytes.iter().rev().fold(0, |word, &byte| word << 8 | widen(byte));
    [text, &[0]].concat().chunks(4).map(word).collect()
}
