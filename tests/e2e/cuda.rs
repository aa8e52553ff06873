//! Tests the compile errors for CUDA and C, and the manual's page for those who know them.

use std::fs;

use crate::sandbox::{Output, Sandbox, repository};

fn run(code: &str, options: &str) -> Output {
    let sandbox = Sandbox::new();
    sandbox.write("sum.comp", code);
    sandbox.run_line(&format!("kernel sum.comp --device model:mi50 {options}"))
}

fn run_in_main(header: &str, body: &str) -> Output {
    let buffer = "layout(local_size_x = 1) in; layout(binding = 0) buffer A { int a[]; };";
    let code = format!("#version 450\n{header}\n{buffer}\nvoid main() {{\n{body}\n}}");
    run(&code, "--groups 1 --buffer 0=i32:4")
}

/// The advice must name the GLSL, and every extension that it needs.
#[test]
fn the_advice_for_a_foreign_name_compiles() {
    let lines = [
        ("a[threadIdx.x] = 1;", "gl_LocalInvocationID", "a[gl_LocalInvocationID.x] = 1;"),
        ("a[0] = int(warpSize);", "gl_SubgroupSize", "a[0] = int(gl_SubgroupSize);"),
        ("__syncthreads();", "barrier()", "barrier();"),
        (
            "a[0] = __shfl_down_sync(~0, a[1], 0);",
            "subgroupShuffleDown(",
            "a[0] = subgroupShuffleDown(a[1], 0);",
        ),
        (
            "a[0] = __shfl_xor_sync(~0, a[1], 0);",
            "subgroupShuffleXor(",
            "a[0] = subgroupShuffleXor(a[1], 0);",
        ),
        (
            "a[0] = __ballot_sync(~0, true);",
            "subgroupBallot(",
            "a[0] = int(subgroupBallot(true).x);",
        ),
        ("a[0] = __any_sync(~0, true);", "subgroupAny(", "a[0] = int(subgroupAny(true));"),
        ("printf(\"%d\", a[0]);", "debugPrintfEXT", "debugPrintfEXT(\"%d\", a[0]);"),
        ("atomicAdd(&a[0], 1);", "atomicAdd(a[i], 1)", "atomicAdd(a[0], 1);"),
        ("a[0] = (int)1.5;", "float(i)", "a[0] = int(1.5);"),
        (
            "a[0] = __dp4a(a[1], a[2], 0);",
            "dotPacked4x8EXT(",
            "a[0] = dotPacked4x8EXT(a[1], a[2]);",
        ),
        ("uint64_t u = 1;", "explicit_arithmetic_types", "uint64_t u = 1;"),
        ("unsigned int u = 1;", "`uint`", "uint u = 1;"),
        ("a[0] = int(sqrtf(4.0));", "sqrt(x)", "a[0] = int(sqrt(4.0));"),
        ("a[get_global_id(0)] = 1;", "gl_GlobalInvocationID", "a[gl_GlobalInvocationID.x] = 1;"),
    ];
    for (foreign, advice, glsl) in lines {
        let output =
            run_in_main("", foreign).exits(1).says("sum.comp:5: compile-error").says(advice);
        let extension = output.stdout.split('`').find(|it| it.starts_with("#extension"));
        run_in_main(extension.unwrap_or_default(), glsl).exits(0);
    }
}

#[test]
fn an_error_of_another_kind_keeps_its_message() {
    let output = run_in_main("#define threadIdx gl_LocalInvocationID", "a[threadIdx.x] = b;");
    assert!(!output.exits(1).says("'b' : undeclared identifier").stdout.contains("CUDA"));
    run_in_main("", "a[0] = b + threadIdx.x;").exits(1).says("'b' : undeclared identifier");
}

#[test]
fn the_manuals_cuda_gets_all_its_advice_at_once_and_its_glsl_runs() {
    let page = fs::read_to_string(repository().join("docs/cuda.md")).unwrap();
    let block = |kind: &str| {
        page.split(&format!("```{kind}\n")).nth(1).unwrap().split("```").next().unwrap()
    };
    let options =
        block("text").split("sum.comp").nth(1).unwrap().replace("--device model:mi50", "");
    for header in ["", "#version 450\n"] {
        let mut output = run(&format!("{header}{}", block("cuda")), &options).exits(1);
        for name in ["stdio.h", "__global__", "__shared__", "threadIdx", "__syncthreads", "printf"]
        {
            output = output.says(&format!("`{name}` is C"));
        }
    }
    run(block("glsl"), &options).exits(0).says("holds i32 [32640, 12210]");
}
