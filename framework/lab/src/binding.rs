//! A binding as users write it, on the command line and in plans.

use vklab_device::BindingId;

use crate::number;

/// A text that names no binding.
#[derive(Debug, thiserror::Error)]
#[error("`{0}` is no binding; write its number, such as 2, or SET.BINDING, such as 1.2")]
pub struct BindingError(String);

/// Reads `[SET.]BINDING`.
pub fn parse(text: &str) -> Result<BindingId, BindingError> {
    let (set, binding) = text.split_once('.').unwrap_or(("0", text));
    let whole = |part: &str| number::whole(part).ok().filter(|_| !part.contains('.'));
    let id = whole(set).zip(whole(binding)).map(|(set, number)| BindingId { set, number });
    id.ok_or_else(|| BindingError(text.into()))
}
