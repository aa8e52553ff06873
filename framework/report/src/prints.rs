//! What shaders have printed, for the terminal.

use vklab_results::{Case, Print, Run};

use crate::labels::cases_label;
use crate::text::{indent, join_nonempty, plural};

/// The cases of a run share so many lines, but each may show a few.
const MAX_SHOWN: usize = 1024;
const MIN_SHOWN_OF_CASE: usize = 16;

pub(crate) fn render(run: &Run) -> String {
    let most = (MAX_SHOWN / run.cases.len().max(1)).max(MIN_SHOWN_OF_CASE);
    let of_case = |case| prints(&cases_label(run, &[case]), case, most);
    String::from_iter(run.cases.iter().map(of_case))
}

/// Gives the first lines that a case has printed, each with its invocation, and says what is left
/// out. `label` names the case, and may be empty.
pub fn prints(label: &str, case: &Case, most: usize) -> String {
    let mut text = String::new();
    let shown = &case.prints[..most.min(case.prints.len())];
    let has_several_files = case.prints.iter().any(|print| print.file != case.prints[0].file);
    let has_dispatches = case.prints.iter().any(|print| print.dispatch > 0);
    for of_dispatch in shown.chunk_by(|one, next| one.dispatch == next.dispatch) {
        if has_dispatches {
            text += &format!("dispatch {}:\n", of_dispatch[0].dispatch);
        }
        text.extend(of_dispatch.iter().map(|print| line(print, has_several_files)));
    }
    let kept = case.prints.len() - shown.len();
    let left_out = [
        (kept > 0).then(|| format!("--json has {}", plural(kept, "more line"))),
        (case.prints_cut > 0).then(|| {
            let cut = plural(case.prints_cut as usize, "later line");
            format!("{cut} cut; print from fewer invocations, as with `if (i < 4)`")
        }),
    ];
    let left_out = join_nonempty(left_out.into_iter().flatten(), ", and ");
    if !left_out.is_empty() {
        text += &format!("... {left_out}\n");
    }
    text.extend(case.print_notes.iter().map(|note| format!("note: {note}\n")));
    match text.is_empty() {
        true => text,
        false => format!("{}:\n{}", join_nonempty(["prints", label], " of "), indent(&text, "  ")),
    }
}

/// Text after a newline is indented further, so that it cannot pass for another invocation's.
fn line(Print { text, line, invocation: [x, y, z], file, .. }: &Print, names_file: bool) -> String {
    let place = match line {
        Some(line) if names_file => format!(" at {file}:{line}"),
        Some(line) => format!(" at line {line}"),
        None if names_file => format!(" in {file}"),
        None => String::new(),
    };
    format!("invocation {x},{y},{z}{place}: {}\n", text.replace('\n', "\n    "))
}
