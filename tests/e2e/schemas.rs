//! Tests the JSON Schemas with the `jsonschema` program.

use std::fs;
use std::path::Path;

use crate::sandbox::{Output, Sandbox, files_under, repository};

/// Validates these YAML texts against a schema, and returns the validator's output.
fn validate(sandbox: &Sandbox, schema: &str, texts: &[String]) -> Output {
    sandbox.write("schema.json", sandbox.run_line(&format!("schema {schema}")).exits(0).stdout);
    let mut command = sandbox.command_of(Path::new("/usr/bin/jsonschema"), &["schema.json"]);
    for (text, number) in texts.iter().zip(0..) {
        let mut tree: serde_yaml::Value = serde_yaml::from_str(text).unwrap();
        tree.apply_merge().unwrap();
        command
            .arg("-i")
            .arg(sandbox.write(&format!("{number}.json"), serde_json::to_vec(&tree).unwrap()));
    }
    command.output().unwrap().into()
}

fn all_called(name: &str) -> Vec<String> {
    let files = ["experiments", "tests/labs"].map(|folder| files_under(&repository().join(folder)));
    let named = files.iter().flatten().filter(|path| path.ends_with(name));
    named.map(|path| fs::read_to_string(path).unwrap()).collect()
}

#[test]
fn the_files_in_docs_are_what_the_types_give() {
    for (kind, file) in [("manifest", "experiment"), ("plan", "plan")] {
        let path = format!("docs/{file}.schema.json");
        let schema = Sandbox::new().run_line(&format!("schema {kind}")).exits(0).stdout;
        let is_current = fs::read_to_string(repository().join(&path)).unwrap() == schema;
        assert!(is_current, "run: ./vklab schema {kind} > {path}");
    }
}

#[test]
fn every_lab_and_plan_is_valid_and_a_slip_is_not() {
    let sandbox = Sandbox::new();
    sandbox.run_line("new my-lab").exits(0);
    let new = sandbox.text("my-lab/experiment.yaml");
    assert!(new.starts_with("# yaml-language-server: $schema=experiment.schema.json\n"));
    assert_eq!(sandbox.text("my-lab/experiment.schema.json"), sandbox.run_line("schema").stdout);

    validate(&sandbox, "manifest", &[all_called("experiment.yaml"), vec![new.clone()]].concat())
        .exits(0);
    let plans = [all_called("plan.yaml"), vec![crate::plans::EVERY_KIND_OF_STEP.into()]].concat();
    validate(&sandbox, "plan", &plans).exits(0);
    for (from, to) in [
        ("title:", "titel:"),
        ("type: int", "type: integer"),
        ("cover:", "covers:"),
        ("- barrier", "- wall"),
        ("y: bandwidth", "y: time, z: n"),
        ("points: 20", "points: many"),
    ] {
        assert!(new.contains(from), "{from}");
        validate(&sandbox, "manifest", &[new.replace(from, to)]).exits(1);
    }
}
