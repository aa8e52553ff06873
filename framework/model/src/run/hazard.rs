//! Judging a suspect access, and saying what is wrong with it.

use std::collections::BTreeMap;

use vklab_device::{Finding, FindingKind, Number, Severity};

use super::order::{Order, Stamp};
use super::shadow::{Kind, Shadow};
use super::{Grid, Stopped};
use crate::findings::Findings;
use crate::program::{Access, AccessKind, Class, Home, LineId, Program, Root, Segment};
use crate::registers::Registers;

/// More reads of unwritten memory than this are only counted.
const MAX_UNWRITTEN: usize = 4096;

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
}

#[derive(Clone, Copy)]
struct Describer<'a> {
    program: &'a Program,
    grid: Grid,
}

impl<'a> Hazards<'a> {
    pub fn new(program: &'a Program, grid: Grid) -> Self {
        Self {
            text: Describer { program, grid },
            findings: Findings::default(),
            unwritten: BTreeMap::new(),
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
        let (text, class, earlier) = (self.text, shadow.class, shadow.earlier(cell, order));
        let access = text.access(probe.site);
        let mut found = class == Class::Shared
            && kind != Kind::Write
            && !earlier.clone().any(|(_, stamp)| writes(text.access(stamp.site)));
        if found {
            self.unwritten(probe, location);
        }
        // This invocation has read the cell on the same line, so it updates it.
        let updates = earlier.clone().any(|(kind, read)| {
            kind == Kind::Read && read.who == probe.me && text.access(read.site).line == access.line
        });

        for (its_kind, stamp) in earlier.filter(|(its_kind, stamp)| {
            stamp.who != probe.me && (kind, *its_kind) != (Kind::Atomic, Kind::Atomic)
        }) {
            let other = text.access(stamp.site);
            let lines = [access.line.min(other.line), access.line.max(other.line)];
            let distance = if stamp.who < order.base {
                2
            } else {
                u8::from((stamp.who ^ probe.me) >> order.wave_shift != 0)
            };
            let (key, rank) = match order.before(stamp, probe.me, class)
                || (its_kind == Kind::Atomic && order.has_seen(stamp, probe.me))
            {
                _ if !writes(access) && !writes(other) => continue,
                true if class == Class::Buffer
                    && writes(other)
                    && !(access.coherent && other.coherent) =>
                {
                    (Key::Incoherent(lines), 0)
                }
                true => continue,
                false if is_same && its_kind == Kind::Write => (Key::SameValue(lines), 0),
                false => (
                    Key::Race(lines),
                    distance + 3 * u8::from(updates && other.line == access.line),
                ),
            };
            if matches!(key, Key::Race(_)) && writes(access) {
                self.unwritten.remove(&location);
            }
            self.findings.add(key, rank, 1, || {
                let (severity, ending) = match key {
                    Key::Incoherent(_) => (Severity::Warning, "They are ordered, but only a `coherent` buffer passes data between invocations: add that qualifier".into()),
                    Key::SameValue(_) => (Severity::Warning, "Nothing orders the two, but both write the same value; let one invocation write it".into()),
                    _ => (Severity::Error, format!("Nothing orders the two: {}", text.advice(probe, stamp, rank, class, order))),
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

fn writes(access: &Access) -> bool {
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
    fn access(&self, site: u32) -> &'a Access {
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

    fn on_line(&self, line: LineId, beside: LineId) -> String {
        match &self.program.lines[line as usize] {
            (_, None) => String::new(),
            _ if line == beside => " on this same line".into(),
            (file, Some(number)) if *file == self.program.lines[beside as usize].0 => {
                format!(" on line {number}")
            }
            (file, Some(number)) => format!(" on line {number} of {file}"),
        }
    }

    fn local_id(&self, who: u32) -> [u32; 3] {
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
            let wrapped = if (1 << 31..1 << 32).contains(&index) { format!("; as an unsigned number, that index is {}", index - (1 << 32)) } else { String::new() };
            (!(0..count.into()).contains(&index)).then(|| match length {
                Some(_) => format!("but that dimension has {count} elements{wrapped}"),
                None if index < 0 || !wrapped.is_empty() => format!("but the buffer has {count} elements{wrapped}"),
                None => format!("but the buffer has {count} elements. Compare the index with the size before every access, loads too"),
            })
        });
        passed.unwrap_or_else(|| format!("but the buffer has only {size} bytes"))
    }

    /// What would mend a race. `rank` is 0 within a wave, 1 within a workgroup, 2 across workgroups,
    /// and more for an update.
    fn advice(
        &self,
        probe: &Probe,
        earlier: Stamp,
        rank: u8,
        class: Class,
        order: &Order,
    ) -> String {
        let (access, other) = (self.access(probe.site), self.access(earlier.site));
        let (mine, theirs) = (self.local_id(probe.me), self.local_id(earlier.who));
        let barrier = if class == Class::Shared {
            "barrier()"
        } else {
            "memoryBarrierBuffer() and then barrier()"
        };
        match rank {
            3.. => "this reads, changes and writes back, so updates are lost; use an atomic such as atomicAdd".into(),
            _ if order.lacks_only_acquire(earlier, probe.me, class) => "after seeing the flag, the reader needs a memory barrier of its own".into(),
            2 if probe.site == earlier.site => "each workgroup needs its own elements, or an atomic".into(),
            2 => "no barrier reaches across workgroups; use atomics, or a second dispatch".into(),
            _ if class == Class::Buffer && earlier.time < order.floor[Class::Shared as usize] => {
                "barrier() alone orders shared memory, not buffers; call memoryBarrierBuffer() before it".into()
            }
            _ if order.was_fenced(earlier, class) && rank == 1 => "a memory barrier or a subgroup barrier does not wait for the other waves; call barrier()".into(),
            _ if order.was_fenced(earlier, class) => "a memory barrier does not make invocations wait for each other; call barrier()".into(),
            _ if probe.site == earlier.site && mine[0] == theirs[0] => {
                format!("they differ only in {0}, so the index probably leaves out the invocation's {0}", if mine[1] == theirs[1] { 'z' } else { 'y' })
            }
            _ if probe.site == earlier.site => "each invocation needs its own element, or an atomic".into(),
            _ if access.line == other.line && writes(access) != writes(other) => {
                format!("one reads what the other replaces in the same step; read into a local variable, call {barrier}, then write")
            }
            0 => format!("lanes of one wave need not run in lock-step; call {} between the two", if class == Class::Shared { "subgroupBarrier() or barrier()" } else { barrier }),
            _ if writes(other) => format!("call {barrier} after the write"),
            _ => format!("the write can overtake the read; call {barrier} after the read, at the end of a loop's body for example"),
        }
    }
}
