//! A valid SPIR-V module, with the text that it came from.

use std::fmt::Display;

use rspirv::spirv::Op;
use serde::{Deserialize, Serialize};
use vklab_device::{Finding, FindingKind, Listing};
use vklab_ir::spirv::HEADER_WORDS;

use crate::source::SourceFile;
use crate::{Result, instructions};

/// A SPIR-V module that has passed validation, with the GLSL that it came from.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Shader {
    pub(crate) name: String,
    pub(crate) spirv: Vec<u32>,
    /// The shader's own file comes first, and then its includes. A `.spv` file has none.
    pub(crate) sources: Vec<SourceFile>,
    pub warnings: Vec<Finding>,
}

impl Shader {
    pub(crate) fn new(
        name: &str,
        spirv: Vec<u32>,
        sources: Vec<SourceFile>,
        warnings: Vec<Finding>,
    ) -> Result<Self> {
        let shader = Self { name: name.into(), spirv, sources, warnings };
        match vklab_spirv_val::validate(&shader.spirv) {
            Ok(()) => Ok(shader),
            Err(error) => Err(invalid(name, error)),
        }
    }

    /// Takes the bytes of a `.spv` file, in either byte order.
    pub fn from_spirv(name: &str, bytes: &[u8]) -> Result<Self> {
        let (words, rest) = bytes.as_chunks::<4>();
        let word = match words.first() {
            Some([3, 2, 0x23, 7]) => u32::from_le_bytes,
            Some([7, 0x23, 2, 3]) => u32::from_be_bytes,
            _ => return Err(invalid(name, "it does not start with SPIR-V's magic number")),
        };
        if !rest.is_empty() {
            return Err(invalid(name, "it ends in the middle of a word"));
        }
        Self::new(name, words.iter().copied().map(word).collect(), Vec::new(), Vec::new())
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn spirv(&self) -> &[u32] {
        &self.spirv
    }

    /// Gives the text of each of its files, and then that of its SPIR-V.
    pub fn listings(&self) -> Vec<Listing> {
        let glsl = |source: &SourceFile| Listing {
            name: format!("GLSL, {}", source.name),
            text: source.text.clone(),
        };
        let spirv = Listing {
            name: "SPIR-V".into(),
            text: vklab_spirv_val::disassemble(&without_text(&self.spirv)),
        };
        self.sources.iter().map(glsl).chain([spirv]).collect()
    }

    /// Gives the text of a line of one of the shader's files.
    pub fn source_line(&self, file: &str, line: usize) -> Option<String> {
        self.sources.iter().find(|source| source.name == file)?.line(line)
    }

    /// Finds the first line whose code has `pattern`, ignoring spaces. This is how a declaration is
    /// found, since SPIR-V gives it no line.
    pub(crate) fn line_with(&self, pattern: &str) -> Option<(&SourceFile, usize)> {
        let matches = |line: &String| {
            let line: String = line.split_whitespace().collect();
            let ends =
                |(at, _)| !line[at + pattern.len()..].starts_with(|c: char| c.is_ascii_digit());
            line.match_indices(pattern).any(ends)
        };
        let found = |source| Some((source, SourceFile::code(source).iter().position(matches)? + 1));
        self.sources.iter().find_map(found)
    }

    /// Makes an `interface` error, on the line that has `pattern` if there is one.
    pub(crate) fn mismatch(&self, pattern: &str, message: impl Into<String>) -> Finding {
        let finding = Finding::error(FindingKind::Interface, message);
        match self.line_with(pattern) {
            Some((source, line)) => source.locate(finding, Some(line)),
            None => Finding { file: Some(self.name.clone()), ..finding },
        }
    }
}

/// Gives a valid module without the source text that it embeds.
fn without_text(spirv: &[u32]) -> Vec<u32> {
    let embeds = [Op::Source, Op::SourceContinued, Op::SourceExtension, Op::ModuleProcessed];
    let mut kept = instructions::split(spirv);
    kept.retain(|instruction| !embeds.iter().any(|&op| instructions::is(instruction, op)));
    [&spirv[..HEADER_WORDS], &kept.concat()].concat()
}

pub(crate) fn invalid(name: &str, why: impl Display) -> Vec<Finding> {
    let message = format!("not valid SPIR-V for Vulkan 1.2: {why}");
    vec![Finding { file: Some(name.into()), ..Finding::error(FindingKind::CompileError, message) }]
}
