//! Which bits of an operation's result are undefined, given those of its sources.
//!
//! Mostly one undefined bit spoils the whole result. The exceptions are what correct shaders rely
//! on: a value that is selected or masked away, and a word that is filled field by field.

use vklab_interpreter::{Mask, Wave, lanes};
use vklab_ir::arithmetic::Operation;
use vklab_ir::{Compute, LineId, MAX_LANES, Op, Value};

use super::shadow::{UndefinedBits, WaveShadow};

/// Follows the undefined sources of an operation to its result.
#[inline]
pub(super) fn compute(shadow: &mut WaveShadow, wave: &Wave, compute: &Compute, line: LineId) {
    match shadow.lanes_of(&compute.sources) & wave.active() {
        0 => shadow.define(compute.result.slot, wave.active()),
        undefined => follow(shadow, wave, compute, undefined, line),
    }
}

/// Follows an operation that has an undefined source in the lanes `undefined`.
fn follow(shadow: &mut WaveShadow, wave: &Wave, compute: &Compute, undefined: Mask, line: LineId) {
    let (undefined, bits) = match is_by_bits(compute) {
        true => by_bits(shadow, wave, compute, undefined),
        false => (undefined, UndefinedBits::ALL),
    };
    let mut causes = [(compute.result.slot, 0); 3];
    causes.iter_mut().zip(&compute.sources).for_each(|(it, source)| *it = (source.slot, undefined));
    if compute.operation == Operation::Core(Op::Select) {
        // The operand that is not chosen passes on no taint.
        let truth = wave.truth(compute.sources[0]);
        causes[1].1 &= truth;
        causes[2].1 &= !truth;
    }
    shadow.inherit(compute.result.slot, wave.active(), bits, &causes, line);
}

/// Returns whether part of the result can be defined when part of a source is not.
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

/// Returns those of the lanes `candidates` in which the result has undefined bits, and those bits.
fn by_bits(
    shadow: &WaveShadow,
    wave: &Wave,
    compute: &Compute,
    candidates: Mask,
) -> (Mask, UndefinedBits) {
    let sources = &compute.sources;
    let of_lane = |lane: usize| {
        let mut values = [0; 3];
        let mut undefined = [0; 3];
        for (index, &source) in sources.iter().enumerate() {
            values[index] = wave.bits(source, lane);
            undefined[index] = shadow.bits_in(source, lane);
        }
        result_bits(compute, values, undefined) & compute.result.scalar.mask()
    };
    let is_defined = |source: Value| shadow.lanes(source.slot) & candidates == 0;
    let is_whole = |source: Value| {
        let all = source.scalar.mask();
        matches!(shadow.bits(source.slot), UndefinedBits::Same(bits) if bits & all == all)
    };
    // Mostly the lanes need not be taken one by one.
    if let (Operation::Core(Op::Select), &[condition, then, otherwise]) =
        (compute.operation, &sources[..])
        && [then, otherwise].into_iter().all(|it| is_defined(it) || is_whole(it))
        && (is_defined(condition) || shadow.lanes_of(&sources[1..]) & candidates == candidates)
    {
        let truth = wave.truth(condition);
        let chosen = shadow.lanes(then.slot) & truth | shadow.lanes(otherwise.slot) & !truth;
        return (candidates & (chosen | shadow.lanes(condition.slot)), UndefinedBits::ALL);
    }
    let is_alike = |&source: &Value| {
        let has_same_bits = shadow.lanes(source.slot) & candidates == candidates
            && matches!(shadow.bits(source.slot), UndefinedBits::Same(_));
        // The defined bits of a source matter only to these three.
        let is_read = matches!(
            compute.operation,
            Operation::Core(Op::BitwiseAnd | Op::BitwiseOr | Op::Select)
        );
        match is_defined(source) {
            true => wave.is_uniform(source) && source.scalar.size() < 8,
            false => has_same_bits && (is_whole(source) || !is_read),
        }
    };
    if sources.iter().all(is_alike) {
        let bits = of_lane(candidates.trailing_zeros() as usize);
        return (if bits == 0 { 0 } else { candidates }, UndefinedBits::Same(bits));
    }

    let mut bits = [0; MAX_LANES];
    let mut undefined = 0;
    for lane in lanes(candidates) {
        bits[lane] = of_lane(lane);
        undefined |= Mask::from(bits[lane] != 0) << lane;
    }
    (
        undefined,
        if undefined == 0 { UndefinedBits::ALL } else { UndefinedBits::of(undefined, &bits) },
    )
}

/// Takes one lane's sources and their undefined bits, and returns the undefined bits of the result.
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
        Operation::Core(Op::Select) if of_a == 0 => {
            if a != 0 {
                of_b
            } else {
                of_c
            }
        }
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
