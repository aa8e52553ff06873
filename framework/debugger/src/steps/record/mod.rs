//! Surveying a case, and recording one of its workgroups.

mod accesses;
mod cut;
mod gaps;
mod rows;
mod spots;
mod survey;
mod tables;
mod workgroup;

use std::rc::Rc;

use vklab_device::Finding;
use vklab_hazards::{Place, Report};
use vklab_interpreter::{Observer, Wave};
use vklab_ir::BlockId;
use vklab_recording::survey::{Answer, Question, Recorded, Survey};

use self::workgroup::WorkgroupSink;
use super::outline::Outline;
use super::stepper::{Followed, Stepper};
use crate::DispatchFacts;

/// Answers one question about a case.
pub struct Recorder {
    question: Question,
    survey: Survey,
    recorded: Option<Recorded>,
}

/// The observer that counts the blocks of each workgroup, so that findings know their moments.
struct Clock<'a>(&'a Report);

impl Observer for Clock<'_> {
    fn workgroup_began(&mut self, _: u64) {
        self.0.set_moment(0);
    }

    fn block_ran(&mut self, _: &Wave, _: BlockId, _: bool) {
        self.0.set_moment(self.0.moment() + 1);
    }
}

impl Recorder {
    pub(crate) fn new(question: Question) -> Self {
        Self { question, survey: Survey::default(), recorded: None }
    }

    pub(crate) fn follow<'a>(
        &'a mut self,
        facts: DispatchFacts<'a>,
        dispatch: usize,
    ) -> Option<Box<dyn Observer + 'a>> {
        let clock = Clock(facts.report);
        let Question::Record(target) = &self.question else {
            self.survey.dispatches.push(survey::dispatch(facts));
            return Some(Box::new(clock));
        };
        if target.dispatch != dispatch {
            return None;
        }
        let outline = Rc::new(Outline::of(facts.program));
        let sink = WorkgroupSink::new(facts, outline.clone(), target, &mut self.recorded);
        let followed = Followed { workgroup: target.workgroup, only: None };
        Some(Box::new((Stepper::new(facts, outline, followed, sink), clock)))
    }

    pub(crate) fn note_findings(
        &mut self,
        facts: DispatchFacts,
        dispatch: usize,
        findings: &[(Finding, Vec<Place>)],
    ) {
        if self.question == Question::Survey {
            survey::add_findings(&mut self.survey, facts, dispatch, findings);
        }
    }

    /// Gives nothing if the dispatch to record has not come.
    pub fn finish(self) -> Option<Answer> {
        match self.question {
            Question::Survey => Some(Answer::Survey(self.survey)),
            Question::Record(_) => self.recorded.map(|it| Answer::Recorded(Box::new(it))),
        }
    }
}
