//! Tests `--trace`, against values that are worked out by hand.

use serde_json::{Value, json};

use crate::glsl;
use crate::sandbox::{Output, Sandbox};

/// The shader's own code starts on line 10.
const HEADER: &str = "#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
layout(local_size_x = 8) in;
layout(binding = 0) buffer A { uint a[]; };
layout(binding = 1) buffer B { uint b[]; };
#define I gl_GlobalInvocationID.x
shared uint s[8];
";

/// A lab of two dispatches, each of which adds pairs. Its reference runs them once more.
pub const TWO_PASSES: &str = "format: 1
name: two-passes
title: Two passes
shaders: {pairs: {path: pairs.comp}}
params: {n: {type: int, default: 4, min: 2, max: 8, help: Results}}
sweeps: {quick: {n: [2, 4]}}
outputs: {out: {type: u32}}
plan:
  given:
    a: {type: u32, count: 4 * n, fill: iota}
    out: {type: u32, count: n}
  buffers: {half: {size: 8 * n}}
  steps:
    - {dispatch: pairs, groups: 2 * n, bind: {0: a, 1: half}}
    - barrier
    - {dispatch: pairs, groups: n, bind: {0: half, 1: out}}
  reference: {}
";
pub const PAIRS: &str = "#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer A { uint a[]; }; layout(binding = 1) buffer B { uint b[]; };
void main() { uint i = gl_WorkGroupID.x; b[i] = a[2 * i] + a[2 * i + 1]; }";

/// Runs two workgroups, in which `a` counts from 0.
fn run(code: &str, options: &str) -> Output {
    let sandbox = Sandbox::new();
    sandbox.write("k.comp", format!("{HEADER}{code}"));
    let buffers = "--buffer 0=u32:16:iota --buffer 1=u32:16";
    sandbox.run_line(&format!("kernel k.comp --groups 2 {buffers} {options}"))
}

/// Gives the line and the values of each step.
fn steps(case: &Value) -> Value {
    let steps = case["trace"].as_array().unwrap().iter();
    steps.map(|step| json!([step["line"], step["values"]])).collect()
}

/// Traces lane 3 of the second workgroup.
fn trace(code: &str) -> Value {
    steps(&run(code, "--trace 11 --json").cases()[0])
}

#[test]
fn a_trace_follows_calls_with_each_name_in_its_own_function() {
    let code = "uint twice(uint x, const uint more, out uint odd) {
            odd = x % 2;
            return 2 * x + more;
        }
        void add(inout uint x) { x += 100; }
        void main() {
            uint x = a[I], last;
            x = twice(x + 1, 5, last);
            add(x);
            b[I] = x + last;
        }";
    let expected = json!([
        [16, {"x": 11}],
        [17, {}],
        [10, {"x": 12, "more": 5}],
        [11, {"odd": 0}],
        [12, {}],
        [17, {"last": 0, "x": 29}],
        [18, {}],
        [14, {"x": 29}],
        [14, {"x": 129}],
        [18, {"x": 129}],
        [19, {"b[11]": 129}],
        [20, {}],
    ]);
    assert_eq!(trace(code), expected);
}

#[test]
fn each_turn_of_a_loop_is_a_step_and_other_lanes_turns_are_not() {
    let code = "void main() {
            uint sum = 0;
            for (uint k = 1; k < I % 8; k++) sum += k;
            while (true) {
                if (sum > 3)
                    break;
                sum = I % 2 == 1 ? sum * 2 + 1 : 9;
            }
            if (sum == 9) {
                sum = 0;
            }
        }";
    let expected = json!([
        [11, {"sum": 0}],
        [12, {"k": 1, "sum": 1}],
        [12, {"k": 2, "sum": 3}],
        [12, {"k": 3}],
        [13, {}],
        [14, {}],
        [16, {"sum": 7}],
        [13, {}],
        [14, {}],
        [15, {}],
        [18, {}],
        [21, {}],
    ]);
    assert_eq!(trace(code), expected);
}

