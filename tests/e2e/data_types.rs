//! Tests data whose type is not that of their buffer, in `vklab kernel` and in plans.

use std::fs;

use crate::sandbox::{Output, Sandbox};
use crate::scale_lab::LAB;

/// Makes a file as `numpy.save` does.
fn npy<const N: usize>(descr: &str, shape: &str, elements: &[[u8; N]]) -> Vec<u8> {
    let header = format!("{{'descr': '{descr}', 'fortran_order': False, 'shape': ({shape}), }}");
    let header = format!("{header:117}\n");
    [b"\x93NUMPY\x01\x00\x76\x00", header.as_bytes(), elements.as_flattened()].concat()
}

fn doubles(values: [f64; 4]) -> Vec<u8> {
    npy("<f8", "4,", &values.map(f64::to_le_bytes))
}

fn longs(values: [i64; 4]) -> Vec<u8> {
    npy("<i8", "4,", &values.map(i64::to_le_bytes))
}

/// Runs a statement for each `i` below 4. The buffer is declared on line 4.
fn run(sandbox: &Sandbox, members: &str, statement: &str, arguments: &str) -> Output {
    let code = format!(
        "#extension GL_EXT_shader_explicit_arithmetic_types : require
        layout(local_size_x = 4) in;
        layout(binding = 0) buffer X {{ {members} }};
        void main() {{ uint i = gl_LocalInvocationID.x; {statement} }}"
    );
    sandbox.run_glsl(&code, arguments)
}

fn doubled(sandbox: &Sandbox, glsl: &str, arguments: &str) -> Output {
    run(sandbox, &format!("{glsl} x[];"), "x[i] += x[i];", arguments)
}

#[test]
fn values_become_those_of_the_shaders_type() {
    let sandbox = Sandbox::new();
    let floats = npy("<f4", "4,", &[0.5f32, 1.0, -2.0, 3.0].map(f32::to_le_bytes));
    let expectations = [
        ("float", doubles([0.5, 1.0, -2.0, 0.1]), "f32 [1.0, 2.0, -4.0, 0.2]"),
        ("float", longs([1, 2, -3, 4]), "f32 [2.0, 4.0, -6.0, 8.0]"),
        ("int", longs([1, 2, -3, 4]), "i32 [2, 4, -6, 8]"),
        ("uint", doubles([1.0, 0.0, 3.0, 2e9]), "u32 [2, 0, 6, 4000000000]"),
        ("uint", npy("|b1", "4,", &[[1], [0], [0], [1]]), "u32 [2, 0, 0, 2]"),
        ("float16_t", floats.clone(), "f16 [1.0, 2.0, -4.0, 6.0]"),
        ("double", floats, "f64 [1.0, 2.0, -4.0, 6.0]"),
    ];
    for (glsl, file, values) in expectations {
        sandbox.write("x.npy", file);
        for device in ["0", "model:mi50"] {
            let output = doubled(&sandbox, glsl, &format!("--buffer 0=x.npy --device {device}"));
            let output = output.exits(0).says(&format!("holds {values}")).says("were converted to");
            assert!(!output.stdout.contains("warning"), "{}", output.stdout);
        }
    }
    doubled(&sandbox, "float", "--buffer 0=f64:4:iota").says("holds f32 [0.0, 2.0, 4.0, 6.0]");
    doubled(&sandbox, "uint", "--buffer 0=f32:4:iota").says("holds u32 [0, 2, 4, 6]");
}

#[test]
fn a_saved_buffer_has_the_shaders_type_and_the_sources_shape() {
    let sandbox = Sandbox::new();
    sandbox.write("x.npy", npy(">f8", "2, 2", &[1.0, 2.0, 3.0, 4.5].map(f64::to_be_bytes)));
    run(&sandbox, "vec2 x[];", "x[i / 2][i % 2] *= 2;", "--buffer 0=x.npy --save 0=y.npy").exits(0);
    let saved = fs::read(sandbox.path("y.npy")).unwrap();
    assert!(saved[10..].starts_with(b"{'descr': '<f4', 'fortran_order': False, 'shape': (2, 2"));
    assert!(saved.ends_with([2f32, 4.0, 6.0, 9.0].map(f32::to_le_bytes).as_flattened()));
}

