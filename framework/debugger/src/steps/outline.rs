//! A program as its author knows it: the variables with names, and the instructions with lines.

use vklab_ir::{
    Access, AccessId, AccessKind, AccessRoot, Block, BlockId, CallId, Exit, Id, Instruction,
    InstructionId, InstructionKind, LineId, Local, LocalId, Members, Op, Opcode, PathSegment,
    Program, SlotKind, Table, Value,
};
use vklab_recording::VariableKind;

/// glslang gives these names to variables of its own.
const TEMPORARIES: [&str; 2] = ["indexable", "swizzleTemp"];

/// A variable of the source.
pub(super) struct Variable<'a> {
    pub name: String,
    pub kind: VariableKind,
    pub call: Option<CallId>,
    /// This is the first line that writes it.
    pub line: Option<LineId>,
    pub values: Vec<Value>,
    pub members: &'a Members,
    /// The variables before it have so many scalars.
    pub first: usize,
    /// It is a parameter that gets a value from its caller.
    pub is_passed: bool,
}

/// One scalar of one of an outline's variables.
#[derive(Clone, Copy)]
pub(super) struct VariableScalar {
    pub variable: usize,
    pub scalar: usize,
}

/// What an instruction means for the steps.
#[derive(Clone, Copy)]
pub(super) enum Role {
    /// No statement stands for it, so its line means nothing.
    Silent,
    Visit,
    Write(VariableScalar),
    /// It gives a variable its initial value, on no line of its own.
    Initialize(VariableScalar),
    /// It stores to this variable with a dynamic index.
    WriteElement(usize),
    Access(AccessId),
}

/// The variables and the roles of one program.
pub(super) struct Outline<'a> {
    pub program: &'a Program,
    pub variables: Vec<Variable<'a>>,
    /// All variables together have so many scalars.
    pub scalars: usize,
    pub roles: Table<InstructionId, Role>,
    /// This has the instruction that does each access.
    pub instructions: Table<AccessId, InstructionId>,
    /// This has the variables of each call.
    pub declared: Table<CallId, Vec<usize>>,
    pub has_lines: bool,
}

impl<'a> Outline<'a> {
    pub fn of(program: &'a Program) -> Self {
        let mut outline = Self {
            program,
            variables: Vec::new(),
            scalars: 0,
            roles: Table::default(),
            instructions: program.accesses.map(|_| InstructionId::new(0)),
            declared: program.calls.map(|_| Vec::new()),
            has_lines: program.instructions.entries().iter().any(|it| it.line != LineId::NONE),
        };
        let locals = outline.add_locals();
        outline.add_arguments();
        for block in program.blocks.entries() {
            for id in block.instructions.iter() {
                let instruction = &program.instructions[id];
                if let InstructionKind::Access(access) = instruction.kind {
                    outline.instructions[access] = id;
                }
                let role = outline.role(block, instruction, &locals);
                outline.roles.push(role);
            }
        }
        outline
    }

    fn add(
        &mut self,
        name: String,
        kind: VariableKind,
        call: Option<CallId>,
        values: Vec<Value>,
        members: &'a Members,
    ) -> usize {
        let index = self.variables.len();
        call.into_iter().for_each(|call| self.declared[call].push(index));
        let head = call.map(|call| self.program.calls[call].head);
        let line = head.filter(|&head| kind == VariableKind::Parameter && head != LineId::NONE);
        let first = self.scalars;
        self.scalars += values.len();
        self.variables.push(Variable {
            name,
            kind,
            call,
            line,
            values,
            members,
            first,
            is_passed: false,
        });
        index
    }

    fn add_arguments(&mut self) {
        for (id, call) in self.program.calls.iter() {
            for argument in &call.arguments {
                let (name, values) = (argument.name.clone(), argument.values.clone());
                let index =
                    self.add(name, VariableKind::Parameter, Some(id), values, &argument.members);
                self.variables[index].is_passed = true;
            }
        }
    }

    /// Returns the index of each local that is a variable of the source. In a module without names,
    /// none can be told from a temporary, so all get a number.
    fn add_locals(&mut self) -> Table<LocalId, Option<usize>> {
        let program = self.program;
        let is_stripped = is_stripped(program);
        let add = |(id, local): (LocalId, &'a Local)| {
            let name = match (&local.name, local.built_in) {
                (Some(name), _) if TEMPORARIES.contains(&name.as_str()) => return None,
                (Some(name), _) => name.clone(),
                (None, Some(built_in)) => format!("{built_in:?}"),
                (None, None) => is_stripped.then(|| format!("local{}", id.index()))?,
            };
            let kind = match local.call {
                _ if local.built_in.is_some() => VariableKind::BuiltIn,
                _ if local.is_parameter => VariableKind::Parameter,
                Some(_) => VariableKind::Local,
                None => VariableKind::Global,
            };
            let value = |slot| Value { slot, scalar: program.slots[slot].scalar };
            let values = local.cells.iter().map(value).collect();
            Some(self.add(name, kind, local.call, values, &local.members))
        };
        program.locals.iter().map(add).collect()
    }

