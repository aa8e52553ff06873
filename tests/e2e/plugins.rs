//! Tests the host's services with the plug-ins in C and in Rust under `tests/labs/`.

use std::fs;
use std::process::Command;

use crate::authoring::edited;
use crate::sandbox::{Sandbox, repository};

fn sample(lab: &str) -> String {
    format!("{}/tests/labs/{lab}", repository().display())
}

/// Makes a sandbox with the saxpy lab and a cache of its own, in which no library is built yet.
fn with_saxpy() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.copy_folder("tests/labs/saxpy");
    let cache = sandbox.path("my cache");
    sandbox.env("VKLAB_CACHE_DIR", cache)
}

#[test]
fn a_c_plug_in_is_built_on_demand_and_works_in_place() {
    let sandbox = with_saxpy();
    let run = || sandbox.run_lab("tests/labs/saxpy", &["--validate", "--json"]);
    let first = run().exits(0).says("building the plug-in");
    assert_eq!(first.stderr.lines().count(), 1, "{}", first.stderr);
    for case in first.cases() {
        // The kernel ran to warm up and to be sampled, yet the check saw the result of one run.

        assert_eq!(case["checks"][0]["passed"], true);
    }
    assert_eq!(run().exits(0).stderr, "");

    let source = "tests/labs/saxpy/saxpy.c";
    sandbox
        .write(source, edited(source, "y[i] += (float)a", "y[i] -= (float)a") + "static int idle;");
    run().exits(1).says("building the plug-in").says("elements are wrong").says("idle");
    sandbox.write(source, "not C");
    run().exits(2).says("does not build").says("saxpy.c:1");
    let sandbox = sandbox.env("CC", "no-such-compiler");
    sandbox.run_lab("tests/labs/saxpy", &[]).exits(3).says("install a C compiler");
}

#[test]
fn a_plug_in_is_loaded_once_and_stays() {
    let sandbox = with_saxpy();
    let source = "tests/labs/saxpy/saxpy.c";
    let witness = r#"
        #include <stdio.h>
        __attribute__((constructor)) static void loaded(void) { fputs("it is loaded\n", stderr); }"#;
    sandbox.write(source, sandbox.text(source) + witness);
    let output = sandbox.run_lab("tests/labs/saxpy", &["--set", "n=1,2,3", "--json"]).exits(0);
    assert_eq!(output.cases().len(), 3);
    assert_eq!(output.stderr.matches("it is loaded").count(), 1, "{}", output.stderr);
}

#[test]
fn a_library_that_is_no_plug_in_is_refused() {
    let sandbox = with_saxpy();
    let manifest = "tests/labs/saxpy/experiment.yaml";
    sandbox.write(manifest, edited(manifest, "saxpy.c\n", "built.so\n"));
    let library = sandbox.write("tests/labs/saxpy/built.so", "text");
    let run = || sandbox.run_lab("tests/labs/saxpy", &[]).exits(2);
    run().says("built.so: cannot load it as a shared library");
    let sources = [
        ("int other;", "is no vklab plug-in: it does not export `vklab_entry`"),
        ("unsigned vklab_entry[] = {99, 8};", "for ABI version 99, and this vklab has version 1"),
        ("unsigned vklab_entry[] = {1, 8};", "the plug-in's table has no `run`"),
        ("int absent(void); int f(void) { return absent(); }", "undefined symbol: absent"),
    ];
    for (code, message) in sources {
        let source = sandbox.write("other.c", code);
        let mut cc = Command::new("cc");
        assert!(
            cc.args(["-shared", "-fPIC", "-o"])
                .args([&library, &source])
                .status()
                .unwrap()
                .success()
        );
        run().says(message);
    }
}

#[test]
fn a_rust_plug_in_uses_queues_maps_timestamps_and_resets() {
    let sandbox = Sandbox::new().with_crate("tests/labs/relay");
    let output =
        sandbox.run_lab("tests/labs/relay", &["--validate", "--json", "-v", "--seed", "7"]);
    let cases = output.exits(0).says("plug-in: the seed is 7").cases();
    let passed = &cases[0];
    let metrics = &cases[0]["metrics"];
    assert_eq!(passed["status"], "pass");
    assert!(passed["notes"].as_array().unwrap().contains(&"counted in waves".into()), "{passed}");
    assert!(metrics["runs"]["value"].as_f64() > Some(2.0), "{passed}");
    assert_eq!(metrics["runs"], metrics["resets"]);
    assert_eq!(metrics["runs"]["source"], "counted");
    assert!(metrics["room"]["value"].as_f64() > Some(1e6) && metrics["room"]["unit"] == "B");
    let reasons = [
        "not today",
        "the device lacks shaderTimeTravel",
        "the device cannot run count.comp in waves of 3",
    ];
    assert_eq!(Vec::from_iter(cases[1..].iter().map(|case| &case["reason"])), reasons);
    assert!(cases[1..].iter().all(|case| case["status"] == "skip"));
}

#[test]
fn each_misuse_ends_its_case_with_the_reason() {
    let cases = Sandbox::new().run_lab(&sample("misuse"), &["--json"]).exits(1).cases();
    let lines = cases.iter().map(|case| {
        assert_eq!(case["status"], "error", "{case}");
        format!("{}: {}\n", case["params"]["mistake"].as_str().unwrap(), case["reason"])
    });
    insta::assert_snapshot!(String::from_iter(lines));
}

#[test]
fn a_plug_ins_text_stays_text() {
    let sandbox = Sandbox::new();
    let run = |more: &[&str]| {
        let output =
            sandbox.run_lab(&sample("misuse"), &[&["--set", "mistake=noise"], more].concat());
        let both = format!("{}{}", output.stdout, output.stderr);
        assert!(!both.contains(['\x1b', '\r']), "{both:?}");
        output.exits(1).says("printed \\u{1b}[2J by the plug-in").says("logged")
    };
    assert_eq!(run(&["--json"]).cases()[0]["reason"], "=1+1, \"quoted\" \x1b[2J");
    run(&["--out", "out"]).says("=1+1, \"quoted\" \\u{1b}[2J");
    let csv = fs::read_to_string(sandbox.path("out/result.csv")).unwrap();
    assert!(csv.ends_with(",error,\"'=1+1, \"\"quoted\"\" \\u{1b}[2J\"\n"), "{csv}");
}
