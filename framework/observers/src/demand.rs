//! What a dispatch asks of the hardware, from which the model estimates its time.

/// What a dispatch asks of the hardware, summed over its workgroups.
#[derive(Clone, Copy, Default)]
pub struct Demand {
    pub groups: f64,
    pub flops: f64,
    /// Turns of a SIMD, each for one wave.
    pub slots: f64,
    pub lds_passes: f64,
    pub bank_conflicts: f64,
    pub traffic: Traffic,
    /// The cycles of one workgroup's longest chain of waits, on average.
    pub path: f64,
}

/// Bytes at each level.
#[derive(Clone, Copy, Default)]
pub struct Traffic {
    pub asked: f64,
    pub l1: f64,
    pub l2: f64,
    pub dram: f64,
    /// Towards the device, and away from it.
    pub link: [f64; 2],
}
