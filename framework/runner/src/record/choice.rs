//! Which workgroup of a case to record, and why.

use vklab_lab::{Error, Result};
use vklab_recording::survey::Survey;

use super::places::Faults;

/// The part of the choice that the user has made.
#[derive(Clone, Copy, Default)]
pub struct Wanted {
    pub dispatch: Option<usize>,
    pub workgroup: Option<[u32; 3]>,
}

impl Wanted {
    /// Refuses a workgroup that lies outside a grid.
    pub(super) fn check_workgroup(self, groups: [u32; 3]) -> Result<()> {
        self.outside([0; 3], groups).map_or(Ok(()), |why| Err(Error::Usage(why)))
    }

    fn outside(self, base: [u32; 3], groups: [u32; 3]) -> Option<String> {
        let id = self.workgroup?;
        let is_inside = (0..3).all(|axis| id[axis].wrapping_sub(base[axis]) < groups[axis]);
        let last = [0, 1, 2].map(|axis| (base[axis] + groups[axis]).saturating_sub(1));
        let [id, first, last] = [id, base, last].map(|[x, y, z]| format!("{x},{y},{z}"));
        (!is_inside).then(|| {
            format!("--workgroup: there is no workgroup {id}; they go from {first} to {last}")
        })
    }
}

/// A workgroup, with a sentence that says why it is the one to look at.
pub(super) struct Choice {
    pub dispatch: usize,
    pub workgroup: [u32; 3],
    pub reason: String,
}

impl Choice {
    pub fn make(survey: &Survey, faults: &Faults, wanted: Wanted) -> Result<Self> {
        let last = survey.dispatches.len() - 1;
        if let Some(dispatch) = wanted.dispatch.filter(|&dispatch| dispatch > last) {
            return Err(Error::Usage(format!(
                "--dispatch: there is no dispatch {dispatch}; they go from 0 to {last}"
            )));
        }
        let is_wanted = |choice: &Self| wanted.dispatch.is_none_or(|it| it == choice.dispatch);
        let best = Self::candidates(survey, faults, wanted).into_iter().find(is_wanted);
        let best =
            best.unwrap_or_else(|| Self::first(survey, faults, wanted.dispatch.unwrap_or(0)));
        let grid = &survey.dispatches[best.dispatch];
        if let Some(mut why) = wanted.outside(grid.base, grid.groups) {
            if last > 0 {
                why += &format!(
                    " in dispatch {}, and --dispatch chooses among 0 to {last}",
                    best.dispatch
                );
            }
            return Err(Error::Usage(why));
        }
        Ok(match wanted.workgroup.filter(|&workgroup| workgroup != best.workgroup) {
            Some(workgroup) => Self { workgroup, reason: "--workgroup names it.".into(), ..best },
            None => best,
        })
    }

    /// Gives the workgroups that have something to show, the most telling one first.
    fn candidates(survey: &Survey, faults: &Faults, wanted: Wanted) -> Vec<Self> {
        let with_findings = |is_error| {
            faults.findings.iter().filter_map(move |(finding, occurrence)| {
                let occurrence = occurrence.filter(|_| finding.is_error() == is_error)?;
                let what = if is_error { "finding" } else { "warning" };
                let whose = if wanted.dispatch.is_some() { "this dispatch's" } else { "the" };
                Some(Self {
                    dispatch: occurrence.dispatch,
                    workgroup: occurrence.spots.first()?.workgroup,
                    reason: format!("It has {whose} first {what}, `{}`.", finding.kind.name()),
                })
            })
        };
        let of_wrong = faults.wrong.as_ref().map(|wrong| match &wrong.write {
            Some((dispatch, [spot, _])) => Self {
                dispatch: *dispatch,
                workgroup: spot.workgroup,
                reason: format!("It wrote {}, the first wrong element.", wrong.name),
            },
            None => Self {
                dispatch: survey.dispatches.len() - 1,
                workgroup: wrong.likely_workgroup(&survey.dispatches[survey.dispatches.len() - 1]),
                reason: format!(
                    "No invocation is known to have written {}, the first wrong element. By its position, this workgroup most likely should.",
                    wrong.name
                ),
            },
        });
        let explained = faults.explained.map(|(dispatch, workgroup)| Self {
            dispatch,
            workgroup,
            reason: "It wrote the element that --explain names.".into(),
        });
        with_findings(true).chain(of_wrong).chain(explained).chain(with_findings(false)).collect()
    }

    fn first(survey: &Survey, faults: &Faults, dispatch: usize) -> Self {
        let is_clean =
            faults.wrong.is_none() && faults.findings.iter().all(|(it, _)| !it.is_error());
        let reason = match is_clean {
            true => "The case has no finding and no wrong element, so this is the first workgroup.",
            false => "No workgroup of this dispatch is known to be at fault, so this is the first.",
        };
        Self { dispatch, workgroup: survey.dispatches[dispatch].base, reason: reason.into() }
    }
}
