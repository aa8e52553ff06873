//! Mending the source lines of a module, where glslang 15 gives an instruction the wrong one.
//!
//! Where a statement uses a constant that is computed from specialization constants, glslang writes
//! the line of that constant's declaration, and the rest of the statement seems to stand there. The
//! constant's own instruction gets no line. This moves the line from the statement to the constant.

use std::collections::{BTreeSet, HashMap};

use rspirv::spirv::{Op, Word};
use vklab_ir::spirv::{HEADER_WORDS, Module};

use crate::instructions::{self, is};
use crate::source::SourceFile;

/// The line that an `OpLine` names.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Location {
    /// The id of the file's name.
    file: Word,
    line: Word,
}

fn last_name(text: &str) -> &str {
    let text = text.trim_end();
    &text[text.trim_end_matches(|it: char| it.is_alphanumeric() || it == '_').len()..]
}

/// Gives the names that a line gives values to, if it holds only one declaration of constants.
fn constants(line: &str) -> impl Iterator<Item = &str> {
    let is_declaration = line.trim_start().starts_with("const ") && line.matches(';').count() < 2;
    line.match_indices('=').filter(move |_| is_declaration).map(|(at, _)| last_name(&line[..at]))
}

/// Mends a valid module that was compiled from `sources`.
pub(crate) fn mend(spirv: &mut Vec<Word>, sources: &[SourceFile]) {
    let instructions = instructions::split(spirv);
    if !instructions.iter().any(|instruction| is(instruction, Op::SpecConstantOp)) {
        return;
    }
    // Reflection reports a module that cannot be parsed.
    let Ok(module) = Module::parse(spirv) else { return };
    let computed = module.globals(Op::SpecConstantOp).filter_map(|it| module.name(it.result_id?));
    let computed = BTreeSet::from_iter(computed);

    let mut declared_at = HashMap::<String, Location>::new();
    for file in instructions.iter().filter(|it| is(it, Op::String)).map(|string| string[1]) {
        let source =
            sources.iter().find(|source| Some(source.name.as_str()) == module.string(file));
        for (line, number) in source.iter().flat_map(|source| source.code()).zip(1..) {
            for name in constants(&line).filter(|name| computed.contains(name)) {
                declared_at.entry(name.into()).or_insert(Location { file, line: number });
            }
        }
    }
    let declarations = BTreeSet::from_iter(declared_at.values().copied());

    let mut mended = spirv[..HEADER_WORDS].to_vec();
    for instruction in instructions {
        if is(instruction, Op::Line)
            && declarations.contains(&Location { file: instruction[1], line: instruction[2] })
        {
            continue;
        }
        if is(instruction, Op::SpecConstantOp)
            && let Some(found) = module.name(instruction[2]).and_then(|name| declared_at.get(name))
        {
            mended.extend(instructions::encode(Op::Line, &[found.file, found.line, 0]));
        }
        mended.extend(instruction);
    }
    *spirv = mended;
}
