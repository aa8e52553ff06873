//! The ways to compile GLSL. Most shaders need only the first, which every device can run.

use shaderc::{CompilationArtifact, EnvVersion};

/// These are glslang's words for GLSL that needs a later target.
const TARGET_TOO_OLD: &str = "not supported for current targeted SPIR-V version";

#[derive(Clone, Copy)]
pub(crate) enum Attempt {
    /// The text is compiled as it is, for Vulkan 1.2.
    Plain,
    /// The target is Vulkan 1.3, whose SPIR-V 1.6 is that of Vulkan 1.4 too.
    LaterTarget,
    /// The shader may compute with the 8- and 16-bit types that it has asked only to store.
    /// Otherwise glslang takes a cast such as `float16_t(i)`, and makes invalid SPIR-V of it.
    NarrowArithmetic,
}

impl Attempt {
    /// Gives the attempts that may mend what came of an earlier one, if that needs mending.
    pub fn after(compiled: &shaderc::Result<CompilationArtifact>) -> &'static [Self] {
        match compiled {
            Ok(module) if vklab_spirv_val::validate(module.as_binary()).is_err() => {
                &[Self::LaterTarget, Self::NarrowArithmetic]
            }
            Err(shaderc::Error::CompilationError(_, text)) if text.contains(TARGET_TOO_OLD) => {
                &[Self::LaterTarget]
            }
            _ => &[],
        }
    }

    pub fn target(self) -> EnvVersion {
        match self {
            Self::LaterTarget => EnvVersion::Vulkan1_3,
            Self::Plain | Self::NarrowArithmetic => EnvVersion::Vulkan1_2,
        }
    }

    /// Gives a file's text as the compiler is to see it. Every line keeps its number.
    pub fn text(self, text: &str) -> String {
        let arithmetic = "GL_EXT_shader_explicit_arithmetic_types";
        match self {
            Self::Plain | Self::LaterTarget => text.into(),
            Self::NarrowArithmetic => text
                .replace("GL_EXT_shader_16bit_storage", arithmetic)
                .replace("GL_EXT_shader_8bit_storage", arithmetic),
        }
    }
}
