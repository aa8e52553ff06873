//! Tests `debugPrintfEXT`: its text, its order and its limits, on the model and on Vulkan.

use serde_json::{Value, json};

use crate::sandbox::{Output, Sandbox};

const MODEL: &str = "--device model:mi50";

/// Runs `body` as `main`, on line 7, with 128 integers that count from 0.
fn run(sandbox: &Sandbox, size: &str, body: &str, arguments: &str) -> Output {
    let code = format!(
        "#version 450
#extension GL_EXT_debug_printf : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout({size}) in;
layout(binding = 0) buffer B {{ int b[]; }}; layout(push_constant) uniform P {{ int p; }};
void main() {{ int i = int(gl_GlobalInvocationID.x);
{body}
}}"
    );
    sandbox.write("k.comp", code);
    sandbox.run_line(&format!("kernel k.comp --buffer 0=i32:128:iota --budget 1ms {arguments}"))
}

fn texts(case: &Value) -> Vec<&str> {
    let prints = case["prints"].as_array().into_iter().flatten();
    prints.map(|print| print["text"].as_str().unwrap()).collect()
}

#[test]
fn the_model_and_vulkan_print_the_same_lines_once() {
    let body = r#"b[i] *= 2; if (i == 5) { float f = b[i] / 4.0;
        debugPrintfEXT("i=%d b=%i p=%u %#x %o 100%%\n", i, b[i], p, 255, 8);
        debugPrintfEXT("%5.2f|%.1e|%g|%a|%1.1v3f|%v2d", f, f, f, f, vec3(f, 1, -2), ivec2(-i, i));
        debugPrintfEXT("%ld %lx %.12f %v2u", -int64_t(i) << 32, uint64_t(i) << 36, 1.0lf / (i - 2), bvec2(i > 1, i > 9));
        debugPrintfEXT("%d %u %d %.1f", int8_t(-i), uint8_t(-i), int16_t(-i), float16_t(f));
        debugPrintfEXT("%s %d %n", i, f); }"#;
    let expected = [
        "i=5 b=10 p=7 0xff 10 100%",
        " 2.50|2.5e+00|2.5|0x1.4p+1|2.5, 1.0, -2.0|-5, 5",
        "-21474836480 5000000000 0.333333333333 1, 0",
        "-5 251 -5 2.5",
        "5 2.500000 %n",
    ];
    let on_a_card = Sandbox::new().cards(&["nvidia"]);
    let plain = Sandbox::new();
    for (sandbox, device) in
        [(&plain, MODEL), (&plain, "--validate"), (&on_a_card, "--predict none")]
    {
        let arguments = format!("--groups 2 --push p=7 --json {device}");
        let case = &run(sandbox, "local_size_x = 64", body, &arguments).exits(0).cases()[0];
        assert_eq!(texts(case), expected, "{device}: {case}");
        let first = &case["prints"][0];
        assert_eq!((&first["line"], &first["invocation"]), (&json!(8), &json!([5, 0, 0])));
        let findings = case["findings"].as_array().unwrap();
        assert_eq!(findings.len(), 3, "{case}");
        for finding in findings {
            let seen = json!([finding["kind"], finding["severity"], finding["line"]]);
            assert_eq!(seen, json!(["print", "warning", 12]));
        }
    }
}

#[test]
fn lines_go_by_invocation_and_then_by_time() {
    let body = r#"for (int k = 0; k < 2; k++) debugPrintfEXT("%d", k);"#;
    let rows =
        (0..2).flat_map(|y| (0..4).flat_map(move |x| ["0", "1"].map(|k| json!([[x, y, 0], k]))));
    let expected = Vec::from_iter(rows);
    for device in [MODEL, ""] {
        let arguments = format!("--groups 2 --json {device}");
        let output = run(&Sandbox::new(), "local_size_x = 2, local_size_y = 2", body, &arguments);
        let case = &output.exits(0).cases()[0];
        let prints = case["prints"].as_array().unwrap().iter();
        assert_eq!(
            Vec::from_iter(prints.map(|it| json!([it["invocation"], it["text"]]))),
            expected
        );
    }
}

