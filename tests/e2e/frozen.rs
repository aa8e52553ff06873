//! Files of each released format, which every later vklab must still take. Nothing under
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
    let output = copied().typed(&format!("verify {FOLDER}/smooth --validate --json")).exits(0);
    let proofs = output.json()["labs"][0]["proofs"].as_array().unwrap().clone();
    assert!(
        proofs.len() >= 7 && proofs.iter().all(|proof| proof["status"] == "pass"),
        "{proofs:?}"
    );
}

#[test]
fn a_result_is_read_whole() {
    let (sandbox, result) = (copied(), format!("{FOLDER}/result.json"));
    sandbox.typed(&format!("report {result} --out report.html")).exits(0);
    let page = sandbox.text("report.html");
    for text in ["Smoothing a signal", "bandwidth against n", "llvmpipe", "x[left]", "model:mi50"] {
        assert!(page.contains(text), "{text}");
    }
    sandbox.typed(&format!("run {FOLDER}/smooth --device model:mi50 --out now")).exits(0);
    sandbox.typed(&format!("compare {result} now")).exits(0);
}

#[test]
fn grades_are_replayed_and_regraded_with_no_change() {
    let (sandbox, grades) = (copied(), format!("{FOLDER}/grades"));
    let before = sandbox.text(&format!("{grades}/grades.csv"));
    sandbox
        .typed(&format!("replay {grades} wasteful --lab {FOLDER}/smooth"))
        .exits(0)
        .says("60 of 100");
    let regrade = format!("grade {FOLDER}/smooth {FOLDER}/class --out {grades} --json");
    assert_eq!(sandbox.typed(&regrade).exits(0).json()["changes"], serde_json::json!([]));
    assert_eq!(sandbox.text(&format!("{grades}/grades.csv")), before);
}
