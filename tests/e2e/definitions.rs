//! Tests `-D`, in each command that compiles a shader's file.

use serde_json::json;

use crate::sandbox::{Output, Sandbox};

const SHADER: &str = "#version 450
#ifndef N
#define N 2
#endif
#ifndef F
#define F(x) x
#endif
layout(local_size_x = N) in;
layout(binding = 0) buffer X { uint x[]; };
void main() {
#if FAST
    x[gl_LocalInvocationID.x] = F(N) + 100;
#else
    x[gl_LocalInvocationID.x] = F(N);
#endif
}
";

fn run(sandbox: &Sandbox, options: &[&str]) -> Output {
    let kernel = ["kernel", "k.comp", "--groups", "1", "--once", "--buffer", "0=u32:3"];
    sandbox.run(&[&kernel, options].concat())
}

fn with_shader() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("k.comp", SHADER);
    sandbox
}

#[test]
fn each_set_of_definitions_has_its_own_entry_in_the_cache() {
    let sandbox = with_shader().env("VKLAB_CACHE_DIR", "cache");
    let expectations: [(&[&str], _); 4] = [
        (&[], "[2, 2, 0]"),
        (&["-D", "N=3"], "[3, 3, 3]"),
        (&["-DN=1", "-D", "FAST"], "[101, 0, 0]"),
        (&["-D", "F(v)=(v == 2 ? 7 : 9)", "-D", "FAST=0"], "[7, 7, 0]"),
    ];
    for (device, log) in [("0", "compiling k.comp"), ("model:mi50", "k.comp is in the cache")] {
        for (definitions, values) in expectations {
            let output = run(&sandbox, &[definitions, &["--device", device, "-vv"]].concat());
            output.exits(0).says(log).says(&format!("holds u32 {values}"));
        }
    }
}

#[test]
fn results_record_what_was_defined() {
    let sandbox = with_shader();
    let output = run(&sandbox, &["-DN=3", "-DFSAT"]).exits(0);
    output.says("-D N=3 -D FSAT=1").says("-D FSAT: the shader has no such name");
    for n in [1, 3] {
        let output = run(&sandbox, &[&format!("-DN={n}"), "--device", "model:mi50", "--json"]);
        assert_eq!(output.json()["definitions"], json!([format!("N={n}")]));
        sandbox.write(&format!("{n}.json"), output.stdout);
    }
    sandbox.run_line("compare 1.json 3.json").says("B was compiled with -D N=3");
}

#[test]
fn isa_and_occupancy_take_definitions() {
    let sandbox = with_shader();
    let isa = sandbox.run_line("isa k.comp --gpu h100 -D N=96 --json").exits(0).json();
    assert_eq!(isa["definitions"], json!(["N=96"]));
    assert!(isa["stages"].to_string().contains("LocalSize 96 1 1"));
    let occupancy = sandbox.run_line("occupancy k.comp --gpu h100 -D N=96 --json").exits(0).json();
    assert_eq!(occupancy["workgroup"], 96);
    sandbox.run_line("isa k.comp --gpu h100 -D N -D N").exits(2).says("defines `N` twice");
    sandbox.run_line("occupancy --gpu h100 --registers 8 --workgroup 64 -D N").exits(2);
}

#[test]
fn findings_stay_on_their_lines() {
    let sandbox = with_shader();
    let place = |options: &[&str]| {
        let output = run(&sandbox, &[options, &["--device", "model:mi50", "--json"]].concat());
        let finding = &output.exits(1).cases()[0]["findings"][0];
        format!("{}:{}", finding["file"].as_str().unwrap(), finding["line"])
    };
    assert_eq!(place(&["-DN=4", "-DFAST"]), "k.comp:12");
    assert_eq!(place(&["-DF(v)=unknown", "-DA", "-DB"]), "k.comp:14");
    assert_eq!(place(&["-DN=4096"]), "k.comp:8");

    // Only the declaration in the branch that is taken counts, in an included file too.
    let branches = "#ifdef WIDE
        layout(binding = 0) buffer X { uint x[8]; };
        #else
        layout(binding = 0) buffer X { uint x[4]; };
        #endif\n";
    let rest = "layout(local_size_x = N) in;\nvoid main() { x[0] = 1; }";
    sandbox.write("k.comp", format!("// A comment.\n#version 450\n{branches}{rest}"));
    assert_eq!([place(&["-DN=1", "-DWIDE"]), place(&["-DN=1"])], ["k.comp:4", "k.comp:6"]);
    sandbox.write("x.glsl", branches);
    sandbox.write("k.comp", format!("// A comment.\n#version 450\n#include \"x.glsl\"\n{rest}"));
    assert_eq!([place(&["-DN=1"]), place(&["-DN=4096"])], ["x.glsl:4", "k.comp:4"]);

    sandbox.write("k.comp", SHADER.replace("layout(local", "#line 1000\nlayout(local"));
    run(&sandbox, &["-DN=3"]).exits(0).says("[3, 3, 3]");
}

#[test]
fn a_bad_definition_is_refused_with_the_reason() {
    let sandbox = with_shader().devices(0);
    let reasons = [
        ("", "expected NAME"),
        ("=3", "expected NAME"),
        ("2N=3", "starts with no digit"),
        ("TILE-SIZE=3", "expected NAME"),
        ("N 3", "expected NAME"),
        ("F(x=1", "expected NAME"),
        ("F(x,x)=1", "expected NAME"),
        ("N=\"a", "not closed"),
        ("GL_ES", "GLSL reserves `GL_ES`"),
        ("__LINE__=1", "GLSL reserves"),
        ("N=1\n#define FAST 1", "no line break"),
        ("N=1\\", "no line break"),
        ("N=1 /*", "no comment"),
        ("N=\u{2212}1", "U+2212"),
    ];
    for (definition, reason) in reasons {
        run(&sandbox, &["-D", definition]).exits(2).says(reason);
    }
    run(&sandbox, &["-DF=1", "-DF(x)=x"]).exits(2).says("-D defines `F` twice");
    sandbox.write("k.spv", "");
    sandbox.run_line("kernel k.spv --groups 1 -D N=3").exits(2).says("k.spv is already compiled");
}