#[test]
fn a_trace_follows_lds_atomics_and_subgroup_operations() {
    let code = "void main() {
            s[I % 8] = 10 * a[I];
            barrier();
            uint mirror = s[7 - I % 8];
            uint before = subgroupExclusiveAdd(a[I]), partner = subgroupShuffleXor(mirror, 1);
            uint turn = atomicAdd(b[0], 2);
            atomicCompSwap(b[0], 999, 1);
        }";
    let case = &run(code, "--trace 11,0,0 --json").exits(0).cases()[0];
    let expected = json!([
        [11, {"s[3]": 110}],
        [12, {}],
        [13, {"mirror": 120}],
        [14, {"before": 27, "partner": 130}],
        [15, {"b[0]": 24, "turn": 22}],
        [16, {}],
        [17, {}],
    ]);
    assert_eq!(steps(case), expected);
    let reads = [0, 2, 4, 5].map(|step| &case["trace"][step]["reads"]);
    assert_eq!(json!(reads), json!([{"a[11]": 11}, {"s[4]": 120}, {"b[0]": 22}, {"b[0]": 32}]));
}

#[test]
fn each_type_of_value_has_its_form() {
    let code = "struct P { ivec2 at; bool on; };
        void main() {
            float tenth = 0.1, unset, large = uintBitsToFloat(0xff800000u), nan = uintBitsToFloat(0x7fc00000u);
            vec3 v; v.y = tenth;
            P p = P(ivec2(-1, 2), I > 3); mat2 m = mat2(1, 2, 3, 4);
            uint t[3] = {7, 8, 9}; const uint table[2] = {4, 5};
            t[I % 3] = table[I % 2]; p.at.x = 6;
            uint64_t wide = ~0ul; float copy = unset; uint broken = 1 / a[I - 11];
            b[I + 16] = 1;
        }";
    let case = &run(code, "--trace 11 --json").cases()[0];
    let expected = json!([
        [12, {"tenth": 0.1, "large": "-inf", "nan": "NaN"}],
        [13, {"v": [null, 0.1, null]}],
        [14, {"p.at": [-1, 2], "p.on": true, "m": [[1.0, 2.0], [3.0, 4.0]]}],
        [15, {"t": [7, 8, 9]}],
        [16, {"t[2]": 5, "p.at": [6, 2]}],
        [17, {"wide": u64::MAX, "copy": null, "broken": null}],
        [18, {}],
        [19, {}],
    ]);
    assert_eq!(steps(case), expected);
    assert_eq!(case["trace"][6]["outside"], json!(["b[27]"]));
    run(code, "--trace 11").says("v = (undefined, 0.1, undefined)").says("out of bounds: b[27]");
}

#[test]
fn a_trace_goes_through_every_dispatch_but_those_of_the_reference() {
    let sandbox = Sandbox::new();
    sandbox.write("lab/experiment.yaml", TWO_PASSES);
    sandbox.write("lab/pairs.comp", PAIRS);
    let cases = sandbox.run_line("run lab --trace 3 --json").exits(0).cases();
    assert_eq!(steps(&cases[0]), json!([[4, {"i": 3, "b[3]": 13}]]));
    assert_eq!(steps(&cases[1]), json!([[4, {"i": 3, "b[3]": 13}], [4, {"i": 3, "b[3]": 54}]]));
    assert_eq!([0, 1].map(|step| cases[1]["trace"][step]["dispatch"].clone()), [0, 1]);
    sandbox
        .run_line("run lab --trace 5")
        .exits(0)
        .says("dispatch 0, pairs.comp")
        .says("no invocation 5,0,0; those of the largest dispatch go from 0,0,0 to 3,0,0 (n=2)");
    sandbox.run_line("run lab --trace 8").exits(2).says("from 0,0,0 to 7,0,0");
}

#[test]
fn an_invocation_that_cannot_be_traced_is_refused() {
    let code = "void main() { b[I] = a[I]; }";
    run(code, "--trace 16").exits(2).says("no invocation 16,0,0; they go from 0,0,0 to 15,0,0");
    run(code, "--trace 0,1").exits(2).says("no invocation 0,1,0");
    run(code, "--trace 1,2,3,4").exits(2).says("one to three numbers");
    run(code, "--trace -1").exits(2).says("--trace");
    run(code, "--trace 0 --device 0").exits(2).says("--device model:mi50");
    run("void main() { wrong; }", "--trace 0").exits(1).says("compile-error");
}

