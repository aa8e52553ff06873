//! The terms in which barriers and atomics order memory.

/// A kind of memory that barriers order separately: shared memory (LDS), or buffers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemoryClass {
    Shared,
    Buffer,
}

impl MemoryClass {
    pub const ALL: [Self; 2] = [Self::Shared, Self::Buffer];
}

/// The invocations that an ordering reaches, from the fewest to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    Wave,
    Workgroup,
    Device,
}

/// How a barrier or an atomic orders memory: SPIR-V's memory scope and memory semantics.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fence {
    pub scope: Scope,
    /// For each [`MemoryClass`], this says whether the fence orders it.
    pub classes: [bool; 2],
    pub acquire: bool,
    pub release: bool,
    /// The fence makes writes available or visible, as a shader can ask under the Vulkan memory
    /// model.
    pub flushes: bool,
}

impl Fence {
    #[inline]
    pub fn orders(self, class: MemoryClass) -> bool {
        self.classes[class as usize]
    }
}
