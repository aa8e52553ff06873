//! The words for an undefined value: where it began, how it was used, and the usual cure.

use vklab_device::{FindingKind, Scalar};
use vklab_interpreter::Wave;
use vklab_ir::arithmetic::{Domain, Violation};
use vklab_ir::{Access, GlslStd450Op as Glsl, LineId, Op, Opcode, PathSegment, SlotId, SlotKind};

use super::taint::{Cause, LaneFault, Taint};
use crate::Context;
use crate::context::element;

/// A use through which an undefined value has an effect, and so becomes a finding.
#[derive(Clone, Copy)]
pub(super) enum ObservableUse<'a> {
    Store(&'a Access),
    Index(&'a Access),
    Branch,
}

/// The two ends of a message: what has happened, and what would mend it.
struct Explanation {
    what: String,
    cure: String,
}

impl Explanation {
    fn new(what: impl Into<String>, cure: impl Into<String>) -> Self {
        Self { what: what.into(), cure: cure.into() }
    }
}

/// Returns the kind of finding for a cause. One that has been reported needs none.
pub(super) fn kind(cause: &Cause) -> Option<FindingKind> {
    match cause {
        Cause::Unset { .. } => Some(FindingKind::Uninitialized),
        Cause::Reported => None,
        _ => Some(FindingKind::Undefined),
    }
}

/// Describes one lane's use of an undefined value on `line`.
pub(super) fn describe(
    context: &Context,
    wave: &Wave,
    lane: usize,
    taint: &Taint,
    how: ObservableUse,
    line: LineId,
) -> String {
    let user = wave.invocation(lane);
    let computed = |who: String, Explanation { what, cure }| Explanation {
        what: format!("{who} {what}, which is undefined"),
        cure,
    };
    let (maker, Explanation { what: origin, cure }) = match &*taint.cause {
        Cause::Unset { cell, .. } => (None, of_variable(context, *cell)),
        Cause::Declared | Cause::Reported => {
            let what = "a value is missing after this line: a function ends with no `return`, or a variable was never set";
            (None, Explanation::new(what, "Give it one on every path"))
        }
        Cause::Constant(violation) => {
            (None, computed("the shader".into(), of_operation(violation)))
        }
        Cause::Operation(violation, lanes) => {
            let (maker, bits) = lanes.get(taint.origin_of(lane));
            (
                Some(maker),
                computed(
                    context.invocation(maker),
                    of_operation(&Violation { bits, ..*violation }),
                ),
            )
        }
        Cause::Subgroup(faults) => {
            let (maker, fault) = faults.get(taint.origin_of(lane));
            let explanation = of_lanes(fault, context.grid.width);
            (Some(maker), computed(context.invocation(maker), explanation))
        }
    };
    let value = match maker == Some(user) {
        true => "The result".into(),
        false => format!("In {}, that value", context.invocation(user)),
    };
    let used = match how {
        ObservableUse::Store(access) => format!("`{}`", element(wave, lane, access)),
        ObservableUse::Index(access) => {
            match PathSegment::spell(&access.path, |_| String::new()).trim_end_matches("[]") {
                // That is glslang's name for its copy of a constant array.
                "indexable" => "an index into an array".into(),
                array => format!("an index into `{array}`"),
            }
        }
        ObservableUse::Branch => "a branch".into(),
    };
    let on_line = |line| context.on_line(line, taint.line);
    let way = taint
        .branch
        .map(|branch| format!("decides a branch{}, and through that ", on_line(branch)));
    format!("{origin}. {value} {}reaches {used}{}. {cure}", way.unwrap_or_default(), on_line(line))
}

/// Says which variable is unset, and what would mend it.
fn of_variable(context: &Context, cell: SlotId) -> Explanation {
    let program = context.program;
    let name = program.cell_name(cell).map_or("a variable".into(), |name| format!("`{name}`"));
    if matches!(program.slots[cell].kind, SlotKind::Cell(local) if program.locals[local].is_parameter)
    {
        let cure = "Set it on every path through the function, or declare it `inout` to keep the caller's value";
        return Explanation::new(
            format!("the `out` parameter {name} is read before its function sets it"),
            cure,
        );
    }
    let cure = "A variable does not start as 0: set it where it is declared, or on every path to this line";
    Explanation::new(format!("{name} is read before anything sets it"), cure)
}

/// Returns a type's name in GLSL.
fn type_name(scalar: Scalar) -> String {
    let sign = if scalar.letter() == 'u' { "u" } else { "" };
    match scalar.size() {
        4 => format!("{sign}int"),
        size => format!("{sign}int{}_t", 8 * size),
    }
}

/// Returns a function's name in GLSL.
fn function_name(opcode: Opcode) -> String {
    match opcode {
        Opcode::Glsl(Glsl::FMin) => "min".into(),
        Opcode::Glsl(Glsl::FMax) => "max".into(),
        Opcode::Glsl(Glsl::Atan2) => "atan".into(),
        Opcode::Glsl(Glsl::FrexpStruct) => "frexp".into(),
        Opcode::Glsl(op) => format!("{op:?}").to_lowercase(),
        Opcode::Core(_) => "mod".into(),
    }
}

/// Says what an invocation does, and what would mend it.
fn of_operation(violation: &Violation) -> Explanation {
    let [a, b, c] = [0, 1, 2].map(|index| violation.types[index].show(violation.operand(index)));
    let name = function_name(violation.opcode);
    let unary = format!("computes {name}({a})");
    let binary = format!("computes {name}({a}, {b})");
    let sign =
        if matches!(violation.opcode, Opcode::Core(Op::UDiv | Op::SDiv)) { "/" } else { "%" };
    let division = format!("computes {a} {sign} {b}");
    let reversed = |low, high| {
        (
            format!("clamps between {low} and {high}"),
            "The lower bound comes first: clamp(x, low, high)",
        )
    };
    let (what, cure) = match violation.domain {
        Domain::UnsignedDivision | Domain::SignedDivision | Domain::SignedRemainder
            if violation.operand(1).as_f64() == 0.0 =>
        {
            (division, "Test the divisor first")
        }
        Domain::UnsignedDivision | Domain::SignedDivision => {
            (division, "The quotient does not fit; use a wider type")
        }
        Domain::SignedRemainder => (
            division,
            "In Vulkan, % takes no negative operand; to wrap around, add the modulus first, as in (i - 1 + n) % n",
        ),
        Domain::FloatRemainder => (binary, "Test the divisor first"),
        Domain::Shift { bits } => {
            let cure =
                format!("Keep the count from 0 to {}, and treat a shift by {bits} apart", bits - 1);
            return Explanation::new(format!("shifts a {bits}-bit value by {a}"), cure);
        }
        Domain::BitField { bits } => {
            let cure = format!("Neither may be negative, and their sum may be {bits} at most");
            return Explanation::new(format!("takes a bit field of {b} bits at offset {a}"), cure);
        }
        Domain::Fits(to) if violation.operand(0).as_f64().is_nan() => {
            (format!("converts NaN to {}", type_name(to)), "Test with isnan first")
        }
        Domain::Fits(to) => (
            format!("converts {a} to {}", type_name(to)),
            match to.letter() == 'u' && violation.operand(0).as_f64() < 0.0 {
                true => "Take max(x, 0.0) first, or convert to a signed type",
                false => "Clamp the float to the integer's range first",
            },
        ),
        Domain::NotNegative => {
            (unary, "Take max(x, 0.0) first, since rounding can leave a value just below 0")
        }
        Domain::Positive => (unary, "Test that the operand is above 0 first"),
        Domain::UpToOne => (unary, "Take clamp(x, -1.0, 1.0) first"),
        Domain::BelowOne => (unary, "Keep the operand above -1 and below 1"),
        Domain::FromOne => (unary, "Take max(x, 1.0) first"),
        Domain::NotBothZero => (binary, "Treat the point (0, 0) apart"),
        Domain::Power if violation.operand(0).as_f64() < 0.0 => (
            binary,
            "The base may not be negative, even for a whole exponent: write x * x, or take abs(x)",
        ),
        Domain::Power => (binary, "A base of 0 needs an exponent above 0; treat it apart"),
        Domain::Comparable => (binary, "A driver may give either operand; test with isnan first"),
        Domain::Bounds(_) => reversed(a, b),
        Domain::NumberInBounds if violation.operand(1).as_f64() > violation.operand(2).as_f64() => {
            reversed(b, c)
        }
        Domain::NumberInBounds => {
            (format!("computes clamp({a}, {b}, {c})"), "Test with isnan first")
        }
        Domain::RisingEdges => (
            format!("takes a smoothstep from {a} to {b}"),
            "The first edge must be below the second; for a falling step, take 1.0 - smoothstep",
        ),
        Domain::Finite => (unary, "Test with isinf and isnan first"),
        Domain::Scaling => (binary, "The exponent and the result must fit the type"),
        Domain::Invertible => ("inverts a singular matrix".into(), "Test its determinant first"),
        Domain::Component { count } => (
            format!("picks component {a} of a vector of {count}"),
            "Keep the index within the vector",
        ),
        Domain::NoOverflow(_) => (
            format!("overflows within a saturating dot product, at {a} and {b}"),
            "Only its last addition saturates; use a wider result",
        ),
        Domain::FiniteHighWord => {
            ("packs an infinity or a NaN into a double".into(), "Make it with uint64BitsToDouble")
        }
    };
    Explanation::new(what, cure)
}

/// Says what an invocation does in a subgroup operation, and what would mend it.
fn of_lanes(fault: LaneFault, width: usize) -> Explanation {
    let (what, cure) = match fault {
        LaneFault::Inactive { lane, source } => (
            format!("reads in lane {lane} from the inactive lane {source}"),
            "Let every lane run the operation, outside the branch, and use a result only where its source takes part",
        ),
        LaneFault::Unused { lane, source } => (
            format!(
                "reads in lane {lane} from lane {source}, beyond the workgroup's last invocation"
            ),
            "Make the workgroup a multiple of the wave, or use the result only where its source exists",
        ),
        LaneFault::Absent { lane, source } => (
            format!("reads in lane {lane} from lane {source} of a wave of {width}"),
            "Use the result only where the source lies from 0 to gl_SubgroupSize - 1",
        ),
        LaneFault::OutsideQuad { index } => {
            (format!("reads from lane {index} of its quad"), "A quad has lanes 0 to 3")
        }
        LaneFault::NotUniform => (
            "differs from other lanes in an operand that must be the same in all".into(),
            "To read from a lane of each invocation's own choice, use subgroupShuffle",
        ),
        LaneFault::AbsentBit { index } => (
            format!("takes bit {index} of a ballot, in a wave of {width}"),
            "Keep the index below gl_SubgroupSize",
        ),
        LaneFault::EmptyBallot => {
            ("looks for a bit in a ballot that has none".into(), "Test with subgroupAny first")
        }
        LaneFault::AllNan => {
            ("takes the minimum or maximum of nothing but NaNs".into(), "Test with isnan first")
        }
        LaneFault::LargeCluster { size } => (
            format!("works on a cluster of {size} lanes, in a wave of {width}"),
            "A cluster may be no larger than gl_SubgroupSize",
        ),
    };
    Explanation::new(what, cure)
}