#[test]
fn an_endless_trace_keeps_its_start_and_its_end() {
    let code = "void main() { for (uint k = 0; k >= 0; k++) {} } // \x1b[2J";
    let case = &run(code, "--trace 0 --step-limit 200000 --json").exits(1).cases()[0];
    let trace = case["trace"].as_array().unwrap();
    let taken = case["traced"]["steps"].as_u64().unwrap();
    assert!(taken > 20_000 && case["traced"]["has_ended"] == false);
    assert_eq!((trace.len(), &trace[9_000]["left_out"]), (10_000, &json!(taken - 10_000)));
    assert_eq!(trace[8_999]["values"]["k"], 8_999);
    assert_eq!(trace[9_999]["values"]["k"], taken - 1);

    let text = run(code, "--trace 0 --step-limit 200000").says("steps are left out here");
    assert!(text.stdout.lines().count() < 600 && !text.stdout.contains('\x1b'));
    run(code, "--trace 8 --step-limit 1000").exits(1).says("before this invocation began");
}

#[test]
fn spirv_is_traced_with_and_without_debug_information() {
    let sandbox = Sandbox::new();
    let spirv = glsl::compile("pairs.comp", PAIRS);
    sandbox.write("named.spv", &spirv);
    // These are the opcodes from OpSourceContinued to OpLine, and OpModuleProcessed.
    let is_debug = |opcode: u32| matches!(opcode, 2..=8 | 330);
    let (header, mut rest) = spirv.split_at(20);
    let mut stripped = header.to_vec();
    while let Some(&first) = rest.first_chunk() {
        let first = u32::from_le_bytes(first);
        let (instruction, later) = rest.split_at(4 * (first as usize >> 16));
        stripped.extend(instruction.iter().filter(|_| !is_debug(first & 0xffff)));
        rest = later;
    }
    sandbox.write("stripped.spv", stripped);
    let options = "--groups 2 --buffer 0=u32:4:iota --buffer 1=u32:2 --trace 1 --json";
    let case =
        |file| sandbox.run_line(&format!("kernel {file} {options}")).exits(0).cases().remove(0);
    let named = case("named.spv");
    assert_eq!(steps(&named), json!([[4, {"i": 1, "b[1]": 5}]]));
    assert_eq!(named["trace"][0]["source"], PAIRS.lines().last().unwrap());
    assert_eq!(
        steps(&case("stripped.spv")),
        json!([[null, {"local1": 1, "memory0.member0[1]": 5}]])
    );
}

#[test]
fn what_is_loaded_from_unwritten_memory_is_undefined_and_still_a_finding() {
    let code = "void main() {
        uint from_lds = s[1] + 1;
        uint from_buffer = b[I];
        s[I % 8] = 4; uint written = s[I % 8];
        if (from_lds > 0) a[I] = from_buffer + written;
    }";
    let sandbox = Sandbox::new();
    sandbox.write("k.comp", format!("{HEADER}{code}"));
    let line = "kernel k.comp --groups 2 --buffer 0=u32:16 --buffer 1=u32:16:uninit --device model:mi50 --json";
    let plain = sandbox.run_line(line).exits(1).cases().remove(0);
    let traced = sandbox.run_line(&format!("{line} --trace 9")).exits(1).cases().remove(0);
    let values = [0, 1, 2].map(|step| traced["trace"][step]["values"].clone());
    let expected =
        [json!({"from_lds": null}), json!({"from_buffer": null}), json!({"s[1]": 4, "written": 4})];
    assert_eq!(values, expected);
    assert_eq!(plain["findings"], traced["findings"]);
}

#[test]
fn a_trace_has_what_is_only_printed_and_the_inputs_that_a_save_replaces() {
    let sandbox = Sandbox::new();
    let header = HEADER.replacen('\n', "\n#extension GL_EXT_debug_printf : require\n", 1);
    let code = r#"void main() { a[I] += 1; if (I == 0) { uint shown = 2 * a[0]; debugPrintfEXT("is %u", shown); } }"#;
    sandbox.write("k.comp", header + code);
    sandbox.write("a.bin", [0; 32]);
    let line =
        "kernel k.comp --groups 1 --buffer 0=a.bin --buffer 1=u32:1 --save 0=a.bin --trace 0";
    sandbox.run_line(line).exits(0).says("shown = 2").says("is 2");
    assert_eq!(std::fs::read(sandbox.path("a.bin")).unwrap(), [1, 0, 0, 0].repeat(8));
}
