//! The grades as JUnit XML.

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};
use vklab_grading::feedback::{self, Hidden};
use vklab_grading::{CriterionScore, CriterionStatus};
use vklab_lab::{Error, Result};

use super::grade::Grade;
use super::record::Grades;

/// Makes a suite for each student, and a test for each criterion.
pub(super) fn junit(all: &Grades) -> Result<String> {
    // XML has no way to write these two characters.
    let plain =
        |text: &str| vklab_report::printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    let test = |grade: &Grade, criterion: &CriterionScore| {
        let mut status = match criterion.status {
            CriterionStatus::Earned => TestCaseStatus::success(),
            CriterionStatus::NeedsReview | CriterionStatus::NotJudged => TestCaseStatus::skipped(),
            CriterionStatus::Partial | CriterionStatus::Lost => {
                TestCaseStatus::non_success(NonSuccessKind::Failure)
            }
        };
        let reason = grade.verdict.reason.iter().map(|reason| format!("{reason}\n"));
        status.set_message(criterion.score.map_or("needs review".into(), |score| {
            format!("{score} of {} points", criterion.max_score)
        }));
        status.set_description(plain(
            &(String::from_iter(reason)
                + &feedback::details(criterion, Hidden::Shown, &mut Vec::new())),
        ));
        let mut test = TestCase::new(plain(&criterion.name), status);
        test.set_classname(plain(&format!("{}.{}", all.lab, grade.key)));
        test
    };
    let mut report = Report::new(plain(&all.lab));
    for grade in &all.grades {
        let mut suite = TestSuite::new(plain(&grade.student));
        suite.add_test_cases(grade.verdict.criteria.iter().map(|criterion| test(grade, criterion)));
        report.add_test_suite(suite);
    }
    report.to_string().map_err(|error| Error::Machine(format!("cannot write junit.xml: {error}")))
}
