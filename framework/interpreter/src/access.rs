//! Running a load, a store or an atomic for a wave.

use vklab_ir::arithmetic::OUTSIDE;
use vklab_ir::{Access, AccessId, AccessKind, Atomic, Ids, MAX_LANES, Part, Root, SlotId, words};

use crate::dispatch::Interpreter;
use crate::memory::{self, View};
use crate::pattern::{GROUP, Pattern, bounds};
use crate::{MemoryAccess, Observer, Row, Targets, Wave, lanes};

impl<O: Observer> Interpreter<'_, '_, O> {
    pub(crate) fn access(&mut self, wave: &mut Wave, id: AccessId) {
        let access = &self.program.accesses[id];
        // `last` is the greatest offset that is in bounds.
        let (view, last) = match access.root {
            Root::Local(_) => (View::default(), Some(OUTSIDE - 1)),
            Root::Memory(variable) => {
                let view = self.memory.views[variable];
                (view, view.size.checked_sub(access.extent.end))
            }
        };
        let dynamic = access.dynamic.map(|offset| wave.register(offset));
        let uniform = dynamic.map_or(Some(0), |reg| wave.registers.uniform(reg));
        let offsets = match (uniform, dynamic) {
            (None, Some(reg)) => *wave.registers.row(reg),
            _ => [uniform.unwrap_or(0); MAX_LANES],
        };
        let mut targets = self.targets(wave, id, &offsets, uniform.is_some());
        if last.is_none_or(|last| *targets.reach.end() > last) {
            targets = leave_out_of_bounds(wave, access, &offsets, last);
        }

        if let Root::Local(local) = access.root {
            let event = MemoryAccess { id, access, lanes: &targets, view, bytes: &[] };
            self.observer.access(wave, &event);
            return access_local(wave, access, self.program.locals[local].cells, &targets);
        }
        let bytes = &mut *self.memory.regions[view.region];
        self.observer.access(wave, &MemoryAccess { id, access, lanes: &targets, view, bytes });
        if targets.inside == 0 {
            return;
        }
        for part in &access.parts {
            match access.kind {
                AccessKind::Load => load(wave, bytes, view, part, &targets),
                AccessKind::Store => store(wave, bytes, view, part, &targets),
                AccessKind::Atomic(atomic) => {
                    let mut left =
                        (0..self.grid.width).filter(|lane| targets.inside >> lane & 1 == 1);
                    while let Some(lane) = self.grid.take_next(&mut left) {
                        let event = MemoryAccess { id, access, lanes: &targets, view, bytes };
                        let old = event.held(part, lane);
                        let new = new_value(wave, atomic, lane, old);
                        self.observer.atomic(wave, &event, lane, new.is_some());
                        let size = part.value.scalar.size();
                        if let Some(new) = new {
                            memory::store(bytes, targets.address(view, part, lane), size, new);
                        }
                        wave.registers.set_bits(wave.register(part.value), size, lane, old);
                    }
                }
            }
        }
    }

    /// Describes the lanes' offsets, as if all active lanes were in bounds.
    #[inline]
    fn targets<'r>(
        &mut self,
        wave: &Wave,
        id: AccessId,
        offsets: &'r Row,
        is_uniform: bool,
    ) -> Targets<'r> {
        let inside = wave.active();
        if is_uniform {
            let reach = offsets[0]..=offsets[0];
            return Targets {
                offsets,
                inside,
                reach,
                is_uniform,
                stride: None,
                pattern: None,
                group_stride: None,
            };
        }
        let pattern = self.patterns[id].get_or_insert_with(|| Box::new(Pattern::NONE));
        let reach = pattern.fit(offsets, inside, wave.registers.vectors).into();
        Targets {
            offsets,
            inside,
            reach,
            is_uniform,
            stride: pattern.stride,
            pattern: Some(pattern.id),
            group_stride: pattern.group_stride,
        }
    }
}

/// Describes the offsets of an access in which some lanes are out of bounds. As with robust buffer
/// access, their loads give zero and their stores are dropped.
#[cold]
fn leave_out_of_bounds<'r>(
    wave: &mut Wave,
    access: &Access,
    offsets: &'r Row,
    last: Option<u32>,
) -> Targets<'r> {
    for result in access.results() {
        let first = wave.register(result);
        (first..first + words(result.scalar))
            .for_each(|reg| *wave.registers.overwrite(reg) = [0; MAX_LANES]);
    }
    let inside =
        lanes(wave.active()).filter(|&lane| last.is_some_and(|last| offsets[lane] <= last));
    let inside = inside.fold(0, |all, lane| all | 1 << lane);
    let reach = bounds(offsets, inside).into();
    Targets {
        offsets,
        inside,
        reach,
        is_uniform: false,
        stride: None,
        pattern: None,
        group_stride: None,
    }
}