#[test]
fn what_cannot_be_converted_fails_on_the_buffers_line() {
    let sandbox = Sandbox::new().devices(0);
    let reasons = [
        ("uint", longs([1, 2, -1, 4]), "element 2 is -1, which u32 cannot hold"),
        ("int", longs([1 << 31, 0, 0, 0]), "element 0 is 2147483648, which i32 cannot hold"),
        ("int", doubles([1.0, 2.5, 0.0, 0.0]), "element 1 is 2.5, which i32 cannot hold"),
        ("float", doubles([0.0, 0.0, 0.0, 1e39]), "element 3 is 1e39, which f32 cannot hold"),
    ];
    for (glsl, file, reason) in reasons {
        sandbox.write("x.npy", file);
        let output = doubled(&sandbox, glsl, "--buffer 0=x.npy --save 0=y.npy");
        output.exits(1).says("k.comp:4").says(reason);
        assert!(!sandbox.path("y.npy").exists());
    }
    doubled(&sandbox, "uint", "--buffer 0=f32:4:random").exits(1).says("random floats lie in");
    doubled(&sandbox, "uint8_t", "--buffer 0=i64:257:iota").exits(1).says("u8 cannot hold");
    let mixed = run(&sandbox, "uint n; float x[];", "x[i] = n;", "--buffer 0=f64:5:iota");
    mixed.exits(1).says("holds u32 and f32, but is given f64").says(".bin file");
}

#[test]
fn packed_data_and_structs_keep_their_bits() {
    let sandbox = Sandbox::new().devices(0);
    let bytes = run(&sandbox, "uint x[];", "x[i] >>= 8;", "--buffer 0=u8:16:iota");
    bytes.exits(0).says("holds u8 [1, 2, 3, 0, 5, 6, 7, 0, ...]").says("must unpack them");
    let cast = "x[i] = floatBitsToUint(uintBitsToFloat(x[i]) / 2);";
    let floats = run(&sandbox, "uint x[];", cast, "--buffer 0=f32:4:iota");
    floats.exits(0).says("holds f32 [0.0, 0.5, 1.0, 1.5]");
    let signed = run(&sandbox, "uint x[];", "x[i] -= 1;", "--buffer 0=i32:4:iota");
    signed.exits(0).says("holds i32 [-1, 0, 1, 2]");
    let mixed = run(&sandbox, "uint n; float x[];", "x[i] += n + 1;", "--buffer 0=f32:5:iota");
    mixed.exits(0).says("holds f32 [0.0, 2.0, 3.0, 4.0, 5.0]");

    sandbox.write("x.bin", [1.5f32; 4].map(f32::to_le_bytes).concat());
    doubled(&sandbox, "float", "--buffer 0=x.bin --save 0=y.bin").exits(0);
    assert_eq!(fs::read(sandbox.path("y.bin")).unwrap(), [3f32; 4].map(f32::to_le_bytes).concat());
}

#[test]
fn floats_of_another_size_are_refused_where_integers_are_cast() {
    let sandbox = Sandbox::new().devices(0);
    sandbox.write("x.npy", doubles([1.0, 2.0, 3.0, 4.0]));
    let cast = "x[i] = floatBitsToUint(uintBitsToFloat(x[i]) + 1);";
    let refused = run(&sandbox, "uint x[];", cast, "--buffer 0=x.npy");
    refused.exits(1).says("k.comp:4").says("such as f32").says(".bin file");
    run(&sandbox, "uint x[];", cast, "--buffer 0=f64:4").exits(0).says("holds u32 [1065353216, ");
}

