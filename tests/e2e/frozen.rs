//! Every later vklab must still read these files of each released format. Nothing under
//! `tests/frozen` is ever changed.

use crate::sandbox::Sandbox;

const FOLDER: &str = "tests/frozen/format-1";

fn copied() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.copy_folder(FOLDER);
    sandbox
}

/// The plug-in is compiled against its own copy of the header.
#[test]
fn a_lab_with_its_plug_in_and_goldens_is_verified() {
    let output = copied().run_line(&format!("verify {FOLDER}/smooth --validate --json")).exits(0);
    let proofs = output.json()["labs"][0]["proofs"].as_array().unwrap().clone();
    assert!(
        proofs.len() >= 7 && proofs.iter().all(|proof| proof["status"] == "pass"),
        "{proofs:?}"
    );
}

#[test]
fn a_result_is_read_whole() {
    let sandbox = copied();
    let result = format!("{FOLDER}/result.json");
    sandbox.run_line(&format!("report {result} --out report.html")).exits(0);
    let page = sandbox.text("report.html");
    for text in ["Smoothing a signal", "bandwidth against n", "llvmpipe", "x[left]", "model:mi50"] {
        assert!(page.contains(text), "{text}");
    }
    sandbox.run_line(&format!("run {FOLDER}/smooth --device model:mi50 --out now")).exits(0);
    sandbox.run_line(&format!("compare {result} now")).exits(0);
}

#[test]
fn grades_are_replayed_and_regraded_with_no_change() {
    let sandbox = copied();
    let grades = format!("{FOLDER}/grades");
    let before = sandbox.text(&format!("{grades}/grades.csv"));
    sandbox
        .run_line(&format!("replay {grades} wasteful --lab {FOLDER}/smooth"))
        .exits(0)
        .says("60 of 100");
    let regrade = format!("grade {FOLDER}/smooth {FOLDER}/class --out {grades} --json");
    assert_eq!(sandbox.run_line(&regrade).exits(0).json()["changes"], serde_json::json!([]));
    assert_eq!(sandbox.text(&format!("{grades}/grades.csv")), before);
}

#[test]
fn grades_with_no_record_of_their_files_lose_nothing_to_a_late_download() {
    let sandbox = copied();
    std::fs::rename(sandbox.path(&format!("{FOLDER}/grades")), sandbox.path("out")).unwrap();
    let before = sandbox.rows("out/grades.csv");
    let files = sandbox.rows("out/files.csv");
    sandbox.write("out/seed", "");
    sandbox.write("out/feedback/right.txt", "Well done!");
    sandbox.write("out/feedback/all.txt", "Mine.");
    let overrides =
        sandbox.text("out/overrides.yaml") + "- {student: wasteful, points: 70, reason: Close.}\n";
    sandbox.write("out/overrides.yaml", overrides);
    sandbox.write(
        "late/wasteful/smooth.comp",
        sandbox.text(&format!("{FOLDER}/class/right/smooth.comp")),
    );

    let output = sandbox.run_line(&format!("grade {FOLDER}/smooth late --out out")).exits(0);
    assert_eq!(output.stdout.matches("was edited").count(), 1, "{}", output.stdout);
    output
        .says("feedback/right.txt was edited")
        .says("kept in out/history/2: class.html, junit.xml, regrade.csv");
    let kept = ["history/2/feedback/right.txt", "feedback/all.txt", "seed"];
    assert_eq!(
        kept.map(|name| sandbox.text(&format!("out/{name}"))),
        ["Well done!", "Mine.", "7\n"]
    );
    assert_eq!(sandbox.rows("out/grades.csv")[..2], before[..2]);
    assert_eq!(sandbox.rows("out/files.csv")[..2], files[..2]);
    assert_eq!(sandbox.scores(), "right 100, starter 10, wasteful ?");
    for grades in ["out", "out/history/2"] {
        sandbox.run_line(&format!("replay {grades} starter --lab {FOLDER}/smooth")).exits(0);
    }
}
