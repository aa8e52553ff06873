//! Tests `vklab grade` on archives made by the system's `tar`, and on a download with several
//! attempts.

use crate::sandbox::Sandbox;
use crate::scale_lab::{LAB, RIGHT, SHORT, shader};

fn with_work() -> Sandbox {
    let sandbox = Sandbox::new().devices(0).with_scale_lab();
    sandbox.write("work/scale.comp", shader(RIGHT));
    sandbox
}

#[test]
fn a_tar_is_graded_and_what_cannot_be_opened_needs_review() {
    let sandbox = with_work();
    sandbox.write("class/closed/work.7z", b"7z\xbc\xaf\x27\x1c");
    sandbox.write("class/inside/report.pdf", "");
    for archive in ["class/beside.tgz", "class/inside/work.tar.gz"] {
        sandbox.run_program("tar", &["czf", archive, "work"]).exits(0);
    }
    let whole = std::fs::read(sandbox.path("class/beside.tgz")).unwrap();
    sandbox.write("class/cut.tar.gz", &whole[..whole.len() / 2]);
    sandbox.run_line(&format!("grade {LAB} class --out out")).exits(0);
    let rows = sandbox.rows("out/grades.csv");
    let expected = [
        "beside,,10,10,graded",
        "closed,,,10,needs-review",
        "cut,,,10,needs-review",
        "inside,,10,10,graded",
    ];
    assert_eq!(rows.len(), expected.len());
    assert!(rows.iter().zip(expected).all(|(row, start)| row.starts_with(start)), "{rows:#?}");
}

#[test]
fn the_newest_attempt_is_scaled_into_the_sheet_and_a_typed_grade_stays() {
    let sandbox = with_work();
    let files = [
        ("1-5 - Student A - Oct 1, 2026 905 AM/scale.comp", shader(SHORT)),
        ("1-5 - Student A - Oct 1, 2026 1005 AM/scale.comp", shader(RIGHT)),
        ("2-5 - Student B - Oct 1, 2026 905 AM/scale.comp", shader(RIGHT)),
        ("2-5 - Student B - Oct 1, 2026 105 PM/work.zip", "cut short".into()),
    ];
    for (name, text) in files {
        sandbox.write(&format!("download/{name}"), text);
    }
    let sheet = |grade| {
        format!(
            "Username,Last Name,First Name,Scale Points Grade <Numeric MaxPoints:2.5>,\
             End-of-Line Indicator\n#a,A,Student,{grade},#\n#b,B,Student,1.5,#\n"
        )
    };
    sandbox.write("export.csv", sheet(""));
    sandbox
        .run_line(&format!("grade {LAB} download --out out --gradebook export.csv"))
        .exits(0)
        .says("2 students from Brightspace");
    assert_eq!(sandbox.text("out/gradebook.csv"), sheet("2.5"));
}