#[test]
fn only_a_buffer_whose_values_meet_a_cast_keeps_the_bits_of_floats() {
    let sandbox = Sandbox::new().devices(0);
    // Element 2 of `x` is 2 if it is converted, and 0x40000000 if it is not.
    let expectations = [
        ("y[0] = float(x[2]) + uintBitsToFloat(floatBitsToUint(y[1]) & 0x7fffffffu);", false),
        ("y[0] = uintBitsToFloat(floatBitsToUint(float(x[2])));", false),
        ("y[0] = uintBitsToFloat(floatBitsToUint(y[x[2]]) + 0x40000000u);", false),
        ("uint n = gl_WorkGroupID.x; if (n < x[2]) y[0] = x[2] + uintBitsToFloat(n);", false),
        ("y[0] = uintBitsToFloat(x[2]);", true),
        ("uvec2 v = uvec2(0, x[2]); s = v.y & ~1u; y[0] = as_float(s);", true),
        ("y[0] = uintBitsToFloat(fetch());", true),
        ("uint u; fetch_into(u); y[0] = uintBitsToFloat(u);", true),
        ("y[0] = unpackHalf2x16(x[2]).y;", true),
        ("x[0] = packHalf2x16(vec2(y[1])); y[0] = x[2] >> 29;", true),
        ("y[0] = atomicMax(x[2], floatBitsToUint(y[1])) >> 29;", true),
        ("y[0] = x[2] == floatBitsToUint(y[1] + 2) ? 2 : 0;", true),
    ];
    for (statements, keeps_bits) in expectations {
        let code = format!(
            "layout(local_size_x = 1) in;
            layout(binding = 0) buffer X {{ uint x[]; }};
            layout(binding = 1) buffer Y {{ float y[]; }};
            shared uint s;
            float as_float(uint bits) {{ return uintBitsToFloat(bits); }}
            uint fetch() {{ return x[2]; }}
            void fetch_into(out uint bits) {{ bits = x[2]; }}
            void main() {{ {statements} }}"
        );
        let output = sandbox.run_glsl(&code, "--buffer 0=f32:4:iota --buffer 1=f32:4").exits(0);
        assert_eq!(output.stdout.contains("were converted"), !keeps_bits, "{statements}");
        output.says("(`y`) holds f32 [2.0, 0.0, 0.0, 0.0]");
    }
}

#[test]
fn wide_zeros_are_refused_as_the_output_of_a_struct() {
    let sandbox = Sandbox::new().devices(0);
    sandbox.write("z.npy", doubles([0.0; 4]));
    let fill = |arguments: &str| {
        run(&sandbox, "float x; uint id;", "if (i == 0) { x = 1.5; id = 7; }", arguments)
    };
    for source in ["z.npy", "i64:1", "u64:1:uninit"] {
        let output = fill(&format!("--buffer 0={source} --save 0=y.npy"));
        output.exits(1).says("k.comp:4").says("holds u32 and f32, but is given");
        assert!(!sandbox.path("y.npy").exists());
    }
    fill("--buffer 0=u32:2").exits(0).says("holds u32 [1069547520, 7]");
}

#[test]
fn a_plans_files_take_the_type_of_their_buffer() {
    let sandbox = Sandbox::new().with_scale_lab();
    sandbox.edit_lab("experiment.yaml", "count: n, fill: random}", "file: x.npy}");
    sandbox.edit_lab("experiment.yaml", "count: n}", "count: n, expected: y.npy}");
    let line = format!("run {LAB} --set n=4 --device 0,model:mi50");
    sandbox.write(&format!("{LAB}/x.npy"), longs([1, 2, 3, 4]));
    let expected = [
        doubles([3.0, 6.0, 9.0, 12.0]),
        npy("<f4", "4,", &[3f32, 6.0, 9.0, 12.0].map(f32::to_le_bytes)),
        npy("|u1", "16,", &[3u32, 6, 9, 12].map(u32::to_le_bytes)),
    ];
    for file in expected {
        sandbox.write(&format!("{LAB}/y.npy"), file);
        sandbox.passes_cleanly(&line);
    }
    let fails = || sandbox.run_line(&format!("{line} --budget 1ms")).exits(1);
    sandbox.write(&format!("{LAB}/y.npy"), longs([3, 6, 9, 13]));
    fails().says("1 of 4 elements");
    sandbox.write(&format!("{LAB}/x.npy"), longs([1, -2, 3, 4]));
    fails().says("`x` has the type u32, but x.npy holds i64: its element 1 is -2");
    sandbox.edit_lab("experiment.yaml", "x: {type: u32", "x: {type: i64");
    fails().says("holds u32, but the lab gives `x` the type i64");
}
