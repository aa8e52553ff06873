//! Why an expression of a plan gives no value of the wanted kind.

use vklab_results::ParamValue;

use crate::UnknownName;
use crate::expression::ExpressionError;

/// A mistake in a name or an expression of a plan. `text` is the expression as it was written.
#[derive(Debug, thiserror::Error)]
pub enum ScopeError {
    #[error(transparent)]
    Expression(#[from] ExpressionError),
    #[error(transparent)]
    UnknownChoice(#[from] UnknownName),
    #[error("`{name}` cannot be a name: that is a letter, then letters, digits and `_`")]
    InvalidName { name: String },
    #[error("the name `{name}` is taken")]
    NameTaken { name: String },
    #[error("`{text}` is text; `let` takes numbers, conditions and buffers")]
    TextInLet { text: String },
    #[error("{value} is too large")]
    TooLarge { value: i128 },
    #[error("`{text}`: a plan's expressions have no lists or maps")]
    Collection { text: String },
    #[error("`{text}` is text, not a number")]
    TextForNumber { text: String },
    #[error("`{text}` is not a number")]
    NotANumber { text: String },
    #[error("`{text}` is {value}, not a whole number")]
    NotWhole { text: String, value: ParamValue },
    #[error("`{text}` is {value}, and cannot be negative")]
    Negative { text: String, value: i64 },
    #[error("`{text}` is {bytes} bytes before its buffer")]
    BeforeBuffer { text: String, bytes: u64 },
    #[error("`{text}` is no buffer, nor a buffer plus an offset in bytes")]
    NotAnAddress { text: String },
}
