//! One access as a recording has it: where its lanes go, and what the counters count for it.

use vklab_device::Number;
use vklab_interpreter::{MemoryAccess, Wave};
use vklab_ir::{MemoryClass, PathSegment, Value};
use vklab_observers::RequestCost;
use vklab_recording::{Access, BankGroup, Lanes, PushConstant, Request};

use super::rows::Rows;
use crate::DispatchFacts;

/// Describes an access that is about to move its data, and so has no values yet.
pub(super) fn announced(
    facts: DispatchFacts,
    rows: &mut Rows,
    wave: &Wave,
    event: &MemoryAccess,
    site: usize,
) -> Access {
    let MemoryAccess { access, lanes, view, .. } = *event;
    let start = (view.base as u32).wrapping_add(access.extent.start);
    let addresses = rows.add(lanes.in_bounds, |lane| start.wrapping_add(lanes.offsets[lane]));
    let indices = access.path.iter().filter_map(|segment| {
        let &PathSegment::Index { index, .. } = segment else { return None };
        let bits = wave.values(index);
        Some(rows.add(wave.active(), |lane| match index.scalar.value(bits[lane]) {
            Number::Int(index) => index as u32,
            Number::Float(_) => bits[lane] as u32,
        }))
    });
    let request = |&request| {
        let cost = RequestCost::of(event, request);
        let (offset, span) = cost.span();
        let place = Request {
            offset: offset as i32 - access.extent.start as i32,
            span,
            ..Request::default()
        };
        if facts.program.class(access) == Some(MemoryClass::Shared) {
            let groups = cost.bank_groups(facts.hardware).into_iter();
            let groups = groups.map(|(lanes, passes)| BankGroup { lanes: Lanes(lanes), passes });
            return Request { groups: groups.collect(), ..place };
        }
        Request {
            sectors: Some(cost.sectors(facts.hardware)),
            bytes: Some(cost.bytes(wave.active())),
            ..place
        }
    };
    Access {
        site,
        addresses,
        indices: indices.collect(),
        outside: Lanes::unless_empty(wave.active() & !lanes.in_bounds),
        requests: access.requests.iter().map(request).collect(),
        ..Access::default()
    }
}

/// Gives the push constant that the first lane of a load reads.
pub(super) fn push_constant(wave: &Wave, event: &MemoryAccess) -> Option<PushConstant> {
    let lane = vklab_interpreter::lanes(event.lanes.in_bounds).next()?;
    let show = |value: Value, bits| value.scalar.show(value.scalar.value(bits));
    let name = PathSegment::spell(&event.access.path, |index| show(index, wave.bits(index, lane)));
    let parts = event.access.parts.iter().map(|part| show(part.value, event.held(part, lane)));
    let value = match &Vec::from_iter(parts)[..] {
        [one] => one.clone(),
        several => format!("({})", several.join(", ")),
    };
    Some(PushConstant { name, value })
}
