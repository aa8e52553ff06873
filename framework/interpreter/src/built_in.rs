//! The built-in variables. Lanes fill waves in the order of `gl_LocalInvocationIndex`.

use vklab_ir::{BuiltIn, MAX_LANES};

use crate::Grid;
use crate::registers::{Mask, Reg, Registers};

/// A built-in variable that the program uses, and its first register.
pub(crate) struct BuiltInRegister {
    pub built_in: BuiltIn,
    pub first: Reg,
}

/// Sets a register from each lane's value. It is uniform if they all agree.
fn set(registers: &mut Registers, reg: Reg, width: usize, value: impl Fn(usize) -> u32) {
    let row: [u32; MAX_LANES] =
        std::array::from_fn(|lane| if lane < width { value(lane) } else { 0 });
    if row[..width].iter().all(|&value| value == row[0]) {
        registers.set_uniform(reg, row[0])
    } else {
        *registers.overwrite(reg) = row
    }
}

/// Sets the built-ins that are the same in every workgroup. The three registers after the global id
/// hold the local id, from which it is computed.
pub(crate) fn set_for_dispatch(
    built_ins: &[BuiltInRegister],
    grid: &Grid,
    wave: usize,
    registers: &mut Registers,
) {
    let width = grid.width;
    let first = wave * grid.width;
    let all = Mask::MAX >> (64 - width);
    for &BuiltInRegister { built_in, first: reg } in built_ins {
        let mut scalar =
            |value: &dyn Fn(usize) -> usize| set(registers, reg, width, |lane| value(lane) as u32);
        let mask: fn(Mask) -> Mask = match built_in {
            BuiltIn::SubgroupEqMask => |own| own,
            BuiltIn::SubgroupLtMask => |own| own - 1,
            BuiltIn::SubgroupLeMask => |own| own | (own - 1),
            BuiltIn::SubgroupGeMask => |own| !(own - 1),
            BuiltIn::SubgroupGtMask => |own| !(own | (own - 1)),
            other => {
                match other {
                    BuiltIn::LocalInvocationIndex => scalar(&|lane| first + lane),
                    BuiltIn::SubgroupLocalInvocationId => scalar(&|lane| lane),
                    BuiltIn::SubgroupId => scalar(&|_| wave),
                    BuiltIn::SubgroupSize => scalar(&|_| width),
                    BuiltIn::NumSubgroups => scalar(&|_| grid.waves()),
                    BuiltIn::NumWorkgroups => (0..3).for_each(|axis| {
                        registers.set_uniform(reg + axis, grid.groups[axis as usize])
                    }),
                    BuiltIn::LocalInvocationId | BuiltIn::GlobalInvocationId => {
                        let reg = reg + if other == BuiltIn::GlobalInvocationId { 3 } else { 0 };
                        (0..3).for_each(|axis| {
                            set(registers, reg + axis, width, |lane| {
                                grid.local_id((first + lane) as u32)[axis as usize]
                            })
                        });
                    }
                    _ => {}
                }
                continue;
            }
        };
        (0..2).for_each(|word| {
            set(registers, reg + word, width, |lane| {
                ((mask(1 << lane) & all) >> (32 * word)) as u32
            })
        });
    }
}

/// Sets the built-ins that depend on the workgroup's id.
pub(crate) fn set_for_workgroup(
    built_ins: &[BuiltInRegister],
    grid: &Grid,
    group: [u32; 3],
    registers: &mut Registers,
) {
    for &BuiltInRegister { built_in, first } in built_ins {
        for (axis, reg) in (first..first + 3).enumerate() {
            let origin = group[axis].wrapping_mul(grid.workgroup[axis]);
            match built_in {
                BuiltIn::WorkgroupId => registers.set_uniform(reg, group[axis]),
                BuiltIn::GlobalInvocationId => match registers.uniform(reg + 3) {
                    Some(local) => registers.set_uniform(reg, origin.wrapping_add(local)),
                    None => {
                        *registers.overwrite(reg) =
                            registers.row(reg + 3).map(|local| origin.wrapping_add(local))
                    }
                },
                _ => {}
            }
        }
    }
}
