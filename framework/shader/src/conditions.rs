//! Giving a line to a condition that is only a variable's name.
//!
//! glslang 11 writes no `OpLine` for `if (done)`, `switch (kind)` or `do ... while (more)`, so the
//! branch seems to stand on the line of the statement before it. A flag that was never set would
//! then be reported on the wrong line.

use std::collections::{BTreeSet, HashMap};

use rspirv::spirv::{Op, Word};
use vklab_ir::spirv::{HEADER_WORDS, Module};

use crate::source::Source;

/// For each variable's name, this has the lines on which it is a whole condition.
type Conditions = HashMap<String, BTreeSet<Word>>;

fn conditions_of(source: &Source) -> Conditions {
    let is_in_name = |c: char| c.is_alphanumeric() || c == '_';
    let mut conditions = Conditions::new();
    for (line, number) in source.code().iter().zip(1..) {
        for (at, _) in line.match_indices('(') {
            let before = line[..at].trim_end();
            let keyword = &before[before.trim_end_matches(is_in_name).len()..];
            let inside = line[at + 1..].trim_start();
            let after = inside.trim_start_matches(is_in_name);
            if ["if", "switch", "while"].contains(&keyword) && after.trim_start().starts_with(')') {
                let name = &inside[..inside.len() - after.len()];
                conditions.entry(name.into()).or_default().insert(number);
            }
        }
    }
    conditions
}

fn is(instruction: &[Word], op: Op) -> bool {
    instruction[0] & 0xffff == op as Word
}

/// Gives the variable, if these instructions begin by loading one and branching on it.
fn bare_condition(instructions: &[&[Word]]) -> Option<Word> {
    let (load, rest) = instructions.split_first().filter(|(first, _)| is(first, Op::Load))?;
    let branch = rest.iter().find(|next| !is(next, Op::SelectionMerge))?;
    let is_branch = is(branch, Op::BranchConditional) || is(branch, Op::Switch);
    (is_branch && branch[1] == load[2]).then_some(load[3])
}

/// Adds the missing lines to a valid module that was compiled from `sources`.
pub(crate) fn add_lines(spirv: &mut Vec<Word>, sources: &[Source]) {
    let mut instructions = Vec::new();
    let mut rest = &spirv[HEADER_WORDS..];
    while let Some(first) = rest.first() {
        let (instruction, after) = rest.split_at((first >> 16) as usize);
        instructions.push(instruction);
        rest = after;
    }
    if (0..instructions.len()).all(|at| bare_condition(&instructions[at..]).is_none()) {
        return;
    }
    let Ok(module) = Module::parse(spirv) else { return };
    let files = sources.iter().map(|source| (source.name.as_str(), conditions_of(source)));
    let mut files = HashMap::<_, _>::from_iter(files);

    let mut mended = spirv[..HEADER_WORDS].to_vec();
    let mut current = None;
    for (at, instruction) in instructions.iter().enumerate() {
        if is(instruction, Op::Line) {
            current = Some((instruction[1], instruction[2]));
        } else if let Some((file, line)) = current
            && let Some(name) = bare_condition(&instructions[at..]).and_then(|id| module.name(id))
            && let Some(lines) = module.string(file).and_then(|it| files.get_mut(it)?.get_mut(name))
            && let Some(&found) = lines.range(line..).next()
        {
            // The condition stands before the next line that the module names, unless that goes back.
            let next = instructions[at..].iter().find(|next| is(next, Op::Line));
            if next.is_none_or(|next| next[1] != file || !(line..found).contains(&next[2])) {
                lines.remove(&found);
                mended.extend([4 << 16 | Op::Line as Word, file, found, 0]);
                current = Some((file, found));
            }
        }
        mended.extend(*instruction);
    }
    *spirv = mended;
}
