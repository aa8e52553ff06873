//! Undefined values in operations across lanes.

use vklab_device::Number;
use vklab_interpreter::{Mask, Wave, lanes};
use vklab_ir::arithmetic::Combine;
use vklab_ir::{
    Instruction, Lanes, LineId, Op, Opcode, Shuffle, Subgroup, SubgroupKind as Kind, Value,
};

use super::shadow::{Cause, Taint, Taints, WaveShadow};

/// Why a subgroup operation gives one lane an undefined result.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum LaneFault {
    /// The lane reads from one that does not run the operation.
    Inactive {
        lane: u8,
        source: u8,
    },
    /// The lane reads from one that no wave of this size has.
    Absent {
        lane: u8,
        source: i64,
    },
    OutsideQuad {
        index: u64,
    },
    /// An operand must be the same in all active lanes, and is not.
    NotUniform,
    /// A ballot's bit was asked for that belongs to no lane.
    AbsentBit {
        index: u64,
    },
    EmptyBallot,
    /// A minimum or a maximum is taken of nothing but NaNs.
    AllNan,
    LargeCluster {
        size: u32,
    },
}

/// Gives a lane's ballot from the first two components.
fn ballot(wave: &Wave, sources: &[Value], lane: usize) -> Mask {
    wave.bits(sources[1], lane) << 32 | wave.bits(sources[0], lane)
}

/// Follows undefined operands to the results.
pub(super) fn propagate(shadow: &mut WaveShadow, wave: &Wave, operation: &Subgroup, line: LineId) {
    let active = wave.active();
    let index = operation.index();
    let undefined = shadow.lanes_of(&operation.sources) | shadow.lanes_of(index.as_slice());
    for (component, result) in operation.results.iter().enumerate() {
        if undefined & active == 0 {
            shadow.define(result.slot, active);
            continue;
        }
        let of_lane = |lane: usize| {
            let of_index = index.and_then(|index| shadow.get(index.slot, lane));
            let of_index = of_index.map(|taint| taint.with_bits(u64::MAX));
            let taint = of_index.or_else(|| inherited(shadow, wave, operation, component, lane))?;
            Some((1 << lane, taint.seen_on(line)))
        };
        let taints = Taints::from_iter(lanes(active).filter_map(of_lane));
        shadow.set(result.slot, active, taints);
    }
}

/// Gives what one component of one lane's result takes over from the sources.
fn inherited(
    shadow: &WaveShadow,
    wave: &Wave,
    Subgroup { kind, sources, .. }: &Subgroup,
    component: usize,
    lane: usize,
) -> Option<Taint> {
    let active = wave.active();
    let any_of = |source: Value, mask: Mask| {
        let first = lanes(shadow.lanes(source.slot) & active & mask).next()?;
        Some(shadow.get(source.slot, first)?.with_bits(u64::MAX))
    };
    let of_ballot = |wanted: Mask| {
        let of_word = |word: usize| {
            let taint = shadow.get(sources[word].slot, lane)?;
            ((taint.bits & wanted >> (32 * word)) as u32 != 0).then(|| taint.with_bits(u64::MAX))
        };
        of_word(0).or_else(|| of_word(1))
    };
    match *kind {
        Kind::Elect => None,
        Kind::AllEqual => sources.iter().find_map(|&source| any_of(source, Mask::MAX)),
        Kind::Ballot => {
            let undefined = shadow.lanes(sources[0].slot) & active;
            let bits = undefined.unbounded_shr(32 * component as u32) & u64::from(u32::MAX);
            any_of(sources[0], Mask::MAX).filter(|_| bits != 0).map(|taint| taint.with_bits(bits))
        }
        Kind::BallotBit(index) => {
            let index = index.map_or(lane as u64, |index| wave.bits(index, lane));
            of_ballot(1u64.unbounded_shl(index.min(64) as u32))
        }
        Kind::BallotCount(span) => of_ballot(span.of(lane)),
        Kind::BallotFirst | Kind::BallotLast => of_ballot(Mask::MAX),
        Kind::BroadcastFirst => {
            shadow.get(sources[component].slot, active.trailing_zeros() as usize)
        }
        Kind::Shuffle(how, index) => {
            let source = how.source(lane, wave.bits(index, lane));
            let is_active = source < 64 && active >> source & 1 == 1;
            is_active.then(|| shadow.get(sources[component].slot, source as usize))?
        }
        Kind::Reduce(combine, span) => {
            let source = sources[component];
            let taint = any_of(source, span.of(lane))?;
            // One defined lane can decide a vote, and so can a zero in a product of integers.
            let mut defined = lanes(active & span.of(lane) & !shadow.lanes(source.slot));
            let decisive = match combine {
                Combine::Multiply | Combine::And if !source.scalar.is_float() => Some(0),
                Combine::Any => Some(1),
                _ => None,
            };
            (!defined.any(|other| Some(wave.bits(source, other)) == decisive)).then_some(taint)
        }
    }
}

