//! Judging a suspect access, and saying what is wrong with it.

use std::collections::BTreeMap;

use vklab_device::{Finding, FindingKind, Number, Severity};

use super::advice::{Distance, Race};
use super::order::{Order, Stamp};
use super::shadow::{Kind, Shadow};
use super::{Grid, Stopped};
use crate::findings::Findings;
use crate::program::{Access, AccessKind, Class, Home, LineId, Program, Root, Segment};
use crate::registers::Registers;

/// More reads of unwritten memory than this are only counted.
const MAX_UNWRITTEN: usize = 4096;
/// One place in the program is no longer judged once it has raced this often.
const MAX_RACES: u32 = 1_000_000;

/// One lane's access.
pub(super) struct Probe<'a> {
    pub site: u32,
    pub registers: &'a Registers,
    pub lane: usize,
    pub me: u32,
}

#[derive(Clone, Copy, PartialEq)]
enum Key {
    Race([LineId; 2]),
    SameValue([LineId; 2]),
    Incoherent([LineId; 2]),
    Other(FindingKind, LineId),
}

struct Unwritten {
    line: LineId,
    is_shared: bool,
    count: u64,
    message: String,
}

pub(super) struct Hazards<'a> {
    text: Describer<'a>,
    findings: Findings<Key>,
    /// By space and byte. Such a read is a race instead, if an unordered write follows it.
    unwritten: BTreeMap<(usize, usize), Unwritten>,
    /// By site.
    races: Vec<u32>,
}

#[derive(Clone, Copy)]
pub(super) struct Describer<'a> {
    pub program: &'a Program,
    pub grid: Grid,
}

impl<'a> Hazards<'a> {
    pub fn new(program: &'a Program, grid: Grid) -> Self {
        Self {
            text: Describer { program, grid },
            findings: Findings::default(),
            unwritten: BTreeMap::new(),
            races: vec![0; program.accesses.len()],
        }
    }

    pub fn invocation(&self, who: u32) -> String {
        self.text.invocation(who)
    }

    pub fn on_line(&self, line: LineId, beside: LineId) -> String {
        self.text.on_line(line, beside)
    }

    pub fn stop(
        &mut self,
        kind: FindingKind,
        line: LineId,
        other: Option<LineId>,
        message: String,
    ) -> Stopped {
        self.findings
            .add(Key::Other(kind, line), 0, 1, || self.text.finding(kind, line, other, message));
        Stopped
    }

    /// `size` is of the variable's buffer.
    pub fn out_of_bounds(&mut self, probe: &Probe, size: u32, count: u64) {
        let (text, access) = (self.text, self.text.access(probe.site));
        self.findings.add(Key::Other(FindingKind::OutOfBounds, access.line), 0, count, || {
            let message = format!(
                "{} {} `{}`, {}",
                text.invocation(probe.me),
                verb(access),
                text.name(probe),
                text.bound(probe, size)
            );
            text.finding(FindingKind::OutOfBounds, access.line, None, message)
        });
    }

    pub fn unwritten(&mut self, probe: &Probe, location: (usize, usize)) {
        let (text, access) = (self.text, self.text.access(probe.site));
        if matches!(access.kind, AccessKind::Atomic { reads: false, .. })
            || self.findings.repeat(&Key::Other(FindingKind::Uninitialized, access.line), 1)
        {
            return;
        }
        let is_full = self.unwritten.len() == MAX_UNWRITTEN;
        if let Some(read) = self.unwritten.get_mut(&location) {
            read.count += 1;
        } else if is_full {
            self.unwritten.values_mut().next_back().into_iter().for_each(|read| read.count += 1);
        } else {
            let is_shared = text.is_shared(access);
            let why = if is_shared {
                "nothing in its workgroup has written; shared memory starts undefined"
            } else {
                "nothing has written"
            };
            let message = format!(
                "{} {} `{}`, which {why}",
                text.invocation(probe.me),
                verb(access),
                text.name(probe)
            );
            self.unwritten
                .insert(location, Unwritten { line: access.line, is_shared, count: 1, message });
        }
    }

    pub fn end_workgroup(&mut self) {
        self.report_unwritten(|read| read.is_shared);
    }

