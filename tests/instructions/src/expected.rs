//! What a result must be.

use vklab_device::Scalar;

use crate::values::{float, is_ordinary, round, unsigned};

/// The expected value of one scalar, with the error that is allowed.
#[derive(Clone, Copy, Debug)]
pub enum Expected {
    /// The specification leaves the result open.
    Any,
    Bits(u64),
    Float {
        value: f64,
        /// The model's largest error. With `None`, even the sign of a zero must be right.
        model: Option<f64>,
        /// The largest error that Vulkan allows.
        vulkan: f64,
    },
}

impl Expected {
    pub fn int(value: impl Into<i128>) -> Self {
        Self::Bits(value.into() as u64)
    }

    /// Expects the model to round correctly, and allows a driver the error `vulkan`.
    pub fn rounded(value: f64, vulkan: f64) -> Self {
        Self::Float { value, model: None, vulkan }
    }

    pub fn exact(value: f64) -> Self {
        Self::rounded(value, 0.0)
    }

    pub fn near(value: f64, error: f64) -> Self {
        Self::Float { value, model: Some(error), vulkan: error }
    }

    pub fn only_if(self, is_defined: bool) -> Self {
        if is_defined { self } else { Self::Any }
    }

    pub fn accepts(self, scalar: Scalar, bits: u64, is_model: bool) -> bool {
        let (value, error) = match self {
            Self::Any => return true,
            Self::Bits(wanted) => return unsigned(scalar, wanted) == unsigned(scalar, bits),
            Self::Float { value, model, .. } if is_model => (value, model),
            Self::Float { value, vulkan, .. } => (value, Some(vulkan)),
        };
        let got = float(scalar, bits);
        let nearest = round(scalar, value);
        if !is_model && (!is_ordinary(scalar, nearest) || error == Some(f64::INFINITY)) {
            return true;
        }
        match error {
            _ if value.is_nan() => got.is_nan(),
            None => got.to_bits() == nearest.to_bits(),
            Some(error) => got == nearest || (error.is_finite() && (got - value).abs() <= error),
        }
    }
}
