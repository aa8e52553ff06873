//! Which bits of an operation's result are undefined, given those of its sources.
//!
//! Mostly one undefined bit spoils the whole result. The exceptions are what correct shaders rely
//! on: a value that is selected or masked away, and a word that is filled field by field.

use vklab_interpreter::{Wave, lanes};
use vklab_ir::arithmetic::Operation;
use vklab_ir::{Compute, LineId, Op};

use super::shadow::{Cause, Taint, Taints, WaveShadow};

#[inline]
pub(super) fn compute(shadow: &mut WaveShadow, wave: &Wave, compute: &Compute, line: LineId) {
    if shadow.lanes_of(&compute.sources) & wave.active() == 0 {
        return shadow.define(compute.result.slot, wave.active());
    }
    let taints = if is_by_bits(compute) {
        by_bits(shadow, wave, compute)
    } else {
        whole(shadow, wave, compute)
    };
    let taints = taints.into_iter().map(|(lanes, taint)| (lanes, taint.seen_on(line)));
    shadow.set(compute.result.slot, wave.active(), taints);
}

/// Says whether part of the result can be defined when part of a source is not.
fn is_by_bits(compute: &Compute) -> bool {
    match compute.operation {
        Operation::Core(op) => matches!(
            op,
            Op::Select
                | Op::LogicalAnd
                | Op::LogicalOr
                | Op::IMul
                | Op::Not
                | Op::BitwiseAnd
                | Op::BitwiseOr
                | Op::BitwiseXor
                | Op::BitReverse
                | Op::ShiftLeftLogical
                | Op::ShiftRightLogical
                | Op::ShiftRightArithmetic
                | Op::BitFieldUExtract
                | Op::BitFieldSExtract
        ),
        Operation::Convert(to) => !to.is_float() && !compute.sources[0].scalar.is_float(),
        Operation::BitSelect => true,
        _ => false,
    }
}

/// Every lane with an undefined source gets a result that is all undefined.
fn whole(shadow: &WaveShadow, wave: &Wave, compute: &Compute) -> Taints {
    let mut taints = Taints::new();
    compute
        .sources
        .iter()
        .for_each(|source| taints.extend(shadow.taints(source.slot, wave.active())));
    taints.sort_by_key(|(_, taint)| taint.cause == Cause::Reported);
    let mut left = wave.active();
    taints.retain_mut(|(lanes, taint)| {
        *lanes &= left;
        left &= !*lanes;
        taint.bits = u64::MAX;
        *lanes != 0
    });
    taints
}

fn by_bits(shadow: &WaveShadow, wave: &Wave, compute: &Compute) -> Taints {
    let sources = &compute.sources;
    let taints = Vec::from_iter(sources.iter().map(|source| shadow.by_lane(source.slot)));
    let of_lane = |lane: usize| {
        let mut values = [0; 3];
        let mut undefined = [0; 3];
        for (place, &source) in sources.iter().enumerate() {
            values[place] = wave.bits(source, lane);
            undefined[place] = taints[place][lane].map_or(0, |it| it.bits & source.scalar.mask());
        }
        if compute.operation == Operation::Core(Op::Select) && undefined[0] == 0 {
            // What is not chosen takes no blame.
            undefined[if values[0] != 0 { 2 } else { 1 }] = 0;
        }
        let bits = result_bits(compute, values, undefined) & compute.result.scalar.mask();
        let causes = (0..sources.len()).filter(|&place| bits != 0 && undefined[place] != 0);
        let cause = Taint::blame(causes.filter_map(|place| taints[place][lane].copied()))?;
        Some((1 << lane, cause.with_bits(bits)))
    };
    lanes(shadow.lanes_of(sources) & wave.active()).filter_map(of_lane).collect()
}

/// Takes one lane's sources and their undefined bits, and gives the undefined bits of the result.
fn result_bits(compute: &Compute, [a, b, c]: [u64; 3], undefined: [u64; 3]) -> u64 {
    let [of_a, of_b, of_c] = undefined;
    let all_unless = |is_defined: bool| if is_defined { 0 } else { u64::MAX };
    // The undefined bits move just as the value's own do.
    let moved = |sources: [u64; 3]| {
        let moved = compute.operation.evaluate(compute.signature(), &sources);
        moved.expect("the interpreter has run this operation")
    };
    let is_defined_as =
        |truth: bool| (of_a == 0 && (a != 0) == truth) || (of_b == 0 && (b != 0) == truth);
    match compute.operation {
        Operation::Core(Op::Select) if of_a == 0 => of_b | of_c,
        Operation::Core(Op::Select) => all_unless(b == c && of_b | of_c == 0),
        Operation::Core(Op::LogicalAnd) => all_unless(is_defined_as(false)),
        Operation::Core(Op::LogicalOr) => all_unless(is_defined_as(true)),
        Operation::Core(Op::IMul) => all_unless(is_defined_as(false)),
        Operation::Core(Op::Not | Op::BitwiseXor) => of_a | of_b,
        // A defined 0 decides an `and`, and a defined 1 decides an `or`.
        Operation::Core(Op::BitwiseAnd) => (of_a | of_b) & (a | of_a) & (b | of_b),
        Operation::Core(Op::BitwiseOr) => (of_a | of_b) & (!a | of_a) & (!b | of_b),
        Operation::BitSelect => moved([of_a, of_b, c]) | of_c,
        // The rest have one value, and counts that must be defined.
        _ if of_b | of_c == 0 => moved([of_a, b, c]),
        _ => u64::MAX,
    }
}
