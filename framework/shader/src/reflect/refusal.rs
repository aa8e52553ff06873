//! Why vklab cannot run a valid module.

use vklab_ir::spirv::SpecializationError;

use crate::place::Place;

/// A declaration that vklab does not support. SPIR-V gives declarations no line.
pub(super) struct Refusal {
    pub place: Place,
    pub message: String,
}

pub(super) fn refuse<T>(place: impl Into<Place>, message: impl Into<String>) -> Result<T, Refusal> {
    Err(Refusal { place: place.into(), message: message.into() })
}

impl From<SpecializationError> for Refusal {
    fn from(error: SpecializationError) -> Self {
        let pattern = match error {
            SpecializationError::DoesNotFit { id, .. } => format!("_id={id}"),
            SpecializationError::TooDeep => "struct".into(),
            _ => "constant_id".into(),
        };
        Self { place: Place::Pattern(pattern), message: error.to_string() }
    }
}