    fn role(
        &mut self,
        block: &Block,
        instruction: &Instruction,
        locals: &Table<LocalId, Option<usize>>,
    ) -> Role {
        use InstructionKind::*;
        let program = self.program;
        let is_initializer = instruction.opcode == Opcode::Core(Op::Variable);
        let is_placed = instruction.line != LineId::NONE || !self.has_lines;
        let plain = if is_placed && !is_initializer { Role::Visit } else { Role::Silent };
        let (variable, role) = match instruction.kind {
            Declare(_) | Phi { .. } | PhiInput { .. } | Keep { .. } | Undefined { .. } => {
                return Role::Silent;
            }
            Write { cell, .. } => {
                let SlotKind::Cell(local) = program.slots[cell.slot].kind else { return plain };
                let Some(variable) = locals[local] else { return plain };
                let scalar = program.locals[local].cells.position(cell.slot);
                let written =
                    VariableScalar { variable, scalar: scalar.expect("the cell is the local's") };
                (
                    variable,
                    if is_initializer { Role::Initialize(written) } else { Role::Write(written) },
                )
            }
            Access(id) => match (program.accesses[id].root, program.accesses[id].kind) {
                (AccessRoot::Local(local), AccessKind::Store) if locals[local].is_some() => {
                    let variable = locals[local].expect("the guard has found it");
                    (variable, Role::WriteElement(variable))
                }
                _ => return Role::Access(id),
            },
            _ => return plain,
        };
        let variable = &mut self.variables[variable];
        // The caller fills a parameter. That shows as the call begins, where the name has a meaning.
        let caller = variable.call.and_then(|call| program.calls[call].caller);
        if variable.kind == VariableKind::Parameter && caller == Some(block.call) {
            variable.is_passed = true;
            return plain;
        }
        variable.line = variable.line.or((!is_initializer).then_some(instruction.line));
        role
    }

    /// Returns whether a block's exit is a visit of its line.
    pub fn is_exit_visible(&self, block: &Block) -> bool {
        !block.is_exit_implicit && (block.exit_line != LineId::NONE || !self.has_lines)
    }

    /// Returns the call that a block's exit begins, if it does.
    pub fn call_after(&self, block: &Block) -> Option<CallId> {
        let Exit::Jump(next) = block.exit else { return None };
        let call = self.program.blocks[next].call;
        (call != CallId::ENTRY && self.program.calls[call].entry == next).then_some(call)
    }

    /// Returns the first line that lanes visit once they are sent to a block.
    pub fn first_line(&self, mut id: BlockId) -> LineId {
        // A loop may consist of nothing but implicit jumps.
        for _ in self.program.blocks.ids().iter() {
            let block = &self.program.blocks[id];
            let is_visible =
                |&it: &InstructionId| !matches!(self.roles[it], Role::Silent | Role::Initialize(_));
            match (block.instructions.iter().find(is_visible), &block.exit) {
                (Some(first), _) => return self.program.instructions[first].line,
                (None, &Exit::Jump(next)) if !self.is_exit_visible(block) => id = next,
                (None, _) => break,
            }
        }
        self.program.blocks[id].exit_line
    }

    /// Returns a scalar's number among those of all variables.
    #[inline]
    pub fn number(&self, VariableScalar { variable, scalar }: VariableScalar) -> usize {
        self.variables[variable].first + scalar
    }

    #[inline]
    pub fn value(&self, VariableScalar { variable, scalar }: VariableScalar) -> Value {
        self.variables[variable].values[scalar]
    }

    pub fn scalars_of(&self, variable: usize) -> impl Iterator<Item = VariableScalar> + use<> {
        (0..self.variables[variable].values.len())
            .map(move |scalar| VariableScalar { variable, scalar })
    }
}

/// Returns whether a program's module has no names.
fn is_stripped(program: &Program) -> bool {
    program.calls.entries().iter().all(|call| call.function.is_none())
}

/// Splits the name of what an access goes to at its indices. Each piece but the last comes with the
/// index that follows it.
pub(super) fn name_pieces(program: &Program, access: &Access) -> Vec<(String, Option<Value>)> {
    let mut indices = access.path.iter().filter_map(|segment| match *segment {
        PathSegment::Index { index, .. } => Some(index),
        PathSegment::Name(_) => None,
    });
    // SPIR-V's names end at a NUL, so none can contain one.
    let mut name = PathSegment::spell(&access.path, |_| "\0".into());
    // Without names, every buffer's array would be `member0`.
    if let (AccessRoot::Memory(variable), true) = (access.root, is_stripped(program)) {
        name = format!("memory{}.{name}", variable.index());
    }
    name.split('\0').map(|piece| (piece.into(), indices.next())).collect()
}
