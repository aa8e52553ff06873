//! The terms in which barriers and atomics order memory.

/// The two kinds of memory that barriers order apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Shared,
    Buffer,
}

impl Class {
    pub const ALL: [Self; 2] = [Self::Shared, Self::Buffer];
}

/// How far an ordering reaches, from the nearest to the farthest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    Wave,
    Workgroup,
    Device,
}

/// The memory scope and the semantics of a barrier.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fence {
    pub scope: Scope,
    /// Whether it orders each [`Class`].
    pub classes: [bool; 2],
    pub acquire: bool,
    pub release: bool,
    /// It makes writes available or visible, as a shader can ask under the Vulkan memory model.
    pub flushes: bool,
}

impl Fence {
    #[inline]
    pub fn orders(self, class: Class) -> bool {
        self.classes[class as usize]
    }
}
