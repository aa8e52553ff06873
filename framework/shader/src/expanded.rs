//! A shader's files as the preprocessor leaves them, with every line in its place.
//!
//! A declaration is looked for in these, so that one in a branch of `#if` that is not taken gets no finding.

use crate::source::SourceFile;

/// Divides the preprocessor's output among the files, by the `#line` directives that it writes
/// around each `#include`. Gives `None` if the shader's own `#line` leads past the end of a file.
pub(crate) fn split(output: &str, sources: &[SourceFile]) -> Option<Vec<SourceFile>> {
    let blank = |source: &SourceFile| vec![String::new(); source.text.lines().count()];
    let mut files = Vec::from_iter(sources.iter().map(blank));
    let mut file = 0;
    let mut index = 0;
    for text in output.lines() {
        if let Some((number, name)) = line_directive(text) {
            file = sources.iter().position(|source| source.name == name).unwrap_or(file);
            index = number.saturating_sub(1);
            continue;
        }
        if !text.trim().is_empty() {
            *files[file].get_mut(index)? += text;
        }
        index = index.saturating_add(1);
    }
    let joined = |(source, lines): (&SourceFile, Vec<String>)| SourceFile {
        name: source.name.clone(),
        text: lines.join("\n"),
    };
    Some(sources.iter().zip(files).map(joined).collect())
}

/// Reads `#line NUMBER "NAME"`, in which the name may be missing.
fn line_directive(text: &str) -> Option<(usize, &str)> {
    let rest = text.trim().strip_prefix("#line ")?;
    let (number, name) = rest.split_once(' ').unwrap_or((rest, ""));
    Some((number.parse().ok()?, name.trim_matches('"')))
}
