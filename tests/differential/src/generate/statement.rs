//! Statements and control flow. Every block leaves its mark in `trace`, which is the output.

use super::expression::convert;
use super::lvalue::{Lvalue, swizzle};
use super::types::{DataType, Kind, Type};
use super::{Generator, MAX_LOOP_STEPS, OPTIMIZED, OUTPUT};

/// The most times that a loop's body runs.
const TRIPS: usize = 4;
const MAX_NESTING: usize = 4;

/// The atomic functions. Each cell is only ever changed by its own function, so their order does
/// not matter.
pub const ATOMICS: [&str; 6] = ["Add", "Xor", "Min", "Max", "And", "Or"];

/// What surrounds the statement that is being written.
#[derive(Clone, Default)]
pub struct Context {
    pub nesting: usize,
    /// The most times that the statement runs in one call of its function.
    pub repeats: usize,
    pub can_break: bool,
    pub can_continue: bool,
    /// What a `return` here would leave. It is `None` where a barrier is still to come, which
    /// forbids one.
    pub exit: Option<Exit>,
    /// Atomics may change `tally`.
    pub tallying: bool,
}

/// What a `return` leaves: `main`, or a function with this type of result.
#[derive(Clone)]
pub enum Exit {
    Main,
    Function(Option<DataType>),
}

impl Generator {
    /// Writes about `size` statements, with a scope of their own.
    pub(super) fn block(&mut self, size: usize) {
        let outer = self.scope.len();
        self.statements(size);
        self.leave_scope(outer);
    }

    pub(super) fn statements(&mut self, mut size: usize) {
        while size > 0 {
            let inner = self.random.between(size / 2, size).max(1);
            let has_room = self.context.nesting < MAX_NESTING
                && self.loop_steps + self.context.repeats * (TRIPS + 1) < MAX_LOOP_STEPS;
            if inner > 1 && has_room && !self.random.one_in(4) {
                self.construct(inner - 1);
                size -= inner;
            } else {
                self.simple_statement();
                size -= 1;
            }
        }
    }

    /// Ends a scope, and mixes each of its variables into the output.
    pub(super) fn leave_scope(&mut self, outer: usize) {
        while self.scope.len() > outer {
            self.observe(self.scope[self.scope.len() - 1].clone());
            self.scope.pop();
        }
    }

    pub(super) fn observe(&mut self, lvalue: Lvalue) {
        let (text, ty) = self.plain_part(lvalue);
        let words = ty.of(Kind::UINT);
        let word = match ty.kind {
            Kind::Unsigned(64) | Kind::Signed(64) => format!("{words}({text} + ({text} >> 31))"),
            _ => convert(&text, ty, words),
        };
        let components =
            (0..ty.width).map(|at| format!("({word}).{} * {}u", swizzle([at]), 2 * at + 1));
        let sum = if ty.width == 1 { word.clone() } else { Vec::from_iter(components).join(" + ") };
        self.mark(&sum);
    }

    /// Mixes a word into `trace`. For each `word` that is one-to-one, so no difference in `trace`
    /// is ever lost.
    pub(super) fn mark(&mut self, word: &str) {
        self.line(format!("trace = trace * 747796405u + {word};"));
    }

    pub(super) fn declare(&mut self, data_type: DataType) -> String {
        let name = self.name('v');
        let value = self.value(&data_type, 1);
        if self.omits_guard() {
            let condition = self.condition();
            self.line(format!("{data_type} {name}; if ({condition}) {name} = {value};"));
        } else {
            self.line(format!("{data_type} {name} = {value};"));
        }
        self.bring_into_scope(&name, data_type, true);
        name
    }

    fn simple_statement(&mut self) {
        match self.random.below(18) {
            0 | 1 => {
                let data_type = self.any_data_type();
                self.declare(data_type);
            }
            2 => {
                let Lvalue { text, data_type, .. } = self.variable(true);
                let value = self.value(&data_type, 1);
                self.line(format!("{text} = {value};"));
            }
            3 => self.atomic(),
            14.. => self.guarded_undefined(),
            4 if self.context.tallying => self.atomic(),
            4..=6 if self.call_statement() => {}
            7 | 8 if self.context.nesting > 0 => self.guarded_jump(),
            _ => {
                let (target, ty) = self.target();
                let operator = match ty.kind {
                    Kind::Bool | Kind::Float(_) => "=",
                    _ => self.random.pick(&["=", "=", "+=", "-=", "^=", "*="]),
                };
                let depth = self.random.between(0, 2);
                let value = self.expression(ty, depth);
                self.line(format!("{target} {operator} {value};"));
            }
        }
    }

    pub(super) fn atomic(&mut self) {
        let cell = self.random.below(ATOMICS.len());
        let value = self.expression(Type::UINT, 1);
        if self.context.tallying {
            let index = self.index(2);
            self.line(format!("atomic{}(tally[{index}], {value});", self.tally_function));
        } else if self.random.one_in(2) {
            self.line(format!("atomic{}(totals[{cell}], {value});", ATOMICS[cell]));
        } else {
            self.line(format!("atomic{}(signed_totals[{cell}], int({value}));", ATOMICS[cell]));
        }
    }

