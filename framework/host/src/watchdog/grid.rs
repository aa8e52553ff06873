//! Cutting a grid of workgroups into boxes, which is the only shape that a dispatch can have.

use vklab_device::Dispatch;

/// A box of workgroups within a grid.
pub(super) struct Part {
    pub base: [u32; 3],
    pub size: [u32; 3],
}

pub(super) fn volume(groups: [u32; 3]) -> f64 {
    groups.iter().map(|&count| f64::from(count)).product()
}

/// Gives the largest box with at most `count` workgroups that follow each other from number `first` on,
/// where the grid is numbered row by row.
pub(super) fn box_at(groups: [u32; 3], mut first: u64, mut count: u64) -> Part {
    let mut part = Part { base: [0; 3], size: [1; 3] };
    for (axis, edge) in groups.map(u64::from).into_iter().enumerate() {
        let base = first % edge;
        let size = count.clamp(1, edge - base);
        part.base[axis] = base as u32;
        part.size[axis] = size as u32;
        first /= edge;
        // Only whole rows stack up, and only whole planes.
        count = if size == edge { count / edge } else { 1 };
    }
    part
}

/// Cuts a dispatch into boxes of at most `part`.
pub(super) fn boxes(dispatch: &Dispatch, part: [u32; 3]) -> Vec<Dispatch> {
    let starts = |axis: usize| (0..dispatch.groups[axis]).step_by(part[axis] as usize);
    let bases =
        starts(2).flat_map(|z| starts(1).flat_map(move |y| starts(0).map(move |x| [x, y, z])));
    let cut = |base: [u32; 3]| {
        let groups = [0, 1, 2].map(|axis| part[axis].min(dispatch.groups[axis] - base[axis]));
        Dispatch { base, groups, ..dispatch.clone() }
    };
    bases.map(cut).collect()
}

#[cfg(test)]
mod tests {
    use vklab_device::KernelId;

    use super::*;

    const GROUPS: [u32; 3] = [5, 3, 4];
    const COUNTS: [u64; 8] = [1, 2, 5, 12, 15, 40, 60, 1000];

    fn numbers(base: [u32; 3], [width, height, depth]: [u32; 3]) -> impl Iterator<Item = u32> {
        (0..width * height * depth).map(move |i| {
            let [x, y, z] = [i % width, i / width % height, i / width / height];
            base[0] + x + 5 * (base[1] + y) + 15 * (base[2] + z)
        })
    }

    #[test]
    fn the_boxes_cover_each_workgroup_once() {
        let kernel = KernelId(0);
        let dispatch =
            Dispatch { kernel, base: [0; 3], groups: GROUPS, buffers: vec![], push: vec![] };
        for count in COUNTS {
            let boxes = boxes(&dispatch, box_at(GROUPS, 0, count).size);
            assert!(boxes.iter().all(|it| volume(it.groups) <= count as f64));
            let mut covered =
                Vec::from_iter(boxes.iter().flat_map(|it| numbers(it.base, it.groups)));
            covered.sort();
            assert_eq!(covered, Vec::from_iter(0..60), "parts of {count}");
        }
    }

    #[test]
    fn a_box_has_the_next_workgroups_and_no_others() {
        for (first, count) in (0..60).flat_map(|first| COUNTS.map(|count| (first, count))) {
            let Part { base, size } = box_at(GROUPS, first.into(), count);
            let end = first + volume(size) as u32;
            assert!(volume(size) <= count as f64 && end <= 60);
            assert!(numbers(base, size).eq(first..end), "{count} from {first}");
        }
        assert_eq!(box_at(GROUPS, 15, 40).size, [5, 3, 2]);
    }
}
