//! A slice of a module: some instructions, and all that they depend on, through values, variables,
//! branches and calls.

use std::collections::HashSet;

use rspirv::spirv::{Op, Word};

use super::code::{Code, Node, ids};
use super::variables::{Place, Variables, Writer};

/// A set of instructions that holds all that its members depend on.
#[derive(Clone)]
pub(super) struct Slice<'a> {
    code: &'a Code<'a>,
    variables: &'a Variables,
    has_node: Vec<bool>,
    /// The slice has a call of each of these functions.
    called: HashSet<usize>,
    /// It has every call of each of these.
    always_called: HashSet<usize>,
    /// It uses what is passed for these parameters.
    used_parameters: HashSet<Word>,
    /// It reads these variables somewhere.
    pub read: HashSet<Place>,
    /// It uses what each of these local variables holds at the end of the block.
    used_after: HashSet<(Word, usize)>,
    waiting: Vec<Need>,
}

/// Something that the slice must take in.
#[derive(Clone, Copy)]
enum Need {
    Node(Node),
    /// The instruction acts beyond its function, so each call of that is needed too.
    Effect(Node),
    /// What a local variable holds in a block, just before the instruction `end`.
    Value {
        variable: Word,
        block: usize,
        end: Node,
    },
}

impl<'a> Slice<'a> {
    pub fn new(code: &'a Code, variables: &'a Variables) -> Self {
        Self {
            code,
            variables,
            has_node: vec![false; code.instructions.len()],
            called: HashSet::new(),
            always_called: HashSet::new(),
            used_parameters: HashSet::new(),
            read: HashSet::new(),
            used_after: HashSet::new(),
            waiting: Vec::new(),
        }
    }

    pub fn has(&self, node: Node) -> bool {
        self.has_node[node]
    }

    pub fn calls(&self, function: usize) -> bool {
        self.called.contains(&function)
    }

    pub fn add(&mut self, nodes: impl IntoIterator<Item = Node>) {
        self.waiting.extend(nodes.into_iter().map(Need::Node));
        self.close();
    }

    /// Adds instructions, and all calls through which they can be reached.
    pub fn add_effects(&mut self, nodes: impl IntoIterator<Item = Node>) {
        self.waiting.extend(nodes.into_iter().map(Need::Effect));
        self.close();
    }

    fn close(&mut self) {
        let code = self.code;
        while let Some(need) = self.waiting.pop() {
            match need {
                Need::Node(node) => self.take(node),
                Need::Effect(node) => {
                    self.take(node);
                    let function = code.function_of(node);
                    if self.always_called.insert(function) {
                        let calls = code.functions[function].calls.iter();
                        self.waiting.extend(calls.copied().map(Need::Effect));
                    }
                }
                Need::Value { variable, block, end } => self.find_writers(variable, block, end),
            }
        }
    }

    fn take(&mut self, node: Node) {
        if std::mem::replace(&mut self.has_node[node], true) {
            return;
        }
        let code = self.code;
        let mut deciding = code.blocks[code.block_of[node]].controllers.clone();
        if code.opcode(node) == Op::Phi {
            deciding.extend(code.named_blocks(node));
        }
        self.waiting.extend(deciding.iter().map(|&it| Need::Node(code.blocks[it].terminator())));
        match code.callee(node) {
            Some(callee) => self.take_call(node, callee),
            None => ids(code.instructions[node]).for_each(|id| self.use_id(id)),
        }
        for place in self.variables.read_by(code, node) {
            self.read_at(place, node);
        }
    }

    fn use_id(&mut self, id: Word) {
        if let Some(&node) = self.code.node_of.get(&id) {
            self.waiting.push(Need::Node(node));
        } else if self.variables.place(id).is_none() {
            self.use_parameter(id);
        }
    }

    fn take_call(&mut self, call: Node, callee: usize) {
        let code = self.code;
        let function = &code.functions[callee];
        for (position, parameter) in function.parameters.iter().enumerate() {
            let argument = code.argument(call, position);
            // A value that nothing uses can be replaced, but a pointer cannot.
            if self.variables.place(argument).is_some() {
                self.use_id(argument);
            }
            if self.used_parameters.contains(parameter) {
                self.use_argument(call, position);
            }
        }
        if self.called.insert(callee) {
            let ends = function.blocks.clone().map(|block| code.blocks[block].terminator());
            let returns = ends.filter(|&end| code.opcode(end) == Op::ReturnValue);
            self.waiting.extend(returns.map(Need::Node));
        }
    }

    /// Does nothing for an id that is no parameter.
    fn use_parameter(&mut self, id: Word) {
        let code = self.code;
        if let Some(parameter) = code.parameters.get(&id)
            && self.used_parameters.insert(id)
        {
            for &call in &code.functions[parameter.function].calls {
                if self.has(call) {
                    self.use_argument(call, parameter.position);
                }
            }
        }
    }

    fn use_argument(&mut self, call: Node, position: usize) {
        let argument = self.code.argument(call, position);
        match self.variables.place(argument) {
            Some(place) => self.read_at(place, call),
            None => self.use_id(argument),
        }
    }

    fn read_at(&mut self, place: Place, node: Node) {
        let is_new = self.read.insert(place);
        match place {
            Place::Local(variable) => {
                let block = self.code.block_of[node];
                self.waiting.push(Need::Value { variable, block, end: node });
            }
            Place::Global(_) if is_new => {
                let writers = self.variables.writers(place).iter();
                self.waiting.extend(writers.map(|writer| Need::Effect(writer.node)));
            }
            Place::Global(_) | Place::Outside => {}
        }
    }

    /// Goes back from an instruction to all that may have set a variable's value there.
    fn find_writers(&mut self, variable: Word, block: usize, end: Node) {
        let code = self.code;
        let writers = self.variables.writers(Place::Local(variable));
        let earlier = writers[..writers.partition_point(|writer| writer.node < end)].iter().rev();
        for &Writer { node, replaces, parameter } in
            earlier.take_while(|writer| code.block_of[writer.node] == block)
        {
            self.waiting.push(Need::Node(node));
            if let Some(parameter) = parameter {
                let callee = &code.functions[code.parameters[&parameter].function];
                let exits =
                    callee.blocks.clone().filter(|&it| code.blocks[it].successors.is_empty());
                exits.for_each(|exit| self.use_after(parameter, exit));
            }
            if replaces {
                return;
            }
        }
        code.blocks[block].predecessors.iter().for_each(|&it| self.use_after(variable, it));
        if block == code.functions[code.blocks[block].function].blocks.start {
            self.use_parameter(variable);
        }
    }

    fn use_after(&mut self, variable: Word, block: usize) {
        if self.used_after.insert((variable, block)) {
            self.read.insert(Place::Local(variable));
            let end = self.code.blocks[block].nodes.end;
            self.waiting.push(Need::Value { variable, block, end });
        }
    }
}
