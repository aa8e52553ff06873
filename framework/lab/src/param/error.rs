//! Why a text is no value of a parameter.

use vklab_files::describe_character;
use vklab_files::yaml::NotAScalar;

use crate::UnknownName;
use crate::number::NumberError;

/// A value, or a range of values, that a parameter does not take. `text` is as it was written, and
/// the other strings are values as the parameter shows them.
#[derive(Debug, thiserror::Error)]
pub(crate) enum ValueError {
    #[error(transparent)]
    Number(#[from] NumberError),
    #[error(transparent)]
    UnknownName(#[from] UnknownName),
    #[error(transparent)]
    NotAScalar(#[from] NotAScalar),
    #[error("`{text}` is negative, and a size cannot be")]
    NegativeSize { text: String },
    #[error("`{text}` is neither true nor false")]
    NotABool { text: String },
    #[error("`{text}` has {}", describe_character(*character))]
    NotAscii { text: String, character: char },
    #[error("{value} is below the minimum, {min}")]
    BelowMinimum { value: String, min: String },
    #[error("{value} is above the maximum, {max}")]
    AboveMaximum { value: String, max: String },
    #[error("{value} is not a power of two")]
    NotAPowerOfTwo { value: String },
    #[error("{value} is not a multiple of {step}")]
    NotAMultiple { value: String, step: String },
    #[error("{value} is not one of {}", choices.join(", "))]
    NotAChoice { value: String, choices: Vec<String> },
    #[error("the range `{text}` never advances; give a step, as in 0..100:25 or 1..64:x2")]
    EndlessRange { text: String },
    #[error("the range `{text}` has no values")]
    EmptyRange { text: String },
    #[error("the range `{text}` has more than {limit} values, which is the limit")]
    LongRange { text: String, limit: usize },
    #[error("expected at least one value")]
    NoValues,
    #[error("more than {limit} values, which is the limit")]
    TooManyValues { limit: usize },
}
