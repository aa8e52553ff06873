//! Which instructions read and write each variable, and which have an effect outside the invocation.

use std::collections::HashMap;

use rspirv::spirv::{Op, StorageClass, Word};
use vklab_ir::spirv::{storage_class, word};

use super::code::{Code, Node, ids, is_merge};

/// What a pointer points into.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Place {
    /// This is a function's variable, or a parameter that points to one.
    Local(Word),
    /// This is a private variable, which any function may use.
    Global(Word),
    /// This is a buffer or shared memory, which other invocations can see.
    Outside,
}

/// An instruction that may write a variable.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Writer {
    pub node: Node,
    /// It sets the whole variable, so that no earlier value is left.
    pub replaces: bool,
    /// It is a call, which writes through this parameter.
    pub parameter: Option<Word>,
}

/// The accesses of a module to its memory.
pub(super) struct Variables {
    /// This has the place of every pointer.
    places: HashMap<Word, Place>,
    /// The writers of each place stand in the module's order.
    writers: HashMap<Place, Vec<Writer>>,
}

impl Variables {
    pub fn of(code: &Code) -> Self {
        let mut variables = Self { places: places(code), writers: HashMap::new() };
        let mut waiting = Vec::new();
        for (node, instruction) in code.instructions.iter().enumerate() {
            let pointers = match instruction.class.opcode {
                Op::Store | Op::CopyMemory => 1,
                Op::Load | Op::FunctionCall => 0,
                op if only_addresses(op) => 0,
                _ => usize::MAX,
            };
            for pointer in ids(instruction).take(pointers) {
                let Some(place) = variables.place(pointer) else { continue };
                let replaces = pointers == 1 && place == Place::Local(pointer);
                waiting.push((place, Writer { node, replaces, parameter: None }));
            }
        }
        while let Some((place, writer)) = waiting.pop() {
            let writers = variables.writers.entry(place).or_default();
            writers.push(writer);
            if let (Place::Local(id), 1) = (place, writers.len())
                && let Some(parameter) = code.parameters.get(&id)
            {
                for &node in &code.functions[parameter.function].calls {
                    let passed = variables.place(code.argument(node, parameter.position));
                    let writer = Writer { node, replaces: false, parameter: Some(id) };
                    waiting.extend(passed.map(|place| (place, writer)));
                }
            }
        }
        variables.writers.values_mut().for_each(|writers| writers.sort());
        variables
    }

    /// Gives `None` for an id that is no pointer.
    pub fn place(&self, pointer: Word) -> Option<Place> {
        self.places.get(&pointer).copied()
    }

    pub fn writers(&self, place: Place) -> &[Writer] {
        self.writers.get(&place).map_or(&[], Vec::as_slice)
    }

    /// Gives what an instruction reads. What a call reads of a local variable depends on its function.
    pub fn read_by(&self, code: &Code, node: Node) -> Vec<Place> {
        let places = ids(code.instructions[node]).filter_map(|id| self.place(id));
        match code.opcode(node) {
            Op::Store | Op::CopyMemory => places.skip(1).collect(),
            Op::FunctionCall => places.filter(|place| matches!(place, Place::Global(_))).collect(),
            op if only_addresses(op) => Vec::new(),
            _ => places.collect(),
        }
    }

    /// Gives the stores and atomics that leave the invocation, and the barriers.
    pub fn effects(&self, code: &Code) -> Vec<Node> {
        let is_barrier = |&node: &Node| {
            let instruction = code.instructions[node];
            instruction.result_id.is_none()
                && !is_structure(code, node)
                && !ids(instruction).any(|id| self.places.contains_key(&id))
        };
        let stores = self.writers(Place::Outside).iter().map(|writer| writer.node);
        stores.chain((0..code.instructions.len()).filter(is_barrier)).collect()
    }
}

/// Says whether an instruction only gives its block's line or its place in the control flow.
pub(super) fn is_structure(code: &Code, node: Node) -> bool {
    matches!(code.opcode(node), Op::Line | Op::NoLine)
        || is_merge(code.instructions[node])
        || node == code.blocks[code.block_of[node]].terminator()
}

fn only_addresses(op: Op) -> bool {
    matches!(op, Op::AccessChain | Op::InBoundsAccessChain | Op::CopyObject | Op::ArrayLength)
}

/// A module defines a pointer before those that are derived from it, so one pass finds all.
fn places(code: &Code) -> HashMap<Word, Place> {
    let module = code.module;
    let mut places = HashMap::new();
    for instruction in module.raw.all_inst_iter() {
        let (Some(id), Some(ty)) = (instruction.result_id, instruction.result_type) else {
            continue;
        };
        let Some(class) = module.definition(ty).and_then(storage_class) else { continue };
        let place = match (instruction.class.opcode, class) {
            (Op::Variable | Op::FunctionParameter, StorageClass::Function) => Place::Local(id),
            (Op::Variable, StorageClass::Private) => Place::Global(id),
            (op, _) if only_addresses(op) => {
                let base = word(instruction, 0).and_then(|base| places.get(&base).copied());
                base.unwrap_or(Place::Outside)
            }
            _ => Place::Outside,
        };
        places.insert(id, place);
    }
    places
}
