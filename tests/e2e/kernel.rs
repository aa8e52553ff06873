//! Tests `vklab kernel`: its sources, constants and options, and what it finds wrong with a shader.

use std::fs;

use crate::sandbox::Sandbox;

const FOUR: &str = "layout(local_size_x = 4) in;";
const FLOATS: &str = "layout(binding = 0) buffer X { float x[]; };";
const SCALE: &str = "layout(local_size_x_id = 7) in;
layout(binding = 0) buffer X { float x[]; };
layout(push_constant) uniform P { float k; };
void main() { x[gl_GlobalInvocationID.x] *= k; }";

fn floats(sandbox: &Sandbox, file: &str) -> Vec<f32> {
    let bytes = fs::read(sandbox.path(file)).unwrap();
    bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect()
}

#[test]
fn files_go_in_and_out_as_one_dispatch_leaves_them() {
    let sandbox = Sandbox::new();
    let scale = "--spec 7=4 --push k=2 --buffer";
    sandbox.run_glsl(SCALE, &format!("{scale} 0=f32:5:iota --save 0=a.npy")).exits(0);
    let header = fs::read(sandbox.path("a.npy")).unwrap();
    assert!(
        header[10..].starts_with(b"{'descr': '<f4', 'fortran_order': False, 'shape': (5, ), }")
    );

    let timed = "kernel k.comp --groups 1 --budget 2s --validate --json --placement host-cached";
    let cases =
        sandbox.run_line(&format!("{timed} {scale} 0=a.npy --save 0=b.bin")).exits(0).cases();
    assert!(cases[0]["metrics"]["time"]["samples"].as_u64() > Some(1));
    assert_eq!(cases[0]["buffers"][0]["placement"], "host-cached");
    assert_eq!(floats(&sandbox, "b.bin"), [0.0, 4.0, 8.0, 12.0, 4.0]);

    let once =
        sandbox.run_glsl(SCALE, &format!("{scale} 0=b.bin --save 0=b.bin --json --device 0"));
    let case = &once.exits(0).cases()[0];
    assert_eq!(
        (&case["metrics"]["time"]["samples"], &case["findings"][0]),
        (&1.into(), &().into())
    );
    assert_eq!(floats(&sandbox, "b.bin"), [0.0, 8.0, 16.0, 24.0, 4.0]);
}

#[test]
fn a_kernel_takes_the_options_for_devices_and_timing() {
    let sandbox = Sandbox::new().devices(2);
    let run = |more| sandbox.run_glsl(SCALE, &format!("--push k=2 --buffer 0=f32:1Mi {more}"));
    let cases =
        run("--device 0,1 --cache cold --watchdog 5s --timeout 1min --json").exits(0).cases();
    assert_eq!(Vec::from_iter(cases.iter().map(|case| &case["devices"][0])), [0, 1]);
    assert_eq!(cases[0]["metrics"]["time"]["cache"], "cold");
    run("--device 0,1 --save 0=x.npy").exits(2).says("--save needs one --device");
    run("--buffer 1=u8:2GiB --memory-limit 1GiB").exits(3).says("past its 1 GiB of host memory");
}

#[test]
fn each_fill_gives_its_values() {
    let sandbox = Sandbox::new();
    let filled = |source: &str| {
        sandbox.run_glsl(SCALE, &format!("--push k=1 --save 0=x.bin --buffer 0={source}")).exits(0);
        floats(&sandbox, "x.bin")
    };
    assert_eq!([filled("f32:3"), filled("f32:3:zeros")], [[0.0; 3]; 2]);
    assert!(filled("f32:3:uninit").iter().all(|x| x.is_nan()));
    let random = filled("f32:1e3:random");
    assert!(random.len() == 1000 && random.iter().all(|x| (-1.0..1.0).contains(x)));
    assert_eq!(random[..3], filled("f32:3:random --seed 1"));
    assert_ne!(random[..3], filled("f32:3:random --seed 2"));
}

#[test]
fn a_spv_file_runs_on_a_grid_of_three_dimensions() {
    let sandbox = Sandbox::new();
    let main = "void main() { x[0] = dot(gl_NumWorkGroups, vec3(100, 10, 1)); } // à la carte";
    let source = format!("#version 450\n{FOUR}\n{FLOATS}\n{main}\n");
    let spv = sandbox.write("k.spv", crate::glsl::compile("k.comp", &source));
    let run = || sandbox.run_line("kernel k.spv --groups 2,3,4 --once --buffer 0=f32:1 --validate");
    run().exits(0).says("holds f32 [234.0]");
    sandbox.write("k.spv", &fs::read(&spv).unwrap()[..200]);
    run().exits(1).says("k.spv: compile-error: not valid SPIR-V");
}

#[test]
fn push_constants_can_be_vectors_matrices_and_arrays() {
    let code = format!(
        "{FOUR}\n{FLOATS}
        layout(push_constant) uniform P {{ bool on; ivec3 v; mat3x2 m; float list[2]; }};
        layout(constant_id = 1) const float HALF = 0;
        void main() {{
            x[0] = float(on); x[1] = v.z; x[2] = m[2][0]; x[3] = list[1]; x[4] = HALF;
        }}"
    );
    let push = "--push list=7,1e3 --push on=true --push v=1,2,-3 --push m=1,2,3,4,5,6 --spec 1=0.5";
    let output = Sandbox::new().run_glsl(&code, &format!("{push} --buffer 0=f32:5 --validate"));
    output.exits(0).says("[1.0, -3.0, 5.0, 1000.0, 0.5]");
}

