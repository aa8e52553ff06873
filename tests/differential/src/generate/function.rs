//! Functions, and calls to them.

use super::statement::{Context, Exit};
use super::types::{DataType, Type};
use super::{Generator, MAX_LOOP_STEPS};

/// Drivers inline every call, so each one costs as much to compile as the function's body.
const MAX_CALLS: usize = 2;

/// A function that has been generated, and that later code may call.
#[derive(Clone)]
pub struct Function {
    name: String,
    result: Option<DataType>,
    /// Each parameter has its qualifier and its type.
    parameters: Vec<(&'static str, DataType)>,
    loop_steps: usize,
    calls: usize,
}

fn is_written(qualifier: &str) -> bool {
    qualifier.ends_with("out")
}

impl Generator {
    pub(super) fn function(&mut self, size: usize) {
        let name = self.name('f');
        let result = (!self.random.one_in(4)).then(|| self.any_data_type());
        let parameters: Vec<_> = (0..self.random.between(1, 3))
            .map(|_| (self.random.pick(&["in", "const in", "out", "inout"]), self.any_data_type()))
            .collect();
        let list = parameters.iter().enumerate();
        let list =
            list.map(|(at, (qualifier, data_type))| format!("{qualifier} {data_type} p{at}"));
        let returns = result.as_ref().map_or("void".into(), DataType::to_string);
        self.line(format!("{returns} {name}({}) {{", Vec::from_iter(list).join(", ")));

        let outer = self.scope.len();
        let exit = Some(Exit::Function(result.clone()));
        self.context = Context { repeats: 1, exit, ..Context::default() };
        self.loop_steps = 1;
        for (at, (qualifier, data_type)) in parameters.iter().enumerate() {
            if *qualifier == "out" {
                let value = self.value(data_type, 0);
                self.line(format!("p{at} = {value};"));
            }
            self.bring_into_scope(&format!("p{at}"), data_type.clone(), *qualifier != "const in");
        }
        self.block(size);
        self.return_with(result.as_ref());
        self.line("}");
        self.scope.truncate(outer);
        self.functions.push(Function {
            name,
            result,
            parameters,
            loop_steps: self.loop_steps,
            calls: 0,
        });
    }

    /// Counts a call to a function that `fits`, if the limits leave room for one, and returns the
    /// function.
    fn callee(&mut self, fits: impl Fn(&Function) -> bool) -> Option<Function> {
        let room = MAX_LOOP_STEPS.saturating_sub(self.loop_steps);
        let repeats = self.context.repeats;
        let function = self.functions.iter_mut().rev().filter(|function| {
            function.calls < MAX_CALLS && function.loop_steps * repeats < room && fits(function)
        });
        let function = function.min_by_key(|function| function.calls)?;
        function.calls += 1;
        self.loop_steps += function.loop_steps * repeats;
        Some(function.clone())
    }

    /// Returns a call for use within an expression. Such a call has no `out` argument, since no
    /// variable can be declared there.
    pub(super) fn call_giving(&mut self, ty: Type) -> Option<String> {
        let function = self.callee(|function| {
            matches!(function.result, Some(DataType::Plain(result)) if result.width == ty.width)
                && !function.parameters.iter().any(|(qualifier, _)| is_written(qualifier))
        })?;
        let Some(DataType::Plain(result)) = function.result else { return None };
        Some(super::expression::convert(&self.call(&function), result, ty))
    }

    /// Writes a call as a statement, and returns whether there was a function to call.
    pub(super) fn call_statement(&mut self) -> bool {
        self.callee(|_| true).map(|function| self.call_and_keep(&function)).is_some()
    }

    pub(super) fn call_the_unused(&mut self) {
        while let Some(function) = self.callee(|function| function.calls == 0) {
            self.call_and_keep(&function);
        }
    }

    fn call_and_keep(&mut self, function: &Function) {
        let call = self.call(function);
        let name = self.name('v');
        match &function.result {
            Some(data_type) => {
                self.line(format!("{data_type} {name} = {call};"));
                self.bring_into_scope(&name, data_type.clone(), true);
            }
            None => self.line(format!("{call};")),
        }
    }

    fn call(&mut self, function: &Function) -> String {
        let arguments = function.parameters.iter().map(|(qualifier, data_type)| {
            if is_written(qualifier) {
                self.lvalue_of(data_type, true).unwrap_or_else(|| self.declare(data_type.clone()))
            } else {
                self.value(data_type, 0)
            }
        });
        format!("{}({})", function.name, Vec::from_iter(arguments).join(", "))
    }
}
