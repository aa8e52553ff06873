//! Why vklab cannot run a valid module.

use vklab_ir::spirv::SpecializationError;

/// A declaration that vklab does not support. SPIR-V gives declarations no line.
pub(super) struct Refusal {
    /// Text by which the declaration's line is found in the GLSL, such as `binding=3`.
    pub pattern: String,
    pub message: String,
}

pub(super) fn refuse<T>(pattern: &str, message: impl Into<String>) -> Result<T, Refusal> {
    Err(Refusal { pattern: pattern.into(), message: message.into() })
}

impl From<SpecializationError> for Refusal {
    fn from(error: SpecializationError) -> Self {
        let pattern = match error {
            SpecializationError::DoesNotFit { id, .. } => format!("_id={id}"),
            SpecializationError::TooDeep => "struct".into(),
            _ => "constant_id".into(),
        };
        Self { pattern, message: error.to_string() }
    }
}
