//! A case's first wrong element, and the workgroup that wrote it or should have.

use vklab_recording::survey::{AccessSpot, Dispatch, Spot};
use vklab_results::{Case, Check, Explanation, Mismatch};

/// The first wrong element of a case.
pub(super) struct Wrong<'a> {
    pub name: String,
    pub check: &'a Check,
    pub mismatch: &'a Mismatch,
    /// This is the dispatch that wrote it last, with two spots for that write: one at the element's
    /// own place in its binding, and a looser one for an element that was moved afterwards.
    pub write: Option<(usize, [Spot; 2])>,
}

impl<'a> Wrong<'a> {
    pub fn of(case: &'a Case, dispatches: &[Dispatch]) -> Option<Self> {
        let (check, mismatch) =
            case.checks.iter().find_map(|it| Some((it, it.mismatches.first()?)))?;
        let indices = String::from_iter(mismatch.index.iter().map(|index| format!("[{index}]")));
        let explanation = case.explanation.as_ref().filter(|it| it.output == check.output);
        let write = explanation.and_then(|it| last_write(it, check, dispatches));
        Some(Self { name: format!("{}{indices}", check.output), check, mismatch, write })
    }

    /// Guesses which workgroup the element belongs to, if each has an equal part of the output.
    pub fn likely_workgroup(&self, dispatch: &Dispatch) -> [u32; 3] {
        let part = |index: u64, length: u64, groups: u64, size: u64| {
            let fits = |each: &u64| length.div_ceil(*each) == groups;
            let even = length.div_ceil(groups).max(1);
            let each = [size, even.next_power_of_two()].into_iter().find(fits).unwrap_or(even);
            (index / each).min(groups - 1)
        };
        let [across, down, deep] = dispatch.groups.map(|count| u64::from(count).max(1));
        let [width, height, _] = dispatch.workgroup_size.map(u64::from);
        let id = match (&self.mismatch.index[..], &self.check.shape[..]) {
            (&[row, column], &[rows, columns]) if down > 1 => {
                [part(column, columns, across, width), part(row, rows, down, height), 0]
            }
            (index, shape) => {
                let flat = index.iter().zip(shape).fold(0, |flat, (at, length)| flat * length + at);
                let ordinal =
                    part(flat, shape.iter().product(), across * down * deep, width * height);
                [ordinal % across, ordinal / across % down, ordinal / across / down]
            }
        };
        [0, 1, 2].map(|axis| dispatch.base[axis] + id[axis] as u32)
    }
}

fn last_write(
    explanation: &Explanation,
    check: &Check,
    dispatches: &[Dispatch],
) -> Option<(usize, [Spot; 2])> {
    let dispatch = explanation.dispatch?;
    let size = dispatches.get(dispatch)?.workgroup_size;
    let invocation = explanation.invocation?;
    let index =
        (0..3).rev().fold(0, |index, axis| index * size[axis] + invocation[axis] % size[axis]);
    let loose = Spot {
        workgroup: explanation.workgroup?,
        line: Some((explanation.file.clone()?, explanation.line)),
        invocation: Some(index as usize),
        access: Some(AccessSpot::Write(None)),
        is_origin: false,
        until: u64::MAX,
    };
    let byte = explanation.index as usize * check.scalar?.size();
    let exact = Spot { access: Some(AccessSpot::Write(Some(byte))), ..loose.clone() };
    Some((dispatch, [exact, loose]))
}
