//! A shader as a device needs it.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KernelId(pub usize);

#[derive(Clone, Debug)]
pub struct KernelDesc {
    pub spirv: Vec<u32>,
    pub entry: String,
    /// The buffers that the shader uses, all on descriptor set 0.
    pub bindings: Vec<Binding>,
    pub push_bytes: u32,
    /// Specialization constants by id, in the shader's own types.
    pub specs: Vec<(u32, Vec<u8>)>,
    pub wave_size: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Binding {
    pub number: u32,
    pub kind: BindingKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BindingKind {
    Storage,
    Uniform,
}

#[derive(Clone, Debug)]
pub struct Kernel {
    pub id: KernelId,
    pub stats: KernelStats,
}

/// What the driver's compiler says of a kernel. `None` is what it does not say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct KernelStats {
    pub registers: Option<u64>,
    pub scalar_registers: Option<u64>,
    pub spills: Option<u64>,
    /// Memory that holds spills and private arrays.
    pub scratch_bytes: Option<u64>,
    pub shared_bytes: Option<u64>,
    pub waves_per_simd: Option<u64>,
}
