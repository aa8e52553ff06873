//! Choosing the column to fill in.

use super::layout::{Kind, Layout};
use crate::download::printable;
use crate::sheet::Sheet;
use crate::spelling::{squash, words};

pub fn choose(
    sheet: &Sheet,
    layout: &Layout,
    column: Option<&str>,
    assignment: &str,
) -> Result<usize, String> {
    let header = |at: usize| sheet.rows[layout.header].text(at);
    let matching = |test: &dyn Fn(&str) -> bool| -> Vec<usize> {
        layout.gradable.iter().copied().filter(|&at| test(header(at))).collect()
    };
    let first = |tests: &[&dyn Fn(&str) -> bool]| {
        tests.iter().map(|test| matching(test)).find(|found| !found.is_empty()).unwrap_or_default()
    };
    let (found, sought) = match (column, &layout.kind) {
        (Some(name), _) => {
            let found = first(&[
                &|header| header == name.trim(),
                &|header| words(header) == words(name),
                &|header| words(title(header)) == words(name),
            ]);
            (found, format!("is called `{name}`"))
        }
        (None, Kind::Worksheet { grade }) => {
            (grade.iter().copied().collect(), "looks like Moodle's grade column".into())
        }
        (None, Kind::Course { .. }) => {
            let lab = words(assignment);
            // Totals repeat the name of an assignment group, but lack the bracket.
            let mentions = |header: &str| {
                header.ends_with(')')
                    && words(title(header)).windows(lab.len().max(1)).any(|run| run == lab)
            };
            let found = first(&[&|header| squash(title(header)) == squash(assignment), &mentions]);
            (found, format!("matches the lab `{assignment}`"))
        }
    };
    let (how_many, choices) = match found[..] {
        [only] => return Ok(only),
        [] => ("no", &layout.gradable),
        _ => ("more than one", &found),
    };
    let choices: Vec<String> =
        choices.iter().map(|&at| format!("`{}`", printable(header(at)))).collect();
    let choices = if choices.is_empty() { "there are none".into() } else { choices.join(", ") };
    Err(format!("{how_many} column {sought}; name one of these with --column: {choices}"))
}

/// Canvas adds the assignment's id in brackets. Moodle adds the kind of activity before the name,
/// and the kind of grade after it.
fn title(header: &str) -> &str {
    let Some((title, tail)) = header.strip_suffix(')').and_then(|text| text.rsplit_once('('))
    else {
        return header;
    };
    match tail {
        "Real" => title.strip_prefix("Assignment:").unwrap_or(title),
        _ if tail.bytes().all(|byte| byte.is_ascii_digit()) => title,
        _ => header,
    }
}
