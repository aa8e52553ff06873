//! `vklab verify` tells of a specialization id that no shader of a lab has.

use crate::authoring::edited;
use crate::sandbox::Sandbox;
use crate::scale_lab::LAB;

/// Gives the status and the detail of the proof `constants`.
fn proof(sandbox: &Sandbox, lab: &str) -> String {
    let report = sandbox.run_line(&format!("verify {lab} --json")).json();
    let proofs = report["labs"][0]["proofs"].as_array().unwrap();
    let proof = proofs.iter().find(|proof| proof["name"] == "constants").unwrap();
    ["status", "detail"].map(|key| proof[key].as_str().unwrap()).join(": ")
}

#[test]
fn an_id_of_a_plan_must_be_in_some_shader() {
    let sandbox = Sandbox::new().devices(0).with_scale_lab();
    // No case takes this step.
    let step = "  - if: n < 0\n    do:\n      - {dispatch: scale, groups: 1, spec: {0: 1, 7: 2}}\n";
    sandbox.edit_lab("plan.yaml", "steps:\n", &format!("steps:\n{step}"));
    let output = sandbox.run_line(&format!("verify {LAB}")).exits(1).says("have the ids 0");
    output.says("FAIL  constants  plan.yaml:4 sets the specialization id 7, which no shader");

    let constant = "layout(constant_id = 7) const uint K = 1;\n";
    let only_in_starter = format!("// BEGIN SOLUTION\n// STARTER\n// {constant}// END SOLUTION\n");
    for (file, declaration) in [("reference.comp", constant), ("scale.comp", &only_in_starter)] {
        let original = sandbox.text(&format!("{LAB}/{file}"));
        sandbox.edit_lab(file, "void main", &format!("{declaration}void main"));
        assert!(proof(&sandbox, LAB).starts_with("pass"), "{file}");
        sandbox.write(&format!("{LAB}/{file}"), original);
    }
}

#[test]
fn an_id_of_a_plug_in_is_named_even_if_it_makes_the_solution_fail() {
    let lab = "tests/labs/saxpy";
    let sandbox = Sandbox::new().devices(0);
    sandbox.copy_folder(lab);
    assert!(proof(&sandbox, lab).starts_with("pass"));

    let source = format!("{lab}/saxpy.c");
    let mistaken = edited(&source, "spec = {0,", "spec = {5,").replace("workgroup[0]", "size");
    sandbox.write(&source, mistaken);
    let output = sandbox.run_line(&format!("verify {lab}")).exits(1).says("FAIL  solution");
    output.says("the plug-in, for saxpy.comp, sets the specialization id 5, which no shader");
}
