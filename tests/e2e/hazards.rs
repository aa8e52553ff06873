//! What the model finds in faulty kernels, and that it finds nothing in correct ones.

use crate::annotated::{GPUS, kernels};
use crate::authoring::edited;
use crate::sandbox::Sandbox;

/// With four points of three floats each, as NumPy saves them.
fn with_points() -> Sandbox {
    let sandbox = Sandbox::new();
    let header = b"{'descr': '<f4', 'fortran_order': False, 'shape': (4, 3), }\n";
    let start = [&b"\x93NUMPY\x01\x00"[..], &(header.len() as u16).to_le_bytes()].concat();
    sandbox.write("points.npy", [&start[..], header, &[0; 48]].concat());
    sandbox
}

/// Checks the kernels of a folder, and gives their messages.
fn messages_of(folder: &str) -> String {
    let sandbox = with_points();
    kernels(folder).iter().map(|kernel| kernel.check(&sandbox)).collect()
}

#[test]
fn each_mistake_is_named_on_its_line() {
    let messages = messages_of("mistakes");
    insta::assert_snapshot!(messages);
}

#[test]
fn each_undefined_value_is_named_where_it_began_and_where_it_was_used() {
    let messages = messages_of("undefined");
    insta::assert_snapshot!(messages);
}

#[test]
fn each_ordering_that_is_too_weak_is_named() {
    insta::assert_snapshot!(messages_of("ordering"));
}

#[test]
fn an_undefined_value_from_an_included_file_is_quoted_from_both_files() {
    let sandbox = Sandbox::new();
    sandbox.write("ring.glsl", "int wrap(int i) {\n    return i % 48;\n}\n");
    let code = "#include \"ring.glsl\"
layout(local_size_x = 1) in; layout(binding = 0) buffer B { int n; };
void main() { n = wrap(n - 1); }";
    let output = sandbox.run_glsl(code, "--buffer 0=i32:1 --device model:mi50").exits(1);
    output
        .says("ring.glsl:2: undefined: invocation 0 computes -1 % 48")
        .says("on line 4 of k.comp")
        .says("2 |     return i % 48;\n    |     ^^^^^^^^^^^^^^ the value begins here")
        .says("--> k.comp:4")
        .says("4 | void main() { n = wrap(n - 1); }");
}

#[test]
fn each_mended_twin_raises_nothing() {
    let sandbox = with_points();
    for kernel in ["mistakes", "ordering", "undefined"].into_iter().flat_map(kernels) {
        kernel.mended().check(&sandbox);
    }
}

#[test]
fn correct_idioms_raise_nothing() {
    let sandbox = Sandbox::new();
    for kernel in kernels("idioms") {
        kernel.check(&sandbox);
    }
}

#[test]
fn each_barrier_of_the_tiled_product_is_missed_for_its_own_reason() {
    let sandbox = Sandbox::new();
    let mut transcript = String::new();
    for barrier in ["barrier();  // the tiles", "barrier();  // everyone"] {
        sandbox.write("mine/tiled.comp", edited("shaders/lds-tiling/tiled.comp", barrier, "//"));
        for gpu in GPUS {
            let line = "run lds-tiling --set n=32 --set kernel=tiled --submission mine --device";
            let output = sandbox.run_line(&format!("{line} model:{gpu}"));
            transcript += &sandbox.complaint(&format!("no `{barrier} ...` on {gpu}"), output);
        }
    }
    insta::assert_snapshot!(transcript);
}

#[test]
fn past_the_bound_on_flags_a_missing_release_is_still_found_and_a_guess_is_owned_up_to() {
    let run = |fence: &str| {
        let code = format!(
            "#version 450
layout(local_size_x = 256) in;
layout(binding = 0) coherent buffer B {{ uint result, tickets, bins[256], parts[]; }};
layout(binding = 1) buffer List {{ uint list[]; }};
void main() {{
    uint i = gl_LocalInvocationID.x;
    memoryBarrierBuffer();
    list[256 * atomicAdd(bins[i], 1) + i] = i;
    memoryBarrierBuffer();
    barrier();
    if (i != 0) return;
    parts[gl_WorkGroupID.x] = 1;
    {fence}
    if (atomicAdd(tickets, 1) == gl_NumWorkGroups.x - 1) {{
        memoryBarrierBuffer();
        result = parts[gl_NumWorkGroups.x - 2];
    }}
}}"
        );
        let options = "--groups 512 --buffer 0=u32:770 --buffer 1=u32:131072 --device model:mi50";
        let sandbox = Sandbox::new();
        sandbox.write("k.comp", code);
        sandbox.run_line(&format!("kernel k.comp {options}"))
    };
    run("").exits(1).says("race: invocation 0 of workgroup 511 reads `parts[510]`");
    run("memoryBarrierBuffer();").exits(0).says("has followed the later ones only roughly");
}
