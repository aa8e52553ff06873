//! What is wrong with a case, and tying that to the steps of a recording.

use vklab_device::{Finding, FindingKind};
use vklab_recording::survey::{AccessSpot, Hit, Occurrence, Spot, Survey};
use vklab_recording::{Place, Recording, WrongElement};
use vklab_results::Case;

use super::wrong::Wrong;

/// A case's findings and its first wrong element.
pub(super) struct Faults<'a> {
    survey: &'a Survey,
    /// Errors come first. A finding has an occurrence if it was made within a dispatch.
    pub findings: Vec<(&'a Finding, Option<&'a Occurrence>)>,
    pub wrong: Option<Wrong<'a>>,
    /// This dispatch and this workgroup wrote the element that the case explains.
    pub explained: Option<(usize, [u32; 3])>,
}

impl<'a> Faults<'a> {
    pub fn of(case: &'a Case, survey: &'a Survey) -> Self {
        let mut findings =
            Vec::from_iter(case.findings.iter().map(|it| (it, survey.occurrence(it))));
        findings.sort_by_key(|(finding, _)| !finding.is_error());
        let explained = case.explanation.as_ref().and_then(|it| it.dispatch.zip(it.workgroup));
        Self { survey, findings, wrong: Wrong::of(case, &survey.dispatches), explained }
    }

    /// Gives the spots of one dispatch. That of the wrong element comes early, so that it is kept.
    pub fn spots_in(&self, dispatch: usize) -> Vec<Spot> {
        let writes = self.wrong.iter().filter_map(|wrong| wrong.write.as_ref());
        let writes = writes.filter(|(its, _)| *its == dispatch).flat_map(|(_, spots)| spots);
        let occurrences = self.findings.iter().filter_map(|(_, occurrence)| *occurrence);
        let of_findings = occurrences.filter(|it| it.dispatch == dispatch).flat_map(|it| &it.spots);
        writes.chain(of_findings).cloned().collect()
    }

    /// `hits` has an entry for each of the recorded dispatch's [spots](Self::spots_in).
    pub fn add_to(&self, recording: &mut Recording, hits: &[Option<Hit>]) {
        let spots = self.spots_in(recording.launch.dispatch);
        let placer = Placer { survey: self.survey, recording, spots: &spots, hits };
        let findings =
            self.findings.iter().map(|&(finding, occurrence)| vklab_recording::Finding {
                kind: finding.kind.name().into(),
                is_error: finding.is_error(),
                message: finding.message.clone(),
                count: finding.count,
                places: placer.of_finding(finding, occurrence),
            });
        let findings = Vec::from_iter(findings);
        let wrong = self.wrong.as_ref().map(|wrong| placer.of_wrong(wrong));

        let first_step = |is_error| {
            let alike = findings.iter().filter(|finding| finding.is_error == is_error);
            alike.flat_map(|finding| &finding.places).find_map(|place| place.step)
        };
        let write = wrong.as_ref().and_then(|wrong| wrong.place.as_ref()?.step);
        recording.focus = first_step(true).or(write).or(first_step(false));
        recording.findings = findings;
        recording.wrong = wrong;
    }
}

/// Turns spots into the places of one recording.
struct Placer<'a> {
    survey: &'a Survey,
    recording: &'a Recording,
    spots: &'a [Spot],
    hits: &'a [Option<Hit>],
}

fn who(place: &Place) -> String {
    place.invocation.map_or("an invocation".into(), |[x, y, z]| format!("invocation {x},{y},{z}"))
}

impl Placer<'_> {
    fn line(&self, file: &str, number: Option<usize>) -> Option<usize> {
        let Recording { lines, files, .. } = self.recording;
        lines.iter().position(|line| line.number == number && files[line.file].name == file)
    }

    fn hit(&self, dispatch: usize, spot: &Spot) -> Option<Hit> {
        let index = self.spots.iter().position(|sought| sought == spot)?;
        self.hits[index].filter(|_| dispatch == self.recording.launch.dispatch)
    }

    fn place(&self, dispatch: usize, spot: &Spot) -> Place {
        let grid = &self.survey.dispatches[dispatch];
        let [width, height, _] = grid.workgroup_size;
        let global_id = |index: usize| {
            let index = index as u32;
            let local = [index % width, index / width % height, index / width / height];
            [0, 1, 2].map(|axis| {
                spot.workgroup[axis]
                    .wrapping_mul(grid.workgroup_size[axis])
                    .wrapping_add(local[axis])
            })
        };
        let hit = self.hit(dispatch, spot);
        let step = hit.and_then(|hit| hit.step);
        let named_line = spot.line.as_ref().and_then(|(file, number)| self.line(file, *number));
        let wave = spot.invocation.map(|index| index / grid.wave_size);
        Place {
            line: hit.map(|hit| hit.line).or(named_line),
            dispatch: Some(dispatch),
            workgroup: Some(spot.workgroup),
            invocation: spot.invocation.map(global_id),
            wave: wave.or(step.map(|step| self.recording.steps[step].wave)),
            lane: spot.invocation.map(|index| index % grid.wave_size),
            step,
            access: hit.and_then(|hit| hit.access),
            ..Place::default()
        }
    }

    fn of_finding(&self, finding: &Finding, occurrence: Option<&Occurrence>) -> Vec<Place> {
        let mut labels = finding.kind.line_labels();
        let Some(Occurrence { dispatch, spots, .. }) = occurrence.filter(|it| !it.spots.is_empty())
        else {
            let other_file = finding.other_file.as_ref().or(finding.file.as_ref());
            let lines = [(finding.file.as_ref(), finding.line), (other_file, finding.other_line)];
            let places = lines.into_iter().zip(labels).filter_map(|((file, number), label)| {
                let line = Some(self.line(file?, Some(number?))?);
                Some(Place { label: label.into(), line, ..Place::default() })
            });
            return places.collect();
        };
        // A finding names the origin of an undefined value first, and a recording its use.
        if matches!(finding.kind, FindingKind::Undefined | FindingKind::Uninitialized) {
            labels.reverse();
        }
        let places = spots.iter().zip(labels).map(|(spot, label)| {
            let place = self.place(*dispatch, spot);
            match &spot.access {
                Some(AccessSpot::Known { verb, element, .. }) => Place {
                    label: format!("{} {verb} {element}", who(&place)),
                    element: Some(element.clone()),
                    ..place
                },
                _ if place.invocation.is_some() => {
                    Place { label: format!("{label}, in {}", who(&place)), ..place }
                }
                _ => Place { label: label.into(), ..place },
            }
        });
        places.collect()
    }

    fn of_wrong(&self, wrong: &Wrong) -> WrongElement {
        let place = wrong.write.as_ref().map(|(dispatch, [exact, loose])| {
            let spot = if self.hit(*dispatch, exact).is_some() { exact } else { loose };
            let place = self.place(*dispatch, spot);
            let label = format!("{} writes {}", who(&place), wrong.name);
            Place { label, element: Some(wrong.name.clone()), ..place }
        });
        WrongElement {
            name: wrong.name.clone(),
            value: wrong.mismatch.got.clone(),
            expected: wrong.mismatch.expected.clone(),
            place,
        }
    }
}