#[test]
fn the_first_lines_are_kept_and_the_rest_are_counted() {
    let sandbox = Sandbox::new();
    let size = "local_size_x = 8, local_size_y = 8";
    let arguments = format!("--groups 100,10 {MODEL}");
    let body = r#"debugPrintfEXT("%d", i);"#;
    let case = &run(&sandbox, size, body, &format!("{arguments} --json")).exits(0).cases()[0];
    assert_eq!((texts(case).len(), &case["prints_cut"]), (4096, &json!(64_000 - 4096)));
    assert_eq!(case["prints"][4095]["invocation"], json!([95, 5, 0]));
    let output =
        run(&sandbox, size, body, &arguments).exits(0).says("invocation 799,0,0 at line 7: 799\n");
    output.says("--json has 3072 more lines, and 59904 later lines cut");

    let wide = r#"debugPrintfEXT("%2000000000d", i);"#;
    let case = &run(&sandbox, size, wide, &format!("{arguments} --json")).exits(0).cases()[0];
    let bytes = texts(case).concat().len();
    assert!((1_000_000..=1 << 20).contains(&bytes), "{bytes}");
}

#[test]
fn vulkan_counts_the_lines_that_its_layer_has_no_room_for() {
    let body = r#"debugPrintfEXT("%d", i);"#;
    let output = run(&Sandbox::new(), "local_size_x = 64", body, "--groups 1000 --json");
    let case = &output.exits(0).cases()[0];
    assert_eq!(
        (texts(case).len(), &case["prints_cut"]),
        (4096, &json!(64_000 - 4096)),
        "{}",
        case["print_notes"]
    );
    assert!(case["print_notes"][0].as_str().unwrap().contains("some of the first may be missing"));
}

#[test]
fn a_kernel_that_is_stopped_has_printed() {
    let sandbox = Sandbox::new();
    let stops = [
        (r#"while (b[0] == 0) debugPrintfEXT("here");"#, "step-limit"),
        (r#"debugPrintfEXT("here"); if (i < 3) barrier();"#, "divergent-barrier"),
    ];
    for (body, kind) in stops {
        let arguments = format!("--groups 1 --step-limit 100000 --json {MODEL}");
        let case = &run(&sandbox, "local_size_x = 64", body, &arguments).exits(1).cases()[0];
        assert_eq!((&case["findings"][0]["kind"], texts(case)[0]), (&json!(kind), "here"));
    }
}

#[test]
fn what_only_a_print_does_wrong_is_told_and_fails_nothing() {
    let body = r#"if (i == 0) debugPrintfEXT("\x1b[2J\r%d\ninvocation 1,0,0", b[500]);"#;
    let output = run(&Sandbox::new(), "local_size_x = 2", body, &format!("--groups 1 {MODEL}"));
    let output = output
        .exits(0)
        .says("  invocation 0,0,0 at line 7: \\u{1b}[2J\\u{d}0\n      invocation 1,0,0\n");
    output.says("code that only prints has this mistake, which fails nothing: k.comp:7: ");
}

#[test]
fn a_print_asks_nothing_of_a_device() {
    let sandbox = Sandbox::new();
    let body = r#"b[i] = 9; debugPrintfEXT("%f %ld", double(i), int64_t(i));"#;
    run(&sandbox, "local_size_x = 1", body, &format!("--groups 1 {MODEL}")).exits(0);
    let listed = sandbox.run_line("isa k.comp --gpu h100").exits(0).says("OpCapability Shader");
    for need in ["SPV_KHR_non_semantic_info", "OpCapability Float64", "OpCapability Int64"] {
        assert!(!listed.stdout.contains(need), "{}", listed.stdout);
    }
}

#[test]
fn without_the_layer_vulkan_says_to_use_the_model() {
    let sandbox = Sandbox::new();
    let nowhere = sandbox.path("no layers");
    let sandbox = sandbox.env("VK_LAYER_PATH", nowhere);
    let body = r#"b[i] = 9; debugPrintfEXT("%d", i);"#;
    let output = run(&sandbox, "local_size_x = 1", body, "--groups 1").exits(0);
    output.says("holds i32 [9, 1,").says("is not installed; --device model:mi50 prints");
}
