//! How the lanes of an access lie to each other.
//!
//! One place in a program mostly asks for the same pattern again and again, only shifted. So each
//! keeps its last one, with all that a shift leaves as it is.

use vklab_ir::MAX_LANES;

use crate::registers::{Mask, Row, Vectors, lanes};

/// Tells apart the patterns that one access has had.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PatternId(u64);

pub(crate) struct Pattern {
    /// Each lane's offset, less that of lane 0.
    distances: Row,
    mask: Mask,
    /// Lane 0's offset when the rest was worked out.
    origin: u32,
    /// The least and the greatest offset at that time.
    reach: (u32, u32),
    /// Known if the active lanes are the first ones, and their offsets rise evenly.
    pub stride: Option<u32>,
    /// It is known if the same step holds within every [`GROUP`] of lanes, and all groups are whole.
    pub group_stride: Option<u32>,
    pub id: PatternId,
}

/// A tile's row is seldom narrower than this, so that its lanes can be served together.
pub(crate) const GROUP: usize = 8;

impl Pattern {
    /// It fits no access.
    pub const NONE: Self = Self {
        distances: [0; MAX_LANES],
        mask: 0,
        origin: 0,
        reach: (0, 0),
        stride: None,
        group_stride: None,
        id: PatternId(0),
    };

    /// Becomes the pattern of these offsets. Gives the least and the greatest of the active lanes.
    #[inline]
    pub fn fit(&mut self, offsets: &Row, mask: Mask, vectors: Vectors) -> (u32, u32) {
        self.shifted(offsets, mask, vectors).unwrap_or_else(|| {
            let stride = even_stride(offsets, mask);
            let reach = match stride {
                Some(_) => (offsets[0], offsets[mask.ilog2() as usize]),
                None => bounds(offsets, mask),
            };
            let (origin, distances) = (offsets[0], offsets.map(|it| it.wrapping_sub(offsets[0])));
            let group_stride = group_stride(offsets, mask);
            let id = PatternId(self.id.0 + 1);
            *self = Self { distances, mask, origin, reach, stride, group_stride, id };
            reach
        })
    }

    /// The reach, if the offsets are this pattern's, moved by whole words and with no wrap.
    #[inline]
    fn shifted(&self, offsets: &Row, mask: Mask, vectors: Vectors) -> Option<(u32, u32)> {
        let shift = i64::from(offsets[0]) - i64::from(self.origin);
        let moved = |offset: u32| u32::try_from(i64::from(offset) + shift).ok();
        if mask != self.mask || shift % 4 != 0 {
            return None;
        }
        let count = mask.ilog2() as usize + 1;
        let differences = vectors.dispatch(
            #[inline(always)]
            || {
                let pairs = offsets[..count].iter().zip(&self.distances);
                pairs.fold(0, |all, (it, distance)| all | it.wrapping_sub(offsets[0]) ^ distance)
            },
        );
        moved(self.reach.0).zip(moved(self.reach.1)).filter(|_| differences == 0)
    }
}

/// The step from each lane's offset to the next one's, if the active lanes are the first ones and
/// the steps are all the same.
fn even_stride(offsets: &Row, mask: Mask) -> Option<u32> {
    let offsets = &offsets[..mask.trailing_ones() as usize];
    let stride = offsets.get(1)?.checked_sub(offsets[0])?;
    let uneven = offsets
        .iter()
        .zip(&offsets[1..])
        .fold(0, |uneven, (a, b)| uneven | (b.wrapping_sub(*a) ^ stride) | u32::from(b < a));
    (offsets.len() == mask.count_ones() as usize && uneven == 0).then_some(stride)
}

/// Gives the step within each group of lanes, if it is 0 or a word and the first groups are all active.
fn group_stride(offsets: &Row, mask: Mask) -> Option<u32> {
    let stride = offsets[1].checked_sub(offsets[0]).filter(|stride| matches!(stride, 0 | 4))?;
    let (groups, _) = offsets[..mask.trailing_ones() as usize].as_chunks::<GROUP>();
    let is_even = |group: &[u32; GROUP]| {
        *group == std::array::from_fn(|lane| group[0].wrapping_add(stride * lane as u32))
    };
    let is_whole = GROUP * groups.len() == mask.count_ones() as usize;
    (is_whole && groups.iter().all(is_even)).then_some(stride)
}

/// The least and the greatest offset of the active lanes.
pub(crate) fn bounds(offsets: &Row, mask: Mask) -> (u32, u32) {
    let extend =
        |(least, greatest): (u32, u32), offset: u32| (least.min(offset), greatest.max(offset));
    match mask.trailing_ones() {
        count if count == mask.count_ones() => {
            offsets[..count as usize].iter().copied().fold((u32::MAX, 0), extend)
        }
        _ => lanes(mask).map(|lane| offsets[lane]).fold((u32::MAX, 0), extend),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_kept_pattern_says_what_a_new_one_would() {
        let rising = |from: u32, by: u32| -> Row {
            std::array::from_fn(|lane| from.wrapping_add(by.wrapping_mul(lane as u32)))
        };
        let mut kept = Pattern::NONE;
        // Each with whether it is the one before, shifted.
        let accesses = [
            (rising(0, 4), Mask::MAX, false),
            (rising(400, 4), Mask::MAX, true),
            (rising(402, 4), Mask::MAX, false),
            (rising(u32::MAX - 9, 4), Mask::MAX, false),
            (rising(1000, 4), 0xff, false),
            (rising(1000, -8i32 as u32), 0xff, false),
            (rising(56, -8i32 as u32), 0xff, true),
            (rising(48, -8i32 as u32), 0xff, false),
        ];
        for (offsets, mask, is_shifted) in accesses {
            let mut new = Pattern::NONE;
            let id = kept.id;
            let reach = kept.fit(&offsets, mask, Vectors::new());
            assert_eq!(reach, new.fit(&offsets, mask, Vectors::Scalar));
            assert_eq!((reach, kept.stride), (bounds(&offsets, mask), new.stride));
            assert_eq!(kept.id == id, is_shifted, "{offsets:?}");
        }
    }
}