#[inline]
fn load(wave: &mut Wave, bytes: &[u8], view: View, part: &Part, targets: &Targets) {
    let size = part.value.scalar.size();
    let at = |lane| targets.address(view, part, lane);
    for word in 0..words(part.value.scalar) {
        let reg = wave.register(part.value) + word;
        let word = |lane| {
            memory::load(bytes, at(lane).wrapping_add(4 * word as usize), size.min(4)) as u32
        };
        if targets.is_uniform {
            wave.registers.set_uniform(reg, word(0));
            continue;
        }
        let row = wave.registers.overwrite(reg);
        if let Some(count) = targets.consecutive_words(part) {
            let words = bytes[at(0)..][..4 * count].as_chunks().0;
            row.iter_mut().zip(words).for_each(|(lane, word)| *lane = u32::from_le_bytes(*word));
        } else if size == 4 && targets.inside & targets.inside.wrapping_add(1) == 0 {
            let count = targets.inside.trailing_ones() as usize;
            let bytes = &bytes[view.base + part.offset as usize..];
            match targets.group_stride {
                Some(stride) => gather_groups(bytes, &targets.offsets[..count], stride, row),
                None => gather(bytes, &targets.offsets[..count], row),
            }
        } else {
            lanes(targets.inside).for_each(|lane| row[lane] = word(lane));
        }
    }
}

/// Loads a word for each offset, all of which are in bounds.
#[inline]
fn gather(bytes: &[u8], offsets: &[u32], row: &mut Row) {
    for (lane, &offset) in row.iter_mut().zip(offsets) {
        let word = bytes[offset as usize..offset as usize + 4].try_into();
        *lane = u32::from_le_bytes(word.expect("the range has four bytes"));
    }
}

/// Loads one word for all lanes of each group, or with a `stride` the words that follow it too.
#[inline]
fn gather_groups(bytes: &[u8], offsets: &[u32], stride: u32, row: &mut Row) {
    let groups = row.as_chunks_mut::<GROUP>().0.iter_mut().zip(offsets.as_chunks::<GROUP>().0);
    for (lanes, offsets) in groups {
        let words = bytes[offsets[0] as usize..].as_chunks().0;
        *lanes = match stride {
            0 => [u32::from_le_bytes(words[0]); GROUP],
            _ => words.first_chunk().expect("the group is in bounds").map(u32::from_le_bytes),
        };
    }
}

#[inline]
fn store(wave: &mut Wave, bytes: &mut [u8], view: View, part: &Part, targets: &Targets) {
    let at = |lane| targets.address(view, part, lane);
    if let Some(count) = targets.consecutive_words(part) {
        let words = bytes[at(0)..][..4 * count].as_chunks_mut().0;
        let row = wave.registers.row(wave.register(part.value));
        words.iter_mut().zip(row).for_each(|(word, lane)| *word = lane.to_le_bytes());
    } else {
        let size = part.value.scalar.size();
        for lane in lanes(targets.inside) {
            memory::store(bytes, at(lane), size, wave.bits(part.value, lane));
        }
    }
}

/// Returns what one lane's atomic writes, if it writes.
#[inline]
fn new_value(wave: &Wave, atomic: Atomic, lane: usize, old: u64) -> Option<u64> {
    let (combine, operand) = atomic.change?;
    let is_expected = atomic.if_equal_to.is_none_or(|expected| wave.bits(expected, lane) == old);
    is_expected.then(|| combine.apply(operand.scalar, old, wave.bits(operand, lane)))
}

/// Accesses a local variable with a dynamic index.
#[inline]
fn access_local(wave: &mut Wave, access: &Access, cells: Ids<SlotId>, targets: &Targets) {
    let is_load = access.kind == AccessKind::Load;
    for part in &access.parts {
        for word in 0..words(part.value.scalar) {
            let reg = wave.register(part.value) + word;
            let element = |wave: &Wave, lane: usize| {
                let cell = cells.get((part.offset + targets.offsets[lane]) as usize);
                wave.first_register(cell.expect("the lane's indices are in bounds")) + word
            };
            match (is_load, targets.is_uniform) {
                (true, true) => wave.registers.copy(reg, element(wave, 0)),
                (false, true) => wave.move_lanes(element(wave, 0), reg, targets.inside),
                (true, false) => lanes(targets.inside).for_each(|lane| {
                    let value = wave.registers.get(element(wave, lane), lane);
                    wave.registers.overwrite(reg)[lane] = value;
                }),
                (false, false) => lanes(targets.inside).for_each(|lane| {
                    let element = element(wave, lane);
                    let value = wave.registers.get(reg, lane);
                    wave.registers.row_mut(element)[lane] = value;
                }),
            }
        }
    }
}
