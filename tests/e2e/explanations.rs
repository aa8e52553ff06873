//! Tests `--explain`, against sets that are worked out by hand.

use serde_json::{Value, json};

use crate::sandbox::{Output, Sandbox};
use crate::traces::PAIRS;

/// The shader's own code starts on line 10.
const HEADER: &str = "#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_ballot : require
layout(local_size_x = 8) in;
layout(binding = 0) buffer A { uint a[]; };
layout(binding = 1) buffer B { uint b[]; };
layout(binding = 2) buffer C { uint c[]; }; uint i = gl_GlobalInvocationID.x, x = i % 8;
";

/// Runs two workgroups, in which `a` and `b` count from 0.
fn run(code: &str, options: &str) -> Output {
    let sandbox = Sandbox::new();
    sandbox.write("k.comp", format!("{HEADER}{code}"));
    let buffers = "--buffer 0=u32:64:iota --buffer 1=u32:64:iota --buffer 2=u32:16:uninit";
    sandbox.run_line(&format!("kernel k.comp --groups 2 {buffers} {options}"))
}

fn explanation(output: Output) -> Value {
    output.cases()[0]["explanation"].clone()
}

#[test]
fn data_flows_through_calls_loops_lds_atomics_and_subgroups() {
    let main = |body: &str| format!("shared uint s[8];\nvoid main() {{ {body} }}");
    let through_calls = "uint pick(uint p, uint unused) { return p; }
        void add(inout uint to, uint k) { to += pick(a[k], b[k]); }
        void main() { uint sum = b[0]; add(sum, i); add(sum, 2 * i); c[i] = sum; }";
    let expectations = [
        (through_calls.into(), json!({"0": [10, 20], "1": [0]})),
        (
            main("uint t = 0; for (uint k = 0; k <= x; k++) t += a[i + 16 * k]; c[i] = t;"),
            json!({"0": [10, 26, 42]}),
        ),
        (main("uint t; for (uint k = 0; k <= x; k++) t = a[k]; c[i] = t;"), json!({"0": [2]})),
        (main("s[x] = a[i]; barrier(); c[i] = s[7 - x] + s[0];"), json!({"0": [8, 13]})),
        (main("uvec2 v = uvec2(a[i], b[i]); c[i] = (v * v.x).x;"), json!({"0": [10]})),
        (
            main("uint t[3] = {a[0], a[1], a[2]}; t[(x + 2) % 3] = b[7]; c[i] = t[x % 3] + t[1];"),
            json!({"0": [2], "1": [7]}),
        ),
        (main("c[i] = subgroupAdd(a[i]);"), json!({"0": [8, 9, 10, 11, 12, 13, 14, 15]})),
        (main("if (x % 2 == 0) c[i] = subgroupAdd(a[i]);"), json!({"0": [8, 10, 12, 14]})),
        (
            main("c[i] = subgroupExclusiveAdd(a[i]) + subgroupClusteredMax(b[i], 2);"),
            json!({"0": [8, 9], "1": [10, 11]}),
        ),
        (
            main("c[i] = subgroupShuffleXor(a[i], 5) + subgroupBroadcastFirst(b[i]);"),
            json!({"0": [15], "1": [8]}),
        ),
        (
            main(
                "if (x == 0) s[0] = 0; barrier(); if (x > 5) atomicAdd(s[0], a[i]); barrier(); c[i] = s[0];",
            ),
            json!({"0": [14, 15]}),
        ),
        (
            main(
                "if (x == 2) { atomicExchange(b[0], a[i]); c[i] = atomicCompSwap(b[0], b[9], 0); }",
            ),
            json!({"0": [10]}),
        ),
        // Indexes and conditions are no data.
        (main("c[i] = a[b[i] + 1];"), json!({"0": [11]})),
        (main("uint p = a[1], q = a[2]; c[i] = b[i] > 3 ? p : q;"), json!({"0": [1]})),
        (main("c[i] = b[i] > 30 ? a[1] : a[2];"), json!({"0": [2]})),
        (main("c[i] = subgroupBallotBitCount(subgroupBallot(a[i] > 9));"), json!({})),
        (main("c[i] = 7; if (a[i] == 10) c[i] = 8;"), json!({})),
    ];
    for (code, inputs) in expectations {
        let explained = explanation(run(&code, "--explain 2:10 --json"));
        assert_eq!(explained["inputs"], inputs, "{code}");
        assert_eq!(explained["invocation"], json!([10, 0, 0]), "{code}");
    }
}

