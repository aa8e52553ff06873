//! Which steps of a long workgroup are kept.
//!
//! All are, up to a first limit. Past it, a student still needs to see each wave start, and what
//! led to a finding, to a wrong element or to the end.

use vklab_recording::Cut;

const MB: usize = 1_000_000;
/// The recording is whole up to so many steps, and up to so many bytes of JSON.
const WHOLE_STEPS: usize = 20_000;
const WHOLE_BYTES: usize = 3 * MB;
/// Each wave keeps so many of its first steps, while the recording is under so many bytes.
const WAVE_START: u64 = 40;
const WAVE_START_BYTES: usize = 4 * MB;

/// The moments around a wanted one that are kept, while the recording is under so many bytes.
struct Window {
    before: u64,
    after: u64,
    bytes: usize,
}

/// Where steps are very large, at least the wanted ones themselves fit.
const WINDOWS: [Window; 3] = [
    Window { before: 400, after: 50, bytes: 8 * MB },
    Window { before: 8, after: 0, bytes: 10 * MB },
    Window { before: 1, after: 0, bytes: 24 * MB },
];

/// How large a recording has become.
#[derive(Clone, Copy)]
pub(super) struct Size {
    pub steps: usize,
    pub bytes: usize,
}

/// Says whether to keep a step that begins `now`, after its wave has taken `wave_steps`.
#[inline]
pub(super) fn keeps(size: Size, wave_steps: u64, now: u64, wanted: &[u64]) -> bool {
    let is_within = |window: &Window| {
        let holds = |&moment: &u64| {
            moment <= now + window.before && now <= moment.saturating_add(window.after)
        };
        size.bytes < window.bytes && wanted.iter().any(holds)
    };
    (size.steps < WHOLE_STEPS && size.bytes < WHOLE_BYTES)
        || (wave_steps < WAVE_START && size.bytes < WAVE_START_BYTES)
        || WINDOWS.iter().any(is_within)
}

/// Describes a recording that has `kept` of a workgroup's `steps`.
pub(super) fn describe(steps: u64, kept: usize) -> Option<Cut> {
    let message = format!(
        "The recording is cut, since it is whole only up to {WHOLE_STEPS} steps or {} MB. It has {kept} of the workgroup's {steps} steps: the first ones, the start of each wave, and those that lead to a finding, to the wrong element and to the end.",
        WHOLE_BYTES / MB
    );
    (steps > kept as u64).then_some(Cut { steps, message })
}