    fn guarded_jump(&mut self) {
        let condition = self.condition();
        self.line(format!("if ({condition}) {{"));
        self.jump();
        self.line("}");
    }

    /// Leaves a loop, a switch or the function, if it may.
    fn jump(&mut self) {
        match (self.random.below(5), self.context.exit.clone()) {
            (0 | 1, _) if self.context.can_continue => self.line("continue;"),
            (0..=3, _) if self.context.can_break => self.line("break;"),
            (_, Some(Exit::Main)) => self.line(format!("{OUTPUT} return;")),
            (_, Some(Exit::Function(result))) => self.return_with(result.as_ref()),
            (_, None) => {}
        }
    }

    pub(super) fn return_with(&mut self, result: Option<&DataType>) {
        let value = result.map(|data_type| format!(" {}", self.value(data_type, 1)));
        self.line(format!("return{};", value.unwrap_or_default()));
    }

    fn construct(&mut self, size: usize) {
        let outer = self.context.clone();
        self.context.nesting += 1;
        match self.random.below(7) {
            0..=2 => self.selection(size),
            3 => self.switch(size),
            _ => self.repetition(size),
        }
        self.context = outer;
    }

    /// Writes one arm of a branch, or the body of a loop.
    fn arm(&mut self, size: usize) {
        let stamp = self.random.between(1, 999);
        self.mark(&format!("{stamp}u"));
        self.block(size);
    }

    fn selection(&mut self, size: usize) {
        let condition = self.condition();
        let first = self.random.between(size / 2, size);
        self.line(format!("if ({condition}) {{"));
        self.arm(first);
        if self.random.one_in(3) {
            self.jump();
        }
        if first < size || self.random.one_in(3) {
            self.line("} else {");
            self.arm(size - first);
            if self.random.one_in(6) {
                self.jump();
            }
        }
        self.line("}");
    }

    fn switch(&mut self, mut size: usize) {
        // A driver may turn a switch into a loop that runs once.
        self.loop_steps += self.context.repeats;
        let selector = self.varying();
        let arms = self.random.between(2, 4);
        self.line(format!("switch (int({selector} % 6u) - 2) {{"));
        self.context.can_break = true;
        let mut labels = self.random.distinct(2 * arms, 8);
        let default = self.random.below(arms + 1);
        for arm in 0..arms {
            for label in labels.drain(..self.random.between(1, 2)) {
                self.line(format!("case {}:", label as i32 - 3));
            }
            self.line(if arm == default { "default: {" } else { "{" });
            let share = if arm + 1 == arms { size } else { self.random.between(0, size) };
            size -= share;
            self.arm(share);
            match self.random.below(5) {
                0 | 1 => self.line("break;"),
                2 => self.jump(),
                _ => {}
            }
            self.line("}");
        }
        self.line("}");
    }

    /// In lavapipe 22.3, a value that is made before a loop's first exit and used after the loop
    /// goes on changing in lanes that have left; 26.2 is right. An exit at the very top, which is
    /// never taken, avoids that. The optimized program, which is for the model, has no such help.
    fn idle_exit(&mut self, counter: &str) {
        self.line(format!("#ifndef {OPTIMIZED}"));
        self.line(format!("if ({counter} > (given | {}u)) break;", 2 * TRIPS));
        self.line("#endif");
    }

    fn repetition(&mut self, size: usize) {
        self.loop_steps += self.context.repeats * (TRIPS + 1);
        self.context.repeats *= TRIPS + 1;
        self.context.can_break = true;
        self.context.can_continue = true;
        let counter = self.name('i');
        let more = match self.random.below(4) {
            0 => format!("{counter} < {TRIPS}u && {}", self.condition()),
            1 => format!("{counter} < {}u", self.random.between(2, TRIPS)),
            _ => format!("{counter} < {} % {}u", self.varying(), TRIPS + 1),
        };
        let form = self.random.below(4);
        if form > 1 {
            self.line(format!("for (uint {counter} = 0u; {more}; {counter}++) {{"));
        } else {
            self.line(format!("uint {counter} = 0u;"));
            self.line(if form == 0 { "do {" } else { "while (true) {" });
            self.idle_exit(&counter);
            self.line(format!("{counter}++;"));
        }
        self.bring_into_scope(&counter, DataType::Plain(Type::UINT), false);
        if form == 1 {
            self.line(format!("if (!({more})) break;"));
        }
        self.arm(size);
        if self.random.one_in(3) {
            self.guarded_jump();
            self.arm(0);
        }
        self.line(if form == 0 { format!("}} while ({more});") } else { "}".into() });
        // The counter of the other forms is read after the loop, which each lane left in its own
        // time.
        if form > 1 {
            self.scope.pop();
        }
    }
}