/// Marks the results that the operation itself leaves undefined. Lanes that are not `on_course`
/// get no finding of their own.
pub(super) fn originate(
    shadow: &mut WaveShadow,
    wave: &Wave,
    instruction: &Instruction,
    operation: &Subgroup,
    width: usize,
    on_course: Mask,
) {
    let is_uniform = is_uniform_enough(wave, instruction, operation);
    for (component, result) in operation.results.iter().enumerate() {
        let can_fail = match operation.kind {
            Kind::Elect
            | Kind::AllEqual
            | Kind::Ballot
            | Kind::BallotCount(_)
            | Kind::BroadcastFirst => false,
            Kind::Reduce(combine, span) => {
                let picks = matches!(combine, Combine::Min | Combine::Max);
                matches!(span, Lanes::Cluster(_)) || (picks && result.scalar.is_float())
            }
            _ => true,
        };
        if !can_fail {
            return;
        }
        let of_lane = |lane: usize| {
            let fault = match is_uniform {
                true => fault(wave, operation, component, lane, width)?,
                false => LaneFault::NotUniform,
            };
            let cause = match on_course >> lane & 1 {
                1 => Cause::Subgroup(fault, wave.invocation(lane)),
                _ => Cause::Reported,
            };
            Some((1 << lane, Taint::whole(cause, instruction.line)))
        };
        let defined = wave.active() & !shadow.lanes(result.slot);
        let taints = Taints::from_iter(lanes(defined).filter_map(of_lane));
        if !taints.is_empty() {
            shadow.set(result.slot, defined, taints);
        }
    }
}

/// Says whether the operands that must be the same in all active lanes are so.
fn is_uniform_enough(wave: &Wave, instruction: &Instruction, operation: &Subgroup) -> bool {
    let first = wave.active().trailing_zeros() as usize;
    let agrees = |&value: &Value| {
        lanes(wave.active()).all(|it| wave.bits(value, it) == wave.bits(value, first))
    };
    match instruction.opcode {
        Opcode::Core(Op::GroupNonUniformBroadcast) => operation.index().iter().all(agrees),
        Opcode::Core(Op::GroupNonUniformInverseBallot) => operation.sources.iter().all(agrees),
        _ => true,
    }
}

fn fault(
    wave: &Wave,
    Subgroup { kind, sources, .. }: &Subgroup,
    component: usize,
    lane: usize,
    width: usize,
) -> Option<LaneFault> {
    let active = wave.active();
    match *kind {
        Kind::Shuffle(how, operand) => {
            let index = wave.bits(operand, lane);
            let source = how.source(lane, index);
            if how == Shuffle::InQuad {
                let quad = lanes(active & Lanes::Cluster(4).of(lane));
                if index >= 4 {
                    return Some(LaneFault::OutsideQuad { index });
                } else if quad.map(|other| wave.bits(operand, other)).any(|other| other != index) {
                    return Some(LaneFault::NotUniform);
                }
            }
            if source >= width as u64 {
                // A lane below 0 has wrapped around, in 32 bits if the shader worked it out.
                let source =
                    if how == Shuffle::Lane { (source as i32).into() } else { source as i64 };
                return Some(LaneFault::Absent { lane: lane as u8, source });
            }
            (active >> source & 1 == 0)
                .then_some(LaneFault::Inactive { lane: lane as u8, source: source as u8 })
        }
        Kind::BallotBit(Some(index)) => {
            let index = wave.bits(index, lane);
            (index >= width as u64).then_some(LaneFault::AbsentBit { index })
        }
        Kind::BallotFirst | Kind::BallotLast => {
            (ballot(wave, sources, lane) << (64 - width) == 0).then_some(LaneFault::EmptyBallot)
        }
        Kind::Reduce(_, Lanes::Cluster(size)) if size as usize > width => {
            Some(LaneFault::LargeCluster { size })
        }
        Kind::Reduce(Combine::Min | Combine::Max, span) => {
            let source = sources[component];
            let is_nan = |other| matches!(source.scalar.value(wave.bits(source, other)), Number::Float(it) if it.is_nan());
            let used = active & span.of(lane);
            (used != 0 && lanes(used).all(is_nan)).then_some(LaneFault::AllNan)
        }
        _ => None,
    }
}
