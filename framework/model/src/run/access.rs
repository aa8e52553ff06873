//! Running a load, a store or an atomic for a wave.

use super::hazard::Probe;
use super::order::Stamp;
use super::shadow::{Kind, Reads};
use super::shape::{Shape, bounds};
use super::wave::Wave;
use super::{Machine, Space};
use crate::alu::integer::OUTSIDE;
use crate::program::{Access, AccessKind, Part, Root, Value};
use crate::registers::{MAX_LANES, Mask, Reg, Row, lanes};

/// The lanes of an access whose addresses are in bounds.
pub(super) struct Targets<'a> {
    pub offsets: &'a Row,
    pub mask: Mask,
    pub is_uniform: bool,
    /// Known if they are the first lanes, and their offsets rise evenly.
    pub stride: Option<u32>,
}

/// One part of an access: where each lane's scalar lies, and its register.
#[derive(Clone, Copy)]
struct Scalars<'a> {
    site: u32,
    space: usize,
    start: usize,
    offsets: &'a Row,
    value: Value,
}

#[inline]
fn load(bytes: &[u8], at: usize, size: usize) -> u64 {
    match bytes[at..].first_chunk() {
        Some(word) if size == 4 => u32::from_le_bytes(*word).into(),
        _ => bytes[at..][..size].iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte)),
    }
}

/// Loads a word for each offset, all of which are in bounds.
#[inline]
fn gather(bytes: &[u8], offsets: &[u32], row: &mut Row) {
    for (lane, &offset) in row.iter_mut().zip(offsets) {
        let word = bytes[offset as usize..offset as usize + 4].try_into();
        *lane = u32::from_le_bytes(word.unwrap_or_default());
    }
}

