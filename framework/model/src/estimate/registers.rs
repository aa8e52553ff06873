//! A kernel's registers, where no compiler tells: the most values that vary between lanes and are
//! needed at once. As in a linear-scan allocator, each life is one interval of the program.

use std::collections::BTreeSet;
use std::ops::Range;

use vklab_device::KernelStats;
use vklab_ir::{
    AccessKind, BuiltIn, Id, Instruction, InstructionKind, Program, SlotId, Storage, Table, words,
};

use crate::Profile;

/// These registers hold an address, and a value on its way.
const SPARE: u32 = 2;
/// Each pass follows a value once more around a loop.
const MAX_PASSES: usize = 8;

/// A word of a value or a cell. A variable that is indexed is one register, however large it is.
type Register = usize;

/// What one instruction reads and writes.
#[derive(Default)]
struct Use {
    read: Vec<Register>,
    written: Vec<Register>,
    /// Its results vary even if its sources do not.
    varies: bool,
}

struct Registers {
    /// The registers that hold each word of each slot.
    homes: Table<SlotId, Vec<Register>>,
    /// The words that each register stands for.
    sizes: Vec<i64>,
}

pub(crate) fn stats(program: &Program, profile: &Profile) -> KernelStats {
    let wanted = most_live(program) + SPARE;
    let registers = wanted.min(profile.register_limit(program.workgroup.iter().product()));
    let shared = program.variables.entries().iter().map(|variable| match variable.storage {
        Storage::Shared { size } => u64::from(size),
        _ => 0,
    });
    KernelStats {
        registers: Some(registers.into()),
        spills: Some((wanted - registers).into()),
        shared_bytes: Some(shared.sum()),
        ..KernelStats::default()
    }
}

fn most_live(program: &Program) -> u32 {
    let registers = Registers::of(program);
    let mut uses = Vec::new();
    let mut starts = Vec::new();
    let mut loops = Vec::new();
    for block in program.blocks.entries() {
        starts.push(uses.len());
        let instructions = block.instructions.iter().map(|id| &program.instructions[id]);
        uses.extend(instructions.flat_map(|instruction| registers.uses(program, instruction)));
        let deciding_value =
            block.exit.deciding_value().map(|value| registers.homes[value.slot][0]);
        uses.push(Use { read: Vec::from_iter(deciding_value), ..Use::default() });
        let headers = block.exit.targets().into_iter().filter_map(|to| starts.get(to.index()));
        loops.extend(headers.map(|&start| start..uses.len()));
    }

    let varying = varying(program, &registers, &uses);
    let mut changes = vec![0; uses.len() + 1];
    for (register, life) in lives(registers.sizes.len(), &uses, loops).into_iter().enumerate() {
        if let Some(life) = life.filter(|_| varying[register]) {
            changes[life.start] += registers.sizes[register];
            changes[life.end] -= registers.sizes[register];
        }
    }
    let live = changes.into_iter().scan(0, |live, change| {
        *live += change;
        Some(*live)
    });
    live.max().unwrap_or_default() as u32
}

impl Registers {
    fn of(program: &Program) -> Self {
        let mut sizes = Vec::new();
        let mut homes = program.slots.map(|slot| {
            let first = sizes.len();
            sizes.resize(first + words(slot.scalar) as usize, 1);
            Vec::from_iter(first..sizes.len())
        });
        let instructions = program.instructions.entries();
        let indexed =
            instructions.iter().filter_map(|it| Some(it.indexed_local(&program.accesses)?.0));
        for local in BTreeSet::from_iter(indexed) {
            let whole = sizes.len();
            sizes.push(0);
            for cell in program.locals[local].cells.iter() {
                homes[cell].fill(whole);
                sizes[whole] += homes[cell].len() as i64;
            }
        }
        for (value, cell) in instructions.iter().filter_map(Instruction::alias) {
            homes[value.slot] = homes[cell.slot].clone();
        }
        Self { homes, sizes }
    }

    fn uses(&self, program: &Program, instruction: &Instruction) -> Vec<Use> {
        use InstructionKind::*;
        let mut read = instruction.operands(&program.accesses);
        let mut written = instruction.results(&program.accesses);
        if let Some((local, kind)) = instruction.indexed_local(&program.accesses) {
            let side = if kind == AccessKind::Load { &mut read } else { &mut written };
            side.extend(program.locals[local].cells.get(0));
        }
        let varies = match instruction.kind {
            _ if instruction.alias().is_some() => return Vec::new(),
            // A copy goes word by word.
            Read { .. } | Write { .. } | Phi { .. } | PhiInput { .. } | Keep { .. } => {
                let words = self.homes[read[0]].iter().zip(&self.homes[written[0]]);
                let copy =
                    |(&from, &to)| Use { read: vec![from], written: vec![to], varies: false };
                return words.map(copy).collect();
            }
            Access(access) => program.accesses[access].kind.is_atomic(),
            Subgroup(ref subgroup) => {
                // The operand that picks a lane is taken to need no register of its own.
                read.truncate(subgroup.sources.len());
                true
            }
            _ => false,
        };
        let registers =
            |slots: Vec<SlotId>| slots.iter().flat_map(|&it| &self.homes[it]).copied().collect();
        vec![Use { read: registers(read), written: registers(written), varies }]
    }
}

/// Tells which registers vary between lanes. The rest are scalar registers, or are folded away.
fn varying(program: &Program, registers: &Registers, uses: &[Use]) -> Vec<bool> {
    use BuiltIn::*;
    let mut varying = vec![false; registers.sizes.len()];
    for local in program.locals.entries() {
        let is_uniform = |built_in| {
            matches!(
                built_in,
                WorkgroupId | NumWorkgroups | SubgroupSize | SubgroupId | NumSubgroups
            )
        };
        if !local.built_in.is_none_or(is_uniform) {
            local.cells.iter().for_each(|cell| varying[registers.homes[cell][0]] = true);
        }
    }
    for _ in 0..MAX_PASSES {
        let before = varying.clone();
        for step in uses {
            if step.varies || step.read.iter().any(|&register| varying[register]) {
                step.written.iter().for_each(|&register| varying[register] = true);
            }
        }
        if before == varying {
            break;
        }
    }
    varying
}

/// Gives the interval from each register's first write to its last read; and to the end of a loop that reads it but
/// did not make it.
fn lives(
    registers: usize,
    uses: &[Use],
    mut loops: Vec<Range<usize>>,
) -> Vec<Option<Range<usize>>> {
    let mut lives = vec![None::<Range<usize>>; registers];
    loops.sort_by_key(|span| (std::cmp::Reverse(span.start), span.end));
    let mut open: Vec<Range<usize>> = Vec::new();
    for (now, step) in uses.iter().enumerate() {
        while open.pop_if(|span| span.end <= now).is_some() {}
        open.extend(std::iter::from_fn(|| loops.pop_if(|span| span.start == now)));
        for &register in &step.read {
            // What nothing has written is there from the start.
            let life = lives[register].get_or_insert(0..0);
            let outermost = open.get(open.partition_point(|span| span.start <= life.start));
            life.end = life.end.max(outermost.map_or(now, |span| span.end));
        }
        step.written.iter().for_each(|&register| _ = lives[register].get_or_insert(now..now));
    }
    lives
}
