//! Undefined values in loads, stores and atomics.

use std::collections::HashMap;

use vklab_interpreter::{Mask, MemoryAccess, Wave, lanes};
use vklab_ir::arithmetic::Combine;
use vklab_ir::{AccessKind, Class, LocalId, Part, Root};

use super::UndefinedValues;
use super::message::Use;
use super::shadow::{Taint, Taints};
use crate::buffer::ByteFlags;

/// The undefined bytes of every region.
pub(super) struct MemoryShadow<'a> {
    /// For a region of LDS that has had any, this has a taint of up to 8 bits for each byte.
    shared: HashMap<usize, Vec<Option<Taint>>>,
    /// A buffer needs no causes, since a store to it is reported at once.
    defined: Vec<&'a mut ByteFlags>,
    are_buffers_clean: bool,
}

impl<'a> MemoryShadow<'a> {
    pub fn new(defined: Vec<&'a mut ByteFlags>) -> Self {
        let are_buffers_clean = defined.iter().all(|flags| flags.is_all());
        Self { shared: HashMap::new(), defined, are_buffers_clean }
    }

    #[inline]
    pub fn is_clean(&self) -> bool {
        self.shared.is_empty() & self.are_buffers_clean
    }

    pub fn clear_shared(&mut self) {
        self.shared.clear();
    }

    /// Gives the taints that some lanes load.
    fn load(&self, class: Class, event: &MemoryAccess, part: &Part, mask: Mask) -> Taints {
        let size = part.value.scalar.size();
        let flags = &self.defined[event.view.region];
        let shared = self.shared.get(&event.view.region);
        if flags.is_all() && shared.is_none() {
            return Taints::new();
        }
        let of_lane = |lane: usize| {
            let at = event.address(part, lane);
            if class == Class::Buffer {
                return (!flags.has(at, size)).then_some((1 << lane, Taint::REPORTED));
            }
            let bytes = &shared?[at..][..size];
            let bits =
                bytes.iter().rev().fold(0, |bits, byte| bits << 8 | byte.map_or(0, |it| it.bits));
            Some((1 << lane, Taint::blame(bytes.iter().flatten().copied())?.with_bits(bits)))
        };
        lanes(mask).filter_map(of_lane).collect()
    }

    /// Notes that some lanes store, each with its taint.
    fn store(
        &mut self,
        class: Class,
        event: &MemoryAccess,
        part: &Part,
        mask: Mask,
        taint: impl Fn(usize) -> Option<Taint>,
    ) {
        let (region, size) = (event.view.region, part.value.scalar.size());
        let is_clean = self.defined[region].is_all() && !self.shared.contains_key(&region);
        if is_clean && lanes(mask).all(|lane| taint(lane).is_none()) {
            return;
        }
        if class == Class::Buffer {
            self.are_buffers_clean = false;
            for lane in lanes(mask) {
                let at = event.address(part, lane);
                self.defined[region].set(at..at + size, taint(lane).is_none());
            }
            return;
        }
        let bytes = self.shared.entry(region).or_insert_with(|| vec![None; event.bytes.len()]);
        for lane in lanes(mask) {
            let taint = taint(lane);
            for (place, byte) in bytes[event.address(part, lane)..][..size].iter_mut().enumerate() {
                *byte = taint
                    .map(|it| it.with_bits(it.bits >> (8 * place) & 0xff))
                    .filter(|it| it.bits != 0);
            }
        }
    }
}

impl UndefinedValues<'_> {
    pub(super) fn follow_access(&mut self, wave: &Wave, event: &MemoryAccess) {
        let access = event.access;
        // These lanes have an undefined index, so what they load is undefined too.
        let stray = access.dynamic.map_or(0, |offset| {
            self.report_use(wave, offset.slot, wave.active(), Use::Index(access), access.line)
        });
        if stray != 0 {
            self.report.access_goes_astray(event.id);
        }
        let class = self.context.class(access);
        if class == Some(Class::Buffer) && access.kind.writes() {
            for value in access.operands() {
                self.report_use(
                    wave,
                    value.slot,
                    wave.active() & !stray,
                    Use::Store(access),
                    access.line,
                );
            }
        }

        let inside = event.lanes.inside & !stray;
        for part in &access.parts {
            let shadow = &mut self.waves[wave.index()];
            let slot = part.value.slot;
            if access.kind != AccessKind::Store {
                shadow.define(slot, wave.active());
            }
            match (access.root, class, access.kind) {
                (Root::Local(local), ..) => self.follow_local(wave, event, local, part, inside),
                (_, Some(class), AccessKind::Load) if !self.memory.is_clean() => {
                    shadow.set(slot, inside, self.memory.load(class, event, part, inside))
                }
                (_, Some(class), AccessKind::Store)
                    if !self.memory.is_clean() || shadow.lanes(slot) & inside != 0 =>
                {
                    let taints = shadow.by_lane(slot);
                    let taint = |lane: usize| taints[lane].map(|taint| taint.seen_on(access.line));
                    self.memory.store(class, event, part, inside, taint);
                }
                _ => {}
            }
            if access.kind != AccessKind::Store && stray != 0 {
                self.waves[wave.index()].set(slot, stray, [(stray, Taint::REPORTED)]);
            }
        }
    }

    fn follow_local(
        &mut self,
        wave: &Wave,
        event: &MemoryAccess,
        local: LocalId,
        part: &Part,
        mask: Mask,
    ) {
        let shadow = &mut self.waves[wave.index()];
        let cells = self.context.program.locals[local].cells;
        let mut follow = |lane: usize, mask: Mask| {
            let cell = cells.get((part.offset + event.lanes.offsets[lane]) as usize);
            let (cell, value) = (cell.expect("the lane's indices are in bounds"), part.value.slot);
            let (to, from) =
                if event.access.kind == AccessKind::Load { (value, cell) } else { (cell, value) };
            shadow.copy(to, from, mask, event.access.line);
        };
        if event.lanes.is_uniform {
            follow(0, mask);
        } else {
            lanes(mask).for_each(|lane| follow(lane, 1 << lane));
        }
    }

    /// The lane gets what the location held. The location gets what the operands add to that.
    pub(super) fn follow_atomic(
        &mut self,
        wave: &Wave,
        event: &MemoryAccess,
        lane: usize,
        writes: bool,
    ) {
        let access = event.access;
        let (AccessKind::Atomic(atomic), Some(class)) = (access.kind, self.context.class(access))
        else {
            return;
        };
        let shadow = &mut self.waves[wave.index()];
        let part = &access.parts[0];
        let held = self.memory.load(class, event, part, 1 << lane).pop().map(|(_, taint)| taint);
        if let Some(held) = held {
            shadow.set(part.value.slot, 1 << lane, [(1 << lane, held)]);
        }
        let Some((combine, operand)) = atomic.change else { return };
        let compared = atomic.if_equal_to.and_then(|value| shadow.get(value.slot, lane).or(held));
        let added = shadow.get(operand.slot, lane).filter(|_| writes);
        let kept = held.filter(|_| combine != Combine::Replace || !writes);
        let new = Taint::blame([compared, added, kept].into_iter().flatten());
        let new = new.map(|taint| taint.with_bits(u64::MAX).seen_on(access.line));
        self.memory.store(class, event, part, 1 << lane, |_| new);
    }
}