    fn report_unwritten(&mut self, is_due: impl Fn(&Unwritten) -> bool) {
        self.unwritten.retain(|_, read| {
            let finding = || {
                self.text.finding(FindingKind::Uninitialized, read.line, None, read.message.clone())
            };
            if is_due(read) {
                self.findings.add(
                    Key::Other(FindingKind::Uninitialized, read.line),
                    0,
                    read.count,
                    finding,
                );
            }
            !is_due(read)
        });
    }

    /// After a stop, it cannot be known whether a write would have come.
    pub fn finish(&mut self, stopped: bool) -> Vec<Finding> {
        self.report_unwritten(|_| !stopped);
        self.findings.take()
    }

    /// Judges an access against a cell's earlier ones, and says whether it found anything.
    /// `is_same` if it writes the value that is there.
    #[cold]
    pub fn examine(
        &mut self,
        probe: &Probe,
        kind: Kind,
        is_same: bool,
        location: (usize, usize),
        (shadow, cell): (&Shadow, usize),
        order: &Order,
    ) -> bool {
        if self.races[probe.site as usize] >= MAX_RACES {
            self.unwritten.remove(&location);
            return true;
        }
        let (text, class, earlier) = (self.text, shadow.class, shadow.earlier(cell, order));
        let access = text.access(probe.site);
        // An atomic load may have taken the place of the atomic that wrote the cell.
        let mut found = class == Class::Shared
            && kind != Kind::Write
            && earlier.clone().all(|(kind, _)| kind == Kind::Read);
        if found {
            self.unwritten(probe, location);
        }
        let later = Stamp { who: probe.me, time: order.now, site: probe.site };
        let has_read = || {
            earlier.clone().any(|(kind, read)| {
                kind == Kind::Read && (read.who, read.time) == (later.who, later.time)
            })
        };

        for (its_kind, stamp) in earlier.clone().filter(|(its_kind, stamp)| {
            stamp.who != probe.me && (kind, *its_kind) != (Kind::Atomic, Kind::Atomic)
        }) {
            let other = text.access(stamp.site);
            let lines = [access.line.min(other.line), access.line.max(other.line)];
            if !writes(access) && !writes(other) {
                continue;
            }
            let distance = match stamp.who {
                who if who < order.base => Distance::Workgroups,
                who if (who ^ probe.me) >> order.wave_shift != 0 => Distance::Waves,
                _ => Distance::Lanes,
            };
            let is_update = stamp.site == probe.site && has_read();
            let race = Race { earlier: stamp, later, class, distance, is_update };
            let (key, rank) = match order.before(stamp, probe.me, class)
                || (its_kind == Kind::Atomic && order.has_seen(stamp, probe.me))
            {
                true if class == Class::Buffer
                    && writes(other)
                    && !(access.coherent && other.coherent) =>
                {
                    (Key::Incoherent(lines), 0)
                }
                true => continue,
                false if is_same && its_kind == Kind::Write && !is_update => {
                    (Key::SameValue(lines), 0)
                }
                false => (Key::Race(lines), race.rank()),
            };
            self.races[probe.site as usize] += u32::from(matches!(key, Key::Race(_)));
            if matches!(key, Key::Race(_)) && writes(access) {
                self.unwritten.remove(&location);
            }
            self.findings.add(key, rank, 1, || {
                let (severity, ending) = match key {
                    Key::Incoherent(_) => (Severity::Warning, "They are ordered, but only a `coherent` buffer passes data between invocations: add that qualifier".into()),
                    Key::SameValue(_) => (Severity::Warning, {
                        let advice = race.missing_axis(&text).unwrap_or("let one invocation write it".into());
                        format!("Nothing orders the two, but both write the same value; {advice}")
                    }),
                    _ => (Severity::Error, format!("Nothing orders the two: {}", race.advice(&text, order))),
                };
                let message = format!(
                    "{} {} `{}`, which {} {}{}. {ending}",
                    text.invocation(probe.me), verb(access), text.name(probe), text.invocation(stamp.who), verb(other), text.on_line(other.line, access.line)
                );
                Finding { severity, ..text.finding(FindingKind::Race, access.line, Some(other.line), message) }
            });
            found = true;
        }
        found
    }
}

