//! The manifest's `grading`: cases, criteria, ramps and hints.

use super::{check, read_lab};
use crate::{Criterion, Test};

const GRADED: &str = "\
format: 1
name: scale
title: Scale
plugin: scale.c
params: {n: {type: int, default: 8, min: 1, help: Count}}
constraints: [n != 13]
outputs: {y: {type: u32}}
grading:
  gpu: h100
  step_limit: 2Mi
  credit: {hazard: 0.25}
  cases: {one: {n: 1}, ragged: {n: 100}}
  hidden: {unseen: {n: 4321}}
  rubric:
    - name: Attempt
      points: 1
      attempt: global_load_bytes > 0
      unless_correct: global_store_bytes >= 2 * n
    - name: Correct
      points: 6
      require: correct && clean
      partial: [{points: 3, require: correct}]
      per_case: true
      hints:
        - {right_in: [one], text: Check the bounds}
        - {finding: race, when: waves > 1, text: Add a barrier}
    - name: Traffic
      points: 4
      cases: [ragged]
      ramp:
        - {count: global_bytes / n, target: 8, floor: 3 * golden.global_bytes}
    - {name: Fast, points: 2, measured: 1.5}
    - {name: Answers, points: 5, manual: Are they right?}
";

/// Gives a criterion on one line.
fn outline(criterion: &Criterion) -> String {
    let test = match &criterion.test {
        Test::Levels(levels) => {
            format!("{:?}", Vec::from_iter(levels.levels.iter().map(|level| level.points)))
        }
        Test::Attempt { .. } => "attempt".into(),
        Test::Measured(factor) => format!("{factor} times"),
        Test::Manual(question) => question.clone(),
    };
    let variables = Vec::from_iter(criterion.variables());
    format!("{}: {test} {variables:?}, {} hints", criterion.name, criterion.hints.len())
}

#[test]
fn a_rubric_is_read_as_it_is_written() {
    let grading = read_lab(GRADED).unwrap().grading.unwrap();
    assert_eq!(
        Vec::from_iter(grading.rubric.iter().map(outline)),
        [
            r#"Attempt: attempt ["global_load_bytes", "global_store_bytes", "n"], 0 hints"#,
            r#"Correct: [6.0, 3.0] ["correct", "clean", "correct"], 2 hints"#,
            r#"Traffic: [4.0] ["global_bytes", "n", "golden__global_bytes"], 0 hints"#,
            "Fast: 1.5 times [], 0 hints",
            "Answers: Are they right? [], 0 hints",
        ]
    );
    let cases = grading.cases.iter().map(|case| (case.name.as_str(), case.is_hidden));
    assert_eq!(Vec::from_iter(cases), [("one", false), ("ragged", false), ("unseen", true)]);
    assert_eq!(grading.step_limit, 2 << 20);
    assert_eq!([grading.credit.wrong, grading.credit.hazard], [0.0, 0.25]);
}

#[test]
#[rustfmt::skip]
fn a_mistake_in_the_cases_or_settings_is_refused_with_its_line() {
    check(read_lab, GRADED, &[
        ["2Mi", "2.5", "10: grading.step_limit: `2.5` is not a whole number"],
        ["hazard: 0.25", "hazard: 25", "11: grading.credit.hazard: expected a share from 0 to 1, such as 0.5"],
        ["{one: {n: 1}, ragged: {n: 100}}", "{}", "8: grading: grading needs at least one public case and one criterion"],
        ["{n: 100}", "{n: 0}", "12: grading.cases.ragged.n: 0 is below the minimum, 1"],
        ["{n: 100}", "{nn: 1}", "12: grading.cases.ragged.nn: unknown parameter `nn`; did you mean `n`?"],
        ["{unseen:", "{one:", "13: grading.hidden.one: a public case has this name too"],
        ["4321", "13", "13: grading.hidden.unseen: no case is left: these values break the lab's constraint `n != 13`"],
    ]);
}

#[test]
#[rustfmt::skip]
fn a_mistake_in_a_criterion_is_refused_with_its_line() {
    check(read_lab, GRADED, &[
        ["name: Traffic", "name: Correct", "27: grading.rubric.2.name: each criterion needs a name of its own, for its column of grades.csv"],
        ["name: Traffic", "name: score", "27: grading.rubric.2.name: each criterion needs a name of its own, for its column of grades.csv"],
        ["points: 4", "points: -4", "28: grading.rubric.2.points: expected a number above 0"],
        ["[ragged]", "[raged]", "29: grading.rubric.2.cases: unknown case `raged`; did you mean `ragged`?"],
        ["[ragged]", "[]", "29: grading.rubric.2.cases: name at least one case, or leave the key out for all"],
        ["attempt: global", "require: global", "18: grading.rubric.0.unless_correct: this goes with `attempt`"],
        ["measured: 1.5", "attempt: clean", "32: grading.rubric.3.attempt: a rubric has one `attempt`"],
        ["measured: 1.5", "measured: 0", "32: grading.rubric.3.measured: expected a factor on the solution's time, such as 1.5"],
        ["measured: 1.5", "measured: 1.5, per_case: true", "32: grading.rubric.3.name: `partial` and `per_case` go with `require` alone"],
        ["measured: 1.5", "measured: 1.5, manual: Read", "32: grading.rubric.3.name: a criterion has one of `require`, `measured` and `manual`, or `attempt`; `ramp` goes with `require` or alone"],
        ["correct && clean", "correct &&", "21: grading.rubric.1.require: cannot read `correct &&` at column 11; expected an expression such as `a <= 2 * b || c == 'x'`"],
        ["{points: 3", "{points: 6", "22: grading.rubric.1.partial: each level has fewer points than the one before it, and more than 0"],
    ]);
}

#[test]
#[rustfmt::skip]
fn a_mistake_in_a_ramp_or_a_hint_is_refused_with_its_line() {
    check(read_lab, GRADED, &[
        ["target: 8, ", "", "31: grading.rubric.2.ramp.0: missing key `target`"],
        ["target: 8", "target: [8]", "31: grading.rubric.2.ramp.0.target: expected one value, found a list or keys"],
        ["bytes / n", "bytes / ", "31: grading.rubric.2.ramp.0.count: cannot read `global_bytes /` at column 15; expected an expression such as `a <= 2 * b || c == 'x'`"],
        ["cases: [ragged]", "partial: [{points: 1, require: clean}]", "29: grading.rubric.2.partial: give either steps in `partial` or a `ramp`"],
        ["right_in: [one]", "right_in: [unseen]", "25: grading.rubric.1.hints.0.right_in: unknown public case `unseen`; expected one of: one, ragged"],
        ["right_in: [one]", "wrong_in: [on]", "25: grading.rubric.1.hints.0.wrong_in: unknown public case `on`; did you mean `one`?"],
        ["right_in: [one]", "right_in: [one], wrong_in: [one]", "25: grading.rubric.1.hints.0.wrong_in: `one` cannot be both right and wrong"],
        ["right_in: [one]", "count: flops", "25: grading.rubric.1.hints.0.count: no condition of this criterion names `flops`"],
        ["right_in: [one], ", "", "25: grading.rubric.1.hints.0.text: say where this applies, with `finding`, `right_in`, `wrong_in`, `count` or `when`"],
        ["finding: race", "finding: races", "26: grading.rubric.1.hints.1.finding: unknown value `races`; did you mean `race`?"],
        ["waves > 1", "waves > 1 1", "26: grading.rubric.1.hints.1.when: cannot read `waves > 1 1` at column 11; expected an expression such as `a <= 2 * b || c == 'x'`"],
    ]);
}
