//! Bringing another compiler's debug information into the one form that the rest of vklab reads:
//! `OpLine` for lines, `OpName` for variables, and the source's text beside the module.
//!
//! All else that does not change what a shader computes is taken out. Its versions move faster than
//! validators and drivers do, and an older one refuses what it does not know. This comes before
//! validation, so it trusts nothing but the lengths of the instructions.

use std::collections::{BTreeMap, HashMap, HashSet};

use rspirv::spirv::{Decoration, Op, SourceLanguage, Word};
use vklab_ir::Language;
use vklab_ir::spirv::{HEADER_WORDS, PRINTF};

use crate::instructions::{self, encode, is, opcode, pack};
use crate::source::SourceFile;

// These are the numbers of instructions in NonSemantic.Shader.DebugInfo.
const DEBUG_COMPILATION_UNIT: Word = 1;
const DEBUG_GLOBAL_VARIABLE: Word = 18;
const DEBUG_LOCAL_VARIABLE: Word = 26;
const DEBUG_DECLARE: Word = 28;
const DEBUG_SOURCE: Word = 35;
const DEBUG_SOURCE_CONTINUED: Word = 102;
const DEBUG_LINE: Word = 103;

/// These extensions serve only what is taken out.
const REMOVED_EXTENSIONS: [&str; 4] = [
    "SPV_GOOGLE_decorate_string",
    "SPV_GOOGLE_hlsl_functionality1",
    "SPV_GOOGLE_user_type",
    "SPV_KHR_relaxed_extended_instruction",
];

/// These instructions stand before the names in a module.
const PREAMBLE: [Op; 11] = [
    Op::Capability,
    Op::Extension,
    Op::ExtInstImport,
    Op::MemoryModel,
    Op::EntryPoint,
    Op::ExecutionMode,
    Op::ExecutionModeId,
    Op::String,
    Op::SourceExtension,
    Op::Source,
    Op::SourceContinued,
];

/// A longer name of a variable is ignored.
const MAX_NAME_BYTES: usize = 256;

/// A module with plain debug information, and what it told of its source.
pub(crate) struct Simplified {
    pub spirv: Vec<Word>,
    /// These are the files whose text the module embeds.
    pub sources: Vec<SourceFile>,
}

/// What a first pass over a module learns. Each `Word` is an id, but for the values of `constants`.
#[derive(Default)]
struct DebugInfo {
    language: Language,
    /// The number of the language that a `DebugCompilationUnit` names. glslang then has no `OpSource`.
    unit_language: Option<Word>,
    strings: HashMap<Word, String>,
    constants: HashMap<Word, Word>,
    /// The instruction sets that are taken out, and the results of their instructions.
    removed: HashSet<Word>,
    /// Those of the sets that describe the source.
    debug_sets: HashSet<Word>,
    /// Each `DebugSource` has the string of its file's name, and each `DebugLocalVariable` that of
    /// its own.
    string_of: HashMap<Word, Word>,
    /// The strings that name a file.
    files: HashSet<Word>,
    /// Each embedded text, after the string of its file's name.
    texts: Vec<(Word, String)>,
    /// The name of each variable that is declared with one.
    names: BTreeMap<Word, String>,
}

/// Simplifies a module whose instructions are whole.
pub(crate) fn simplify(spirv: &[Word]) -> Simplified {
    let all = instructions::split(spirv);
    let mut info = DebugInfo { language: instructions::language(spirv), ..DebugInfo::default() };
    all.iter().for_each(|instruction| info.read(instruction));
    info.names.retain(|variable, _| !info.removed.contains(variable));
    info.shorten_file_names();

    let in_preamble = |it: &&&[Word]| PREAMBLE.iter().any(|&op| is(it, op));
    let (preamble, rest) = all.split_at(all.iter().take_while(in_preamble).count());
    let mut words = spirv[..HEADER_WORDS].to_vec();
    words.extend(preamble.iter().flat_map(|instruction| info.rewrite(instruction)));
    if !preamble.iter().any(|instruction| is(instruction, Op::Source)) {
        words.extend(info.unit_language.into_iter().flat_map(|language| op_source(language, 0)));
    }
    for (&variable, name) in &info.names {
        words.extend(encode(Op::Name, &[&[variable], &pack(name)[..]].concat()));
    }
    words.extend(rest.iter().flat_map(|instruction| info.rewrite(instruction)));
    Simplified { spirv: words, sources: info.into_sources() }
}

