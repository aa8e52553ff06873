//! Undefined values in loads, stores and atomics.

use std::collections::HashMap;

use vklab_interpreter::{Mask, MemoryAccess, Wave, lanes};
use vklab_ir::arithmetic::CombineOp;
use vklab_ir::{AccessKind, AccessPart, AccessRoot, LocalId, MAX_LANES, MemoryClass, Storage};

use super::UndefinedValues;
use super::message::ObservableUse;
use super::shadow::{Taints, UndefinedBits};
use super::taint::Taint;
use crate::Context;
use crate::contents::ByteFlags;

/// A byte of LDS that has undefined bits.
#[derive(Clone)]
struct UndefinedByte {
    bits: u8,
    taint: Taint,
}

/// The undefined bytes of every region.
pub(super) struct MemoryShadow<'a> {
    /// For each region of LDS that has had an undefined byte, this has the state of all its bytes.
    shared: HashMap<usize, Vec<Option<UndefinedByte>>>,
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

    /// Makes all of LDS undefined, but for the bytes that start as zero.
    pub fn undefine_shared(&mut self, context: Context) {
        for (id, variable) in context.program.variables.iter() {
            if let Storage::Shared { size } = variable.storage {
                let mut bytes = vec![None; variable.zeroed_bytes as usize];
                bytes.resize(
                    size as usize,
                    Some(UndefinedByte { bits: u8::MAX, taint: Taint::reported() }),
                );
                self.shared.insert(context.views[id].region, bytes);
            }
        }
    }

    /// Returns the taints and the undefined bits that some lanes load.
    fn load(
        &self,
        class: MemoryClass,
        event: &MemoryAccess,
        part: &AccessPart,
        mask: Mask,
    ) -> (Taints, UndefinedBits) {
        let size = part.value.scalar.size();
        if class == MemoryClass::Buffer {
            let flags = &self.defined[event.view.region];
            let undefined = lanes(if flags.is_all() { 0 } else { mask });
            let undefined = undefined.filter(|&lane| !flags.has(event.address(part, lane), size));
            let undefined = undefined.fold(0, |all, lane| all | 1 << lane);
            return (
                Vec::from_iter((undefined != 0).then(|| (undefined, Taint::reported()))),
                UndefinedBits::ALL,
            );
        }
        let Some(shared) = self.shared.get(&event.view.region) else {
            return (Taints::new(), UndefinedBits::ALL);
        };
        let mut taints = Taints::new();
        let mut bits = [0; MAX_LANES];
        for lane in lanes(mask) {
            let bytes = &shared[event.address(part, lane)..][..size];
            let of_byte =
                |byte: &Option<UndefinedByte>| byte.as_ref().map_or(0, |byte| u64::from(byte.bits));
            bits[lane] = bytes.iter().rev().fold(0, |bits, byte| bits << 8 | of_byte(byte));
            let taint =
                Taint::first_unreported(bytes.iter().flatten().map(|byte| byte.taint.clone()));
            if let Some(taint) = taint {
                taints.push((1 << lane, taint));
            }
        }
        let undefined = taints.iter().fold(0, |all, (lanes, _)| all | lanes);
        (
            taints,
            if undefined == 0 { UndefinedBits::ALL } else { UndefinedBits::of(undefined, &bits) },
        )
    }

    /// Returns whether a region has had an undefined byte.
    fn has_any(&self, region: usize) -> bool {
        !self.defined[region].is_all() || self.shared.contains_key(&region)
    }

    /// Notes that one lane stores a value, which may have undefined bits.
    fn store(
        &mut self,
        class: MemoryClass,
        event: &MemoryAccess,
        part: &AccessPart,
        lane: usize,
        undefined: Option<(u64, Taint)>,
    ) {
        let region = event.view.region;
        let size = part.value.scalar.size();
        let at = event.address(part, lane);
        if undefined.is_none() && !self.has_any(region) {
            return;
        }
        if class == MemoryClass::Buffer {
            self.are_buffers_clean = false;
            return self.defined[region].set(at..at + size, undefined.is_none());
        }
        let bytes = self.shared.entry(region).or_insert_with(|| vec![None; event.bytes.len()]);
        for (index, byte) in bytes[at..][..size].iter_mut().enumerate() {
            let own = undefined.as_ref().map(|(bits, taint)| ((bits >> (8 * index)) as u8, taint));
            *byte = own
                .filter(|(bits, _)| *bits != 0)
                .map(|(bits, taint)| UndefinedByte { bits, taint: taint.clone() });
        }
    }
}

