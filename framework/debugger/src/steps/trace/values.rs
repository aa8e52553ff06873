//! Giving a step's bits their names and their types.

use std::collections::BTreeMap;
use std::ops::Range;

use serde_json::Value as Json;
use vklab_device::{Number, Scalar};
use vklab_ir::{AccessId, AccessKind, CallId, LineId, Members, Program};
use vklab_results::TraceStep;

use crate::steps::outline::{Outline, Variable, VariableScalar, name_pieces};

/// A scalar's bits. One that is undefined has none.
pub(super) type Bits = Option<u64>;

/// One thing that a step has done.
#[derive(Clone, Copy)]
pub(super) enum Note {
    Written(VariableScalar, Bits),
    /// The step has written other components of this scalar's vector.
    Beside(VariableScalar, Bits),
    /// Its indices follow as operands. Within bounds, so do its parts, and what an atomic writes.
    Access {
        id: AccessId,
        is_inside: bool,
    },
    Operand(Bits),
}

/// A step whose values are still bits.
pub(super) struct NotedStep {
    pub number: u64,
    pub line: LineId,
    pub call: CallId,
    pub notes: Vec<Note>,
}

/// Returns the scalars of the vector that a scalar is in, or that scalar alone. `members` divides
/// the scalars `all`.
fn vector_around(members: &Members, all: Range<usize>, scalar: usize) -> Range<usize> {
    match members {
        Members::Scalar { .. } | Members::Vector { .. } => all,
        Members::Elements { each, scalars } => {
            let start = scalar - (scalar - all.start) % scalars;
            vector_around(each, start..start + scalars, scalar)
        }
        Members::Fields(_) => {
            let mut parts = parts(members, all).into_iter();
            let part = parts.find(|(_, _, scalars)| scalars.contains(&scalar));
            let (_, members, scalars) = part.expect("a struct's fields have all its scalars");
            vector_around(members, scalars, scalar)
        }
    }
}

/// Returns the elements or the fields that the scalars `all` divide into, each with its suffix.
fn parts(members: &Members, all: Range<usize>) -> Vec<(String, &Members, Range<usize>)> {
    match members {
        Members::Scalar { .. } | Members::Vector { .. } => Vec::new(),
        Members::Elements { each, scalars } => {
            let element = |(index, start)| (format!("[{index}]"), &**each, start..start + scalars);
            all.step_by(*scalars).enumerate().map(element).collect()
        }
        Members::Fields(fields) => {
            let ends = fields.iter().skip(1).map(|next| all.start + next.first).chain([all.end]);
            let spans = fields.iter().zip(ends);
            spans
                .map(|(it, end)| (format!(".{}", it.name), &it.members, all.start + it.first..end))
                .collect()
        }
    }
}

/// A vector shows as a whole, so this adds the components that a step has not written.
pub(super) fn complete_vectors(outline: &Outline, held: &[Bits], notes: &mut Vec<Note>) {
    let mut completed = None;
    for position in 0..notes.len() {
        let Note::Written(VariableScalar { variable, scalar }, _) = notes[position] else {
            continue;
        };
        let Variable { members, values, first, .. } = &outline.variables[variable];
        let vector = vector_around(members, 0..values.len(), scalar);
        if vector.len() > 1 && completed.replace((variable, vector.start)) != completed {
            let beside =
                |scalar| Note::Beside(VariableScalar { variable, scalar }, held[first + scalar]);
            notes.extend(vector.map(beside));
        }
    }
}

/// Gives a float as the shortest decimal that stands for it. JSON has no number for the others.
fn json(scalar: Scalar, is_boolean: bool, bits: Bits) -> Json {
    let Some(bits) = bits else { return Json::Null };
    match scalar.value(bits) {
        _ if is_boolean => Json::Bool(bits != 0),
        Number::Int(value) => i64::try_from(value).map_or(Json::from(value as u64), Json::from),
        number => {
            let text = scalar.show(number);
            text.parse()
                .ok()
                .filter(|value: &f64| value.is_finite())
                .map_or(text.into(), Json::from)
        }
    }
}

/// The scalars of one variable that a step shows.
struct Shown<'a> {
    variable: &'a Variable<'a>,
    scalars: BTreeMap<usize, Bits>,
}

