//! Random GLSL compute programs whose output is the same on every correct device, unless an
//! undefined value gets into it. Most programs make such values, and a third of them may let one
//! show.
//!
//! They are small, because lavapipe's compiler takes most of the time.

mod expression;
mod function;
mod lvalue;
mod random;
mod statement;
mod types;
mod undefined;

use self::function::Function;
use self::lvalue::Lvalue;
use self::random::Random;
use self::statement::{ATOMICS, Context, Exit};
use self::types::{DataType, Kind, Type};

/// Lavapipe silently stops a shader's loops after 65,535 steps in all.
const MAX_LOOP_STEPS: usize = 10_000;
/// The macro to define for the optimizer.
pub const OPTIMIZED: &str = "OPTIMIZED";
const OUTPUT: &str = "words[id] = trace;";

/// A shader and how to run it.
pub struct Program {
    pub text: String,
    pub groups: u32,
    /// The words that the program's one buffer starts with.
    pub words: Vec<u32>,
    /// The wave size for the model. The output does not depend on it.
    pub wave: u32,
    /// The program has values that are undefined in some lanes, whether or not they show.
    pub has_undefined: bool,
    /// One of them may reach the buffer, an index or a branch.
    pub may_show: bool,
}

/// The state of writing one program. Each file of this module adds the methods for one part of
/// GLSL.
struct Generator {
    random: Random,
    text: String,
    indent: usize,
    names: usize,
    invocations: usize,
    /// The few scalar types that this program is mostly made of.
    kinds: Vec<Kind>,
    /// The members of the program's struct `Record`.
    members: Vec<DataType>,
    functions: Vec<Function>,
    scope: Vec<Lvalue>,
    context: Context,
    /// The most turns of loops that one call of the current function takes, so far.
    loop_steps: usize,
    /// The one atomic function that changes `tally`.
    tally_function: &'static str,
    /// The program may get a guard wrong, or leave one out.
    may_omit_guards: bool,
    /// The program has got a guard wrong or left one out, so an undefined value may show.
    may_show: bool,
    /// How many guarded values it has.
    undefined_values: usize,
}

pub fn program(seed: u64) -> Program {
    let mut random = Random(seed);
    let size = match random.below(4) {
        0 => [random.between(1, 9), random.between(1, 5), random.between(1, 3)],
        1 => [random.pick(&[8, 32, 64, 128]), 1, 1],
        _ => [2 * random.between(1, 50) + 1, 1, 1],
    };
    let invocations = size.iter().product();
    let groups = random.between(1, 3);
    let words = (0..2 * ATOMICS.len() + invocations * groups).map(|_| random.bits() as u32);
    let words = words.collect();
    let wave = random.pick(&[8, 16, 32, 64]);
    let mut generator = Generator {
        kinds: vec![
            Kind::UINT,
            random.pick(&Kind::ALL),
            random.pick(&Kind::ALL),
            random.pick(&Kind::ALL),
        ],
        tally_function: random.pick(&ATOMICS),
        may_omit_guards: random.one_in(3),
        may_show: false,
        undefined_values: 0,
        random,
        text: String::new(),
        indent: 0,
        names: 0,
        invocations,
        members: Vec::new(),
        functions: Vec::new(),
        scope: Vec::new(),
        context: Context::default(),
        loop_steps: 0,
    };
    generator.module(size);
    let Generator { text, may_show, undefined_values, .. } = generator;
    let has_undefined = may_show || undefined_values > 0;
    Program { text, groups: groups as u32, words, wave, has_undefined, may_show }
}

impl Generator {
    fn line(&mut self, line: impl AsRef<str>) {
        let line = line.as_ref();
        self.indent -= usize::from(line.starts_with('}'));
        self.text += &format!("{}{line}\n", "    ".repeat(self.indent));
        self.indent += usize::from(line.ends_with('{'));
    }

    fn name(&mut self, letter: char) -> String {
        self.names += 1;
        format!("{letter}{}", self.names)
    }

