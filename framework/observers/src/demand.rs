//! What a dispatch asks of the hardware, from which the model estimates its time.

/// What a dispatch asks of the hardware, summed over its workgroups.
#[derive(Clone, Copy, Default)]
pub struct Demand {
    pub groups: f64,
    pub flops: f64,
    /// The issue slots: how often a SIMD issues an instruction for one wave.
    pub issue_slots: f64,
    /// The passes through the banks of LDS, conflicts included.
    pub lds_passes: f64,
    pub bank_conflicts: f64,
    pub traffic: Traffic,
    /// The cycles of one workgroup's longest chain of waits, on average.
    pub path: f64,
}

/// The bytes that a dispatch moves at each level of the memory hierarchy.
#[derive(Clone, Copy, Default)]
pub struct Traffic {
    /// The bytes that the lanes ask for.
    pub asked: f64,
    pub l1: f64,
    pub l2: f64,
    pub dram: f64,
    /// The bytes across the host link: first towards the device, then away from it.
    pub link: [f64; 2],
}
