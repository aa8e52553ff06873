//! Makes `.spv` files for tests, as a user would with a compiler of their own.

use shaderc::{CompileOptions, Compiler, ShaderKind};

/// Compiles GLSL for Vulkan 1.0, with lines.
pub fn compile(name: &str, source: &str) -> Vec<u8> {
    let mut options = CompileOptions::new().unwrap();
    options.set_generate_debug_info();
    let compiler = Compiler::new().unwrap();
    let module =
        compiler.compile_into_spirv(source, ShaderKind::Compute, name, "main", Some(&options));
    module.unwrap().as_binary_u8().into()
}
