//! The structs that services take and fill. All-zero bytes are a valid value of each.

use std::ffi::{c_char, c_void};

use crate::{Buffer, Callback, Kernel, List};

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Range {
    pub buffer: Buffer,
    pub offset: u64,
    pub size: u64,
}

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Number {
    pub r#type: u32,
    /// The bits of the header's union.
    pub r#as: u64,
}

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Spec {
    pub id: u32,
    pub value: Number,
}

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Push {
    pub member: *const c_char,
    pub value: Number,
}

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Binding {
    pub binding: u32,
    pub range: Range,
}

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct DeviceInfo {
    pub struct_size: u32,
    pub kind: u32,
    pub name: *const c_char,
    pub wave_size: u32,
    pub max_invocations: u32,
    pub max_shared_bytes: u32,
    pub max_groups: [u32; 3],
    pub max_binding_bytes: u64,
    pub max_buffer_bytes: u64,
}

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct HeapInfo {
    pub struct_size: u32,
    pub heap: u32,
    pub size: u64,
    pub room: u64,
}

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct BufferDesc {
    pub struct_size: u32,
    pub device: u32,
    pub name: *const c_char,
    pub size: u64,
    pub placement: u32,
    pub role: u32,
    pub stride: u32,
    pub sharing: u32,
    pub overcommit: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct KernelDesc {
    pub struct_size: u32,
    pub device: u32,
    pub shader: *const c_char,
    pub specs: *const Spec,
    pub spec_count: u32,
    pub wave_size: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Command {
    pub struct_size: u32,
    pub kind: u32,
    pub kernel: Kernel,
    pub groups: [u32; 3],
    pub bindings: *const Binding,
    pub push: *const Push,
    pub binding_count: u32,
    pub push_count: u32,
    pub from: Range,
    pub to: Range,
    pub value: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Work {
    pub struct_size: u32,
    pub list: List,
    pub phase: *const c_char,
    pub bytes: u64,
    pub flops: u64,
    pub run: Option<Callback>,
    pub reset: Option<Callback>,
    pub user: *mut c_void,
}

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Expectation {
    pub struct_size: u32,
    pub r#type: u32,
    pub output: *const c_char,
    pub range: Range,
    pub reference: *const c_void,
    pub count: u64,
    pub columns: u64,
}
