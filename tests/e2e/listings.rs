//! Tests what `list` prints and what `--out` saves.

use std::fs;

use serde_json::{Value, json};

use crate::authoring::edited;
use crate::sandbox::{Sandbox, labs};

#[test]
fn list_names_the_shipped_labs_and_their_student_files() {
    let listed = Sandbox::new().devices(0).run_line("list --json").exits(0).json();
    let listed = listed["experiments"].as_array().unwrap();
    assert_eq!(Vec::from_iter(listed.iter().map(|lab| lab["name"].as_str().unwrap())), labs());
    let tiling = listed.iter().find(|lab| lab["name"] == "lds-tiling").unwrap();
    assert_eq!(tiling["student_files"], json!(["tiled.comp"]));
}

#[test]
fn a_broken_lab_does_not_hide_the_others() {
    let sandbox = Sandbox::new();
    let manifest = "tests/labs/saxpy/experiment.yaml";
    sandbox.copy_folder("tests/labs/saxpy");
    sandbox.write(manifest, edited(manifest, "help: The factor", r#"help: "The \e[2J factor""#));
    sandbox.write("experiments/broken/experiment.yaml", "format: 1\nnmae: broken\n");
    fs::rename(sandbox.path("tests/labs/saxpy"), sandbox.path("experiments/saxpy")).unwrap();

    let course = sandbox.run_line("list --course .").exits(0);
    let lab = sandbox.run_line("list saxpy").exits(0);
    insta::assert_snapshot!([course.stdout, course.stderr, lab.stdout].join("\n"));
    let listed = sandbox.run_line("list --json").exits(0).json();
    assert_eq!(listed["experiments"][0]["name"], "saxpy");
    assert!(listed["broken"][0].as_str().unwrap().contains("did you mean `name`?"));
}

#[test]
fn out_saves_the_printed_result_as_json_and_csv() {
    let sandbox = Sandbox::new();
    let arguments = ["--set", "n=1_000,1e1,1 KiB", "--json", "--out", "mes résultats/1"];
    let printed = sandbox.run_lab("vector-add", &arguments).exits(0);
    let read = |name| fs::read_to_string(sandbox.path("mes résultats/1").join(name)).unwrap();
    assert_eq!(serde_json::from_str::<Value>(&read("result.json")).unwrap(), printed.json());

    let csv = read("result.csv");
    let cases = printed.cases();
    assert!(
        csv.starts_with("devices,device_names,n,workgroup,status,reason,time,time_unit,"),
        "{csv}"
    );
    assert_eq!(csv.lines().count(), 4);
    for ((row, case), n) in csv.lines().skip(1).zip(cases).zip([1000, 10, 1024]) {
        let time = case["metrics"]["time"]["value"].as_f64().unwrap();
        assert!(row.contains(&format!(",{n},256,pass,,{time},s,measured,")), "{row}");
    }
}

#[test]
fn setting_a_choice_keeps_the_parts_of_a_sweep_that_have_it() {
    let sizes = |settings: &str| {
        let line = format!("run gtt-spill --sweep quick --device model:mi50 {settings} --json");
        let cases = Sandbox::new().run_line(&line).exits(0).cases();
        Vec::from_iter(cases.iter().map(|case| case["params"]["size"].as_u64().unwrap() >> 10))
    };
    assert_eq!(sizes("--set mode=plan"), [1024]);
    assert_eq!(sizes("--set mode=share,plan --set size=128KiB --set spill=0"), [128, 128]);
}
