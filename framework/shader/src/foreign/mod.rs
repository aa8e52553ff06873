//! Compile errors for those who write CUDA or C: each gives the GLSL for what they wrote.
//!
//! glslang stops at the first error of syntax. So once an error lies on such a line, the first use
//! of every other foreign name is reported too, and a pasted kernel takes one round to mend.

mod words;

use std::collections::HashSet;

use regex_lite::Regex;
use vklab_device::{Finding, FindingKind};

use self::words::{FOREIGN, Foreign};
use crate::source::SourceFile;

/// So many lines get advice beside those that glslang has complained of.
const MAX_ADDED: usize = 12;
/// The search is slow beside the compiler, so it leaves out what no person has typed.
const MAX_LINES: usize = 1000;
const LONGEST_LINE: usize = 200;

/// A foreign name or form on one line.
struct Use<'a> {
    source: &'a SourceFile,
    line: usize,
    column: usize,
    text: String,
    /// This is an index into [`FOREIGN`].
    entry: usize,
}

impl Use<'_> {
    fn is_on_line_of(&self, finding: &Finding) -> bool {
        finding.line == Some(self.line) && finding.file.as_ref() == Some(&self.source.name)
    }

    /// An error that names something else on the line, such as an undeclared variable, stands.
    fn has_caused(&self, finding: &Finding) -> bool {
        let quoted = finding.message.strip_prefix('\'').and_then(|it| it.split_once("' :"));
        let is_name = |name: &&str| name.chars().all(|it| it.is_alphanumeric() || it == '_');
        let name = quoted.map(|(name, _)| name).filter(is_name);
        finding.is_error()
            && self.is_on_line_of(finding)
            && name.is_none_or(|it| self.text.contains(it))
    }

    fn advice(&self) -> String {
        let Foreign { language, advice, .. } = &FOREIGN[self.entry];
        format!("`{}` is {language}. GLSL {advice}", self.text)
    }
}

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the patterns are tested")
}

/// Gives the names that a shader has declared, itself or through an extension.
fn declared_names(code: &str) -> HashSet<String> {
    let types = r"define|struct|void|bool|u?int|float|double|\w+_t|\w*vec[234]|\w*mat[234]\w*";
    let declaration = regex(&format!(r"\b(?:{types})[ \t]+((?:\w+[ \t]*,[ \t]*)*\w+)"));
    let lists = declaration.captures_iter(code).filter_map(|it| it.get(1));
    let names = lists.flat_map(|list| list.as_str().split(',').map(str::trim));
    let sized = regex(r"\bu?int\d+_t\b");
    let sized =
        sized.find_iter(code).filter(|_| code.contains("GL_EXT_shader_explicit_arithmetic_types"));
    let names = names.filter(|name| !name.starts_with("__")).chain(sized.map(|it| it.as_str()));
    names.map(String::from).collect()
}

/// Finds every use, in the order of the text. A name that the shader declares itself is not foreign.
fn uses(sources: &[SourceFile]) -> Vec<Use<'_>> {
    let string = regex(r#""[^"]*""#);
    let code_of = |source: &SourceFile| {
        Vec::from_iter(source.code().iter().map(|line| string.replace_all(line, "").into_owned()))
    };
    let codes = Vec::from_iter(sources.iter().map(code_of));
    let declared =
        declared_names(&Vec::from_iter(codes.iter().flatten().map(String::as_str)).join("\n"));
    let patterns = Vec::from_iter(FOREIGN.iter().map(|foreign| regex(foreign.pattern)));

    let mut uses = Vec::new();
    for (source, code) in sources.iter().zip(&codes) {
        for (text, line) in code.iter().zip(1..).take(MAX_LINES) {
            let start = uses.len();
            for (entry, pattern) in
                patterns.iter().enumerate().filter(|_| text.len() <= LONGEST_LINE)
            {
                let found = pattern.captures(text).and_then(|it| it.get(1).or(it.get(0)));
                if let Some(found) = found.filter(|found| !declared.contains(found.as_str())) {
                    uses.push(Use {
                        source,
                        line,
                        column: found.start(),
                        text: found.as_str().into(),
                        entry,
                    });
                }
            }
            uses[start..].sort_by_key(|it: &Use| it.column);
        }
    }
    uses
}

/// Replaces the errors on foreign lines with advice. A file that is no shader at all gets the
/// advice wherever its error lies.
pub(crate) fn advise(findings: &mut Vec<Finding>, sources: &[SourceFile], is_no_shader: bool) {
    let mut uses = uses(sources);
    let has_error = |it: &Use| findings.iter().any(|finding| it.has_caused(finding));
    if !is_no_shader && !uses.iter().any(has_error) {
        return;
    }
    let mut is_told = vec![false; FOREIGN.len()];
    uses.retain(|it| {
        let is_wanted = has_error(it)
            || !(is_told[it.entry] || FOREIGN[it.entry].is_ambiguous && !is_no_shader);
        is_told[it.entry] |= is_wanted;
        is_wanted
    });
    let mut added = Vec::new();
    for on_line in uses.chunk_by(|a, b| a.line == b.line && a.source.name == b.source.name) {
        let message = Vec::from_iter(on_line.iter().map(Use::advice)).join("\n");
        let first = &on_line[0];
        findings.retain(|finding| finding.is_error() || !first.is_on_line_of(finding));
        let is_replaced = |finding: &Finding| on_line.iter().any(|it| it.has_caused(finding));
        match findings.iter_mut().find(|finding| is_replaced(finding) && !is_no_shader) {
            Some(finding) => finding.message = message,
            None => {
                let finding = Finding::error(FindingKind::CompileError, message);
                added.push(first.source.locate(finding, Some(first.line)));
            }
        }
    }
    findings.extend(added.into_iter().take(MAX_ADDED));
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(code: &str) -> Vec<String> {
        let sources = [SourceFile { name: "k.comp".into(), text: code.into() }];
        uses(&sources).into_iter().map(|it| it.text).collect()
    }

    #[test]
    fn names_are_found_in_code_alone() {
        assert_eq!(
            found("i = blockIdx.x * blockDim.x + threadIdx.x;"),
            ["blockIdx", "blockDim", "threadIdx"]
        );
        assert_eq!(found("atomicAdd(&sum, (float) n);"), ["&sum", "(float)"]);
        assert!(
            found("x = a & b; // threadIdx\ndebugPrintfEXT(\"static long\"); my_threadIdx++;")
                .is_empty()
        );
    }

    #[test]
    fn later_names_of_a_declaration_and_sized_types_can_be_declared() {
        assert!(found("float fmin, fmax;\nfloat16_t rsqrt(float x);\nx = rsqrt(fmax);").is_empty());
        assert!(
            found("#extension GL_EXT_shader_explicit_arithmetic_types : require\nint32_t k;")
                .is_empty()
        );
        assert_eq!(found("void f(float __restrict__ x, uint8_t y)"), ["__restrict__", "uint8_t"]);
    }

    #[test]
    fn a_name_that_the_shader_declares_is_its_own() {
        assert!(
            found(
                "#define threadIdx gl_LocalInvocationID\nuint warpSize = threadIdx.x + warpSize;"
            )
            .is_empty()
        );
    }
}
