//! Every lab's check fails when its shader or its copy is broken, and says where.

use crate::authoring::edited;
use crate::sandbox::{Sandbox, repository};

const ADD: &str = "shaders/vector-add/add.comp";
const TILED: &str = "shaders/lds-tiling/tiled.comp";

#[test]
fn a_broken_submission_fails_and_says_where() {
    let add = "vector-add --set n=1000";
    let changes_a =
        edited(ADD, "readonly buffer A", "buffer A").replace("b[i];", "b[i]; a[i] = 0;");
    let tiled = "lds-tiling --set n=19 --set kernel=tiled";
    let window = "shaders/occupancy/window.comp";
    let slips = [
        ("a wrong sign", add, "add.comp", edited(ADD, "a[i] + b[i]", "a[i] - b[i]")),
        ("an unwritten end", add, "add.comp", edited(ADD, "i < n", "i < n - 1")),
        (
            "a sum onto poison",
            add,
            "add.comp",
            edited(ADD, "c[i] =", "c[i] +=").replace("writeonly", ""),
        ),
        ("a changed input", add, "add.comp", changes_a),
        ("a missing semicolon", add, "add.comp", edited(ADD, "ID.x;", "ID.x")),
        ("another binding", add, "add.comp", edited(ADD, "binding = 2", "binding = 3")),
        ("another push constant", add, "add.comp", edited(ADD, "uint n;", "uint n; uint m;")),
        ("a lost last tile", tiled, "tiled.comp", edited(TILED, "start < n", "start + TILE <= n")),
        (
            "a lost last row",
            tiled,
            "tiled.comp",
            edited(TILED, "\n    if (row < n", "\n    if (row < 16"),
        ),
        (
            "a tap too few",
            "occupancy --set n=64 --set kernel=window --set workgroup=256 --set live=8 --set lds=0",
            "window.comp",
            edited(window, "uint tap = 0", "uint tap = 1"),
        ),
    ];
    let sandbox = Sandbox::new();
    let transcript = slips.map(|(title, run, file, text)| {
        sandbox.write(&format!("mine/{file}"), text);
        let output =
            sandbox.run_line(&format!("run {run} --submission mine --budget 1ms")).exits(1);
        // A driver may fuse a multiply-add, which changes a product's last digits.
        let text = sandbox.complaint(title, output);
        let rounded = |line: &&str| line.starts_with("  row") && !line.contains("nothing");
        String::from_iter(text.split_inclusive('\n').filter(|line| !rounded(line)))
    });
    insta::assert_snapshot!(transcript.concat());
}

#[test]
fn gtt_spill_fails_when_its_shader_reads_too_little() {
    let sandbox = Sandbox::new();
    let manifest = "experiments/gtt-spill/experiment.yaml";
    let shader = "shaders/gtt-spill/stream.comp";
    let plugins = format!("{}/plugins", repository().display());
    sandbox.copy_lab("gtt-spill");
    sandbox.write(manifest, edited(manifest, "../../plugins", &plugins));
    sandbox.write(shader, edited(shader, "load < LOADS", "load < LOADS - 1"));
    let output = sandbox.run_lab("gtt-spill", &["--set", "size=256KiB", "--set", "spill=50"]);
    output.exits(1).says("`sums`: 512 of 512 elements are wrong").says("element 0: expected");
}

#[test]
fn a_plug_in_is_built_when_missing_or_stale_and_a_broken_copy_fails() {
    let sandbox = Sandbox::new().devices(2).with_crate("plugins/multi-gpu-copy");
    sandbox.copy_lab("multi-gpu-copy");
    let run = || {
        let case = "--set mode=pipelined --set direction=one-way --set size=10000 --set chunk=4KiB";
        sandbox.run_line(&format!("run multi-gpu-copy {case} --budget 1ms"))
    };
    run().exits(0).says("building the plug-in");
    assert_eq!(run().exits(0).stderr, "");
    // The manifest is saved again unchanged, which gives cargo nothing to do.
    let manifest = "plugins/multi-gpu-copy/Cargo.toml";
    sandbox.write(manifest, std::fs::read(sandbox.path(manifest)).unwrap());
    run().exits(0).says("building the plug-in");
    assert_eq!(run().exits(0).stderr, "");

    let route = "plugins/multi-gpu-copy/src/route.rs";
    sandbox.write(route, edited(route, "step in 0..=count", "step in 0..count"));
    let stale = run().exits(1).says("building the plug-in");
    stale.says("of 10000 elements are wrong, in elements 8192 to 9999; all never written");

    sandbox.write(route, "not Rust");
    run().exits(2).says("does not build").says("route.rs:1");
}

#[test]
fn two_devices_copy_both_ways_and_give_a_matrix() {
    let sandbox = Sandbox::new().devices(2);
    let line =
        "run multi-gpu-copy --set size=100001 --set chunk=16KiB --validate --out . --budget 1ms";
    let output = sandbox.run_line(line).exits(0).says("bandwidth between devices (measured)");
    assert!(!output.stderr.contains("Validation"), "{}", output.stderr);
    let matrix = output.stdout.split("between devices").nth(1).unwrap();
    let row = |index| Vec::from_iter(matrix.lines().nth(index).unwrap().split_whitespace());
    assert_eq!(row(1), ["mode", "direction", "from", "to", "0", "to", "1"]);
    assert!(matches!(row(2)[..], ["staged", "one-way", "0", "-", _, "GB/s"]), "{matrix}");
    assert!(matches!(row(3)[..], ["1", _, "GB/s", "-"]), "{matrix}");

    let saved = std::fs::read(sandbox.path("result.json")).unwrap();
    let saved: serde_json::Value = serde_json::from_slice(&saved).unwrap();
    let cases = saved["cases"].as_array().unwrap();
    for pair in [[0, 1], [1, 0]].map(serde_json::Value::from) {
        assert_eq!(cases.iter().filter(|case| case["devices"] == pair).count(), 9);
    }
    for case in cases {
        // lavapipe has no route between peers.
        let has_no_route = case["params"]["mode"] == "peer" && case["status"] == "skip";
        assert!(case["status"] == "pass" || has_no_route, "{case}");
    }
}
