//! Mending the source lines of a module, where glslang 11 gives an instruction the wrong one.
//!
//! - It writes no `OpLine` for `if (done)`, `switch (kind)` or `do ... while (more)`, so the branch
//!   seems to stand on the line of the statement before it.
//! - Where a statement uses a constant that is computed from specialization constants, it writes the
//!   line of that constant's declaration, and the rest of the statement seems to stand there.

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

impl Location {
    fn of(op_line: &[Word]) -> Self {
        Self { file: op_line[1], line: op_line[2] }
    }

    fn op_line(self) -> [Word; 4] {
        [4 << 16 | Op::Line as Word, self.file, self.line, 0]
    }
}

fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

fn last_name(text: &str) -> &str {
    let text = text.trim_end();
    &text[text.trim_end_matches(is_in_name).len()..]
}

/// Gives the names that are a whole condition on a line.
fn conditions(line: &str) -> impl Iterator<Item = &str> {
    line.match_indices('(').filter_map(|(at, _)| {
        let inside = line[at..].trim_start_matches(['(', ' ', '\t']);
        let after = inside.trim_start_matches(is_in_name);
        let is_whole = ["if", "switch", "while"].contains(&last_name(&line[..at]))
            && after.trim_start().starts_with(')');
        is_whole.then(|| &inside[..inside.len() - after.len()])
    })
}

/// Gives the names that a line gives values to, if it holds only one declaration of constants.
fn constants(line: &str) -> impl Iterator<Item = &str> {
    let is_declaration = line.trim_start().starts_with("const ") && line.matches(';').count() < 2;
    line.match_indices('=').filter(move |_| is_declaration).map(|(at, _)| last_name(&line[..at]))
}

/// Gives the variable, if these instructions begin by loading one and branching on it.
fn bare_condition(instructions: &[&[Word]]) -> Option<Word> {
    let (load, rest) = instructions.split_first().filter(|(first, _)| is(first, Op::Load))?;
    let branch = rest.iter().find(|next| !is(next, Op::SelectionMerge))?;
    let is_branch = is(branch, Op::BranchConditional) || is(branch, Op::Switch);
    (is_branch && branch[1] == load[2]).then_some(load[3])
}

/// Mends a valid module that was compiled from `sources`.
pub(crate) fn mend(spirv: &mut Vec<Word>, sources: &[SourceFile]) {
    let mut instructions = instructions::split(spirv);
    let is_affected = |at: usize| {
        is(instructions[at], Op::SpecConstantOp) || bare_condition(&instructions[at..]).is_some()
    };
    if !(0..instructions.len()).any(is_affected) {
        return;
    }
    // Reflection reports a module that cannot be parsed.
    let Ok(module) = Module::parse(spirv) else { return };
    let computed = module.globals(Op::SpecConstantOp).filter_map(|it| module.name(it.result_id?));
    let computed = BTreeSet::from_iter(computed);

    let mut conditions_at = HashMap::<(Word, String), BTreeSet<Word>>::new();
    let mut declared_at = HashMap::<String, Location>::new();
    for file in instructions.iter().filter(|it| is(it, Op::String)).map(|string| string[1]) {
        let source =
            sources.iter().find(|source| Some(source.name.as_str()) == module.string(file));
        for (line, number) in source.iter().flat_map(|source| source.code()).zip(1..) {
            for name in conditions(&line) {
                conditions_at.entry((file, name.into())).or_default().insert(number);
            }
            for name in constants(&line).filter(|name| computed.contains(name)) {
                declared_at.entry(name.into()).or_insert(Location { file, line: number });
            }
        }
    }
    let declarations = BTreeSet::from_iter(declared_at.values().copied());
    instructions.retain(|it| !is(it, Op::Line) || !declarations.contains(&Location::of(it)));

    let mut mended = spirv[..HEADER_WORDS].to_vec();
    let mut current = None;
    for (at, instruction) in instructions.iter().enumerate() {
        if is(instruction, Op::Line) {
            current = Some(Location::of(instruction));
        } else if is(instruction, Op::SpecConstantOp) {
            let declared = module.name(instruction[2]).and_then(|name| declared_at.get(name));
            mended.extend(declared.copied().into_iter().flat_map(Location::op_line));
        } else if let Some(Location { file, line }) = current
            && let Some(name) = bare_condition(&instructions[at..]).and_then(|id| module.name(id))
            && let Some(lines) = conditions_at.get_mut(&(file, name.into()))
            && let Some(&found) = lines.range(line..).next()
        {
            // The condition stands before the next line that the module names, unless that goes back.
            let next = instructions[at..].iter().find(|next| is(next, Op::Line));
            if next.is_none_or(|next| next[1] != file || !(line..found).contains(&next[2])) {
                lines.remove(&found);
                let location = Location { file, line: found };
                mended.extend(location.op_line());
                current = Some(location);
            }
        }
        mended.extend(*instruction);
    }
    *spirv = mended;
}
