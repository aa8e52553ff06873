//! Where an element came from, as text.

use vklab_results::{Explanation, Run, WrittenBy};

use crate::elements::{element, elements};
use crate::findings::source_line;
use crate::labels::cases_label;
use crate::text::{indent, printable};

/// A sentence names at most so many inputs.
const MOST_INPUTS: usize = 8;

/// Says what an element was made of, and what wrote it last.
pub fn explanation(explanation: &Explanation) -> String {
    let Explanation { output, index, value, inputs, shapes, names, .. } = explanation;
    let name = |buffer: &String| names.get(buffer).unwrap_or(buffer).clone();
    let shape = |buffer| shapes.get(buffer).map_or(&[][..], Vec::as_slice);
    let subject = element(&name(output), shape(output), *index);
    let sets = inputs.iter().map(|(buffer, set)| elements(&name(buffer), shape(buffer), set));
    let mut sets = Vec::from_iter(sets.take(MOST_INPUTS));
    if inputs.len() > MOST_INPUTS {
        sets.push(format!("elements of {} more buffers", inputs.len() - MOST_INPUTS));
    }
    let made_of = match sets.is_empty() {
        true => "no input's data".into(),
        false => sets.join(" and "),
    };
    printable(&match explanation.written_by {
        WrittenBy::Nothing => format!("{subject} was never written"),
        WrittenBy::Host => {
            format!("{subject} still holds the {value} that it started with; nothing wrote it")
        }
        WrittenBy::Fill => {
            format!("{subject} holds the {value} of a fill; no shader wrote it after that")
        }
        WrittenBy::Copy => format!("{subject} is a copy of {made_of}, and holds {value}"),
        WrittenBy::Shader => {
            format!("{subject} was made of {made_of}\n{}", shader_write(explanation))
        }
    })
}

fn shader_write(explanation: &Explanation) -> String {
    let Explanation { value, file, line, source, invocation, dispatch, dispatches, .. } =
        explanation;
    let mut text = match invocation {
        Some([x, y, z]) => format!("invocation {x},{y},{z} wrote {value} there"),
        None => format!("a shader wrote {value} there"),
    };
    if let Some(dispatch) = dispatch.filter(|_| *dispatches > 1) {
        text += &format!(", in dispatch {dispatch} of 0 to {}", dispatches - 1);
    }
    if let (Some(file), Some(line)) = (file, line) {
        text += &format!(", at {file}:{line}");
        text.extend(source.iter().map(|source| format!("\n{}", source_line(*line, source))));
    }
    text
}

/// Gives the explanations of a run's cases.
pub(crate) fn render(run: &Run) -> String {
    let explained = run.cases.iter().filter_map(|case| {
        let text = explanation(case.explanation.as_ref()?);
        Some(match run.cases.len() {
            1 => text + "\n",
            _ => format!("{}\n{}", cases_label(run, &[case]), indent(&text, "  ")),
        })
    });
    explained.collect()
}