impl Shown<'_> {
    /// Gives some scalars as one value, unless they are in a struct or some are not shown.
    fn whole(&self, members: &Members, all: Range<usize>) -> Option<Json> {
        let one = |is_boolean, at: usize| {
            Some(json(self.variable.values[at].scalar, is_boolean, *self.scalars.get(&at)?))
        };
        match *members {
            Members::Scalar { is_boolean } => one(is_boolean, all.start),
            Members::Vector { is_boolean } => all.map(|at| one(is_boolean, at)).collect(),
            Members::Elements { .. } if self.scalars.range(all.clone()).count() == all.len() => {
                parts(members, all)
                    .into_iter()
                    .map(|(_, each, its)| self.whole(each, its))
                    .collect()
            }
            Members::Elements { .. } | Members::Fields(_) => None,
        }
    }

    fn add_to(&self, step: &mut TraceStep, name: String, members: &Members, all: Range<usize>) {
        if let Some(whole) = self.whole(members, all.clone()) {
            step.values.insert(name, whole);
        } else if let Members::Elements { each, scalars } = members {
            // An array may be long, and a step mostly writes one element.
            let mut indices = Vec::from_iter(
                self.scalars.range(all.clone()).map(|(at, _)| (at - all.start) / scalars),
            );
            indices.dedup();
            for index in indices {
                let start = all.start + index * scalars;
                self.add_to(step, format!("{name}[{index}]"), each, start..start + scalars);
            }
        } else {
            for (suffix, members, its) in parts(members, all) {
                if self.scalars.range(its.clone()).next().is_some() {
                    self.add_to(step, format!("{name}{suffix}"), members, its);
                }
            }
        }
    }
}

fn add_variable(step: &mut TraceStep, outline: &Outline, index: usize, notes: &[Note]) {
    let scalars = notes.iter().filter_map(|note| match *note {
        Note::Written(it, bits) | Note::Beside(it, bits) => {
            (it.variable == index).then_some((it.scalar, bits))
        }
        _ => None,
    });
    let variable = &outline.variables[index];
    let shown = Shown { variable, scalars: scalars.collect() };
    shown.add_to(step, variable.name.clone(), variable.members, 0..variable.values.len());
}

fn add_access(
    step: &mut TraceStep,
    program: &Program,
    id: AccessId,
    is_inside: bool,
    operands: &[Note],
) {
    let access = &program.accesses[id];
    let mut operands = operands.iter().map_while(|note| match *note {
        Note::Operand(bits) => Some(bits),
        _ => None,
    });
    let mut name = String::new();
    for (piece, index) in name_pieces(program, access) {
        name += &piece;
        name.extend(index.map(|index| match operands.next().flatten() {
            Some(bits) => index.scalar.value(bits).to_string(),
            None => "undefined".into(),
        }));
    }
    if !is_inside {
        return step.outside.push(name);
    }
    let mut moved = || {
        let parts = access.parts.iter().zip(&mut operands);
        let mut values = Vec::from_iter(
            parts.map(|(part, bits)| json(part.value.scalar, access.is_boolean, bits)),
        );
        if values.len() > 1 { Some(values.into()) } else { values.pop() }
    };
    if access.kind != AccessKind::Store {
        step.reads.extend(moved().map(|value| (name.clone(), value)));
    }
    step.values.extend(moved().map(|value| (name, value)));
}

/// Gives a step as a result has it, but for the text of its line.
pub(super) fn named(outline: &Outline, noted: &NotedStep, dispatch: usize) -> TraceStep {
    let program = outline.program;
    let line = &program.lines[noted.line];
    let function = program.calls[noted.call].function.clone();
    let mut step = TraceStep {
        number: noted.number,
        file: line.file.clone(),
        line: line.number,
        function: function.filter(|_| noted.call != CallId::ENTRY),
        dispatch: Some(dispatch),
        ..TraceStep::default()
    };
    let mut done = Vec::new();
    for (position, note) in noted.notes.iter().enumerate() {
        match *note {
            Note::Written(VariableScalar { variable, .. }, _) if !done.contains(&variable) => {
                done.push(variable);
                add_variable(&mut step, outline, variable, &noted.notes);
            }
            Note::Access { id, is_inside } => {
                add_access(&mut step, program, id, is_inside, &noted.notes[position + 1..]);
            }
            _ => {}
        }
    }
    step
}
