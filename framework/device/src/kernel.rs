//! A shader as a device needs it.

use serde::{Deserialize, Serialize};

use crate::{Number, Scalar};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KernelId(pub usize);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct KernelDesc {
    /// Of the shader's file.
    pub name: String,
    pub spirv: Vec<u32>,
    pub entry: String,
    /// The buffers that the shader uses, all on descriptor set 0.
    pub bindings: Vec<Binding>,
    pub push_bytes: u32,
    pub specs: Vec<Spec>,
    pub workgroup: [u32; 3],
    pub wave_size: Option<u32>,
    /// It has subgroup operations, or reads a subgroup's built-ins.
    pub uses_subgroups: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Binding {
    pub number: u32,
    pub kind: BindingKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum BindingKind {
    Storage,
    Uniform,
}

#[derive(Clone, Debug)]
pub struct Kernel {
    pub id: KernelId,
    pub stats: KernelStats,
}

/// What a driver's compiler says of a kernel, or the model's estimate of that. `None` is what it does not say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct KernelStats {
    pub registers: Option<u64>,
    pub scalar_registers: Option<u64>,
    pub spills: Option<u64>,
    /// Of one lane: memory that holds its spills and private arrays.
    pub scratch_bytes: Option<u64>,
    pub shared_bytes: Option<u64>,
    pub waves_per_simd: Option<u64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Compiled {
    /// The driver, and the GPU that it compiled for.
    pub compiler: String,
    pub stats: KernelStats,
    /// Those that the driver shows, if they were asked for.
    pub listings: Vec<Listing>,
}

/// A shader at one stage of its way to the hardware.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Listing {
    pub name: String,
    pub text: String,
}

/// A specialization constant, with the type that the shader declares. The value fits it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Spec {
    pub id: u32,
    pub scalar: Scalar,
    pub value: Number,
}
