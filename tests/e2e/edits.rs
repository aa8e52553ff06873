//! What people put into a folder of grades, or change there, outlasts every grading.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::sandbox::Sandbox;
use crate::scale_lab::{RIGHT, WASTEFUL};

fn graded() -> Sandbox {
    let sandbox = Sandbox::with_class(&[("ann", RIGHT), ("bob", WASTEFUL)]);
    sandbox.grade("class").exits(0);
    sandbox
}

#[test]
fn an_edited_file_is_kept_and_named_and_other_files_are_left_alone() {
    let sandbox = graded();
    sandbox.write("export.csv", "Student,ID,Section,Scale (2)\nPoints Possible,,,10\nann,1,x,\n");
    sandbox.grade("class --gradebook export.csv").exits(0);
    let generated = ["grades.csv", "gradebook.csv", "class.html", "feedback/bob.txt"];
    let staff_files = ["feedback/all.txt", "manual/guide.html", "notes.txt", "history/read-me.txt"];
    let before = generated.map(|name| sandbox.text(&format!("out/{name}")));
    generated
        .iter()
        .chain(&staff_files)
        .for_each(|name| _ = sandbox.write(&format!("out/{name}"), name));

    let mut output = sandbox.grade("class --gradebook export.csv").exits(0);
    assert_eq!(output.stdout.matches("was edited").count(), generated.len());
    for name in generated {
        output = output
            .says(&format!("{name} was edited; that version is kept as out/history/1/{name}"));
        assert_eq!(sandbox.text(&format!("out/history/1/{name}")), name);
    }
    assert_eq!(generated.map(|name| sandbox.text(&format!("out/{name}"))), before);
    assert!(!sandbox.grade("--remove ann").exits(0).stdout.contains("edited"));
    assert_eq!(staff_files.map(|name| sandbox.text(&format!("out/{name}"))), staff_files);
}

#[test]
fn a_grading_that_stops_while_it_writes_loses_no_edit_and_invents_none() {
    let sandbox = graded();
    let first = sandbox.text("out/grades.csv");
    sandbox.write("out/feedback/ann.txt", "before");
    sandbox.write("out/review.csv", "before");
    sandbox.hand_in("bob", RIGHT);
    // Files are written in the order of their names, so this stops the grading after grades.csv.
    fs::remove_file(sandbox.path("out/junit.xml")).unwrap();
    fs::create_dir(sandbox.path("out/junit.xml")).unwrap();
    sandbox.grade("class").exits(3);
    assert_eq!(sandbox.scores(), "ann 10, bob 10");

    fs::remove_dir(sandbox.path("out/junit.xml")).unwrap();
    sandbox.write("out/files.csv", "after");
    let summary = sandbox.grade("class --json").exits(0).json();
    let edited = summary["edited"].as_array().unwrap().iter().map(|it| {
        let [folder, file] = ["kept_in", "file"].map(|key| it[key].as_str().unwrap());
        format!("{file} {}", sandbox.text(&format!("out/{folder}/{file}")))
    });
    assert_eq!(
        Vec::from_iter(edited),
        ["feedback/ann.txt before", "review.csv before", "files.csv after"]
    );
    assert_eq!(sandbox.text("out/history/1/grades.csv"), first);
    assert_eq!(sandbox.rows("out/regrade.csv"), ["bob,,Frugal,0,4", "bob,,score,6,10"]);
}

#[test]
fn an_edit_to_stored_work_is_kept_and_never_graded() {
    let sandbox = graded();
    let row = &sandbox.rows("out/files.csv")[1];
    let stored = format!("{}/scale.comp", row.rsplit(',').next().unwrap());
    sandbox.kernel(&format!("out/{stored}"), RIGHT);
    sandbox.refuses("", "the stored files of bob were changed or deleted");
    sandbox.grade("class").exits(0).says(&format!("{stored} was edited"));
    assert!(sandbox.text(&format!("out/history/1/{stored}")).contains(RIGHT));
    assert_eq!(sandbox.scores(), "ann 10, bob 6");
}

