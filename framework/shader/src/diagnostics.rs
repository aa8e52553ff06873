//! shaderc's messages as findings.

use vklab_device::{Finding, FindingKind, Severity};
use vklab_files::describe_character;

use crate::foreign;
use crate::source::SourceFile;

const MAX_FINDINGS: usize = 10;
const MAX_CHARACTERS: usize = 500;

/// One line of glslang's output, of the form `file[:line]: error: text`.
struct Diagnostic<'a> {
    file: &'a str,
    line: Option<usize>,
    severity: Severity,
    text: String,
    /// The parser stopped at a token where a `;` could have stood.
    expects_semicolon: bool,
}

/// Gives the findings of a failed compilation. They include an error, whatever shaderc wrote.
pub(crate) fn errors(messages: &str, sources: &[SourceFile]) -> Vec<Finding> {
    let mut findings = parse(messages, sources);
    if !findings.iter().any(Finding::is_error) {
        let message: String = messages.trim().chars().take(MAX_CHARACTERS).collect();
        findings.push(sources[0].locate(Finding::error(FindingKind::CompileError, message), None));
    }
    foreign::advise(&mut findings, sources, false);
    findings
}

/// Gives the findings in shaderc's messages. Only the first error of each line is kept, since the
/// others follow from it.
pub(crate) fn parse(messages: &str, sources: &[SourceFile]) -> Vec<Finding> {
    let mut findings: Vec<Finding> = Vec::new();
    for diagnostic in messages.lines().filter_map(Diagnostic::parse) {
        let finding = diagnostic.into_finding(sources);
        let is_on_same_line = |other: &Finding| {
            other.file == finding.file
                && other.line == finding.line
                && other.severity == finding.severity
        };
        if !findings.iter().any(is_on_same_line) {
            findings.push(finding);
        }
        if findings.len() == MAX_FINDINGS {
            break;
        }
    }
    findings
}

impl<'a> Diagnostic<'a> {
    /// Gives `None` for a line that tells nothing about the shader, such as the count of errors.
    fn parse(message: &'a str) -> Option<Self> {
        let (severity, (location, text)) = match message.split_once(": error: ") {
            Some(parts) => (Severity::Error, parts),
            None => (Severity::Warning, message.split_once(": warning: ")?),
        };
        let text = tidy(text);
        if text.contains("compilation terminated") {
            return None;
        }
        let (file, line) = match location.rsplit_once(':') {
            Some((file, line)) if line.parse::<usize>().is_ok() => (file, line.parse().ok()),
            _ => (location, None),
        };
        let expects_semicolon = text.starts_with("syntax error") && text.ends_with("SEMICOLON");
        Some(Self { file, line, severity, text, expects_semicolon })
    }

    fn into_finding(self, sources: &[SourceFile]) -> Finding {
        // `#line` can name a file that does not exist.
        let source = sources.iter().find(|source| source.name == self.file).unwrap_or(&sources[0]);
        let message = match self.line.and_then(|line| pasted_character(source, line)) {
            Some(pasted) => format!("GLSL does not take {}", describe_character(pasted)),
            // glslang notices a missing semicolon only at the next statement, which it then blames.
            None if self.expects_semicolon => {
                self.text + "; is a `;` missing here, or on the line before?"
            }
            None => self.text,
        };
        let finding = Finding::error(FindingKind::CompileError, message);
        source.locate(Finding { severity: self.severity, ..finding }, self.line)
    }
}

/// Finds a character outside ASCII in a line's code. The file name of an `#include` may have one.
fn pasted_character(source: &SourceFile, line: usize) -> Option<char> {
    let code = source.code().into_iter().nth(line.checked_sub(1)?)?;
    let names_a_file = code.trim_start().starts_with('#') && code.contains('"');
    if names_a_file { None } else { code.chars().find(|character| !character.is_ascii()) }
}

/// Takes out the words with which glslang surrounds its text.
fn tidy(text: &str) -> String {
    let text = text.trim().trim_start_matches("'' :").trim_start_matches("'#include' :");
    let text = text.split_once(" for header name:").map_or(text, |(before, _)| before);
    text.split_whitespace().collect::<Vec<_>>().join(" ").chars().take(MAX_CHARACTERS).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn glslangs_lines_become_findings() {
        let text = "int a\nint b = “1”;\nint c; // é\n".into();
        let sources = [SourceFile { name: "k.comp".into(), text }];
        let messages = "\
k.comp:1: warning: '#extension' : extension not supported
k.comp:2: error: '' :  syntax error, unexpected INT, expecting COMMA or SEMICOLON
k.comp:3: error: '' :  syntax error, unexpected INT, expecting COMMA or SEMICOLON
k.comp:3: error: 'c' : redefinition
k.comp:4: error: '' : compilation terminated
k.comp: error: Linking compute stage: Missing entry point
4 errors generated.";
        let shown = |it: &Finding| format!("{:?} {:?} {}", it.severity, it.line, it.message);
        assert_eq!(
            Vec::from_iter(errors(messages, &sources).iter().map(shown)),
            [
                "Warning Some(1) '#extension' : extension not supported",
                &format!("Error Some(2) GLSL does not take {}", describe_character('“')),
                "Error Some(3) syntax error, unexpected INT, expecting COMMA or SEMICOLON; \
                 is a `;` missing here, or on the line before?",
                "Error None Linking compute stage: Missing entry point",
            ]
        );
    }
}
