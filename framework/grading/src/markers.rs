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
const BEGIN: &str = "BEGIN SOLUTION";
const STARTER: &str = "STARTER";
const END: &str = "END SOLUTION";
const MARKERS: [&str; 3] = [BEGIN, STARTER, END];

/// The two versions of a student's file. Neither has any marker.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Cut {
    pub starter: String,
    pub solution: String,
    /// This has the text of each part that only the staff have.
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
    cut(path, &read_text(path, MAX_BYTES)?, comment)
}

fn cut(path: &Path, text: &str, comment: &str) -> Result<Cut, FileError> {
    let mut cut = Cut::default();
    let mut part = Part::Common;
    let mut opened = 0;
    for (line, number) in text.lines().zip(1..) {
        let words = line.trim().strip_prefix(comment).map(str::trim);
        let refuse = |why: String| Err(FileError::new(path, why).at(Some(number)));
        part = match (part, words.filter(|words| MARKERS.contains(words))) {
            (Part::Common, Some(BEGIN)) => {
                cut.secrets.push(String::new());
                opened = number;
                Part::Solution
            }
            (Part::Solution, Some(STARTER)) => Part::Starter,
            (Part::Solution | Part::Starter, Some(END)) => Part::Common,
            (Part::Common, Some(_)) => {
                return refuse(format!("expected `{comment} BEGIN SOLUTION` before this marker"));
            }
            (_, Some(_)) => {
                return refuse(format!(
                    "expected `{comment} END SOLUTION` first, for line {opened}"
                ));
            }
            // A marker that is almost right would hand the solution out.
            _ if looks_like_a_marker(line, words) => {
                return refuse(format!(
                    "a marker is a line of its own: `{comment}` and one of {}",
                    MARKERS.join(", ")
                ));
            }
            (Part::Common, None) => {
                cut.starter.extend([line, "\n"]);
                cut.solution.extend([line, "\n"]);
                part
            }
            (Part::Solution, None) => {
                let secret = cut.secrets.last_mut().expect("the marker has begun a secret");
                secret.extend([line, "\n"]);
                cut.solution.extend([line, "\n"]);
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
        _ => {
            Err(FileError::new(path, format!("this has no `{comment} END SOLUTION`"))
                .at(Some(opened)))
        }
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
    line.contains(BEGIN)
        || line.contains(END)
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
        assert_eq!(cut(Path::new("plan.yaml"), text, "#").unwrap(), expected);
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
            assert_eq!(
                cut(Path::new("k.comp"), text, "//").unwrap_err().line,
                Some(line),
                "{text}"
            );
        }
    }
}
