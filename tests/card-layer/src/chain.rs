//! Vulkan's `pNext` chains: finding a structure, and hiding some from the driver.

use std::ffi::c_void;

use ash::vk::{self, TaggedStructure};

type Link = *mut vk::BaseOutStructure<'static>;

/// The structures of a chain, in order.
///
/// # Safety
/// `head` is null or starts a valid chain that outlives the iterator.
pub unsafe fn links(head: *const c_void) -> impl Iterator<Item = (vk::StructureType, Link)> {
    let mut next: Link = head.cast_mut().cast();
    std::iter::from_fn(move || {
        let link = next;
        // SAFETY: every structure of a valid chain starts with these two fields.
        let header = unsafe { link.as_ref() }?;
        next = header.p_next;
        Some((header.s_type, link))
    })
}

/// Finds the structure of type `T` in a chain, for reading.
///
/// # Safety
/// `head` is null or starts a valid chain that outlives `'a`.
pub unsafe fn find<'a, T: TaggedStructure>(head: *const c_void) -> Option<&'a T> {
    // SAFETY: this function's contract holds, and the tag gives the type.
    unsafe { links(head).find(|(tag, _)| *tag == T::STRUCTURE_TYPE)?.1.cast::<T>().as_ref() }
}

/// Changes the chain's `T`, if it has one.
///
/// # Safety
/// `head` is null or starts a valid, writable chain.
pub unsafe fn edit<T: TaggedStructure>(head: *mut c_void, change: impl FnOnce(&mut T)) {
    // SAFETY: this function's contract holds, and the tag gives the type.
    unsafe {
        if let Some((_, link)) = links(head).find(|(tag, _)| *tag == T::STRUCTURE_TYPE) {
            change(&mut *link.cast::<T>());
        }
    }
}

/// Calls `call` with the head of the chain less the `hidden` structures, then puts them back.
///
/// Structures of unknown size cannot be copied, so this relinks the chain in place.
///
/// # Safety
/// `head` is null or starts a valid, writable chain that no other thread is using.
pub unsafe fn without<R>(
    head: *const c_void,
    hidden: &[vk::StructureType],
    call: impl FnOnce(*const c_void) -> R,
) -> R {
    // SAFETY: this function's contract guarantees it.
    let all: Vec<_> = unsafe { links(head) }.collect();
    let relink = |hidden: &[vk::StructureType]| {
        let shown = all.iter().rev().filter(|(tag, _)| !hidden.contains(tag));
        shown.fold(std::ptr::null_mut(), |next: Link, &(_, link)| {
            // SAFETY: `link` belongs to the chain, which is writable.
            unsafe {
                if (*link).p_next != next {
                    (*link).p_next = next;
                }
            }
            link
        })
    };
    let result = call(relink(hidden).cast());
    relink(&[]);
    result
}