impl UndefinedValues<'_> {
    pub(super) fn follow_access(&mut self, wave: &Wave, event: &MemoryAccess) {
        let access = event.access;
        // These lanes have an undefined index, so what they load is undefined too.
        let undefined_index = access.dynamic.map_or(0, |offset| {
            self.report_use(
                wave,
                offset.slot,
                wave.active(),
                ObservableUse::Index(access),
                access.line,
            )
        });
        if undefined_index != 0 {
            self.report.note_undefined_index(event.id, wave.invocation(0), undefined_index);
        }
        let class = self.context.program.class(access);
        if class == Some(MemoryClass::Buffer) && access.kind.writes() {
            for value in access.operands() {
                self.report_use(
                    wave,
                    value.slot,
                    wave.active() & !undefined_index,
                    ObservableUse::Store(access),
                    access.line,
                );
            }
        }

        let in_bounds = event.lanes.in_bounds & !undefined_index;
        for part in &access.parts {
            let shadow = &mut self.waves[wave.index()];
            let slot = part.value.slot;
            if access.kind != AccessKind::Store {
                shadow.define(slot, wave.active());
            }
            match (access.root, class, access.kind) {
                (AccessRoot::Local(local), ..) => {
                    self.follow_local(wave, event, local, part, undefined_index)
                }
                (_, Some(class), AccessKind::Load) if !self.memory.is_clean() => {
                    let (taints, bits) = self.memory.load(class, event, part, in_bounds);
                    shadow.set(slot, in_bounds, bits, taints);
                }
                (_, Some(class), AccessKind::Store)
                    if shadow.lanes(slot) & in_bounds != 0
                        || self.memory.has_any(event.view.region) =>
                {
                    for lane in lanes(in_bounds) {
                        let taint =
                            shadow.taken_from(slot, lane).map(|taint| taint.seen_on(access.line));
                        let undefined =
                            taint.map(|taint| (shadow.bits_in(part.value, lane), taint));
                        self.memory.store(class, event, part, lane, undefined);
                    }
                }
                _ => {}
            }
            if access.kind != AccessKind::Store && undefined_index != 0 {
                self.waves[wave.index()].taint(slot, undefined_index, Taint::reported());
            }
        }
    }

    /// Follows an access to a local array. The lanes `undefined_index` have an undefined index.
    fn follow_local(
        &mut self,
        wave: &Wave,
        event: &MemoryAccess,
        local: LocalId,
        part: &AccessPart,
        undefined_index: Mask,
    ) {
        let shadow = &mut self.waves[wave.index()];
        let cells = self.context.program.locals[local].cells;
        let is_load = event.access.kind == AccessKind::Load;
        let mut follow = |lane: usize, mask: Mask| {
            let cell = cells.get((part.offset + event.lanes.offsets[lane]) as usize);
            let cell = cell.expect("the lane's indices are in bounds");
            let value = part.value.slot;
            let (to, from) = if is_load { (value, cell) } else { (cell, value) };
            shadow.copy(to, from, mask, event.access.line);
        };
        let mask = event.lanes.in_bounds & !undefined_index;
        if event.lanes.is_uniform {
            follow(0, mask);
        } else {
            lanes(mask).for_each(|lane| follow(lane, 1 << lane));
        }
        if undefined_index != 0 && !is_load {
            // The store may have been meant for any of the cells that are still unset.
            let reported = Taint::reported();
            cells.iter().for_each(|cell| {
                shadow.taint(cell, shadow.lanes(cell) & undefined_index, reported.clone())
            });
        }
    }

    /// Follows one lane's atomic. The lane gets the taint that the location held, and the location
    /// gets what the operands add to that.
    pub(super) fn follow_atomic(
        &mut self,
        wave: &Wave,
        event: &MemoryAccess,
        lane: usize,
        writes: bool,
    ) {
        let access = event.access;
        let AccessKind::Atomic(atomic) = access.kind else { return };
        let Some(class) = self.context.program.class(access) else { return };
        let shadow = &mut self.waves[wave.index()];
        let part = &access.parts[0];
        let held = self.memory.load(class, event, part, 1 << lane).0.pop().map(|(_, taint)| taint);
        if let Some(held) = &held {
            shadow.taint(part.value.slot, 1 << lane, held.clone());
        }
        let Some((combine, operand)) = atomic.change else { return };
        let compared = atomic
            .if_equal_to
            .and_then(|value| shadow.taken_from(value.slot, lane).or(held.clone()));
        let added = shadow.taken_from(operand.slot, lane).filter(|_| writes);
        let clears = combine == CombineOp::And && wave.bits(operand, lane) == 0;
        let kept = held.filter(|_| !writes || !(combine == CombineOp::Replace || clears));
        let new = Taint::first_unreported([compared, added, kept].into_iter().flatten());
        self.memory.store(
            class,
            event,
            part,
            lane,
            new.map(|taint| (u64::MAX, taint.seen_on(access.line))),
        );
    }
}
