//! A kernel's registers, where no compiler tells: the most values that vary between lanes and are
//! needed at once.

use std::ops::Range;

use rspirv::spirv::BuiltIn;
use vklab_device::KernelStats;

use crate::Profile;
use crate::program::{AccessKind, Home, Program, Root, Step};
use crate::registers::Reg;

/// For an address, and a value on its way.
const SPARE: u32 = 2;
/// Each pass follows a value once more around a loop.
const MAX_PASSES: usize = 8;

/// What one step reads and writes. A local array that is indexed is one value, under its first register.
#[derive(Default)]
struct Use {
    read: Vec<Reg>,
    written: Vec<Reg>,
    /// Its results vary even if its sources do not.
    varies: bool,
}

pub(crate) fn stats(program: &Program, profile: &Profile) -> KernelStats {
    let wanted = most_live(program) + SPARE;
    let registers = wanted.min(profile.register_limit(program.workgroup.iter().product()));
    let shared = program.variables.iter().map(|variable| match variable.home {
        Home::Shared { size } => u64::from(size),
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
    let (owners, sizes) = arrays(program);
    let (mut uses, mut starts, mut loops) = (Vec::new(), Vec::new(), Vec::new());
    for block in &program.blocks {
        starts.push(uses.len());
        uses.extend(block.steps.iter().map(|step| use_of(program, step)));
        uses.push(Use { read: Vec::from_iter(block.exit.decider()), ..Use::default() });
        let headers = block.exit.targets().into_iter().filter_map(|to| starts.get(to as usize));
        loops.extend(headers.map(|&start| start..uses.len()));
    }
    for Use { read, written, .. } in &mut uses {
        read.iter_mut().chain(written).for_each(|reg| *reg = owners[*reg as usize]);
    }

    let (varying, lives) = (varying(program, &uses), lives(program, &uses, loops));
    let mut changes = vec![0i64; uses.len() + 1];
    for (reg, life) in lives.into_iter().enumerate().filter(|(reg, _)| varying[*reg]) {
        if let Some(life) = life {
            changes[life.start] += i64::from(sizes[reg]);
            changes[life.end] -= i64::from(sizes[reg]);
        }
    }
    let live = changes.into_iter().scan(0, |live, change| {
        *live += change;
        Some(*live)
    });
    live.max().unwrap_or_default() as u32
}

/// For each register: the one that stands for it, and how many it stands for.
fn arrays(program: &Program) -> (Vec<Reg>, Vec<u32>) {
    let count = program.registers.count();
    let (mut owners, mut sizes) = (Vec::from_iter(0..count as Reg), vec![1; count]);
    for access in &program.accesses {
        if let Root::Registers(first) = access.root
            && let Some(&size) = program.local_sizes.get(&first)
            && sizes[first as usize] != size
        {
            owners[first as usize..][..size as usize].fill(first);
            sizes[first as usize] = size;
        }
    }
    (owners, sizes)
}

fn use_of(program: &Program, step: &Step) -> Use {
    let (read, written, varies) = match step {
        Step::Alu(_, operands) => (operands.read().collect(), operands.written().collect(), false),
        &Step::Copy { to, from } | &Step::Move { to, from } => (vec![from], vec![to], false),
        &Step::Access(site) => {
            let access = &program.accesses[site as usize];
            let (mut read, mut written) =
                (Vec::from_iter(access.read()), Vec::from_iter(access.written()));
            match (access.root, access.kind) {
                (Root::Registers(array), AccessKind::Load) => read.push(array),
                (Root::Registers(array), _) => written.push(array),
                (Root::Memory(_), _) => {}
            }
            (read, written, matches!(access.kind, AccessKind::Atomic { .. }))
        }
        Step::Subgroup(operation) => {
            let registers = |values: &[crate::program::Value]| {
                values.iter().flat_map(|value| value.registers()).collect()
            };
            (registers(&operation.sources), registers(&operation.results), true)
        }
        _ => Default::default(),
    };
    Use { read, written, varies }
}

/// The rest lives in scalar registers, or is folded away.
fn varying(program: &Program, uses: &[Use]) -> Vec<bool> {
    use BuiltIn::*;
    let mut varying = vec![false; program.registers.count()];
    for &(built_in, first) in &program.built_ins {
        if !matches!(
            built_in,
            WorkgroupId | NumWorkgroups | SubgroupSize | SubgroupId | NumSubgroups
        ) {
            let size = program.local_sizes.get(&first).copied().unwrap_or_default();
            varying[first as usize..][..size as usize].fill(true);
        }
    }
    for _ in 0..MAX_PASSES {
        let before = varying.clone();
        for step in uses {
            if step.varies || step.read.iter().any(|&reg| varying[reg as usize]) {
                step.written.iter().for_each(|&reg| varying[reg as usize] = true);
            }
        }
        if before == varying {
            break;
        }
    }
    varying
}

/// From each register's first write to its last read; and to the end of a loop that reads it but
/// did not make it.
fn lives(
    program: &Program,
    uses: &[Use],
    mut loops: Vec<Range<usize>>,
) -> Vec<Option<Range<usize>>> {
    let mut lives: Vec<Option<Range<usize>>> = vec![None; program.registers.count()];
    loops.sort_by_key(|span| (std::cmp::Reverse(span.start), span.end));
    let mut open: Vec<Range<usize>> = Vec::new();
    for (now, step) in uses.iter().enumerate() {
        while open.pop_if(|span| span.end <= now).is_some() {}
        open.extend(std::iter::from_fn(|| loops.pop_if(|span| span.start == now)));
        for &reg in &step.read {
            // What nothing has written is there from the start.
            let life = lives[reg as usize].get_or_insert(0..0);
            let outermost = open.get(open.partition_point(|span| span.start <= life.start));
            life.end = life.end.max(outermost.map_or(now, |span| span.end));
        }
        step.written.iter().for_each(|&reg| _ = lives[reg as usize].get_or_insert(now..now));
    }
    lives
}
