//! A plug-in's arguments as Rust values.
//!
//! Each `unsafe fn` here needs its pointers to be null or to point to what `vklab.h` says.

use std::ffi::{CStr, c_char};
use std::slice;

use vklab_abi as abi;
use vklab_device::{BindingId, BufferDesc, Number, Placement, Scalar, Sharing};

use super::context::Context;
use crate::error::{CaseError, Outcome};
use crate::session::{CommandRequest, DispatchRequest, NewBuffer, Role, Span};

fn null() -> CaseError {
    CaseError::misuse("passes a null pointer")
}

/// Decodes a value of one of the header's enumerations, which count from 0.
pub(super) fn choice<T: Copy>(what: &str, code: u32, choices: &[T]) -> Outcome<T> {
    choices.get(code as usize).copied().ok_or_else(|| {
        CaseError::misuse(format!("passes {code} as a {what}, and there is no such {what}"))
    })
}

pub(super) unsafe fn text<'a>(text: *const c_char) -> Outcome<&'a str> {
    // SAFETY: the caller's promise.
    let text = unsafe { text.as_ref().map(|text| CStr::from_ptr(text)) }.ok_or_else(null)?;
    text.to_str().map_err(|_| CaseError::misuse("passes text that is not UTF-8"))
}

pub(super) unsafe fn items<'a, T>(first: *const T, count: usize) -> Outcome<&'a [T]> {
    match count {
        0 => Ok(&[]),
        _ if first.is_null() => Err(null()),
        // SAFETY: the caller's promise.
        _ => Ok(unsafe { slice::from_raw_parts(first, count) }),
    }
}

pub(super) unsafe fn items_mut<'a, T>(first: *mut T, count: usize) -> Outcome<&'a mut [T]> {
    match count {
        0 => Ok(&mut []),
        _ if first.is_null() => Err(null()),
        // SAFETY: the caller's promise.
        _ => Ok(unsafe { slice::from_raw_parts_mut(first, count) }),
    }
}

/// Stores a result, unless the plug-in wants none.
pub(super) unsafe fn put<T>(to: *mut T, value: T) -> Outcome<()> {
    if !to.is_null() {
        // SAFETY: the caller's promise.
        unsafe { to.write(value) };
    }
    Ok(())
}

/// Checks the size with which a struct of the ABI starts. Those structs never change.
unsafe fn check_struct_size<T>(of: *const T) -> Outcome<()> {
    // SAFETY: the struct starts with its size.
    let size = *unsafe { of.cast::<u32>().as_ref() }.ok_or_else(null)? as usize;
    match size {
        _ if size == size_of::<T>() => Ok(()),
        0 => Err(CaseError::misuse("passes a struct whose `struct_size` is not set")),
        _ => Err(CaseError::misuse(format!(
            "passes a struct whose `struct_size` is {size}, and not its size of {}",
            size_of::<T>()
        ))),
    }
}

/// Reads a struct that starts with its size.
pub(super) unsafe fn sized<T>(from: *const T) -> Outcome<T> {
    // SAFETY: the struct has as many bytes as it says, and any bytes are valid in the ABI's structs.
    unsafe { check_struct_size(from).map(|()| from.read()) }
}

/// Fills a struct in which the plug-in has set only the size.
pub(super) unsafe fn fill_sized<T>(to: *mut T, value: T) -> Outcome<()> {
    // SAFETY: the struct has as many bytes as it says.
    unsafe { check_struct_size(to).map(|()| to.write(value)) }
}

/// Gives the bytes of so many elements.
pub(super) fn byte_count(scalar: Scalar, count: u64) -> Outcome<usize> {
    let bytes =
        count.checked_mul(scalar.size() as u64).and_then(|bytes| isize::try_from(bytes).ok());
    bytes
        .map(isize::cast_unsigned)
        .ok_or_else(|| CaseError::misuse(format!("passes a count of {count}")))
}

pub(super) fn number(number: abi::Number) -> Outcome<Number> {
    match number.r#type {
        abi::I64 | abi::U64 | abi::F64 => {
            Ok(Scalar::ALL[number.r#type as usize].value(number.r#as))
        }
        _ => Err(CaseError::misuse(
            "passes a number whose type is not VKLAB_I64, VKLAB_U64 or VKLAB_F64",
        )),
    }
}

pub(super) unsafe fn span(context: &Context, range: *const abi::Range) -> Outcome<Span> {
    // SAFETY: the caller's promise.
    let range = unsafe { range.as_ref() }.ok_or_else(null)?;
    Ok(Span { buffer: context.index(range.buffer)?, offset: range.offset, size: range.size })
}

pub(super) unsafe fn new_buffer(desc: *const abi::BufferDesc) -> Outcome<NewBuffer> {
    // SAFETY: the caller's promise.
    let desc = unsafe { sized(desc) }?;
    Ok(NewBuffer {
        device: desc.device as usize,
        desc: BufferDesc {
            // SAFETY: the caller's promise.
            name: unsafe { text(desc.name) }?.into(),
            size: desc.size,
            placement: choice("placement", desc.placement, &Placement::ALL)?,
            overcommit: desc.overcommit != 0,
        },
        role: choice("role", desc.role, &[Role::In, Role::Out, Role::InOut, Role::Scratch])?,
        stride: (desc.stride != 0).then_some(desc.stride.into()),
        scalar: None,
        sharing: choice(
            "sharing",
            desc.sharing,
            &[None, Some(Sharing::Host), Some(Sharing::Peer)],
        )?,
    })
}

pub(super) unsafe fn commands(
    context: &Context,
    first: *const abi::Command,
    count: u32,
) -> Outcome<Vec<CommandRequest>> {
    // SAFETY: the caller's promise. Each command's size is checked before the next one is reached.
    let read = |index| unsafe { command_request(context, sized(first.wrapping_add(index))?) };
    (0..count as usize).map(read).collect()
}

unsafe fn command_request(context: &Context, command: abi::Command) -> Outcome<CommandRequest> {
    // SAFETY: the caller's promise covers all that the command points to.
    unsafe {
        Ok(match command.kind {
            abi::DISPATCH => {
                let bindings = items(command.bindings, command.binding_count as usize)?.iter();
                let push = items(command.push, command.push_count as usize)?.iter();
                CommandRequest::Dispatch(DispatchRequest {
                    kernel: context.index(command.kernel)?,
                    groups: command.groups,
                    bindings: bindings
                        .map(|given| {
                            let binding = BindingId { set: 0, number: given.binding };
                            Ok((binding, span(context, &given.range)?))
                        })
                        .collect::<Outcome<_>>()?,
                    push: push
                        .map(|given| Ok((text(given.member)?.into(), number(given.value)?)))
                        .collect::<Outcome<_>>()?,
                })
            }
            abi::COPY => CommandRequest::Copy {
                from: span(context, &command.from)?,
                to: span(context, &command.to)?,
            },
            abi::FILL => {
                CommandRequest::Fill { to: span(context, &command.to)?, word: command.value }
            }
            abi::BARRIER => CommandRequest::Barrier,
            abi::TIMESTAMP => CommandRequest::Timestamp,
            other => {
                return Err(CaseError::misuse(format!(
                    "records a command of the kind {other}, and there is no such kind"
                )));
            }
        })
    }
}