fn op_source(language: Word, version: Word) -> Vec<Word> {
    // The validator refuses a language that is newer than itself.
    let is_known = language <= SourceLanguage::Slang as Word;
    encode(Op::Source, &[if is_known { language } else { 0 }, version])
}

fn is_extended(op: Op) -> bool {
    matches!(op, Op::ExtInst | Op::ExtInstWithForwardRefsKHR)
}

impl DebugInfo {
    fn read(&mut self, instruction: &[Word]) {
        let Some(op) = opcode(instruction) else { return };
        match (op, &instruction[1..]) {
            (Op::String, &[id, ref text @ ..]) => {
                self.strings.insert(id, instructions::string(text));
            }
            (Op::Constant, &[_, id, value]) => _ = self.constants.insert(id, value),
            (Op::Line, &[file, ..]) => _ = self.files.insert(file),
            (Op::ExtInstImport, &[id, ref name @ ..]) => {
                let name = instructions::string(name);
                if name.starts_with("NonSemantic.Shader.DebugInfo.") {
                    self.debug_sets.insert(id);
                }
                // That set stays, since a shader's author calls it.
                if name.starts_with("NonSemantic.") && name != PRINTF {
                    self.removed.insert(id);
                }
            }
            (Op::Source, &[_, _, file, ref text @ ..]) => {
                self.files.insert(file);
                self.texts.push((file, instructions::string(text)));
            }
            (Op::SourceContinued, text) => self.continue_text(&instructions::string(text)),
            (_, &[_, id, set, number, ref operands @ ..])
                if is_extended(op) && self.removed.contains(&set) =>
            {
                self.removed.insert(id);
                if self.debug_sets.contains(&set) {
                    self.read_debug(id, number, operands);
                }
            }
            _ => {}
        }
    }

    fn read_debug(&mut self, id: Word, number: Word, operands: &[Word]) {
        match (number, operands) {
            (DEBUG_COMPILATION_UNIT, &[_, _, _, language, ..]) => {
                self.unit_language = self.constants.get(&language).copied();
            }
            (DEBUG_SOURCE, &[file, ref text @ ..]) => {
                self.string_of.insert(id, file);
                self.files.insert(file);
                let text = text.first().map(|&text| self.take_text(text));
                self.texts.push((file, text.unwrap_or_default()));
            }
            (DEBUG_SOURCE_CONTINUED, &[text]) => {
                let text = self.take_text(text);
                self.continue_text(&text);
            }
            (DEBUG_LOCAL_VARIABLE, &[name, ..]) => _ = self.string_of.insert(id, name),
            (DEBUG_DECLARE, &[local, variable, ..]) => {
                if let Some(&name) = self.string_of.get(&local) {
                    self.name_variable(variable, name);
                }
            }
            (DEBUG_GLOBAL_VARIABLE, &[name, _, _, _, _, _, _, variable, ..]) => {
                self.name_variable(variable, name);
            }
            _ => {}
        }
    }

    /// Moves a source's text out of the module, and leaves its string empty.
    fn take_text(&mut self, string: Word) -> String {
        self.strings.get_mut(&string).map(std::mem::take).unwrap_or_default()
    }

    fn continue_text(&mut self, more: &str) {
        if let Some((_, text)) = self.texts.last_mut() {
            *text += more;
        }
    }

