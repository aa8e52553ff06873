//! Tests the credit for attempts and slips, ramps and hints on the scale lab, and cases that the
//! model cannot run.

use serde_json::Value;

use crate::sandbox::Sandbox;
use crate::scale_lab::{LAB, RIGHT, WASTEFUL, shader};

const RUBRIC: &str = "  credit: {wrong: 0.5, hazard: 0.25}
  rubric:
    - name: Tries
      points: 20
      cases: [ragged, unseen]
      attempt: global_load_bytes > 0
      unless_correct: global_store_bytes >= 2 * n
    - name: Correct
      points: 10
      require: correct
      hint: It is three times the input.
      hints: [{right_in: [ragged], text: The vector can be of any length.}]
    - {name: Clean, points: 10, require: clean, hints: [{finding: race, text: Wait for the others.}]}
    - name: Frugal
      points: 60
      cases: [ragged, unseen]
      ramp: [{count: global_bytes / n, target: 8, floor: 24, hint: Read each element once.}]
";

/// Each lane hands its element to the lane at the other end of its workgroup.
const THROUGH_LDS: &str = "uint mine = gl_LocalInvocationID.x, first = i - mine;
    if (first + 63 - mine < x.length()) cell[mine] = x[first + 63 - mine];
    barrier();
    if (i < x.length()) y[i] = 3 * cell[63 - mine];";

fn with_rubric(rubric: &str) -> Sandbox {
    let sandbox = Sandbox::new().devices(0).with_scale_lab();
    let path = format!("{LAB}/experiment.yaml");
    let manifest = sandbox.text(&path);
    sandbox.write(&path, manifest[..manifest.find("  rubric:").unwrap()].to_owned() + rubric);
    sandbox
}

fn hand_in(sandbox: &Sandbox, student: &str, body: &str) {
    let code = shader(body).replace("void main", "shared uint cell[64];\nvoid main");
    sandbox.write(&format!("class/{student}/scale.comp"), code);
}

#[test]
fn a_slip_keeps_a_share_and_an_idle_kernel_earns_none() {
    let guard = "if (i < x.length())";
    let each_turn =
        "for (uint turn = 0; turn < 2; turn++) { uint sum; sum += 3 * x[i]; y[i] = sum; }";
    let expectations = [
        ("right", RIGHT.to_owned(), "100,100,graded,20,10,10,60", "100 of 100"),
        ("near", WASTEFUL.into(), "85,100,graded,20,10,10,45", "none at 24"),
        ("lds", THROUGH_LDS.into(), "100,100,graded,20,10,10,60", "100 of 100"),
        (
            "no-barrier",
            THROUGH_LDS.replace("barrier();", ""),
            "35,100,graded,20,0,0,15",
            "it is right once the missing barrier or wait is assumed",
        ),
        (
            "unset",
            format!("uint sum; {guard} {{ sum += 3 * x[i]; y[i] = sum; }}"),
            "35,100,graded,20,0,0,15",
            "it is right once unset values are taken as zero",
        ),
        (
            "unset-in-a-loop",
            format!("{guard} {each_turn}"),
            "27.5,100,graded,20,0,0,7.5",
            "it is right once unset values are taken as zero",
        ),
        (
            "unguarded-load",
            format!("uint v = x[i + 0]; {guard} y[i] = 3 * v + 0;"),
            "43.95,100,graded,20,10,0,13.95",
            "a hazard keeps 25%",
        ),
        (
            "not-one",
            format!("{guard} y[i] = x[i] * (x.length() > 1 ? 3 : 2);"),
            "60,100,graded,20,0,10,30",
            "hint: The vector can be of any length.",
        ),
        (
            "one-of-two",
            format!("{guard} y[i] = x[i] * (i < 4000 ? 3 : 2);"),
            "45,100,graded,20,0,10,15",
            "in the 1 of these 2 cases that are right",
        ),
        ("factor", RIGHT.replace('3', "4"), "30,100,graded,20,0,10,0", "hint: It is three times"),
        ("idle", String::new(), "0,100,graded,0,0,0,0", "one value throughout"),
        (
            "idle-with-a-race",
            "cell[0] = i; if (i == 0) y[0] = x[0] + cell[0];".into(),
            "0,100,graded,0,0,0,0",
            "if the work was done",
        ),
        ("zeros", RIGHT.replace('3', "0"), "0,100,graded,0,0,0,0", "no hazard was found"),
    ];
    let sandbox = with_rubric(RUBRIC);
    expectations.iter().for_each(|(student, body, ..)| hand_in(&sandbox, student, body));
    sandbox.run_line(&format!("grade {LAB} class --out out")).exits(0);
    let rows = sandbox.rows("out/grades.csv");
    for (student, _, cells, phrase) in expectations {
        let feedback = sandbox.text(&format!("out/feedback/{student}.txt"));
        assert!(
            rows.iter().any(|row| row.starts_with(&format!("{student},,{cells}"))),
            "{feedback}"
        );
        assert!(feedback.contains(phrase), "{feedback}");
        assert_eq!(
            feedback.contains("three times"),
            ["factor", "idle", "zeros"].contains(&student),
            "{feedback}"
        );
        assert_eq!(
            feedback.contains("Wait for the others"),
            feedback.contains(": race"),
            "{feedback}"
        );
    }
}

