//! Tests how `check` explains a wrong output, and the golden that has the solution's sets.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::sandbox::{Output, Sandbox, files_under, repository};
use crate::scale_lab::{LAB, RIGHT, shader};

const SOURCES: &str = "golden/sources.json.bz2";
const NEIGHBOUR: &str = "if (i < x.length()) y[i] = 3 * x[min(i + 1, x.length() - 1)];";

impl Sandbox {
    /// Writes a lab's solution into `work`, with one passage of a file replaced.
    #[track_caller]
    pub fn plant(&self, lab: &str, file: &str, from: &str, to: &str) {
        fs::remove_dir_all(self.path("work")).ok();
        self.run(&["start", lab, "work", "--solution"]).exits(0);
        let name = format!("work/{file}");
        let text = self.text(&name);
        assert!(text.contains(from), "{file} has no {from:?}");
        self.write(&name, text.replacen(from, to, 1));
    }
}

fn explained(verdict: Output) -> Value {
    let mut cases = verdict.cases();
    cases.retain(|case| !case["explanation"].is_null());
    assert_eq!(cases.len(), 1);
    cases.remove(0)
}

#[track_caller]
fn never_says(output: Output, text: &str) -> Output {
    assert!(!output.stdout.contains(text), "{}", output.stdout);
    output
}

#[test]
fn a_swapped_index_is_explained_and_held_against_the_solution() {
    let sandbox = Sandbox::new().devices(0);
    sandbox.plant("lds-tiling", "tiled.comp", "b_tile[k][x]", "b_tile[x][k]");
    insta::assert_snapshot!(sandbox.run_line("check lds-tiling work").exits(1).stdout);

    sandbox.write("work/params.yaml", "tile: 32");
    let verdict = sandbox.run_line("check lds-tiling work --json").exits(1);
    let verdict = verdict.says("with the default tile=16, it should use b[0..35][0]");
    assert_eq!(verdict.json()["case_to_debug"], "ragged");
    let case = explained(verdict);
    let row = Vec::from_iter(0..35);
    let two_rows = Vec::from_iter((0..32).chain(32 * 35..32 * 35 + 32));
    assert_eq!(case["name"], "ragged");
    assert_eq!(case["explanation"]["invocation"], json!([0, 0, 0]));
    assert_eq!(case["explanation"]["inputs"], json!({"a": row, "b": two_rows}));
    assert_eq!(case["should_use"], json!({"a": row, "b": Vec::from_iter((0..35).map(|k| 35 * k))}));
}

#[test]
fn each_kind_of_difference_has_its_words() {
    let sandbox = Sandbox::new().devices(0);
    let mistakes = [
        ("c[i] = a[i] + b[i]", "c[i] = a[i] - b[i]", "those are the right elements"),
        ("a[i] + b[i]", "a[i]", "it should use b[0]: it uses nothing of b"),
        ("a[i] + b[i]", "a[i] + b[i] + b[n / 2]", "it should use b[0]: it also uses b[500]"),
        ("c[i] =", "c[n - 1 - i] =", "the right ones for c[999]"),
        ("a[i] + b[i]", "(a[i] + b[i]) / 2", "each element is 0.5 times its right value"),
        ("i < n", "i < n / 256 * 256", "elements from 768 on, past the whole workgroups of 256"),
    ];
    for (from, to, words) in mistakes {
        sandbox.plant("vector-add", "add.comp", from, to);
        sandbox.run_line("check vector-add work").exits(1).says(words);
    }
    sandbox.plant("bar-window", "plan.yaml", "source + at", "source");
    let copied = sandbox.run_line("check bar-window work").exits(1);
    let copied = copied.says("target[6144] is a copy of source[0]");
    never_says(copied.says("it should use source[6144]"), "vklab debug");
}

#[test]
fn a_minimum_by_comparison_is_not_blamed_for_what_it_leaves_out() {
    let sandbox = Sandbox::new().devices(0);
    let picks = "int v = values[i]; summary.x += v; summary.z = max(summary.z, v); if (v < summary.y) summary.y = v + 1;";
    sandbox.plant(
        "reduction",
        "reduce.comp",
        "summary = combine(summary, ivec3(values[i]));",
        picks,
    );
    sandbox.run_line("check reduction work").exits(1).says("this can differ with no mistake");
}

/// The solution also adds a zero from the node at which all lists end, and the starter does not.
#[test]
fn what_only_one_right_kernel_uses_is_not_asked_for() {
    let sandbox = Sandbox::new().devices(0);
    sandbox.run_line("start latency work").exits(0);
    sandbox.write("work/lists.comp", sandbox.text("work/lists.comp").replace("sum = 0", "sum = 1"));
    sandbox.run_line("check latency work").exits(1).says("those are the right elements");
}

