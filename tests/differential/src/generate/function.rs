//! Functions, and calls to them.

use super::statement::{Context, Exit};
use super::types::{Shape, Type};
use super::{Generator, MAX_LOOP_STEPS};

/// Drivers inline every call, so each one costs as much to compile as the function's body.
const MAX_CALLS: usize = 2;

#[derive(Clone)]
pub struct Function {
    name: String,
    result: Option<Shape>,
    /// Each with its qualifier.
    parameters: Vec<(&'static str, Shape)>,
    loop_steps: usize,
    calls: usize,
}

fn is_written(qualifier: &str) -> bool {
    qualifier.ends_with("out")
}

impl Generator {
    pub(super) fn function(&mut self, size: usize) {
        let (name, result) = (self.name('f'), (!self.random.one_in(4)).then(|| self.any_shape()));
        let parameters: Vec<_> = (0..self.random.between(1, 3))
            .map(|_| (self.random.pick(&["in", "const in", "out", "inout"]), self.any_shape()))
            .collect();
        let list = parameters.iter().enumerate();
        let list = list.map(|(at, (qualifier, shape))| format!("{qualifier} {shape} p{at}"));
        let returns = result.as_ref().map_or("void".into(), Shape::to_string);
        self.line(format!("{returns} {name}({}) {{", Vec::from_iter(list).join(", ")));

        let (outer, exit) = (self.scope.len(), Some(Exit::Function(result.clone())));
        (self.context, self.loop_steps) = (Context { repeats: 1, exit, ..Context::default() }, 1);
        for (at, (qualifier, shape)) in parameters.iter().enumerate() {
            if *qualifier == "out" {
                let value = self.value(shape, 0);
                self.line(format!("p{at} = {value};"));
            }
            self.bring_into_scope(&format!("p{at}"), shape.clone(), *qualifier != "const in");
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

    /// Books a call to a function that `fits`, if the limits leave room for one.
    fn callee(&mut self, fits: impl Fn(&Function) -> bool) -> Option<Function> {
        let (room, repeats) =
            (MAX_LOOP_STEPS.saturating_sub(self.loop_steps), self.context.repeats);
        let function = self.functions.iter_mut().rev().filter(|function| {
            function.calls < MAX_CALLS && function.loop_steps * repeats < room && fits(function)
        });
        let function = function.min_by_key(|function| function.calls)?;
        function.calls += 1;
        self.loop_steps += function.loop_steps * repeats;
        Some(function.clone())
    }

    /// A call within an expression, where no variable can be declared for it to write.
    pub(super) fn call_giving(&mut self, ty: Type) -> Option<String> {
        let function = self.callee(|function| {
            matches!(function.result, Some(Shape::Plain(result)) if result.width == ty.width)
                && !function.parameters.iter().any(|(qualifier, _)| is_written(qualifier))
        })?;
        let Some(Shape::Plain(result)) = function.result else { return None };
        Some(super::expression::convert(&self.call(&function), result, ty))
    }

    /// False if there is nothing to call.
    pub(super) fn call_statement(&mut self) -> bool {
        self.callee(|_| true).map(|function| self.call_and_keep(&function)).is_some()
    }

    pub(super) fn call_the_unused(&mut self) {
        while let Some(function) = self.callee(|function| function.calls == 0) {
            self.call_and_keep(&function);
        }
    }

    fn call_and_keep(&mut self, function: &Function) {
        let (call, name) = (self.call(function), self.name('v'));
        match &function.result {
            Some(shape) => {
                self.line(format!("{shape} {name} = {call};"));
                self.bring_into_scope(&name, shape.clone(), true);
            }
            None => self.line(format!("{call};")),
        }
    }

    fn call(&mut self, function: &Function) -> String {
        let arguments = function.parameters.iter().map(|(qualifier, shape)| {
            if is_written(qualifier) {
                self.place_of(shape, true).unwrap_or_else(|| self.declare(shape.clone()))
            } else {
                self.value(shape, 0)
            }
        });
        format!("{}({})", function.name, Vec::from_iter(arguments).join(", "))
    }
}