    fn module(&mut self, [x, y, z]: [usize; 3]) {
        let cells = ATOMICS.len();
        self.line("#version 450");
        self.line("#extension GL_EXT_shader_explicit_arithmetic_types : require");
        self.line("#extension GL_KHR_shader_subgroup_shuffle : require");
        self.line(format!(
            "layout(local_size_x = {x}, local_size_y = {y}, local_size_z = {z}) in;"
        ));
        self.line(format!(
            "layout(binding = 0) buffer Data {{ uint totals[{cells}]; int signed_totals[{cells}]; uint words[]; }};"
        ));
        while self.members.is_empty() {
            let members =
                Vec::from_iter((0..self.random.between(2, 3)).map(|_| self.any_data_type()));
            if members.iter().map(DataType::scalars).sum::<usize>() <= 5 {
                self.members = members;
            }
        }
        let members =
            self.members.iter().enumerate().map(|(at, data_type)| format!("{data_type} m{at}; "));
        self.line(format!("struct Record {{ {}}};", String::from_iter(members)));

        self.line("uint me, given, trace;");
        self.line("uint second(uint a, uint b) { return b; }");
        for name in ["me", "given", "trace"] {
            self.bring_into_scope(name, DataType::Plain(Type::UINT), false);
        }
        let private = self.any_data_type();
        let outer = self.scope.len();
        let first_value = self.value(&private, 0);
        self.line(format!("{private} own;"));
        self.bring_into_scope("own", private, true);
        let cell = self.random.one_in(3).then(|| self.any_data_type());
        if let Some(cell) = &cell {
            self.line(format!(
                "shared {} tile;",
                DataType::Array(cell.clone().into(), self.invocations)
            ));
            self.line("shared uint tally[2];");
            self.line("void meet() { barrier(); }");
        }
        let functions = self.random.pick(&[0, 1, 1, 2]);
        for _ in 0..functions {
            let size = self.random.between(1, 4);
            self.function(size);
        }

        self.line("void main() {");
        self.line("me = gl_LocalInvocationIndex;");
        self.line(format!("uint id = gl_WorkGroupID.x * {}u + me;", self.invocations));
        self.line("trace = given = words[id];");
        self.line(format!("own = {first_value};"));
        self.context = Context { repeats: 1, ..Context::default() };
        self.loop_steps = 0;
        if y * z == 1 && self.random.one_in(4) {
            self.guarded_shuffle();
        }
        let data_type = self.any_data_type();
        self.declare(data_type);
        let size = if cell.is_some() { 3 } else { 9 - 2 * functions };
        if let Some(cell) = cell {
            self.exchange(cell);
        }
        self.context.exit = Some(Exit::Main);
        self.statements(size);
        self.call_the_unused();
        self.leave_scope(outer);
        self.line(OUTPUT);
        self.line("}");
    }

    /// Writes code in which each invocation works on its own cell of `tile`, and after a barrier
    /// reads any. This may be in a loop that all invocations of a workgroup go through together.
    fn exchange(&mut self, cell: DataType) {
        let has_tally = self.random.one_in(2);
        let is_loop = self.random.one_in(2);
        if has_tally {
            self.line("if (me == 0u) tally = uint[2](given, ~given);");
            self.line("barrier();");
        }
        if is_loop {
            self.line("for (uint turn = gl_WorkGroupID.x % 2u; turn < 3u; turn++) {");
            self.context.repeats = 4;
            self.loop_steps += 4;
        }
        let outer = self.scope.len();
        let value = self.value(&cell, 1);
        let mine = format!("tile[(me + {}u) % {}u]", self.random.below(9), self.invocations);
        self.line(format!("{mine} = {value};"));
        self.bring_into_scope(&mine, cell.clone(), true);
        self.context.tallying = has_tally;
        self.line("{");
        self.block(2);
        self.line("}");
        if has_tally {
            self.atomic();
        }
        self.context.tallying = false;
        self.scope.truncate(outer);

        let barrier = self.random.pick(&["barrier();", "meet();"]);
        self.line(barrier);
        self.bring_into_scope("tile", DataType::Array(cell.into(), self.invocations), false);
        if has_tally {
            self.bring_into_scope(
                "tally",
                DataType::Array(DataType::Plain(Type::UINT).into(), 2),
                false,
            );
        }
        if is_loop {
            self.statements(1);
            self.leave_scope(outer);
            self.line(barrier);
            self.line("}");
            self.context.repeats = 1;
        } else {
            self.observe(self.scope[outer].clone());
        }
    }
}
