//! A case's dispatches, and the places of its findings, in a form that outlasts the run.

use vklab_device::Finding;
use vklab_hazards::Place;
use vklab_interpreter::Grid;
use vklab_ir::{Id, LineId};
use vklab_recording::survey::{AccessSpot, Dispatch, Occurrence, Spot, Survey};

use crate::DispatchFacts;

pub(super) fn dispatch(facts: DispatchFacts) -> Dispatch {
    let Grid { base, groups, workgroup, width, .. } = facts.grid;
    Dispatch {
        shader: facts.program.name().into(),
        base,
        groups,
        workgroup_size: workgroup,
        wave_size: width,
    }
}

fn spot(facts: DispatchFacts, place: &Place) -> Spot {
    let line = &facts.program.lines[place.line];
    let access = place.access.as_ref().map(|access| AccessSpot::Known {
        index: access.id.index(),
        byte: access.byte,
        verb: access.verb.into(),
        element: access.element.clone(),
    });
    Spot {
        workgroup: facts.grid.workgroup_id(place.invocation),
        line: (place.line != LineId::NONE).then(|| (line.file.clone(), line.number)),
        invocation: place.is_of_invocation.then(|| place.invocation as usize % facts.grid.lanes()),
        access,
        is_origin: place.is_origin,
        until: place.until,
    }
}

/// Adds those of a dispatch's findings that no earlier dispatch has had, as the model folds them.
pub(super) fn add_findings(
    survey: &mut Survey,
    facts: DispatchFacts,
    dispatch: usize,
    findings: &[(Finding, Vec<Place>)],
) {
    for (finding, places) in findings {
        if survey.occurrence(finding).is_none() {
            let spots = places.iter().map(|place| spot(facts, place)).collect();
            survey.findings.push(Occurrence { finding: finding.clone(), dispatch, spots });
        }
    }
}
