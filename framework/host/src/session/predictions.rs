//! What a case has learned of how long its dispatches take. The guard against a GPU's watchdog keeps it.

use std::collections::HashMap;

use vklab_device::{Dispatch, KernelId, ListId};

/// A dispatch that was short on so many different data is taken to be short on any.
const READINGS_TO_TRUST: u32 = 2;
/// A dispatch is short in this sense if it takes at most this share of the watchdog's limit.
const SHORT_SHARE: f64 = 1.0 / 16.0;

/// A kernel on a grid of one size.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Shape {
    device: usize,
    kernel: usize,
    groups: [u32; 3],
}

/// Two dispatches with the same key are taken to last equally long.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct DispatchKey {
    pub shape: Shape,
    arguments: Arguments,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Arguments {
    /// Each range is its buffer, its offset and its size.
    ranges: Vec<(usize, u64, u64)>,
    push: Vec<u8>,
}

impl DispatchKey {
    pub fn new(device: usize, dispatch: &Dispatch) -> Self {
        let ranges =
            dispatch.buffers.iter().map(|range| (range.buffer.0, range.offset, range.size));
        Self {
            shape: Shape { device, kernel: dispatch.kernel.0, groups: dispatch.groups },
            arguments: Arguments { ranges: ranges.collect(), push: dispatch.push.clone() },
        }
    }
}

/// The largest part of a grid that was probed, and how long it took.
#[derive(Clone, Copy)]
pub(crate) struct Probe {
    pub part: [u32; 3],
    pub seconds: f64,
    /// This form of the kernel can run a part of the grid.
    pub kernel: KernelId,
}

/// The times of a case's dispatches, and how its lists are submitted because of them.
#[derive(Default)]
pub(crate) struct Predictions {
    /// Each dispatch that has run takes at most so many seconds.
    seconds: HashMap<Shape, HashMap<Arguments, f64>>,
    /// This counts how often in a row each dispatch has proved short.
    short_readings: HashMap<DispatchKey, u32>,
    pub probes: HashMap<DispatchKey, Probe>,
    /// Each list whose time is known has the parts that it is submitted as. A short list has none.
    pub parts: HashMap<usize, Vec<ListId>>,
    /// A list has proved long, so its next submit will probe it.
    pub has_list_to_probe: bool,
    pub kernels_for_parts: HashMap<Shape, KernelId>,
}

impl Predictions {
    /// Learning would distort a sample. So while one is taken, a dispatch with new arguments counts as
    /// the longest of its shape.
    pub fn seconds(&self, key: &DispatchKey, is_sampling: bool) -> Option<f64> {
        let of_shape = self.seconds.get(&key.shape)?;
        let longest = || of_shape.values().copied().reduce(f64::max);
        of_shape.get(&key.arguments).copied().or_else(|| is_sampling.then(longest)?)
    }

    pub fn set_seconds(&mut self, key: DispatchKey, seconds: f64, limit: f64) {
        let readings = self.short_readings.entry(key.clone()).or_default();
        *readings = if seconds <= SHORT_SHARE * limit { *readings + 1 } else { 0 };
        self.seconds.entry(key.shape).or_default().insert(key.arguments, seconds);
    }

    /// Forgets the times, since they can depend on data that have changed. Those that are trusted stay,
    /// or a plug-in that writes and submits in a loop would time the guard in every turn.
    pub fn forget(&mut self) {
        for (&shape, of_shape) in &mut self.seconds {
            of_shape.retain(|arguments, _| {
                let key = DispatchKey { shape, arguments: arguments.clone() };
                self.short_readings[&key] >= READINGS_TO_TRUST
            });
        }
        self.probes.clear();
        self.parts.clear();
        self.has_list_to_probe = false;
    }
}
