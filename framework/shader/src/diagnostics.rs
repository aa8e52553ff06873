//! shaderc's messages as findings.

use vklab_device::{Finding, FindingKind};
use vklab_files::describe_character;

use crate::source::Source;

const MAX_FINDINGS: usize = 10;

/// The messages of a failed compilation. They include an error, whatever shaderc wrote.
pub(crate) fn errors(messages: &str, sources: &[Source]) -> Vec<Finding> {
    let mut findings = parse(messages, sources);
    if !findings.iter().any(Finding::is_error) {
        let message: String = messages.trim().chars().take(500).collect();
        findings.push(sources[0].place(Finding::error(FindingKind::CompileError, message), None));
    }
    findings
}

/// Keeps the first error of each line: the others follow from it.
pub(crate) fn parse(messages: &str, sources: &[Source]) -> Vec<Finding> {
    let mut findings: Vec<Finding> = Vec::new();
    for finding in messages.lines().filter_map(|message| parse_one(message, sources)) {
        let same_place = |other: &Finding| {
            (&other.file, other.line, other.severity)
                == (&finding.file, finding.line, finding.severity)
        };
        if findings.len() == MAX_FINDINGS {
            break;
        } else if !findings.iter().any(same_place) {
            findings.push(finding);
        }
    }
    findings
}

/// Reads `name[:line]: error: text`.
fn parse_one(message: &str, sources: &[Source]) -> Option<Finding> {
    let kind = FindingKind::CompileError;
    let (place, mut finding) = match message.split_once(": error: ") {
        Some((place, text)) => (place, Finding::error(kind, tidy(text))),
        None => {
            let (place, text) = message.split_once(": warning: ")?;
            (place, Finding::warning(kind, tidy(text)))
        }
    };
    if finding.message.contains("compilation terminated") {
        return None;
    }
    let numbered = place.rsplit_once(':').and_then(|(name, line)| Some((name, line.parse().ok()?)));
    let (name, line) =
        numbered.map_or((place, None), |(name, line): (_, usize)| (name, Some(line)));
    let source = sources.iter().find(|source| source.name == name).unwrap_or(&sources[0]);

    let code = line.and_then(|line| source.code().into_iter().nth(line.checked_sub(1)?));
    let code = code.filter(|code| !code.contains('"') || !code.trim_start().starts_with('#'));
    if let Some(pasted) = code.and_then(|code| code.chars().find(|c| !c.is_ascii())) {
        finding.message = format!("GLSL does not take {}", describe_character(pasted));
    }
    // glslang notices a missing semicolon only at the next statement, which it then blames.
    if finding.message.starts_with("syntax error") && finding.message.ends_with("SEMICOLON") {
        finding.message += "; is a `;` missing here, or on the line before?";
    }
    Some(source.place(finding, line))
}

fn tidy(text: &str) -> String {
    let text = text.trim().trim_start_matches("'' :").trim_start_matches("'#include' :");
    let text = text.split(" for header name:").next().unwrap_or_default();
    text.split_whitespace().collect::<Vec<_>>().join(" ").chars().take(500).collect()
}
