//! The part of a recording that follows from the program's text.

use indexmap::IndexSet;
use vklab_ir::{
    Access, AccessId, AccessKind, AccessRoot, Id, LineId, PathSegment, Program, Storage, Table,
    Value, VariableId,
};
use vklab_recording::survey::Target;
use vklab_recording::{
    self as recording, Call, Dimension, Lanes, Launch, Line, Memory, Part, Recording, Site,
    SourceFile, Space, Type, Variable, VariableScalar, Wave,
};

use crate::DispatchFacts;
use crate::steps::outline::{self, Outline, name_pieces};

/// Makes a recording with no steps, and gives the site of each access that is one.
pub(super) fn start(
    facts: DispatchFacts,
    outline: &Outline,
    target: &Target,
) -> (Recording, Table<AccessId, Option<usize>>) {
    let DispatchFacts { program, grid, hardware, .. } = facts;
    let launch = Launch {
        dispatch: target.dispatch,
        workgroup: target.workgroup,
        groups: grid.groups,
        workgroup_size: grid.workgroup,
        wave_size: grid.width,
        is_reversed: grid.is_reversed,
        banks: hardware.banks,
        sector_bytes: hardware.sector,
        ..Launch::default()
    };
    let call = |call: &vklab_ir::Call| Call {
        function: call.function.clone().unwrap_or("unnamed".into()),
        caller: call.caller.map(Id::index),
        line: call.caller.map(|_| call.line.index()),
    };
    let wave = |index| Wave { lanes: Lanes(grid.launched(index)), ..Wave::default() };
    let mut recording = Recording {
        launch,
        calls: program.calls.entries().iter().map(call).collect(),
        variables: outline.variables.iter().map(variable).collect(),
        waves: (0..grid.waves()).map(wave).collect(),
        ..Recording::default()
    };
    add_lines(&mut recording, facts);

    let memories = Table::<VariableId, _>::from_iter(program.variables.ids().iter().map(|id| {
        recording.memories.push(memory(facts, id)?);
        Some(recording.memories.len() - 1)
    }));
    let sites = program.accesses.map(|access| {
        let AccessRoot::Memory(variable) = access.root else { return None };
        recording.sites.push(site(program, access, memories[variable]?));
        Some(recording.sites.len() - 1)
    });
    (recording, sites)
}

/// A `.spv` file is none of the source's files, so it is listed only if it has no lines.
fn add_lines(recording: &mut Recording, facts: DispatchFacts) {
    let lines = &facts.program.lines;
    let numbered = lines.entries().iter().filter(|line| line.number.is_some());
    let mut files = IndexSet::<_>::from_iter(numbered.map(|line| &line.file));
    let main = &lines[LineId::NONE].file;
    if files.is_empty() || files.contains(main) {
        files.shift_insert(0, main);
    }
    let file_of = |name| files.get_index_of(name).unwrap_or(0);
    let lines =
        lines.entries().iter().map(|it| Line { file: file_of(&it.file), number: it.number });
    recording.lines = lines.collect();
    recording.files =
        files.iter().map(|&name| SourceFile { name: name.clone(), text: None }).collect();
}

fn variable(variable: &outline::Variable) -> Variable {
    let members = variable.members;
    let scalars = variable.values.iter().enumerate().map(|(index, value)| VariableScalar {
        path: members.path(index),
        ty: Type::of(value.scalar, members.is_boolean(index)),
    });
    Variable {
        name: variable.name.clone(),
        kind: variable.kind,
        call: variable.call.map(Id::index),
        line: variable.line.map(Id::index),
        scalars: scalars.collect(),
    }
}

/// A variable's name and its dimensions are read from the accesses to it, as the source spells them.
fn memory(facts: DispatchFacts, id: VariableId) -> Option<Memory> {
    let variable = &facts.program.variables[id];
    let space = match variable.storage {
        Storage::Shared { .. } => Space::Shared,
        Storage::Buffer(_) => Space::Buffer,
        Storage::Uniform(_) => Space::Uniform,
        Storage::Push => return None,
    };
    let accesses = facts.program.accesses.entries().iter();
    let paths = accesses.filter(|it| it.root == AccessRoot::Memory(id)).map(|it| &it.path);
    let names =
        paths.clone().map(|path| PathSegment::spell(&path[..path.len().min(1)], |_| String::new()));
    let names = Vec::from_iter(IndexSet::<_>::from_iter(names));
    let dimensions = |path: &Vec<PathSegment>| {
        let indices = path.iter().skip_while(|it| matches!(it, PathSegment::Name(_)));
        Vec::from_iter(indices.map_while(|segment| match *segment {
            PathSegment::Index { length, stride, .. } => {
                Some(Dimension { length: length?, stride })
            }
            PathSegment::Name(_) => None,
        }))
    };
    let view = facts.views[id];
    let is_whole = |all: &Vec<Dimension>| {
        space == Space::Shared && all.first().is_some_and(|it| it.length * it.stride == view.size)
    };
    Some(Memory {
        name: if names.is_empty() { "unused".into() } else { names.join(", ").replace("[]", "") },
        space,
        size: view.size,
        region: view.region,
        dimensions: paths.map(dimensions).filter(is_whole).max_by_key(Vec::len).unwrap_or_default(),
        is_zeroed: variable.zeroed_bytes > 0,
    })
}

fn site(program: &Program, access: &Access, memory: usize) -> Site {
    let (name, indices): (Vec<_>, Vec<_>) = name_pieces(program, access).into_iter().unzip();
    let index_type =
        |index: Value| if index.scalar.letter() == 'i' { Type::I32 } else { Type::U32 };
    let parts = access.parts.iter().map(|part| Part {
        offset: part.offset - access.extent.start,
        ty: Type::of(part.value.scalar, access.is_boolean),
    });
    Site {
        memory,
        kind: match access.kind {
            AccessKind::Load => recording::AccessKind::Load,
            AccessKind::Store => recording::AccessKind::Store,
            AccessKind::Atomic(_) => recording::AccessKind::Atomic,
        },
        name,
        index_types: indices.into_iter().flatten().map(index_type).collect(),
        parts: parts.collect(),
    }
}