#[test]
fn a_rubric_without_those_keys_gives_a_slip_nothing_and_says_why() {
    let sandbox = Sandbox::new().devices(0).with_scale_lab();
    sandbox.hand_in("a", "if (i < x.length()) y[i] = x[i] * (x.length() > 1 ? 3 : 2);");
    let output = sandbox.run_line(&format!("check {LAB} class/a")).exits(1).says("3 of 10 points");
    output.says("only a right output earns points for efficiency").says("no hazard was found");
}

#[test]
fn verify_warns_of_a_starter_that_earns_more_than_a_tenth() {
    let warning = "warning: the starter earns more than a tenth";
    let sandbox = Sandbox::new().devices(0).with_scale_lab();
    let verify = |lab: &str| sandbox.run_line(&format!("verify {lab}")).exits(0).stdout;
    sandbox.edit_lab("scale.comp", "// y[0] = 0;", &format!("// {WASTEFUL}"));
    assert!(verify(LAB).contains(warning));
    sandbox.run_line("new fresh").exits(0);
    sandbox.run_line("bless fresh").exits(0);
    assert!(!verify("fresh").contains(warning));
}

#[test]
fn a_mistake_in_a_ramp_an_attempt_or_a_hint_is_named_with_its_line() {
    let mistakes = [
        ("hazard: 0.25", "hazard: 25"),
        ("floor: 24", "floor: 8"),
        ("floor: 24", "floor: golden.time"),
        ("count: global_bytes", "count: global_byts"),
        ("target: 8", "target: n > 8"),
        (", floor: 24", ""),
        (
            "      ramp:",
            "      require: clean\n      partial: [{points: 1, require: clean}]\n      ramp:",
        ),
        ("attempt: global_load_bytes > 0", "require: global_load_bytes > 0"),
        ("require: correct", "attempt: correct"),
        ("right_in: [ragged]", "right_in: [unseen]"),
        ("right_in: [ragged], ", ""),
        ("right_in: [ragged]", "count: flops"),
        ("finding: race", "finding: races"),
        ("finding: race", "when: flop > 0"),
        ("right_in: [ragged]", "right_in: [ragged], wrong_in: [ragged]"),
        (">= 2 * n", ">= 20 * n"),
    ];
    let mut transcript = String::new();
    for (from, to) in mistakes {
        let sandbox = with_rubric(&RUBRIC.replacen(from, to, 1));
        transcript += &sandbox
            .complaint(&format!("{from} -> {to}"), sandbox.run_line(&format!("bless {LAB}")));
    }
    insta::assert_snapshot!(transcript);
}

#[test]
fn run_and_check_show_the_grid() {
    let sandbox = Sandbox::new();
    let sample =
        crate::sandbox::repository().join("tests/submissions/lds-tiling/right-a-column-a-lane");
    let sample = sample.to_str().unwrap();
    let grid = "tiled.comp, 4×4 workgroups of 16×4";
    sandbox.run(&["check", "lds-tiling", sample]).exits(0).says(grid);
    let arguments = ["--submission", sample, "--set", "n=64", "--set", "kernel=tiled"];
    sandbox.run_lab("lds-tiling", &arguments).exits(0).says(grid);
}

/// Gives Gradescope's result for a kernel that the model cannot hold with workgroups of 128.
fn with_an_unjudged_case(cases: &str) -> Value {
    let sandbox = with_rubric(RUBRIC);
    sandbox.edit_lab("experiment.yaml", "}}\n  hidden: {", cases);
    sandbox.run_line(&format!("bless {LAB}")).exits(0);
    sandbox.run_line(&format!("autograder {LAB} --out autograder.zip")).exits(0);
    let code = "uint all[gl_WorkGroupSize.x * 600]; all[i % 9] = 3; if (i < x.length()) y[i] = x[i] * all[i % 9];";
    sandbox.write("autograder/submission/scale.comp", shader(code));
    sandbox.run_program("unzip", &["-q", "autograder.zip", "-d", "autograder/source"]).exits(0);
    let script = "cd autograder && cp source/run_autograder . && ./run_autograder";
    sandbox.run_program("sh", &["-c", script]).exits(0);
    serde_json::from_str(&sandbox.text("autograder/results/results.json")).unwrap()
}

#[test]
fn one_open_case_leaves_the_rest_judged_and_its_kind_decides_what_is_told() {
    let public = with_an_unjudged_case("}, hidden-layer: {n: 77, workgroup: 128}}\n  hidden: {");
    let hidden = with_an_unjudged_case("}}\n  hidden: {wide: {n: 77, workgroup: 128}, ");
    for results in [&public, &hidden] {
        let tests = results["tests"].as_array().unwrap();
        let scores = Vec::from_iter(tests[..4].iter().map(|test| test["score"].as_f64().unwrap()));
        assert_eq!(scores, [20.0, 7.5, 7.5, 60.0], "{results}");
        assert!(results["score"] == 95.0 && results["extra_data"]["status"] == "needs-review");
        assert!(tests[1]["status"].is_null() && tests[3]["status"] == "passed");
    }
    assert!(public["output"].to_string().contains("`hidden-layer` (n=77"), "{public}");
    let (now, later) = hidden["tests"].as_array().unwrap().split_at(4);
    assert!(now.iter().chain([&hidden["output"]]).all(|shown| !shown.to_string().contains("77")));
    assert!(later[0]["visibility"] == "after_published" && later[0].to_string().contains("n=77"));
}
