//! The steps of one invocation, as text.

use indexmap::IndexMap;
use serde_json::Value;
use vklab_results::{Run, TraceStep, Traced};

use crate::labels::cases_label;
use crate::text::plural;

/// The terminal shows so many steps from the start of a long trace, and so many from its end.
const FIRST_SHOWN: usize = 400;
const LAST_SHOWN: usize = 100;
/// What a step did stands beside a line of up to this width, and below a longer one.
const SOURCE_WIDTH: usize = 64;
/// A list or a step shows so many values.
const MOST_VALUES: usize = 16;

fn joined(mut items: impl ExactSizeIterator<Item = String>) -> String {
    let more = items.len().saturating_sub(MOST_VALUES);
    let shown = items.by_ref().take(MOST_VALUES);
    Vec::from_iter(shown.chain((more > 0).then(|| format!("{more} more")))).join(", ")
}

fn value(held: &Value) -> String {
    match held {
        Value::Null => "undefined".into(),
        Value::String(text) => text.clone(),
        Value::Array(items) => format!("({})", joined(items.iter().map(value))),
        other => other.to_string(),
    }
}

fn effects(step: &TraceStep) -> String {
    let listed = |values: &IndexMap<String, Value>| {
        joined(values.iter().map(|(name, held)| format!("{name} = {}", value(held))))
    };
    let parts = [
        ("", listed(&step.values)),
        ("read ", listed(&step.reads)),
        ("out of bounds: ", step.outside.join(", ")),
    ];
    let parts = parts.into_iter().filter(|(_, list)| !list.is_empty());
    Vec::from_iter(parts.map(|(label, list)| format!("{label}{list}"))).join("; ")
}

fn source(step: &TraceStep) -> String {
    step.source.as_deref().unwrap_or_default().trim().replace('\t', " ")
}

/// Names a step's dispatch, file and function.
fn place(step: &TraceStep) -> String {
    let dispatch = step.dispatch.map(|dispatch| format!("dispatch {dispatch}, "));
    let function = step.function.as_ref().map(|function| format!(", in {function}"));
    format!("{}{}{}", dispatch.unwrap_or_default(), step.file, function.unwrap_or_default())
}

fn listing(steps: &[TraceStep], traced: &Traced) -> String {
    let is_shown = |index: usize| index < FIRST_SHOWN || index + LAST_SHOWN >= steps.len();
    let shown = steps.iter().enumerate().filter(|(index, _)| is_shown(*index)).map(|(_, it)| it);
    let widths = shown.clone().map(|step| source(step).chars().count());
    let width = widths.filter(|&width| width <= SOURCE_WIDTH).max().unwrap_or(0);
    let mut text = String::new();
    let mut last: Option<&TraceStep> = None;
    for step in shown {
        let skipped = last.map_or(0, |last| step.number.saturating_sub(last.number + 1));
        if skipped > 0 {
            text += &format!(
                "  ... {skipped} steps are left out here; --json has {} of the {}\n",
                steps.len(),
                traced.steps
            );
        }
        if skipped > 0 || last.is_none_or(|last| place(last) != place(step)) {
            text += &format!("  {}\n", place(step));
        }
        let number = step.line.map_or(String::new(), |line| line.to_string());
        let effects = effects(step);
        let mut line = format!("{number:>6} | {:width$}", source(step));
        if source(step).chars().count() > width && !effects.is_empty() {
            line += &format!("\n{:6} | {:width$}", "", "");
        }
        text += format!("{line}  {effects}").trim_end();
        text += "\n";
        last = Some(step);
    }
    match (traced.has_ended, last) {
        (true, _) => text,
        (false, Some(_)) => {
            text + "  the model stopped the kernel before this invocation went on\n"
        }
        (false, None) => text + "  the model stopped the kernel before this invocation began\n",
    }
}

/// Gives the traces of a run's cases.
pub(crate) fn render(run: &Run) -> String {
    let traces = run.cases.iter().filter_map(|case| {
        let (steps, traced) = case.trace.as_ref().zip(case.traced.as_ref())?;
        let [x, y, z] = traced.invocation;
        let label = (run.cases.len() > 1).then(|| format!(" ({})", cases_label(run, &[case])));
        let count = plural(traced.steps as usize, "step");
        Some(format!(
            "invocation {x},{y},{z} took {count}{}\n{}",
            label.unwrap_or_default(),
            listing(steps, traced)
        ))
    });
    Vec::from_iter(traces).join("\n")
}
