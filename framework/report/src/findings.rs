//! A finding as text, with the source lines that it names. Every command and the grader show it this way.

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Renderer, Snippet};
use vklab_device::Finding;

use crate::text::printable;

/// No shader or plan is this long, but a result that was edited by hand could claim it.
const LAST_LINE: usize = u32::MAX as usize;
/// A longer line is shortened. No line that a person has typed comes near this.
const LONGEST_QUOTE: usize = 1000;

/// A source line to quote.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Quote<'a> {
    /// The file is named only if it is not the finding's own.
    other_file: Option<&'a str>,
    line: usize,
    text: String,
    /// A line with a label is underlined.
    label: Option<&'static str>,
}

impl<'a> Quote<'a> {
    fn new(other_file: Option<&'a str>, line: Option<usize>, text: Option<&str>) -> Option<Self> {
        let line = line.filter(|line| (1..=LAST_LINE).contains(line))?;
        Some(Self { other_file, line, text: printable(text?.trim_end()), label: None })
    }

    fn group(&self) -> Group<'_> {
        let indent = self.text.len() - self.text.trim_start().len();
        let underline = self
            .label
            .map(|label| AnnotationKind::Primary.span(indent..self.text.len()).label(label));
        let snippet = Snippet::<Annotation>::source(&self.text)
            .path(self.other_file)
            .line_start(self.line)
            .fold(false)
            .annotations(underline);
        Group::with_level(Level::ERROR).element(snippet)
    }
}

fn render(quotes: &[Quote]) -> String {
    let groups = Vec::from_iter(quotes.iter().map(Quote::group));
    Renderer::plain().term_width(LONGEST_QUOTE).render(&groups)
}

/// Quotes one line of a shader or a plan, with its number.
pub fn source_line(line: usize, text: &str) -> String {
    render(Quote::new(None, Some(line), Some(text)).as_slice())
}

/// Gives `file:line: kind: message`, and below that the lines that the finding names.
pub fn finding(finding: &Finding) -> String {
    let mut text = match (&finding.file, finding.line) {
        (Some(file), Some(line)) => format!("{file}:{line}: "),
        (Some(file), None) => format!("{file}: "),
        (None, _) => String::new(),
    };
    text += finding.kind.name();
    if finding.count > 1 {
        text += &format!(" ({} times)", finding.count);
    }
    text += &format!(": {}\n{}", finding.message, render(&quotes(finding)));
    printable(text.trim_end())
}

/// Gives each finding, with a newline after it.
pub fn findings(findings: &[Finding]) -> String {
    findings.iter().map(|found| finding(found) + "\n").collect()
}

/// Two lines come in the order of the source, each with a label that tells its part in the mistake.
fn quotes(finding: &Finding) -> Vec<Quote<'_>> {
    let first = Quote::new(None, finding.line, finding.source.as_deref());
    let other_file = finding.other_file.as_deref();
    let other = Quote::new(other_file, finding.other_line, finding.other_source.as_deref());
    match (first, other) {
        (Some(first), Some(other)) if first != other => {
            let [first_label, other_label] = finding.kind.line_labels();
            let mut both = vec![
                Quote { label: Some(first_label), ..first },
                Quote { label: Some(other_label), ..other },
            ];
            both.sort();
            both
        }
        (first, other) => Vec::from_iter(first.or(other)),
    }
}

#[cfg(test)]
mod tests {
    use vklab_device::FindingKind;

    use super::*;

    fn undefined(line: usize, other_line: usize) -> Finding {
        Finding {
            file: Some("k.comp".into()),
            line: Some(line),
            source: Some("  x = i % n;".into()),
            other_line: Some(other_line),
            other_source: Some("  b[x] = 0;".into()),
            ..Finding::error(FindingKind::Undefined, "it is undefined")
        }
    }

    #[test]
    fn two_lines_are_labelled_and_come_in_the_order_of_the_source() {
        let expected = "\
k.comp:12: undefined: it is undefined
   |
 9 |   b[x] = 0;
   |   ^^^^^^^^^ it is used here
   |
   |
12 |   x = i % n;
   |   ^^^^^^^^^^ the value begins here";
        assert_eq!(finding(&undefined(12, 9)), expected);
    }

    #[test]
    fn a_line_that_no_file_can_have_is_not_quoted() {
        let expected = "k.comp:0: undefined: it is undefined";
        assert_eq!(finding(&undefined(0, usize::MAX)), expected);
    }

    #[test]
    fn a_quoted_line_cannot_command_the_terminal() {
        assert_eq!(source_line(3, "\x1b[2J é"), "  |\n3 | \\u{1b}[2J é\n  |");
    }
}
