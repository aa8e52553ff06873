//! Tests of the crates `ir` and `interpreter`. They live here because they need the GLSL compiler,
//! which those two must not know.

#![cfg(test)]

mod analysis;
mod observer;
mod translation;

use std::rc::Rc;

use vklab_device::Number;
use vklab_ir::Program;
use vklab_shader::{Compiler, Includes, Interface};

const HEAD: &str = "#version 450
layout(local_size_x = 8) in;
layout(binding = 0) buffer Data { uint data[]; };";

/// Compiles `k.comp`, in which the first line of `code` is line 4.
fn interface(code: &str, specs: &[(u32, Number)]) -> Interface {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("k.comp");
    std::fs::write(&path, format!("{HEAD}\n{code}\n")).unwrap();
    let shader = Compiler::new(None).load(&path, &Includes::default()).unwrap();
    Rc::new(shader).specialize(specs).unwrap()
}

fn program(code: &str) -> Program {
    let program = vklab_ir::translate(&interface(code, &[]).desc).unwrap();
    vklab_ir::analysis::verify(&program).unwrap();
    program
}