#[test]
fn the_last_write_is_named_with_its_line_and_invocation() {
    let code = "void main() {
        c[i] = a[i];
        barrier(); memoryBarrierBuffer(); barrier();
        if (x == 3) c[i - 1] = b[i] + a[2 * i];
    }";
    let explained = explanation(run(code, "--explain 2:10 --json"));
    assert_eq!((&explained["line"], &explained["invocation"]), (&json!(13), &json!([11, 0, 0])));
    run(code, "--explain 0.2:10")
        .says("c[10] was made of a[22] and b[11]\ninvocation 11,0,0 wrote 33 there, at k.comp:13");
    run("void main() { c[0] = a[0]; }", "--explain 2:10").says("c[10] was never written");
    run("void main() { if (x > 0) barrier(); }", "--explain 2:0")
        .exits(1)
        .says("--explain needs a case that runs to its end");
    run(code, "--explain 1:5").says("b[5] still holds the 5 that it started with");
}

#[test]
fn an_element_outside_the_case_is_refused_with_the_range() {
    let code = "void main() { c[i] = 1; }";
    run(code, "--explain 2:16").exits(2).says("there is no 2:16; it goes from 2:0 to 2:15");
    run(code, "--explain 2:1,1").exits(2).says("it goes from 2:0 to 2:15");
    run(code, "--explain 3:0").exits(2).says("none of the bindings that --buffer gives (0, 1, 2)");
    run(code, "--explain 2").exits(2).says("expected BUFFER:INDEX");
    run(code, "--explain 2:0 --device 0").exits(2).says("give --device model:mi50");
}

const PLAN: &str = "format: 1
name: two-passes
title: Two passes
shaders: {pairs: {path: pairs.comp}}
params: {n: {type: int, default: 4, min: 2, max: 8, help: Results}}
sweeps: {quick: {n: [2, 4]}}
outputs: {out: {type: u32}}
plan:
  given:
    a: {type: u32, count: 4 * n, columns: n, fill: iota}
    out: {type: u32, count: n}
  buffers: {half: {size: 8 * n}, quarter: {size: 4 * n}}
  steps:
    - {dispatch: pairs, groups: 2 * n, bind: {0: a, 1: half}}
    - barrier
    - {dispatch: pairs, groups: n, bind: {0: half, 1: quarter}}
    - barrier
    - copy: {from: quarter, to: out}
  reference: {}
";

#[test]
fn data_flows_through_dispatches_and_copies_and_not_through_the_reference() {
    let sandbox = Sandbox::new();
    sandbox.write("lab/experiment.yaml", PLAN);
    sandbox.write("lab/pairs.comp", PAIRS);
    sandbox
        .run_line("run lab --explain out:3")
        .exits(0)
        .says("out[3] was made of a[3][0..4]")
        .says("invocation 3,0,0 wrote 54 there, in dispatch 1 of 0 to 1, at pairs.comp:4")
        .says("--explain: there is no out:3; it goes from out:0 to out:1 (n=2)");
    sandbox.run_line("run lab --explain out:4").exits(2).says("out:0 to out:3");
    sandbox.run_line("run lab --explain outt:0").exits(2).says("`out`");
}

#[test]
fn a_matrix_product_is_made_of_a_row_and_a_column() {
    let output =
        Sandbox::new().run_line("run lds-tiling --set n=35 --set kernel=tiled --explain c:3,5");
    output.exits(0).says("c[3][5] was made of a[3][0..35] and b[0..35][5]");
}

/// Each workgroup makes some 4 million joins, and the model keeps 33 million.
#[test]
fn a_case_too_large_to_follow_whole_is_followed_in_one_workgroup_or_refused() {
    let sandbox = Sandbox::new();
    let shader = "#version 450
        layout(local_size_x = 64) in;
        layout(binding = 0) buffer A { uint a[]; }; layout(binding = 1) buffer B { uint b[]; };
        void main() {
            uint i = gl_GlobalInvocationID.x, p = a[i], q = a[i + 1];
            for (uint k = 0; k < 16384; k++) { p += q; q += p; p += q; q += p; }
            RESULT;
        }";
    sandbox.write("k.comp", shader);
    let run = |result: &str| {
        let buffers = "--buffer 0=u32:641:iota --buffer 1=u32:640";
        sandbox.run_line(&format!(
            "kernel k.comp --groups 10 {buffers} -DRESULT={result} --explain 1:639"
        ))
    };
    run("b[i]=q").exits(0).says("b[639] was made of a[639, 640]");
    run("atomicAdd(b[639],q)").exits(2).says("too large to follow its data");
}