pub(super) fn writes(access: &Access) -> bool {
    !matches!(access.kind, AccessKind::Load | AccessKind::Atomic { change: None, .. })
}

fn verb(access: &Access) -> &'static str {
    match access.kind {
        AccessKind::Load => "reads",
        AccessKind::Store => "writes",
        AccessKind::Atomic { change: None, .. } => "atomically reads",
        AccessKind::Atomic { .. } => "atomically updates",
    }
}

/// `5`, or `(5, 2)`, in as many dimensions as the shape has.
fn point(at: [u32; 3], shape: [u32; 3]) -> String {
    match shape {
        [_, 1, 1] => at[0].to_string(),
        [_, _, 1] => format!("({}, {})", at[0], at[1]),
        _ => format!("({}, {}, {})", at[0], at[1], at[2]),
    }
}

impl<'a> Describer<'a> {
    pub fn access(&self, site: u32) -> &'a Access {
        &self.program.accesses[site as usize]
    }

    fn is_shared(&self, access: &Access) -> bool {
        matches!(access.root, Root::Memory(variable) if matches!(self.program.variables[variable as usize].home, Home::Shared { .. }))
    }

    fn finding(
        &self,
        kind: FindingKind,
        line: LineId,
        other: Option<LineId>,
        message: String,
    ) -> Finding {
        let (file, line) = self.program.lines[line as usize].clone();
        let other_line = other.and_then(|other| self.program.lines[other as usize].1);
        Finding { file: Some(file), line, other_line, ..Finding::error(kind, message) }
    }

    pub fn on_line(&self, line: LineId, beside: LineId) -> String {
        match &self.program.lines[line as usize] {
            (_, None) => String::new(),
            _ if line == beside => " on this same line".into(),
            (file, Some(number)) if *file == self.program.lines[beside as usize].0 => {
                format!(" on line {number}")
            }
            (file, Some(number)) => format!(" on line {number} of {file}"),
        }
    }

    pub fn local_id(&self, who: u32) -> [u32; 3] {
        self.grid.local_id(who as usize % self.grid.slots())
    }

    fn invocation(&self, who: u32) -> String {
        let local = format!("invocation {}", point(self.local_id(who), self.grid.workgroup));
        let group = self.grid.group_id(u64::from(who) / self.grid.slots() as u64 - 1);
        if self.grid.groups == [1; 3] {
            local
        } else {
            format!("{local} of workgroup {}", point(group, self.grid.groups))
        }
    }

    fn index(probe: &Probe, index: crate::program::Value) -> i128 {
        match index.scalar.value(probe.registers.bits(index.reg, index.scalar.size(), probe.lane)) {
            Number::Int(index) => index,
            Number::Float(index) => index as i128,
        }
    }

    /// Such as `particles[3].position[1]`.
    fn name(&self, probe: &Probe) -> String {
        let name =
            self.access(probe.site).path.iter().fold(
                String::new(),
                |name, segment| match segment {
                    Segment::Name(part) if name.is_empty() => part.clone(),
                    Segment::Name(part) => format!("{name}.{part}"),
                    Segment::Index { index, .. } => {
                        format!("{name}[{}]", Self::index(probe, *index))
                    }
                },
            );
        if name.starts_with('[') || name.is_empty() { format!("unnamed{name}") } else { name }
    }

    /// Which bound an access has passed.
    fn bound(&self, probe: &Probe, size: u32) -> String {
        let passed = self.access(probe.site).path.iter().find_map(|segment| {
            let &Segment::Index { index, length, stride, start } = segment else { return None };
            let (index, count) = (Self::index(probe, index), length.unwrap_or(size.saturating_sub(start) / stride.max(1)));
            let wrapped = if (1 << 31..1 << 32).contains(&index) { format!("; that index is {}, wrapped around as an unsigned number", index - (1 << 32)) } else { String::new() };
            (!(0..count.into()).contains(&index)).then(|| match length {
                Some(_) => format!("but that dimension has {count} elements{wrapped}"),
                None if index < 0 || !wrapped.is_empty() => format!("but the buffer has {count} elements{wrapped}"),
                None => format!("but the buffer has {count} elements. Compare the index with the size before every access, loads too"),
            })
        });
        passed.unwrap_or_else(|| format!("but the buffer has only {size} bytes"))
    }
}
