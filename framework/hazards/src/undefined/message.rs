//! The words for an undefined value: where it began, how it was used, and the usual cure.

use vklab_device::FindingKind;
use vklab_interpreter::Wave;
use vklab_ir::arithmetic::{Explanation, Violation, explain};
use vklab_ir::{Access, LineId, PathSegment, SlotId, SlotKind};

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
            let what = "a value is missing here: a function ends with no `return`, or a variable was never set";
            (None, Explanation::new(what, "Give it one on every path"))
        }
        Cause::Constant(violation) => (None, computed("the shader".into(), explain(violation))),
        Cause::Operation(violation, lanes) => {
            let (maker, bits) = lanes.get(taint.origin_of(lane));
            (
                Some(maker),
                computed(context.invocation(maker), explain(&Violation { bits, ..*violation })),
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