impl Machine<'_> {
    pub(super) fn access(&mut self, wave: &mut Wave, site: u32, mask: Mask) {
        let access = &self.program.accesses[site as usize];
        // The greatest offset that is in bounds.
        let last = match access.root {
            Root::Registers(_) => Some(OUTSIDE - 1),
            Root::Memory(variable) => {
                self.views[variable as usize].size.checked_sub(access.extent.1)
            }
        };
        let uniform = access.dynamic.map_or(Some(0), |reg| wave.registers.uniform(reg));
        let offsets = uniform.map_or_else(
            || *wave.registers.row(access.dynamic.unwrap_or_default()),
            |offset| [offset; MAX_LANES],
        );
        let (mut reach, stride) = match uniform {
            Some(offset) => ((offset, offset), None),
            None => {
                let shape = self.shapes[site as usize].get_or_insert_with(|| Box::new(Shape::NONE));
                (shape.fit(&offsets, mask, wave.registers.vectors), shape.stride)
            }
        };
        let mut targets =
            Targets { offsets: &offsets, mask, is_uniform: uniform.is_some(), stride };
        if last.is_none_or(|last| reach.1 > last) {
            let outside = lanes(mask)
                .filter(|&lane| last.is_none_or(|last| offsets[lane] > last))
                .fold(0, |all, lane| all | 1 << lane);
            let (lane, size) = (Mask::trailing_zeros(outside) as usize, self.size_of(access));
            let probe = Probe {
                site,
                registers: &wave.registers,
                lane,
                me: self.order.first(wave.index) + lane as u32,
            };
            self.hazards.out_of_bounds(&probe, size, outside.count_ones().into());
            (targets.mask, targets.is_uniform, targets.stride) = (mask & !outside, false, None);
            reach = bounds(&offsets, targets.mask);
            // As with robust buffer access, such a load gives zero and such a store is dropped.
            if access.kind != AccessKind::Store {
                access
                    .parts
                    .iter()
                    .flat_map(|part| part.value.registers())
                    .for_each(|reg| *wave.registers.overwrite(reg) = [0; MAX_LANES]);
            }
        }

        match access.root {
            Root::Registers(first) => {
                self.trace.offset = reach.0;
                local(wave, access, first, &targets)
            }
            Root::Memory(variable) => {
                self.count(site, variable as usize, &targets, mask);
                if targets.mask != 0 && !access.parts.is_empty() {
                    let writes = !matches!(
                        access.kind,
                        AccessKind::Load | AccessKind::Atomic { change: None, .. }
                    );
                    self.views[variable as usize].touch(
                        writes,
                        reach.0 + access.extent.0..reach.1 + access.extent.1,
                        access.line,
                    );
                    access.parts.iter().for_each(|part| {
                        self.transfer(wave, site, variable as usize, part, &targets)
                    });
                }
            }
        }
    }

    fn size_of(&self, access: &Access) -> u32 {
        if let Root::Memory(variable) = access.root {
            self.views[variable as usize].size
        } else {
            0
        }
    }

    /// Moves one scalar for each lane, and checks it.
    fn transfer(
        &mut self,
        wave: &mut Wave,
        site: u32,
        variable: usize,
        part: &Part,
        targets: &Targets,
    ) {
        let (view, value) = (&self.views[variable], part.value);
        let (space, start, size) =
            (view.space, view.base + part.offset as usize, value.scalar.size());
        let at = |lane: usize| start.wrapping_add(targets.offsets[lane] as usize);
        let scalars = Scalars { site, space, start, offsets: targets.offsets, value };
        let first = Stamp { who: self.order.first(wave.index), time: self.order.now, site };
        // The number of lanes, if their scalars are consecutive words.
        let dense =
            (size == 4 && targets.stride == Some(4)).then(|| targets.mask.count_ones() as usize);
        match self.program.accesses[site as usize].kind {
            AccessKind::Load => {
                let Space { contents, shadow, .. } = &mut self.spaces[space];
                let suspect = match shadow {
                    _ if !contents.is_all_written() => targets.mask,
                    None => 0,
                    Some(shadow) => {
                        let reads =
                            Reads { start, offsets: targets.offsets, mask: targets.mask, first };
                        shadow.read_quietly(reads, size, &self.order)
                    }
                };
                if suspect != 0 {
                    self.check::<false>(wave, Kind::Read, scalars, suspect);
                }
                let bytes = self.spaces[space].contents.bytes();
                for (word, reg) in value.registers().enumerate() {
                    let word =
                        |lane| load(bytes, at(lane).wrapping_add(4 * word), size.min(4)) as u32;
                    if targets.is_uniform {
                        wave.registers.set_uniform(reg, word(0));
                    } else if let Some(count) = dense {
                        let words = bytes[at(0)..][..4 * count].as_chunks().0;
                        let row = wave.registers.overwrite(reg).iter_mut();
                        row.zip(words).for_each(|(lane, word)| *lane = u32::from_le_bytes(*word));
                    } else if size == 4 && targets.mask & targets.mask.wrapping_add(1) == 0 {
                        let count = targets.mask.trailing_ones() as usize;
                        gather(
                            &bytes[start..],
                            &targets.offsets[..count],
                            wave.registers.overwrite(reg),
                        );
                    } else {
                        let row = wave.registers.overwrite(reg);
                        lanes(targets.mask).for_each(|lane| row[lane] = word(lane));
                    }
                }
            }
            AccessKind::Store => {
                let Space { contents, shadow, .. } = &mut self.spaces[space];
                let is_fresh = |&count: &usize| {
                    shadow.as_mut().is_some_and(|shadow| shadow.write_fresh(at(0), count, first))
                };
                match dense.filter(is_fresh) {
                    Some(count) => {
                        contents.store_words(at(0), &wave.registers.row(value.reg)[..count])
                    }
                    None => self.check::<true>(wave, Kind::Write, scalars, targets.mask),
                }
            }
            // In the order of the lanes.
            AccessKind::Atomic { change, if_equal_to, reads } => {
                for lane in lanes(targets.mask) {
                    let operand = |value: Value| wave.registers.bits(value.reg, size, lane);
                    let old = load(self.spaces[space].contents.bytes(), at(lane), size);
                    let change = change
                        .filter(|_| if_equal_to.is_none_or(|expected| operand(expected) == old));
                    let new = change
                        .map(|(combine, value)| combine.apply(value.scalar, old, operand(value)));
                    self.order.atomic(
                        self.order.first(wave.index) + lane as u32,
                        (space, at(lane)),
                        reads,
                        new.is_some(),
                    );
                    self.check::<false>(wave, Kind::Atomic, scalars, 1 << lane);
                    if let Some(new) = new {
                        self.spaces[space].contents.store(at(lane), size, new);
                    }
                    wave.registers.set_bits(value.reg, size, lane, old);
                }
            }
        }
    }

    /// Looks for hazards lane by lane. A store is done here too, so that each lane's check sees
    /// what the lanes before it wrote.
    #[inline]
    fn check<const STORES: bool>(&mut self, wave: &Wave, kind: Kind, scalars: Scalars, mask: Mask) {
        let Scalars { site, space: index, start, offsets, value } = scalars;
        let (space, order, size) = (&mut self.spaces[index], &self.order, value.scalar.size());
        let (first, may_be_unwritten) =
            (order.first(wave.index), !STORES && !space.contents.is_all_written());
        space.shadow.iter_mut().for_each(|shadow| shadow.prepare(kind, order));
        for lane in lanes(mask) {
            let (at, me) =
                (start.wrapping_add(offsets[lane] as usize), first.wrapping_add(lane as u32));
            let probe = Probe { site, registers: &wave.registers, lane, me };
            let new = if STORES { wave.registers.bits(value.reg, size, lane) } else { 0 };
            if may_be_unwritten && !space.contents.is_written(at, size) {
                self.hazards.unwritten(&probe, (index, at));
            }
            if let Some(shadow) = &mut space.shadow {
                let (mut cell, last) = shadow.cells(at, size).into_inner();
                let mut is_reported = false;
                while cell <= last {
                    // A value of several cells is one occurrence.
                    if !is_reported && !shadow.is_quiet(cell, kind, me, order) {
                        let is_same = STORES && load(space.contents.bytes(), at, size) == new;
                        is_reported = self.hazards.examine(
                            &probe,
                            kind,
                            is_same,
                            (index, at),
                            (shadow, cell),
                            order,
                        );
                    }
                    shadow.record(cell, kind, Stamp { who: me, time: order.now, site }, order);
                    cell = cell.wrapping_add(1);
                }
            }
            if STORES {
                space.contents.store(at, size, new);
            }
        }
    }
}

/// A local variable with a dynamic index. Its offsets count registers.
fn local(wave: &mut Wave, access: &Access, first: Reg, targets: &Targets) {
    let (is_load, is_whole, registers) =
        (access.kind == AccessKind::Load, wave.is_whole(targets.mask), &mut wave.registers);
    for part in &access.parts {
        for (reg, element) in part.value.registers().zip(first + part.offset..) {
            let element = |lane: usize| element + targets.offsets[lane];
            match (is_load, targets.is_uniform) {
                (true, true) => registers.copy(reg, element(0)),
                (false, true) if is_whole => registers.copy(element(0), reg),
                (false, true) => registers.blend(element(0), reg, targets.mask),
                (true, false) => lanes(targets.mask).for_each(|lane| {
                    registers.overwrite(reg)[lane] = registers.get(element(lane), lane)
                }),
                (false, false) => lanes(targets.mask).for_each(|lane| {
                    registers.row_mut(element(lane))[lane] = registers.get(reg, lane)
                }),
            }
        }
    }
}
