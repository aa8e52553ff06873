//! Cutting a starter from a solution.
//!
//! ```text
//! // BEGIN SOLUTION
//! what only the staff have
//! // STARTER
//! // what the student gets in its place, as comments
//! // END SOLUTION
//! ```
//!
//! In YAML the comments start with `#`. `STARTER` and its lines are optional.

use std::path::Path;

use vklab_files::{FileError, read_text};

const MAX_BYTES: u64 = 1 << 20;
const MARKERS: [&str; 3] = ["BEGIN SOLUTION", "STARTER", "END SOLUTION"];

/// Neither has any marker.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Cut {
    pub starter: String,
    pub solution: String,
    /// The text of each part that only the staff have.
    pub secrets: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Common,
    Solution,
    Starter,
}

pub(crate) fn read(path: &Path) -> Result<Cut, FileError> {
    let comment =
        if path.extension().is_some_and(|it| it == "yaml" || it == "yml") { "#" } else { "//" };
    cut(&read_text(path, MAX_BYTES)?, comment)
        .map_err(|(line, why)| FileError::new(path, why).at(line))
}

fn cut(text: &str, comment: &str) -> Result<Cut, (Option<usize>, String)> {
    let (mut cut, mut part, mut opened) = (Cut::default(), Part::Common, 0);
    for (line, number) in text.lines().zip(1..) {
        let words = line.trim().strip_prefix(comment).map(str::trim);
        let refuse = |why: String| Err((Some(number), why));
        part = match (part, MARKERS.iter().position(|marker| Some(*marker) == words)) {
            (Part::Common, Some(0)) => {
                cut.secrets.push(String::new());
                opened = number;
                Part::Solution
            }
            (Part::Solution, Some(1)) => Part::Starter,
            (Part::Solution | Part::Starter, Some(2)) => Part::Common,
            (Part::Common, Some(_)) => {
                return refuse(format!("expected `{comment} BEGIN SOLUTION` before this marker"));
            }
            (_, Some(_)) => {
                return refuse(format!(
                    "expected `{comment} END SOLUTION` first, for line {opened}"
                ));
            }
            // One that is almost right would hand the solution out.
            _ if looks_like_a_marker(line, words) => {
                return refuse(format!(
                    "a marker is a line of its own: `{comment}` and one of {}",
                    MARKERS.join(", ")
                ));
            }
            (Part::Common, None) => {
                [&mut cut.starter, &mut cut.solution]
                    .into_iter()
                    .for_each(|text| text.extend([line, "\n"]));
                part
            }
            (Part::Solution, None) => {
                cut.secrets
                    .last_mut()
                    .into_iter()
                    .chain([&mut cut.solution])
                    .for_each(|text| text.extend([line, "\n"]));
                part
            }
            (Part::Starter, None) => {
                let (indent, rest) = line.split_at(line.len() - line.trim_start().len());
                let Some(code) = rest.strip_prefix(comment).or(rest.is_empty().then_some(""))
                else {
                    return refuse(format!(
                        "the starter's lines are comments, so this must start with `{comment}`"
                    ));
                };
                cut.starter +=
                    format!("{indent}{}", code.strip_prefix(' ').unwrap_or(code)).trim_end();
                cut.starter.push('\n');
                part
            }
        };
    }
    match part {
        Part::Common => Ok(cut),
        _ => Err((Some(opened), format!("this has no `{comment} END SOLUTION`"))),
    }
}

fn looks_like_a_marker(line: &str, comment: Option<&str>) -> bool {
    let letters = |text: &str| text.to_uppercase().replace(|c: char| !c.is_ascii_alphabetic(), "");
    let spellings = [
        "BEGINSOLUTION",
        "ENDSOLUTION",
        "SOLUTIONBEGIN",
        "SOLUTIONEND",
        "STARTSOLUTION",
        "STARTER",
    ];
    line.contains("BEGIN SOLUTION")
        || line.contains("END SOLUTION")
        || comment.is_some_and(|words| {
            // A word of prose may be as near, but is not in capitals.
            let slips = usize::from(words == words.to_uppercase());
            spellings.iter().any(|it| strsim::damerau_levenshtein(it, &letters(words)) <= slips)
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_versions_keep_the_common_lines_and_their_indentation() {
        let text =
            "a\n  # BEGIN SOLUTION\n  b\n  # STARTER\n  # # c\n  #\n  #   d\n  # END SOLUTION\ne\n";
        let expected = Cut {
            starter: "a\n  # c\n\n    d\ne\n".into(),
            solution: "a\n  b\ne\n".into(),
            secrets: vec!["  b\n".into()],
        };
        assert_eq!(cut(text, "#"), Ok(expected));
    }

    #[test]
    fn a_marker_that_is_out_of_place_or_misspelt_is_refused_on_its_line() {
        let mistakes = [
            ("a\n// BEGIN SOLUTION\nb", 2),
            ("a\n// END SOLUTION", 2),
            ("// BEGIN SOLUTION\n// BEGIN SOLUTION", 2),
            ("a\nb\n// begin_solution\n", 3),
            ("// BEGIN SOLUTION\n// STARTR\n// END SOLUTION", 2),
            ("// BEGIN SOLUTION\n// STARTER\n// END SOLUTON\nx", 3),
            ("x = 1; // BEGIN SOLUTION", 1),
            ("/* BEGIN SOLUTION */", 1),
            ("// BEGIN SOLUTION\n// STARTER\nx = 1;\n// END SOLUTION", 3),
        ];
        for (text, line) in mistakes {
            assert_eq!(cut(text, "//").unwrap_err().0, Some(line), "{text}");
        }
    }
}
