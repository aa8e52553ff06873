//! Each lab's sample submissions under `tests/submissions`, with their whole feedback as a snapshot.

use std::fs;

use crate::sandbox::{Sandbox, labs, repository};

#[test]
fn every_sample_gets_its_feedback_and_only_right_ones_get_full_marks() {
    for lab in labs() {
        let (sandbox, samples) =
            (Sandbox::new(), repository().join("tests/submissions").join(&lab));
        sandbox
            .run(&["grade", &lab, samples.to_str().unwrap(), "--out", "out", "--seed", "7"])
            .exits(0);
        let (rows, mut feedback) = (sandbox.rows("out/grades.csv"), String::new());
        assert_eq!(rows.len(), fs::read_dir(&samples).unwrap().count());
        for kind in [
            "right",
            "inefficient",
            "racy",
            "off-by-one",
            "endless",
            "not-compiling",
            "empty",
            "trick",
        ] {
            assert!(
                rows.iter().any(|row| row.starts_with(kind)),
                "{lab} has no sample that is {kind}"
            );
        }
        for row in &rows {
            let cells = Vec::from_iter(row.split(','));
            assert_eq!(cells[2] == cells[3], cells[0].starts_with("right"), "{lab}: {row}");
            feedback += &(sandbox.text(&format!("out/feedback/{}.txt", cells[0])) + "\n\n");
        }
        insta::assert_snapshot!(lab, feedback);
    }
}