#[test]
fn optional_types_subgroups_and_atomics_pass_validation() {
    let types = [
        ("u8", "uint8_t"),
        ("i8", "int8_t"),
        ("u16", "uint16_t"),
        ("i16", "int16_t"),
        ("u32", "uint"),
        ("i32", "int"),
        ("u64", "uint64_t"),
        ("i64", "int64_t"),
        ("f16", "float16_t"),
        ("f32", "float"),
        ("f64", "double"),
    ];
    let mut code = "#extension GL_EXT_shader_explicit_arithmetic_types : require
        #extension GL_EXT_shader_atomic_float : require
        #extension GL_KHR_shader_subgroup_arithmetic : require
        layout(push_constant) uniform P { uint8_t factor; };
        layout(binding = 20) buffer Total { float total; };\n"
        .to_owned();
    let mut main =
        "uint i = gl_LocalInvocationIndex; atomicAdd(total, subgroupAdd(1.0));".to_owned();
    let mut arguments = "--validate --push factor=3 --buffer 20=f32:1".to_owned();
    for (binding, (name, glsl)) in types.into_iter().enumerate() {
        code += &format!("layout(binding = {binding}) buffer B{binding} {{ {glsl} {name}[]; }};\n");
        main += &format!("{name}[i] *= {glsl}(factor);");
        arguments += &format!(" --buffer {binding}={name}:4:iota");
    }
    let output =
        Sandbox::new().run_glsl(&format!("{code}{FOUR} void main() {{ {main} }}"), &arguments);
    let mut output = output.exits(0).says("(`total`) holds f32 [16.0]");
    assert!(!output.stdout.contains("warning") && output.stderr.is_empty(), "{}", output.stdout);
    for (name, _) in types {
        let values = if name.starts_with('f') { "0.0, 3.0, 6.0, 9.0" } else { "0, 3, 6, 9" };
        output = output.says(&format!("holds {name} [{values}]"));
    }
}

#[test]
fn a_missing_feature_skips_with_its_name() {
    let code = format!(
        "#extension GL_EXT_shader_atomic_float : require\n{FOUR}
        layout(binding = 0) buffer X {{ double x; }};
        void main() {{ atomicAdd(x, 1.0); }}"
    );
    let case = &Sandbox::new().run_glsl(&code, "--buffer 0=f64:1 --json").exits(3).cases()[0];
    assert_eq!(case["status"], "skip");
    assert_eq!(case["reason"], "k.comp needs shaderBufferFloat64AtomicAdd, which the device lacks");
}

#[test]
fn a_shader_that_does_not_fit_is_told_on_which_line() {
    let sandbox = Sandbox::new();
    let with =
        |declaration: &str, body: &str| format!("{FOUR}\n{declaration}\nvoid main() {{ {body} }}");
    let vectors = with("layout(binding = 0) buffer X { vec3 x[]; };", "x[0].x = 1;");
    let std140 = with("layout(binding = 0, std140) buffer X { float x[]; };", "x[0] = 1;");
    let image =
        with("layout(binding = 0, r32f) uniform image2D i;", "imageStore(i, ivec2(0), vec4(1));");
    let set = with("layout(set = 1, binding = 0) buffer X { float x; };", "x = 1;");
    let fixed = with("layout(binding = 0) buffer X { float x[8]; };", "x[0] = 1;");
    let shaders = [
        ("no workgroup size", "void main() {}", ""),
        ("too much LDS", &with("shared float s[1 << 20];", "s[0] = 1;"), ""),
        ("vec3", &vectors, "--buffer 0=f32:12"),
        ("std140", &std140, "--buffer 0=f32:12"),
        ("an image", &image, ""),
        ("another set", &set, "--buffer 0=f32:1"),
        ("a short buffer", &fixed, "--buffer 0=f32:7"),
        ("an unknown name", &with("", "y = 1;"), ""),
        ("a missing include", "#include \"gone.glsl\"", ""),
    ];
    let scale = [
        ("too large a workgroup", "--buffer 0=f32:4 --push k=1 --spec 7=4096"),
        ("another binding", "--buffer 1=f32:4 --push k=1"),
        ("another type", "--buffer 0=u32:4:random --push k=1"),
        ("no push constant", "--buffer 0=f32:4"),
        ("another push constant", "--buffer 0=f32:4 --push K=1"),
        ("too many values", "--buffer 0=f32:4 --push k=1,5"),
        ("another constant", "--buffer 0=f32:4 --push k=1 --spec 0=4"),
    ];
    let all = shaders.into_iter().chain(scale.map(|(title, arguments)| (title, SCALE, arguments)));
    let transcript = all.map(|(title, code, arguments)| {
        sandbox.complaint(title, sandbox.run_glsl(code, arguments))
    });
    insta::assert_snapshot!(String::from_iter(transcript));
}
