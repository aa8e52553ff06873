//! A later download adds to a class and updates it.

use crate::sandbox::Sandbox;
use crate::scale_lab::{RIGHT, WASTEFUL};

#[test]
fn one_late_student_joins_the_class_and_the_others_are_regraded() {
    let sandbox = Sandbox::with_class(&[("ann", RIGHT), ("bob", WASTEFUL)]);
    sandbox.grade("").exits(2).says("nothing has been graded into this folder yet");
    sandbox.grade("class").exits(0);
    std::fs::remove_dir_all(sandbox.path("class")).unwrap();
    sandbox.edit_lab("experiment.yaml", "<= golden", "<= 2 * golden");
    sandbox.kernel("late/amy/scale.comp", RIGHT);
    sandbox.grade("late").exits(0).says("1 is new: amy").says("stored files: ann, bob");
    assert_eq!(sandbox.scores(), "amy 10, ann 10, bob 10");
    assert!(sandbox.text("out/feedback/bob.txt").contains("took bob/scale.comp"));
    for student in ["amy", "bob"] {
        sandbox.run_line(&format!("replay out {student}")).exits(0);
    }
}

#[test]
fn an_older_download_does_not_replace_newer_work() {
    let sandbox = Sandbox::with_class(&[]);
    sandbox.kernel("first/ann_1_900_scale.comp", WASTEFUL);
    sandbox.kernel("first/bob_2_901_scale.comp", WASTEFUL);
    sandbox.kernel("second/ann_1_902_scale-1.comp", RIGHT);
    sandbox.grade("second").exits(0);
    sandbox.grade("first").exits(0).says("1 keeps newer work than this download has");
    assert_eq!(sandbox.scores(), "ann 10, bob 6");

    // A plain folder has no attempts, but work that was replaced once is known to be older.
    sandbox.kernel("by-mail/2/scale.comp", RIGHT);
    sandbox.grade("by-mail").exits(0).says("1 has new work: bob-2");
    sandbox.grade("first").exits(0).says("2 keep newer work");
    assert_eq!(sandbox.rows("out/grades.csv")[1], "bob,2,10,10,graded,6,4");
    sandbox.grade("first --take-older bob").exits(0);
    assert_eq!(sandbox.scores(), "ann 10, bob 6");
}

#[test]
fn a_download_that_lacks_the_kernel_gives_no_zero_and_can_be_undone() {
    let sandbox = Sandbox::with_class(&[]);
    sandbox.kernel("first/ann_1_900_scale.comp", WASTEFUL);
    sandbox.write("wrong/ann_1_999_essay.pdf", "");
    sandbox.kernel("second/ann_1_901_scale.comp", RIGHT);
    let steps = [("first", "6"), ("wrong", "?"), ("first --take-older all", "6"), ("second", "10")];
    for (arguments, score) in steps {
        sandbox.grade(arguments).exits(0);
        assert_eq!(sandbox.scores(), format!("ann {score}"));
    }
}

#[test]
fn a_student_keeps_one_row_and_one_key() {
    let sandbox = Sandbox::with_class(&[]);
    sandbox.kernel("first/anon_x7_900_scale.comp", RIGHT);
    sandbox.kernel("first/leesam_2_901_scale.comp", WASTEFUL);
    sandbox.kernel("first/leesam_3_902_scale.comp", WASTEFUL);
    sandbox.grade("first").exits(0);
    sandbox.kernel("by-mail/leesam/scale.comp", RIGHT);
    sandbox.refuses("by-mail", "could be any of leesam-2, leesam-3");

    sandbox.kernel("second/doejane_1_900_scale.comp", RIGHT);
    sandbox.kernel("second/parksam_3_903_scale.comp", RIGHT);
    sandbox.grade("second").exits(0);
    assert_eq!(sandbox.scores(), "doejane 10, leesam 6, parksam 10");
    assert!(sandbox.text("out/feedback/leesam-3.txt").starts_with("scale, parksam: 10"));
}

#[test]
fn a_key_that_was_numbered_stays_in_a_download_of_one() {
    let sandbox = Sandbox::with_class(&[("Kim", WASTEFUL), ("kim", WASTEFUL)]);
    sandbox.grade("class").exits(0);
    sandbox.kernel("late/kim/scale.comp", RIGHT);
    sandbox.grade("late").exits(0).says("1 has new work: kim-2");
    assert_eq!(sandbox.scores(), "Kim 6, kim 10");
}

#[test]
fn a_student_leaves_only_by_name_and_stays_in_the_history() {
    let sandbox = Sandbox::with_class(&[("ann", RIGHT), ("bob", WASTEFUL)]);
    sandbox.write("out/overrides.yaml", "- {student: bob, points: 7, reason: Close.}");
    sandbox.grade("class").exits(0);
    sandbox.refuses("--remove bobb", "--remove: unknown student `bobb`; did you mean `bob`?");
    sandbox.grade("--remove bob").exits(0).says("1 is removed: bob");
    sandbox.grade("--remove bob").exits(0);
    assert_eq!(sandbox.scores(), "ann 10");
    assert!(!sandbox.path("out/feedback/bob.txt").exists());
    sandbox.run_line("replay out/history/1 bob").exits(0);

    sandbox.grade("class").exits(0).says("1 is new: bob");
    assert_eq!(sandbox.scores(), "ann 10, bob 7");
}