#[test]
fn a_file_that_a_full_disk_left_empty_blocks_nothing() {
    let sandbox = Sandbox::with_class(&[("ann", RIGHT)]);
    sandbox.write("out/seed", "");
    sandbox.grade("class").exits(0);
    let seed = sandbox.text("out/seed");
    assert!(seed.trim().parse::<u64>().is_ok() && sandbox.text("out/.gitignore") == "*\n");

    for name in
        ["seed", "written.json", "overrides.yaml", "lateness.yaml", "history/.partial/grades.csv"]
    {
        sandbox.write(&format!("out/{name}"), "");
    }
    sandbox.refuses("class --seed 5", "--seed differs");
    sandbox.hand_in("bob", RIGHT);
    assert_eq!(sandbox.grade("class --json").exits(0).json()["ran"], 0);
    assert_eq!(sandbox.text("out/seed"), seed);
    assert_eq!(fs::metadata(sandbox.path("out/seed")).unwrap().permissions().mode() & 0o077, 0);
    assert_eq!(sandbox.rows("out/history/1/grades.csv").len(), 1);
}

#[test]
fn whatever_else_was_handed_in_is_stored_and_outlasts_newer_work() {
    let sandbox = Sandbox::with_class(&[("ann", RIGHT), ("bob", RIGHT)]);
    sandbox.write("class/ann/report.pdf", "first");
    sandbox.write("class/ann/plots/time.png", "plot");
    sandbox.grade("class").exits(0).says("1 handed in other files too");
    let paths = "attachments/ann/plots/time.png; attachments/ann/report.pdf";
    assert!(sandbox.rows("out/files.csv")[0].ends_with(paths));
    sandbox.grade("").exits(0);
    assert_eq!(sandbox.text("out/attachments/ann/report.pdf"), "first");

    sandbox.write("class/ann/report.pdf", "second");
    fs::remove_dir_all(sandbox.path("class/ann/plots")).unwrap();
    sandbox.write("class/ann/plots", "a file now");
    sandbox.grade("class").exits(0).says("0 had to run").says("1 has new work: ann");
    let files = [
        "attachments/ann/report.pdf",
        "attachments/ann/plots",
        "history/1/attachments/ann/report.pdf",
        "history/1/attachments/ann/plots/time.png",
    ];
    assert_eq!(
        files.map(|name| sandbox.text(&format!("out/{name}"))),
        ["second", "a file now", "first", "plot"]
    );
}

#[test]
fn a_grade_typed_into_the_gradebook_is_kept_when_that_is_filled_in_from_itself() {
    let sandbox = graded();
    let sheet = "Student,ID,Section,Scale (2)\nPoints Possible,,,10\nann,1,x,\nzoe,2,x,";
    sandbox.write("export.csv", sheet);
    sandbox.grade("class --gradebook export.csv").exits(0);
    let typed = sandbox.text("out/gradebook.csv").replace("zoe,2,x,", "zoe,2,x,7");
    sandbox.write("out/gradebook.csv", &typed);
    sandbox.grade("--gradebook out/gradebook.csv").exits(0).says("gradebook.csv was edited");
    sandbox.grade("--gradebook export.csv").exits(0);
    assert_eq!(sandbox.text("out/history/1/gradebook.csv"), typed);
}

#[test]
fn a_report_that_newer_work_lacks_is_named() {
    let sandbox = Sandbox::with_class(&[("ann", WASTEFUL)]);
    sandbox.write("class/ann/report.pdf", "A report.");
    sandbox.grade("class").exits(0);
    sandbox.kernel("by-mail/ann/scale.comp", RIGHT);
    sandbox.grade("by-mail").exits(0).says("ann lacks what history/ keeps: report.pdf");
    assert_eq!(sandbox.text("out/history/1/attachments/ann/report.pdf"), "A report.");
}
