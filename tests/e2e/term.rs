//! Follows one lab's grades through a term and into a gradebook.

use crate::background::{Background, eventually};
use crate::lateness::POLICY;
use crate::sandbox::Sandbox;
use crate::scale_lab::{LAB, RIGHT, WASTEFUL};

#[test]
fn a_term_loses_nothing() {
    let sandbox = Sandbox::with_class(&[]).with_question();
    let on_time = "2026-10-01 12:00:00.000000000 -04:00";
    let late = "2026-10-03 12:00:00.000000000 -04:00";
    let class = [
        ["ann", "1", on_time, RIGHT],
        ["bob", "2", on_time, WASTEFUL],
        ["cy", "3", on_time, WASTEFUL],
    ];
    sandbox.export("first", 100, &class);
    sandbox.write("first/submission_100/report.pdf", "A report.");
    sandbox.write("out/lateness.yaml", POLICY);
    sandbox.grade("first").exits(0);
    assert_eq!(sandbox.scores(), "ann ?, bob ?, cy ?");

    // The TA marks the answers, and edits some files by hand.
    let mark = || {
        sandbox.write("out/marks.csv", sandbox.text("out/marks.csv").replace(",,\n", ",5,Clear.\n"))
    };
    mark();
    sandbox.write("out/overrides.yaml", "- {student: cy, points: 4, reason: Copied.}\n");
    sandbox.write("out/feedback/ann-1.txt", "Well done!");
    sandbox.write("out/feedback/common-mistakes.txt", "Mine.");
    sandbox.grade("first").exits(0).says("feedback/ann-1.txt was edited");
    assert_eq!(sandbox.scores(), "ann 15, bob 11, cy 4");

    // A late download has a new student, di, and new work from cy.
    sandbox.export("second", 200, &[["cy", "3", late, RIGHT], ["di", "4", late, RIGHT]]);
    sandbox.grade("second").exits(0);
    assert_eq!(sandbox.scores(), "ann 15, bob 11, cy ?, di ?");

    // The TA gives di an extension, removes cy's override, and marks cy's new answers.
    mark();
    let sheet = sandbox.text("out/marks.csv");
    let row = sheet.lines().find(|row| row.starts_with("cy,")).unwrap();
    sandbox.write("out/marks.csv", sheet.replace(row, &row.replace(",5,Clear.", ",4,Brief.")));
    sandbox.write("out/overrides.yaml", "- {student: di, due: 2026-10-04 23:59, reason: Ill.}\n");
    sandbox.grade("second").exits(0);
    assert_eq!(sandbox.scores(), "ann 15, bob 11, cy 11, di 15");

    // The rubric changes, and so does the lab, which makes every submission run again. That grading
    // is killed.
    sandbox.edit_lab("experiment.yaml", "<= golden", "<= 2 * golden");
    sandbox.edit_lab("plan.yaml", "steps:", "steps:\n  - barrier");
    std::fs::remove_dir_all(sandbox.path("out/work")).unwrap();
    let grading =
        Background::start(sandbox.command(&["grade", LAB, "--out", "out", "--jobs", "1"]));
    eventually("a submission to run", || sandbox.path("out/work/runs").exists().then_some(()));
    drop(grading);

    // The regrade is given the first download by mistake, and fills in the gradebook.
    let sheet = |[ann, bob, cy, di]: [&str; 4]| {
        format!(
            "Student,ID,Section,Scale (2)\nPoints Possible,,,30\nann,1,x,{ann}\nbob,2,x,{bob}\ncy,3,x,{cy}\ndi,4,x,{di}\n"
        )
    };
    sandbox.write("export.csv", sheet([""; 4]));
    sandbox.grade("first --gradebook export.csv").exits(0).says("1 keeps newer work");
    assert_eq!(sandbox.scores(), "ann 15, bob 15, cy 11, di 15");
    assert_eq!(sandbox.text("out/gradebook.csv"), sheet(["30", "30", "22", "30"]));
    let kept = [
        "history/1/feedback/ann-1.txt",
        "feedback/common-mistakes.txt",
        "attachments/ann-1/report.pdf",
    ];
    assert_eq!(
        kept.map(|name| sandbox.text(&format!("out/{name}"))),
        ["Well done!", "Mine.", "A report."]
    );
    for student in ["ann", "bob", "cy", "di"] {
        sandbox.run_line(&format!("replay out {student}")).exits(0);
    }
}

#[test]
fn a_gradebook_gets_scaled_scores_and_keeps_a_typed_one_under_review() {
    let sandbox = Sandbox::with_class(&[("ann", WASTEFUL), ("bob", WASTEFUL)]);
    sandbox.write("out/overrides.yaml", "- {student: bob, points: 7, reason: Close.}");
    sandbox.grade("class").exits(0);
    sandbox.hand_in("bob", RIGHT);
    let sheet = |maximum: &str, ann: &str| {
        format!("Student,ID,Section,Scale (2)\n{maximum}ann,1,x,{ann}\nbob,2,x,1.5\n")
    };
    sandbox.write("export.csv", sheet("", ""));
    sandbox.refuses("class --gradebook export.csv", "--out-of");
    sandbox.grade("class --gradebook export.csv --out-of 2").exits(0);
    assert_eq!(sandbox.text("out/gradebook.csv"), sheet("", "1.2"));

    let maximum = "Points Possible,,,100\n";
    sandbox.write("export.csv", sheet(maximum, ""));
    sandbox.grade("class --gradebook export.csv").exits(0);
    assert_eq!(sandbox.text("out/gradebook.csv"), sheet(maximum, "60"));
}