#[test]
fn the_run_that_was_wrong_is_the_one_explained() {
    let sandbox = Sandbox::new().devices(0).with_scale_lab();
    let body = "if (i < x.length()) y[i] = 3 * x[gl_SubgroupSize == 64 ? i / 2 : i];";
    let extension = "450\n#extension GL_KHR_shader_subgroup_basic : require";
    sandbox.write("work/scale.comp", shader(body).replace("450", extension));
    let case = explained(sandbox.run_line(&format!("check {LAB} work --json")).exits(1));
    assert_eq!(case["wave_size"], 64);
    assert_eq!(case["explanation"]["index"], 1);
    assert_eq!(case["explanation"]["inputs"], json!({"x": [0]}));

    sandbox.write("work/scale.comp", shader(RIGHT));
    let passed = sandbox.run_line(&format!("check {LAB} work --json")).exits(0);
    never_says(never_says(passed, "explanation"), "case_to_debug");
    sandbox.write("work/scale.comp", shader("no shader"));
    never_says(sandbox.run_line(&format!("check {LAB} work")).exits(1), "vklab debug");
}

#[test]
fn the_line_for_the_debugger_can_be_pasted() {
    let programs = Path::new(env!("CARGO_BIN_EXE_vklab")).parent().unwrap();
    let sandbox = Sandbox::new().devices(0).with_scale_lab().env("PATH", programs);
    sandbox.edit_lab("experiment.yaml", "ragged: {", "-it's $ragged: {");
    sandbox.edit_lab("experiment.yaml", "[ragged,", "[-it's $ragged,");
    sandbox.run(&["bless", LAB]).exits(0);
    sandbox.run(&["handout", LAB, "--out", "my course"]).exits(0);
    sandbox.write("my $work; 1/scale.comp", shader(NEIGHBOUR));
    let checked = sandbox.run(&["check", "scale", "my $work; 1", "--course", "my course"]).exits(1);
    sandbox.run_program("/bin/sh", &["-c", checked.stdout.lines().last().unwrap()]).exits(0);
    assert!(sandbox.text("debug.html").contains("$ragged"));
}

#[test]
fn run_names_the_pattern_on_a_card_too() {
    let sandbox = Sandbox::new().cards(&["amd-small-bar"]);
    sandbox.plant("lds-tiling", "tiled.comp", "c[row * n + column]", "c[column * n + row]");
    let line = "run lds-tiling --submission work --set n=35 --set kernel=tiled --budget 1ms";
    sandbox.run_line(line).exits(1).says("pattern: the output is transposed");
}

#[test]
fn the_sets_are_used_only_while_they_are_the_solutions() {
    let sandbox = Sandbox::new().devices(0).with_scale_lab();
    let vklab = |command: &str| sandbox.run_line(&command.replace("LAB", LAB));
    let check = || vklab("check LAB work").exits(1).says("y[0] was made of x[1]");
    let file = format!("{LAB}/{SOURCES}");
    sandbox.write("work/scale.comp", shader(NEIGHBOUR));
    never_says(check().says("shifted by 1 element"), "should use");
    vklab("bless LAB").exits(0).says("ragged: y from x");
    check().says("it should use x[0]");

    let blessed = fs::read(sandbox.path(&file)).unwrap();
    let mut flipped = blessed.clone();
    flipped[blessed.len() / 2] ^= 1;
    for damaged in [&flipped, &blessed[..blessed.len() - 9]] {
        sandbox.write(&file, damaged);
        never_says(check(), "should use");
    }
    vklab("verify LAB").exits(1).says("FAIL  goldens");
    sandbox.write(&file, blessed);

    sandbox.edit_lab("scale.comp", "Only the lanes", "Just the lanes");
    never_says(check(), "should use");
    vklab("verify LAB").exits(0).says("the lab was edited since");
    vklab("handout LAB --out students").exits(0);
    vklab("check scale work --course students").exits(1).says("it should use x[0]");
    vklab("bless LAB").exits(0).says("the sets are the same");
    check().says("it should use x[0]");

    sandbox.edit_lab("experiment.yaml", "gpu:", "should_use: false\n  gpu:");
    never_says(check(), "should use");
    vklab("handout LAB --out without").exits(0);
    let has_sources =
        |name| files_under(&sandbox.path(name)).iter().any(|it| it.ends_with(SOURCES));
    assert!(has_sources("students"));
    assert!(!has_sources("without"));
    sandbox.edit_lab("experiment.yaml", "should_use: false", "should_use: true");

    // An older vklab blesses a changed case, and leaves the sets as they were.
    let stale = fs::read(sandbox.path(&file)).unwrap();
    sandbox.edit_lab("experiment.yaml", "{n: 100}", "{n: 90}");
    vklab("bless LAB").exits(0);
    sandbox.write(&file, stale);
    never_says(check(), "should use");
}

#[test]
fn blessing_gives_the_bytes_that_another_machine_gave() {
    let sandbox = Sandbox::new().devices(0);
    sandbox.copy_lab("bank-conflicts");
    let file = format!("experiments/bank-conflicts/{SOURCES}");
    fs::remove_file(sandbox.path(&file)).unwrap();
    sandbox.run_line("bless bank-conflicts").exits(0);
    assert_eq!(fs::read(sandbox.path(&file)).unwrap(), fs::read(repository().join(file)).unwrap());
}