    fn name_variable(&mut self, variable: Word, string: Word) {
        let name = self.strings.get(&string);
        if let Some(name) = name.filter(|name| (1..=MAX_NAME_BYTES).contains(&name.len())) {
            self.names.insert(variable, name.clone());
        }
    }

    /// Names files from the folder that holds them all, as vklab's own compiler does. Slang writes
    /// whole paths, which mean nothing on another machine.
    fn shorten_file_names(&mut self) {
        let paths = self.strings.iter_mut().filter(|(id, _)| self.files.contains(id));
        let paths = Vec::from_iter(paths.map(|(_, path)| path).filter(|it| it.starts_with('/')));
        let Some(first) = paths.first() else { return };
        let shared = |path: &&mut String| {
            first.bytes().zip(path.bytes()).take_while(|(ours, theirs)| ours == theirs).count()
        };
        let common = &first.as_bytes()[..paths.iter().map(shared).min().unwrap_or_default()];
        let folder = common.iter().rposition(|&byte| byte == b'/').filter(|&slash| slash > 0);
        if let Some(slash) = folder {
            paths.into_iter().for_each(|path| path.replace_range(..=slash, ""));
        }
    }

    /// Gives what takes an instruction's place, which may be nothing.
    fn rewrite(&self, instruction: &[Word]) -> Vec<Word> {
        let Some(op) = opcode(instruction) else { return instruction.into() };
        let is_kept = match (op, &instruction[1..]) {
            (Op::String, &[id, ..]) => {
                return encode(op, &[&[id], &pack(&self.strings[&id])[..]].concat());
            }
            (Op::Source, &[language, version, ..]) => return op_source(language, version),
            (_, &[_, _, set, number, ref operands @ ..])
                if is_extended(op) && self.removed.contains(&set) =>
            {
                let is_line = self.debug_sets.contains(&set) && number == DEBUG_LINE;
                return self.op_line(operands).filter(|_| is_line).unwrap_or_default();
            }
            // naga names the start of the file for an expression whose place it does not know.
            (Op::Line, &[_, 1, 1]) => self.language != Language::Wgsl,
            (Op::Line, &[_, line, _]) => line > 0,
            (Op::Extension, name) => !REMOVED_EXTENSIONS.contains(&&*instructions::string(name)),
            (Op::Name, &[id, ..]) => !self.removed.contains(&id) && !self.names.contains_key(&id),
            (Op::ExtInstImport, &[id, ..]) => !self.removed.contains(&id),
            (Op::DecorateId, &[_, which, ..]) => which != Decoration::CounterBuffer as Word,
            (Op::DecorateString | Op::MemberDecorateString, _) => false,
            (Op::SourceContinued | Op::ModuleProcessed, _) => false,
            _ => true,
        };
        if is_kept { instruction.into() } else { Vec::new() }
    }

    /// Gives the `OpLine` that says what the operands of a `DebugLine` do.
    fn op_line(&self, operands: &[Word]) -> Option<Vec<Word>> {
        let file = *self.string_of.get(operands.first()?)?;
        let line = *self.constants.get(operands.get(1)?)?;
        (line > 0).then(|| encode(Op::Line, &[file, line, 0]))
    }

    fn into_sources(mut self) -> Vec<SourceFile> {
        let mut sources = Vec::new();
        for (file, text) in self.texts {
            // For SPIR-V 1.0, glslang puts its options in front of the text.
            let options = text.split_once("#line 1\n").filter(|_| text.starts_with("// OpModule"));
            let text = options.map_or(&*text, |(_, text)| text);
            // After a `#line`, a line's number no longer says where it is in the text.
            let is_renumbered = text.lines().any(|line| line.trim_start().starts_with("#line"));
            if !text.is_empty()
                && !is_renumbered
                && let Some(name) = self.strings.remove(&file)
            {
                sources.push(SourceFile { name, text: text.into() });
            }
        }
        sources
    }
}
